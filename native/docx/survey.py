"""One walk through a part, for all that would otherwise need a walk each."""

from collections.abc import Collection

from native.docx.names import PARAGRAPH, SECTION, WRAPPERS, Element, W
from native.docx.scan import NOT_PLAIN

BOOKMARK = W + "bookmarkStart"


class Survey:
    def __init__(self, root: Element, markup: Collection[str] = WRAPPERS) -> None:
        self.tags = markup
        self.paragraphs: list[Element] = []
        self.intricate: set[Element] = set()  # The paragraphs that are more than plain text.
        self.markup: list[Element] = []
        self.sections: list[Element] = []
        self.bookmarks: list[Element] = []
        lists = {PARAGRAPH: self.paragraphs, SECTION: self.sections, BOOKMARK: self.bookmarks}
        for element in root.iter(*lists, *NOT_PLAIN, *markup):
            if (found := lists.get(tag := str(element.tag))) is not None:
                found.append(element)
                continue
            if tag in markup:
                self.markup.append(element)
            parent = element.getparent()
            while parent is not None and parent.tag != PARAGRAPH:
                parent = parent.getparent()
            if parent is not None:
                self.intricate.add(parent)
