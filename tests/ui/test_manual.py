from tests.support.outside_tools import ROOT
from ui.commands import MENUS


def key_table():
    rows = [f"| {each.text} | {', '.join(each.keys)} |" for menu in MENUS.values() for each in menu if each.keys]
    return "\n".join(["| Command | Keys |", "| --- | --- |", *rows])


def test_the_guide_lists_every_key():
    assert key_table() in (ROOT / "docs" / "guide.md").read_text("utf-8"), f"The table should be:\n{key_table()}"
