"""A search's snapshots on the screen. Nothing that arrives late moves the row being read."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from engine.base.messages import in_window
from engine.base.text import shorten
from engine.formats import plain
from engine.model.outcome import Outcome, Status
from ui.context import Context
from ui.kit import theme
from ui.kit.notice import Notice
from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.kit.widgets import UNLIMITED, Choice, Label, Line, Scroll, box, column, row
from ui.results.cards import AnswerCard, Banner
from ui.results.model import More
from ui.results.pictures import Pictures
from ui.results.view import ResultsView

ROWS_IN_VIEW = 5  # snippets get shorter in a pane that would hold fewer


class ResultsPane(QFrame):
    corrected = Signal(str)
    has_rows_changed = Signal()
    inspected = Signal(object)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.pictures = Pictures(context)
        self.view = ResultsView(self.pictures)
        self.summary = Line(scale=theme.SMALL)
        self.correction = Tool(
            "spell-check", "", lambda: self.corrected.emit(self._corrected), scale=theme.SMALL
        )
        self._corrected = ""
        self._remarks = box(row(self.correction, self.summary, margins=(6, 0, 0, 0)))
        self.banner = Banner()
        self.answer = AnswerCard(context)
        self.notice = Notice()
        self.notes = Label(tone="warn", scale=theme.SMALL)
        self._notes = Scroll(column(self.notes, margins=(12, 6, 12, 7)), lines=3)
        self._notes.setObjectName("notes")
        self._above, self._below = (column(margins=(0, 0, 12, 4), spacing=4) for _ in range(2))
        self._head, self._foot = box(self._above), box(self._below)
        self._cards: list[QWidget] = [self._remarks, self.banner, self.answer]
        self._matches: QWidget | None = None
        self._stack = QStackedWidget()
        self._stack.setMinimumHeight(1)  # a short window takes from the list, and nothing overlaps
        self._stack.addWidget(self.notice)
        self._stack.addWidget(self.view)
        for card in self._cards:
            self._above.addWidget(card)
        self.top = column()  # for the quotes, in a narrow window
        parts = (self.top, self._head, self._stack, self._foot, self._notes)
        self.setLayout(column(*parts, margins=(8, 6, 0, 0), spacing=0, stretch=[0, 0, 1]))
        self.clear()

    @property
    def has_rows(self) -> bool:
        """Whether the list is shown. It is while rows are awaited too, so that no pane jumps."""
        return self._stack.currentWidget() is self.view

    @property
    def is_held(self) -> bool:
        """Whether a row is selected or under the pointer, so that nothing may push it away."""
        matches = self._matches
        is_on_match = (
            matches and matches.isVisible() and (matches.hasFocus() or matches.underMouse())
        )
        return bool(self.view.held or is_on_match)

    @property
    def has_matches_above(self) -> bool:
        return self._matches is not None and self._matches.parent() is self._head

    def hold_matches(self, matches: QWidget) -> None:
        """Takes the list of the library's matches as one of the cards."""
        self._matches = matches
        self._cards.append(matches)
        self._above.addWidget(matches)
        matches.hide()

    def show_matches(self, *, wanted: bool, hold: bool = True) -> None:
        """Matches that come while a row is being read go below the list, if `hold` is set."""
        if self._matches and (wanted or not self._matches.isHidden()):
            held = hold and bool(self.view.held)
            self._place(self._matches, wanted, held=held)
            self._share_room(held=held)

    def clear(self) -> None:
        self.view.rows.fill([])
        self.view.set_aside = ()
        self.view.scrollToTop()
        self.notes.clear()
        for each in (*self._cards, self._head, self._foot, self._notes):
            each.hide()

    def await_rows(self) -> None:
        """Shows the empty list, so that it is laid out before the first rows come."""
        self._turn_to(self.view)
        self.view.viewport().update()

    def say(
        self,
        icon: str,
        title: str,
        text: str = "",
        choices: Sequence[Choice] = (),
        *,
        failed: bool = False,
    ) -> None:
        self.notice.present(icon, title, in_window(text), choices, failed=failed)
        self._turn_to(self.notice)

    def present(
        self, outcome: Outcome, remedies: Sequence[Choice], note: str = "", *, hold: bool = True
    ) -> None:
        """Shows an outcome, under `note`. Without `hold`, even the row being read may move."""
        held, had_rows = self.view.held if hold else 0, bool(self.view.rows.items)
        self._present_rows(outcome, held, hold=hold, stopped=bool(note))
        summary = outcome.summary
        title, causes = summary.heading, "\n".join(map(in_window, summary.lines(grouped=True)))
        hidden = outcome.hidden and f"{outcome.hidden} hidden by your site rules."
        self.summary.setText(" ".join(filter(None, (note, hidden or ""))))
        self._corrected = outcome.correction
        self.correction.present(
            "spell-check", f"Did you mean “{shorten(outcome.correction, 50)}”?", "link"
        )
        self.correction.setVisible(bool(outcome.correction))
        if outcome.reference_only:
            self.banner.present(title, causes, remedies)
        if outcome.answer:
            self.answer.present(outcome.answer, outcome.names.get(outcome.answer.source, ""))
        wanted = (self.summary.text() or outcome.correction, outcome.reference_only, outcome.answer)
        is_held = hold and self.is_held
        for card, is_wanted in zip(self._cards, wanted, strict=False):
            self._place(card, bool(is_wanted), held=is_held)
        # The line of verdicts has the failures of a first page. The rest is said in full.
        said = plain.notes if outcome.pages > 1 else plain.caveats
        notes = said(outcome, filters=False) if outcome.done else []
        self.notes.setText("\n".join(map(in_window, notes)))
        self._notes.updateGeometry()
        self._share_room(held=is_held)
        if self.view.rows.items or outcome.has_service_answer:
            self._turn_to(self.view)
            if not (had_rows or outcome.done):
                self.view.paint_now()
        elif outcome.hidden and outcome.done:
            why = "They are all on sites that you blocked."
            self.say("eye-off", "Every result is hidden", why, remedies)
        elif outcome.done and outcome.status is Status.EMPTY:
            self.say("search-x", title.rstrip("."), f"{summary.hint}\n{causes}".strip(), remedies)
        elif outcome.done:
            self.say("cloud-off", title.rstrip("."), causes, remedies, failed=True)
            if failure := next((e for e in outcome.latest if e.fell_short and e.exchanges), None):
                self.notice.offer_evidence(lambda: self.inspected.emit(failure))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room(
            held=bool(self.view.held) and event.size().width() == event.oldSize().width()
        )

    def _present_rows(self, outcome: Outcome, held: int, *, hold: bool, stopped: bool) -> None:
        view, paging = self.view, outcome.pages > 1
        more = More.OFFERED if outcome.done and outcome.has_more else None
        more = More.LOADING if paging and not outcome.done and not stopped else more
        view.rows.words, view.rows.names = outcome.query.text, outcome.names
        view.show_as(grid=outcome.query.type == "images")
        place = view.place._replace(selected=tuple(each.identity for each in view.selected))
        view.rows.arrange(outcome.results, more, len(view.rows.items) if paging and hold else held)
        view.scheduleDelayedItemsLayout()  # another row may now stand in a row's place
        if not hold:
            view.restore(place)
            view.scrollTo(view.currentIndex())

    def _turn_to(self, page: QWidget) -> None:
        self._stack.setCurrentWidget(page)
        self.has_rows_changed.emit()

    def _place(self, card: QWidget, wanted: bool, *, held: bool) -> None:
        """Shows or hides a card. One that comes while a row is being read goes below the list."""
        if wanted and card.isHidden():
            home = self._below if held else self._above
            home.insertWidget(-1 if card in (self.answer, self._matches) else 0, card)
        card.setVisible(wanted)

    def _share_room(self, *, held: bool) -> None:
        self._notes.setVisible(bool(self.notes.text()))
        self._foot.setVisible(self._has_card(self._foot))
        if held:
            self._head.setFixedHeight(self._head.height())
            return
        self._head.setMinimumHeight(0)
        self._head.setMaximumHeight(UNLIMITED)
        self._head.setVisible(self._has_card(self._head))
        head = px(76) if self._head.isVisibleTo(self) else 0
        if self._matches and self.has_matches_above and not self._matches.isHidden():
            head = max(head, self._matches.sizeHint().height())
        room = self.height() - head - px(6)
        lines = 2 if room >= ROWS_IN_VIEW * self.view.lines.usual_height(2) else 1
        if lines != self.view.lines.snippet_lines:
            self.view.lines.snippet_lines = lines
            self.view.scheduleDelayedItemsLayout()

    def _has_card(self, home: QWidget) -> bool:
        return any(each.parent() is home and not each.isHidden() for each in self._cards)
