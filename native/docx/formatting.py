"""Works out how a paragraph looks from the defaults, its table, its style, its list and itself."""

from collections.abc import Callable

from native.docx import drawings
from native.docx.names import PPR, RPR, Element, W, child, colour, is_on, points, value
from native.docx.numbering import ListItem, Numbering, level_properties
from native.docx.package import Package
from native.docx.properties import Properties, merged, read_properties
from native.docx.scan import DRAWINGS, Scan
from native.docx.styles import NO_STYLE, Styles
from native.docx.symbols import from_font, is_symbol_font
from native.docx.tables import ALIGNMENTS, SIDES, GridCell, border, shading
from studio.content import Paragraph
from studio.looks import Align, Borders, ParagraphLook, Span, Tab, TextLook

# In styles these switch rather than set: italic within an italic heading is upright.
_TOGGLES = ("b", "i", "caps", "smallCaps", "strike", "vanish")
_HIGHLIGHTS = {"yellow": "ffff00", "green": "00ff00", "cyan": "00ffff", "magenta": "ff00ff", "blue": "0000ff"}
_HIGHLIGHTS |= {"red": "ff0000", "darkBlue": "000080", "darkCyan": "008080", "darkGreen": "008000"}
_HIGHLIGHTS |= {"darkMagenta": "800080", "darkRed": "800000", "darkYellow": "808000", "darkGray": "808080"}
_HIGHLIGHTS |= {"lightGray": "c0c0c0", "black": "000000", "white": "ffffff"}
_LEADERS = {"dot": ".", "middleDot": ".", "hyphen": "-", "underscore": "_", "heavy": "_"}
_PARAGRAPH_ALIGNMENTS: dict[str, Align] = {**ALIGNMENTS, "both": "justify", "distribute": "justify"}
_AUTOMATIC_SPACING = 14.0


class Formatting:
    """The document-wide definitions that looks are worked out from."""

    def __init__(self, styles: Styles, numbering: Numbering, settings: Element | None) -> None:
        self.styles, self.numbering = styles, numbering
        self.default_tab = max(points(value(settings, W + "defaultTabStop")), 0) or 36.0

    @classmethod
    def read(cls, package: Package) -> "Formatting":
        part = package.related_tree
        styles = Styles(part("styles"), part("theme"))
        return cls(styles, Numbering(part("numbering"), styles), part("settings"))

    def text_look(self, inherited: Properties, own: Properties) -> TextLook:
        character = self.styles.get(own["rStyle"]).run if "rStyle" in own else {}
        switched = {
            name: "0" if is_on(inherited.get(name)) == is_on(character[name]) else "1"
            for name in _TOGGLES
            if name in character
        }
        run = merged(inherited, character, switched, own)
        script = "Cs" if is_on(run.get("rtl")) else ""
        theme_font = self.styles.theme_fonts.get(run.get("rFonts.asciiTheme", "")[:5])
        family = (script and run.get("rFonts.cs")) or theme_font or run.get("rFonts.ascii") or "Times New Roman"
        return TextLook(
            family=family,
            size=max(1.0, points(run.get(f"sz{script}") or run.get("sz"), 2, default=10)),
            bold=is_on(run.get(f"b{script}")),
            italic=is_on(run.get(f"i{script}")),
            underline=is_on(run.get("u")),
            strike=is_on(run.get("strike")) or is_on(run.get("dstrike")),
            caps=is_on(run.get("caps")),
            small_caps=is_on(run.get("smallCaps")),
            colour=colour(run.get("color")),
            background=colour(_HIGHLIGHTS.get(run.get("highlight", ""))) or shading(run),
            raised={"superscript": 1, "subscript": -1}.get(run.get("vertAlign", ""), 0),
            spacing=points(run.get("spacing")),
            hidden=is_on(run.get("vanish")),
        )


class Source:
    """A paragraph of the XML as the index holds it. Replaced, never changed, when the paragraph is edited."""

    __slots__ = ("_formatting", "_load", "cell", "item", "mark_deleted", "outline_level", "scan", "style_id")

    def __init__(self, element: Element, formatting: Formatting, load: Callable[[str], bytes]) -> None:
        self._formatting, self._load = formatting, load
        self.scan = Scan(element)
        self.cell: GridCell | None = None
        properties = child(element, PPR)
        self.style_id = formatting.styles.id_or_default(value(properties, W + "pStyle"), "paragraph")
        self.item: ListItem | None = formatting.numbering.item(properties, self.style_id)
        if self.item and not self.scan.text and child(properties, W + "sectPr") is not None:
            self.item = None  # A section break on a line of its own takes no number.
        level = value(properties, W + "outlineLvl")
        level = level or formatting.styles.get(self.style_id).paragraph.get("outlineLvl", "")
        self.outline_level = int(level) if len(level) == 1 and level in "012345678" else -1
        counts = self.item or self.scan.objects
        mark = child(properties, RPR) if counts else None
        self.mark_deleted = mark is not None and next(mark.iterchildren(W + "del", W + "moveFrom"), None) is not None

    def look(self, paragraph: Paragraph, /) -> ParagraphLook:
        formatting, styles = self._formatting, self._formatting.styles
        table, style = self.cell.style if self.cell else NO_STYLE, styles.get(self.style_id)
        element = child(self.scan.element, PPR)
        direct = read_properties(element)
        list_paragraph, list_run = level_properties(self.item)
        own = merged(styles.paragraph_defaults, table.paragraph, *self._layers(direct, list_paragraph), direct)
        inherited = merged(styles.run_defaults, table.run, style.run)
        mark = read_properties(child(element, RPR))
        mark_look = formatting.text_look(inherited, mark)
        # A number takes the paragraph mark's formatting, but not its underlining.
        label = formatting.text_look(inherited, merged(mark, {"u": "none"}, list_run))
        level = self.item.list.levels[self.item.level].element if self.item else None
        rule, hanging = own.get("spacing.lineRule", "auto"), own.get("ind.hanging")
        return ParagraphLook(
            spans=self._spans(paragraph, inherited),
            mark=mark_look,
            label=label._replace(family=mark_look.family) if is_symbol_font(label.family) else label,
            label_align=ALIGNMENTS.get(value(level, W + "lvlJc") or "", "left"),
            label_gap={"space": " ", "nothing": ""}.get(value(level, W + "suff") or "", "\t"),
            align=_PARAGRAPH_ALIGNMENTS.get(own.get("jc", ""), "left"),
            left=points(own.get("ind.left")),
            right=points(own.get("ind.right")),
            first_line=-points(hanging) if hanging else points(own.get("ind.firstLine")),
            before=self._spacing(own, "before"),
            after=self._spacing(own, "after"),
            line_multiple=(abs(points(own.get("spacing.line"))) / 12 or 1) if rule == "auto" else 1,
            line_height=0 if rule == "auto" else abs(points(own.get("spacing.line"))),
            line_exact=rule == "exact",
            tabs=self._tabs(own),
            default_tab=formatting.default_tab,
            shading=shading(own),
            borders=Borders(*(border(own, f"pBdr.{side}") for side in SIDES)),
            right_to_left=is_on(own.get("bidi")),
            style=self.style_id,
            tight_within_style=is_on(own.get("contextualSpacing")),
        )

    def frame(self) -> tuple[Align, float, float, float]:
        """Its alignment, and where its lines start and end."""
        look = self.look(Paragraph(0, self.scan.text, self))
        return look.align, look.left, look.left + look.first_line, look.right

    def _layers(self, direct: Properties, from_list: Properties) -> list[Properties]:
        """A list's indents rank just below whatever put the paragraph in the list."""
        styles = self._formatting.styles
        style = styles.get(self.style_id).paragraph
        if direct.get("numPr.numId") == "0" and "numPr.numId" in style:
            return [style, {"ind.left": "0", "ind.firstLine": "0"}]
        if "numPr.numId" in direct or not from_list:
            return [style, from_list]
        return [style, from_list, styles.since_numbering(self.style_id)]

    def _spacing(self, own: Properties, side: str) -> float:
        if is_on(own.get(f"spacing.{side}Autospacing")):
            return 0 if self.cell else _AUTOMATIC_SPACING
        return max(0, points(own.get(f"spacing.{side}")))

    def _tabs(self, own: Properties) -> list[Tab]:
        tabs = []
        for key, stop in own.items():
            if key.startswith("tab@"):
                kind, _, leader = stop.partition(" ")
                if kind not in ("clear", "bar"):
                    align = ALIGNMENTS.get("right" if kind == "decimal" else kind, "left")
                    tabs.append(Tab(points(key[4:]), align, _LEADERS.get(leader, "")))
        return sorted(tabs)

    def _spans(self, paragraph: Paragraph, inherited: Properties) -> list[Span]:
        spans: list[Span] = []
        looks: dict[tuple[tuple[str, str], ...], TextLook] = {}
        offset, joinable = 0, False
        for text, leaf in self.scan.pieces:
            own = read_properties(child(leaf.getparent(), RPR))
            if (key := tuple(own.items())) not in looks:
                looks[key] = self._formatting.text_look(inherited, own)
            look = looks[key]
            if text and offset in paragraph.inlines:
                picture = drawings.picture(leaf, self._load) if leaf.tag in DRAWINGS else None
                spans.append(Span(1, paragraph.inlines[offset].shown, look, picture))
                joinable = False
            elif text and leaf.tag == W + "ptab":
                align = ALIGNMENTS.get(leaf.get(W + "alignment", ""), "left")
                spans.append(Span(1, text, look, stop=Tab(0, align, _LEADERS.get(leaf.get(W + "leader", ""), ""))))
                joinable = False
            else:
                shown = text
                if is_symbol_font(look.family):
                    shown, look = from_font(text, look.family), look._replace(family="")
                if joinable and spans[-1].look == look:
                    shown = spans.pop().text + shown
                spans.append(Span(len(shown), shown, look))
                joinable = True
            offset += len(text)
        return spans
