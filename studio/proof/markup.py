"""HTML in which every plain string is escaped."""

from html import escape

STYLE = """
@page { margin: 20mm; }
body { font: 11pt/1.45 Georgia, 'Times New Roman', serif; color: #1b2130; background: #fff;
  max-width: 48em; margin: 3em auto; padding: 0 1.5em; overflow-wrap: anywhere; }
h1, h2, h3, h4, th, .caption { font-family: 'Segoe UI', Helvetica, Arial, sans-serif; }
h1, h2, h3, h4 { line-height: 1.25; page-break-after: avoid; }
h1 { font-size: 22pt; margin-top: 0; margin-bottom: 12pt; }
h2 { font-size: 14pt; margin-top: 26pt; margin-bottom: 8pt; padding-bottom: 3pt; border-bottom: 1px solid #1b2130; }
h3 { font-size: 12pt; margin-top: 20pt; margin-bottom: 6pt; color: #1d4da2; }
h4 { font-size: 10pt; margin-top: 14pt; margin-bottom: 4pt; }
p, ul { margin-top: 0; margin-bottom: 6pt; }
table { border-collapse: collapse; }
tr { page-break-inside: avoid; }
th, td { font-size: 10pt; border-bottom: 1px solid #dde1e8; }
th { font-size: 9pt; color: #5d6880; }
code { font: 8.5pt Consolas, 'Liberation Mono', monospace; }
a { color: #1d4da2; text-decoration: none; }
.caption { font-size: 10pt; color: #5d6880; }
.outcome { font-size: 13pt; margin-bottom: 12pt; }
.caution { color: #8a5a00; }
.withheld { color: #5d6880; font-style: italic; }
@media print { body { margin: 0; padding: 0; max-width: none; } }
"""


class Html(str):
    """Markup that was made here."""

    __slots__ = ()


def joined(*parts: str) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(part) for part in parts))


def tag(name: str, *parts: str, style: str = "", **attributes: str) -> Html:
    given = "".join(f' {key}="{escape(value)}"' for key, value in (attributes | {"class": style}).items() if value)
    return Html(f"<{name}{given}>{joined(*parts)}</{name}>" + "\n" * (name in ("p", "tr", "li")))


def bullets(*items: str) -> Html:
    return tag("ul", *(tag("li", each) for each in items))


def facts(rows: dict[str, str]) -> Html:
    """Those without a value are left out."""
    return _table(*(tag("tr", _cell("th", name, 22), _cell("td", value, 78)) for name, value in rows.items() if value))


def table(columns: dict[str, int], rows: list[tuple[str, ...]]) -> Html:
    """`columns` gives each one's width in per cent."""
    head = tag("thead", tag("tr", *(_cell("th", name, width) for name, width in columns.items())))
    cells = ([_cell("td", *each) for each in zip(row, columns.values(), strict=True)] for row in rows)
    return _table(head, tag("tbody", *(tag("tr", *each) for each in cells)))


def page(title: str, *parts: str) -> str:
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    head = Html(
        f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
    )
    head = tag("head", head, tag("title", title), tag("style", Html(STYLE)))
    return "<!DOCTYPE html>\n" + tag("html", head, tag("body", *parts), lang="en")


# As attributes, since word processors ignore most of a style sheet's rules for tables.
def _table(*parts: str) -> Html:
    return tag("table", *parts, width="100%", cellpadding="4", cellspacing="0")


def _cell(name: str, content: str, width: int) -> Html:
    return tag(name, content, width=f"{width}%", align="left", valign="top")
