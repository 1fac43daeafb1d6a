"""Formatting elements as flat dictionaries, so that inheritance is a merge and a change is a difference.

`<w:b/>` gives {"b": ""}; `<w:ind w:left="720"/>` gives {"ind.left": "720"}; a top border gives
"pBdr.top" and "pBdr.top.sz"; a tab stop gives {"tab@720": "left dot"}.
"""

from native.docx.names import VAL, Element, W

Properties = dict[str, str]

_GROUPS = frozenset({"pBdr", "tblBorders", "tcBorders", "tblCellMar", "tcMar", "numPr"})
_NOT_FORMATTING = frozenset(
    {"rPr", "sectPr", "ins", "del", "moveFrom", "moveTo", "cellIns", "cellDel", "cellMerge", "cnfStyle"}
)
_SYNONYMS = {"start": "left", "end": "right"}
_FONT_THEMES = {"rFonts.ascii": "rFonts.asciiTheme", "rFonts.cs": "rFonts.cstheme"}
_SKIP = len(W)


def read_properties(element: Element | None, prefix: str = "") -> Properties:
    found: Properties = {}
    if element is None:
        return found
    for setting in element.iterchildren(W + "*"):
        name = str(setting.tag)[_SKIP:]
        if name in _NOT_FORMATTING or name.endswith("Change"):
            continue
        if name in _GROUPS:
            found.update(read_properties(setting, f"{name}."))
        elif name == "tabs":
            for tab in setting:
                found[f"tab@{tab.get(W + 'pos')}"] = f"{tab.get(VAL)} {tab.get(W + 'leader', 'none')}"
        else:
            key = prefix + _SYNONYMS.get(name, name)
            attributes = [each for each in setting.items() if each[0].startswith(W)]
            if not attributes:
                found[key] = ""
            for attribute, text in attributes:
                detail = attribute[_SKIP:]
                found[key if attribute == VAL else f"{key}.{_SYNONYMS.get(detail, detail)}"] = text
    return found


def merged(*layers: Properties) -> Properties:
    result: Properties = {}
    for layer in layers:
        # Each of these pairs says one thing in two ways, so either overrides both.
        if "ind.firstLine" in layer:
            result.pop("ind.hanging", None)
        for font, theme_font in _FONT_THEMES.items():
            if font in layer:
                result.pop(theme_font, None)
        result.update(layer)
    return result
