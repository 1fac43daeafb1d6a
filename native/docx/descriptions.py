"""Says in a lawyer's words what a change of formatting did."""

from native.docx.names import Element, is_on, parent_of
from native.docx.properties import Properties, read_properties

_SWITCHES = {"b": "Bold", "i": "Italic", "u": "Underline", "strike": "Strikethrough", "caps": "Capitals"}
_SWITCHES |= {"smallCaps": "Small capitals", "vanish": "Hidden text", "highlight": "Highlight"}
_SWITCHES |= {"dstrike": "Strikethrough", "keepNext": "Keep with next", "pageBreakBefore": "Page break before"}
_SETTINGS = {"rFonts": "Font", "sz": "Font size", "color": "Text colour", "vertAlign": "Superscript or subscript"}
_SETTINGS |= {"ind": "Indent", "jc": "Alignment", "spacing": "Spacing", "tab": "Tab stops", "numPr": "Numbering"}
_SETTINGS |= {"pStyle": "Style", "rStyle": "Style", "tblStyle": "Table style", "shd": "Shading", "lang": "Language"}
_SETTINGS |= {"pBdr": "Borders", "tblBorders": "Borders", "tcBorders": "Borders", "pgSz": "Page size"}
_SETTINGS |= {"pgMar": "Page margins", "cols": "Columns", "tcW": "Column widths", "tblW": "Table width"}
_SETTINGS |= {"gridCol": "Column widths", "gridSpan": "Merged cells", "trHeight": "Row height"}
_SETTINGS |= {"vMerge": "Merged cells", "hMerge": "Merged cells"}


def before_and_after(change: Element) -> tuple[Properties, Properties]:
    return read_properties(change[0] if len(change) else None), read_properties(parent_of(change))


def formatting_difference(change: Element) -> tuple[str, ...]:
    return describe_difference(*before_and_after(change))


def describe_difference(before: Properties, after: Properties) -> tuple[str, ...]:
    phrases: dict[str, None] = {}
    for key in sorted(before.keys() | after.keys()):
        if before.get(key) == after.get(key):
            continue
        name = key.partition(".")[0].partition("@")[0]
        if name in _SWITCHES:
            phrases[f"{_SWITCHES[name]} {'added' if is_on(after.get(name)) else 'removed'}"] = None
        elif name in _SETTINGS:
            phrases[f"{_SETTINGS[name]} changed"] = None
    return tuple(phrases)
