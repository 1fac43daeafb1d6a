"""What came back from the outside editor, line by line."""

from studio.anchors import checked
from studio.review.outside import ReportLine, ReturnReport, read_report
from studio.review.state import Version
from surfaces import palette
from ui.cards import Card, CardList, Run, byline
from ui.context import Context
from ui.dialogs.base import Dialog
from ui.panels.redline import redline
from ui.widgets import Label

_KINDS = {
    "untracked": "Not tracked",
    "tracked": "Tracked change",
    "accepted": "Accepted in the editor",
    "rejected": "Rejected in the editor",
    "gone": "No longer pending",
    "comment": "New comment",
    "comment_removed": "Comment removed",
    "comment_resolved": "Comment resolved",
}


def show_return(context: Context, version: Version) -> None:
    def show(report: ReturnReport | None) -> None:
        if report:
            ReturnDialog(context, version, report).show()

    context.bench.run(lambda review: read_report(review, version), show)


class ReturnDialog(Dialog):
    def __init__(self, context: Context, version: Version, report: ReturnReport) -> None:
        super().__init__(context.view, f"What came back in version {version.number}")
        self._context, self._lines = context, report.lines
        self.cards = CardList("What came back", "The wording and the comments are as they were.")
        self.cards.setMinimumHeight(320)
        self.cards.set_cards(len(report.lines), lambda index: self._card(report.lines[index]))
        self.cards.chosen.connect(self._go)
        self.lay_out(Label(version.summary, wrap=True), self.cards, confirm="Close", can_cancel=False)

    def _card(self, line: ReportLine) -> Card:
        colour = palette.CAUTION if line.kind == "untracked" else self._context.colours.of(line.author)
        return Card(
            [
                [Run(f"{_KINDS[line.kind]}  ", "small bold", colour), byline(line.place, line.author)],
                [Run(line.description)] if line.description else [],
                redline(line.before, line.after, colour),
            ],
            colour,
        )

    def _go(self, index: int) -> None:
        context, anchor = self._context, self._lines[index].anchor
        if anchor and context.is_open() and (anchor := checked(anchor, context.content)).attached:
            context.view.select(anchor.start, anchor.end)
            context.view.show_position(anchor.start)
