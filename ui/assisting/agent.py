"""A conversation with one module at a time: questions, and edits that come back as proposals."""

from functools import partial

from PySide6.QtWidgets import QComboBox

from studio.assisting.asking import ask
from studio.assisting.chats import Chat, chat_with
from studio.assisting.exchanges import IN_AGENT, exchanges, transcript
from studio.assisting.receivers import wiring_for
from studio.records.assisting import AssistPurpose
from studio.records.destinations import Destination
from studio.wording import counted
from ui.assisting.attention import Attention
from ui.assisting.conversing import Conversing
from ui.card_layout import Card
from ui.cards import CardList
from ui.context import Context
from ui.widgets import STRETCH, Label, button, choice_of, column, row, set_role

_LITERAL = 'Such as: Replace "30 days" with "45 days"'
_QUESTIONS = "Select some words and ask about them, or ask about the whole document."
_EDITS = "Select some words, or quote them, and say what to change."


class AgentBody(Conversing):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "agent", CardList("Conversation"))
        self._modules: dict[str, Destination] = {}
        self._names: dict[str, str] = {}
        self._addressees: dict[str, str] = {}  # By review, so that an unsent question keeps its receiver.
        self._is_afresh = False
        self.to = choice_of("Whom to ask", {})
        self.to.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.to.activated.connect(self._chosen)
        self.memory = Label(role="muted", wrap=True)
        self._afresh = button("Start afresh", self._start_afresh, "link", small=True)
        self._ask = button("Ask", partial(self._send, "question"), "primary", small=True)
        self._edit = button("Request an edit", partial(self._send, "edit"), small=True)
        choosing = row(self.to, button("Connect…", self._connect, "link", small=True), spacing=4)
        choosing.setStretch(0, 1)
        box = self.asking_box(
            row(self._afresh, STRETCH, self._edit, self._ask, spacing=6), lambda: self._send(self._usual_purpose)
        )
        self.setLayout(
            layout := column(column(choosing, self.memory, margins=(12, 10), spacing=6), self.cards, box, spacing=0)
        )
        layout.setStretch(1, 1)

    def begin(self) -> None:
        """It opens on whoever has an answer that is not yet read."""
        self._offer()
        news = [each for each in exchanges(self.context.state, IN_AGENT) if Attention.of(self.context).is_news(each)]
        if news:
            self.to.setCurrentIndex(self.to.findData(news[-1].module_id))
        self.refresh()

    def refresh(self) -> None:
        self.recall_unsent()
        self._offer()
        context, module_id = self.context, self.to.currentData()
        shown, cards = transcript(context.state, module_id), list[Card]()
        for at, each in enumerate(shown):
            is_new = at > 0 and shown[at - 1].request.group != each.request.group
            remarks = "edit request" * (each.request.purpose == "edit"), "started afresh" * is_new
            cards += [self.question_card(each, *remarks), self.answer_card(each)]
        self.show_cards(shown, cards)
        if module_id:
            self._addressees[context.state.id] = module_id
            chat = chat_with(
                context.state, context.bench.folder, module_id, self._usual_purpose, afresh=self._is_afresh
            )
            self._show_terms(chat)

    def forget(self) -> None:
        super().forget()
        self.to.clear()
        self._names, self._is_afresh = {}, False

    @property
    def _module(self) -> Destination | None:
        return self._modules.get(self.to.currentData())

    @property
    def _usual_purpose(self) -> AssistPurpose:
        return "question" if self._module and wiring_for(self._module, "question") else "edit"

    def _offer(self) -> None:
        """A module that has been disconnected keeps its transcript."""
        earlier = exchanges(self.context.state, IN_AGENT)
        self._modules = {each.id: each for each in self.modules_for("edit")}
        names = {key: each.name + " (rule-based)" * (each.kind == "builtin") for key, each in self._modules.items()}
        names |= {each.module_id: f"{each.name} (disconnected)" for each in earlier if each.module_id not in names}
        if names != self._names:
            chosen = self.to.currentData() or self._addressees.get(self.context.state.id)
            wanted, self._names = chosen or (earlier[-1].module_id if earlier else None), names
            self.to.clear()
            for key, name in names.items():
                self.to.addItem(name, key)
            self.to.setCurrentIndex(max(0, self.to.findData(wanted)))

    def _show_terms(self, chat: Chat) -> None:
        module, takes_questions = self._module, self._usual_purpose == "question"
        can_send = module is not None and not chat.obstacle and self.context.can_annotate()
        self.memory.setText(chat.obstacle or self._memory_of(chat))
        self._afresh.setVisible(bool(chat.turns))
        self._ask.setVisible(takes_questions)
        for each in (self._ask, self._edit, self.text):
            each.setEnabled(can_send)
        set_role(self._edit, "" if takes_questions else "primary")
        self.cards.empty = (_QUESTIONS if takes_questions else _EDITS) + " An edit comes back as a proposal."
        self.cards.viewport().update()
        hint = "Ask a question, or say what to change" if takes_questions else "Say what to change"
        self.text.setPlaceholderText(_LITERAL if module and module.kind == "builtin" else hint)
        if module and can_send:
            goes = f"The whole document goes to {module.name}, with its comments and tracked changes."
            rest = "Locks go with an edit request. Private notes never go."
            self.say_what_leaves(f"{goes} {rest} {self.cost_of(module)}", "question", "edit")
        else:
            self.say_what_leaves("")

    def _memory_of(self, chat: Chat) -> str:
        if chat.turns:
            return f"This continues from {counted(len(chat.answered), 'earlier exchange')}, sent with it."
        if self._usual_purpose == "edit":
            return "It takes only edit requests, each on its own."
        if chat.answered:
            return "It does not continue a conversation: each request goes on its own."
        return "This is a new conversation, so nothing said before goes with it."

    def _send(self, purpose: AssistPurpose) -> None:
        if (module := self._module) is None or not self.has_words():
            return
        text, anchor, afresh = self.text.toPlainText(), self.anchor, self._is_afresh
        send = partial(
            self.attempt, lambda review: ask(review, module.id, purpose, text, anchor, afresh=afresh), self._sent
        )
        self.context.with_consent(module, self, send)

    def _sent(self) -> None:
        self._is_afresh = False
        self.text.clear()

    def _chosen(self) -> None:
        self._is_afresh = False
        self.complain("")
        self.refresh()

    def _start_afresh(self) -> None:
        self._is_afresh = True
        self.refresh()

    def _connect(self) -> None:
        self.context.open_dialog("connections", self).finished.connect(self._chosen)
