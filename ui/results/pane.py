"""A search's snapshots on the screen. Nothing that arrives late moves the row being read."""

from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from engine.base.remedies import for_the_window
from engine.formats import plain
from engine.model.outcome import Outcome, Status
from engine.model.query import Query
from engine.search.message import headline
from ui.context import Context
from ui.kit.theme import Tone
from ui.kit.widgets import Choice, Label, Line, Scroll, box, column
from ui.results.cards import AnswerCard, Banner, Notice
from ui.results.chips import Chips
from ui.results.model import More
from ui.results.view import ResultsView

UNLIMITED = 16_777_215  # Qt's QWIDGETSIZE_MAX
SEARCHING = "Searching…"


class ResultsPane(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.chips = Chips()
        self.summary = Line()
        self.summary.setContentsMargins(12, 0, 12, 0)
        self.banner = Banner()
        self.answer = AnswerCard(context)
        self.view = ResultsView()
        self.notice = Notice()
        self.notes = Label(tone="warn", scale=0.9)
        self._notes = Scroll(column(self.notes, margins=(12, 6, 12, 7)), lines=4)
        self._notes.setObjectName("notes")
        self._chips_say_all = True
        self._above, self._below = column(), column(margins=(0, 0, 12, 8))
        self._head, self._foot = box(self._above), box(self._below)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.notice)
        self._stack.addWidget(self.view)
        self._above.addWidget(self.banner)
        self._above.addWidget(self.answer)
        top = column(self.chips, self.summary, self._head, margins=(0, 0, 12, 0))
        whole = column(top, self._stack, self._foot, self._notes, margins=(14, 12, 2, 0), spacing=6)
        whole.setStretch(1, 1)
        self.setLayout(whole)
        self.setMinimumHeight(self.fontMetrics().height() * 10)
        self.clear()

    def clear(self) -> None:
        self.view.rows.fill([])
        self.view.scrollToTop()
        self.notes.clear()
        self.chips.present([], filtered=False, held=False)
        for each in (self.summary, self.banner, self.answer, self._head, self._foot, self._notes):
            each.hide()

    def await_rows(self) -> None:
        """The list is laid out during the wait, so that the first rows have only to be painted."""
        self.summary.say(SEARCHING, "muted")
        self._stack.setCurrentWidget(self.view)

    def say(
        self, title: str, text: str = "", choices: Sequence[Choice] = (), tone: Tone = "text"
    ) -> None:
        self.notice.present(title, text, choices, tone)
        self._stack.setCurrentWidget(self.notice)

    def present(
        self, outcome: Outcome, remedies: Sequence[Choice], note: str = "", *, hold: bool = True
    ) -> None:
        """`note` ends the summary line. Without `hold`, even the row being read may move."""
        rows = self.view.rows
        held = self.view.held if hold else set()
        paging = outcome.pages > 1
        more = More.OFFERED if outcome.done and outcome.has_more else None
        more = More.LOADING if paging and not outcome.done and not note else more
        rows.words, rows.names = outcome.query.text, outcome.names
        chosen = self.view.chosen
        rows.arrange(outcome.results, more, range(len(rows.items)) if paging and hold else held)
        if not hold:
            self.view.follow(chosen)
        filtered = outcome.query != Query(outcome.query.text)
        self.chips.present(outcome.latest, filtered=filtered, held=bool(held))

        title, _, causes = for_the_window(outcome.message).partition("\n")
        found = bool(outcome.results or outcome.answer or outcome.hidden)
        if outcome.reference_only:
            self.summary.say(f"{title} {note}", "warn")
            self.banner.present(causes, remedies)
        elif found:
            self.summary.say(f"{headline(outcome)} {note}", "muted")
        else:
            self.summary.say(note if note or outcome.done else SEARCHING, "muted")
        if outcome.answer:
            self.answer.present(outcome.answer, outcome.names.get(outcome.answer.source, ""))
        self._place(self.banner, outcome.reference_only, held=bool(held))
        self._place(self.answer, outcome.answer is not None, held=bool(held))
        notes = plain.notes(outcome, filters=False) if outcome.done else []
        self.notes.setText(for_the_window("\n".join(notes)))
        self._notes.updateGeometry()
        self._chips_say_all = not plain.caveats(outcome, filters=False)
        self._share_room(held=bool(held))

        if rows.items or outcome.answer:
            self._stack.setCurrentWidget(self.view)
        elif found and outcome.done:
            self.say("Every result is hidden", "They are all on sites that you blocked.", remedies)
        elif outcome.done:
            self.say(title, causes, remedies, "text" if outcome.status is Status.EMPTY else "bad")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room(held=False)

    def _place(self, card: QWidget, wanted: bool, *, held: bool) -> None:
        """A card that comes while a row is being read goes below the list."""
        if wanted and card.isHidden():
            home = self._below if held else self._above
            home.insertWidget(0 if card is self.banner else -1, card)
        card.setVisible(wanted)

    def _share_room(self, *, held: bool) -> None:
        """In a short pane the rows get it all, but for warnings that show nowhere else."""
        cramped = bool(self.view.rows.items) and self.height() < self.fontMetrics().height() * 22
        self._notes.setVisible(bool(self.notes.text()) and not (cramped and self._chips_say_all))
        self._foot.setVisible(self._has_card(self._foot) and not cramped)
        if held and self._head.isVisible():
            self._head.setFixedHeight(self._head.height())
        elif not held:
            self._head.setMinimumHeight(0)
            self._head.setMaximumHeight(UNLIMITED)
            self._head.setVisible(self._has_card(self._head) and not cramped)

    def _has_card(self, home: QWidget) -> bool:
        cards = (self.banner, self.answer)
        return any(each.parent() is home and not each.isHidden() for each in cards)
