from tests.support.outside_tools import ROOT
from ui.commands import MENUS


def key_table():
    commands = [each for menu in MENUS.values() for each in menu if each.keys]
    rows = [f"| {each.text} | {', '.join(each.keys)} | {each.letter} |" for each in commands]
    return "\n".join(["| Command | Keys | In a list |", "| --- | --- | --- |", *rows])


def test_the_manual_lists_every_key():
    assert key_table() in (ROOT / "docs" / "keys.md").read_text("utf-8"), f"The table should be:\n{key_table()}"
