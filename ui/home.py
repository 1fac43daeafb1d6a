"""The first screen: open a document, or go back to a review."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from studio.review.summary import ReviewSummary
from studio.wording import when
from surfaces import palette
from ui.card_layout import Card, Run, byline
from ui.cards import CardList
from ui.context import Context
from ui.widgets import STRETCH, Label, column, frame, row

_STATUS_COLOURS = {"Approved": "SUCCESS", "Rejected": "DANGER", "In review": "ACCENT"}


class Home(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        bench, commands = context.bench, context.commands
        self._bench = bench
        self._reviews: list[ReviewSummary] = []
        self.recent = CardList("Recent reviews", "Nothing here yet. Reviews are saved as you work.", padding=11)
        self.recent.activated.connect(lambda index: None if bench.busy else bench.open_review(self._reviews[index].id))
        self._you = Label(role="muted")
        choices = row(
            STRETCH,
            commands.button("open", "primary"),
            commands.button("compare", text="Compare two…"),
            commands.button("sample", text="Try the sample"),
            STRETCH,
        )
        prompts = [Label("Drop a Word document here", "title"), Label("Your file is never changed.", "lead")]
        for prompt in prompts:
            prompt.setAlignment(Qt.AlignmentFlag.AlignCenter)
        page = QWidget()
        page.setMaximumWidth(780)
        layout = column(
            column(
                Label("Review Studio", "hero"),
                Label("Read it, mark it up, and prove what you approved.", "lead"),
                spacing=2,
            ),
            frame("drop", column(*prompts, choices, margins=(24, 34), spacing=10)),
            Label("RECENT REVIEWS", "caption"),
            frame("card", column(self.recent, margins=(2, 8))),
            row(self._you, STRETCH, commands.button("settings", "link")),
            spacing=16,
        )
        layout.setStretch(3, 1)
        page.setLayout(layout)
        centred = row(STRETCH, page, STRETCH, margins=(24, 36))
        centred.setStretch(1, 100)
        self.setLayout(centred)
        self.setProperty("role", "sidebar")

    def refresh(self) -> None:
        self._you.setText(f"Reviewing as {self._bench.settings.name}  ·  Offline: nothing leaves this computer")
        self._bench.list_reviews(self._show)

    def _show(self, reviews: list[ReviewSummary]) -> None:
        self._reviews = reviews
        self.recent.set_cards(len(reviews), lambda index: _card(reviews[index]))


def _card(review: ReviewSummary) -> Card:
    status = review.status + (", file not yet saved" if review.undelivered else "")
    colour = getattr(palette, _STATUS_COLOURS.get(status, "CAUTION"))
    details = byline(f"Version {review.version}", when(review.updated_at), review.source_path)
    return Card([[Run(f"{review.title}   ", "bold"), Run(status, "small bold", colour)], [details]], colour)
