"""The quotes, or the word that there are none. What arrives late never moves the one being read."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QFrame

from engine.answers.choosing import MOST_QUOTES
from engine.base.links import site_of
from engine.base.messages import in_window
from engine.model.findings import Excerpt, Findings, Source
from engine.model.page import PageVerdict
from ui.answers.card import QuoteCard
from ui.context import Context
from ui.kit import theme
from ui.kit.widgets import ENTER, Label, Scroll, announce, column

_BY_KEY = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


class Quotes(QFrame):
    read_wanted = Signal(object)  # with a Source
    sent = Signal(str)
    left_upwards = Signal()
    left = Signal()  # for what is beside or below it
    typed = Signal(str)  # a character that belongs in the box above

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.cards: list[QuoteCard] = []
        self._best: Sequence[Excerpt] = ()
        self._said = ""
        self.headline = Label(scale=theme.TITLE)
        self.unread = Label(tone="muted", scale=theme.SMALL)
        self.warning = Label(tone="warn", scale=theme.SMALL)
        self._cards = column(spacing=8)
        self._content = column(self._cards, self.headline, self.warning, self.unread, None)
        self._scroll = Scroll(self._content)
        self._scroll.setAccessibleName("Quotes, which scroll")
        # Always there, so that the quotes keep their lines when another arrives.
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self._scroll.verticalScrollBar()
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
        bar.setEnabled(False)
        self._scroll.installEventFilter(self)
        self.setLayout(column(self._scroll))
        self.setAccessibleName("Quotes from the pages")

    def height_wanted(self, width: int) -> int:
        return self._content.totalHeightForWidth(width - self._scroll.verticalScrollBar().width())

    def clear(self) -> None:
        if any(each.hasFocus() for each in self.cards):
            self.setFocus()
        self._best, self._said = (), ""
        self._replace(0, ())
        for each in (self.headline, self.warning, self.unread):
            each.say("")

    def present(self, findings: Findings, *, busy: bool, unfinished: bool = False) -> None:
        self._best = findings.excerpts
        self._arrange()
        if busy:
            headline = "Reading…" if findings.pages or findings.awaited else "Waiting for results…"
        elif unfinished:
            headline = in_window(findings.problem) or "Stopped before the pages were read."
        else:
            headline = findings.headline
        self.headline.say("" if self.cards else headline, "muted" if busy else "text")
        problem = findings.problem if self.cards else ""
        self.warning.say(in_window(problem or findings.warning))
        unread = (e for e in findings.pages if e.verdict is not PageVerdict.ARTICLE or e.partial)
        self.unread.say("\n".join(f"{site_of(e.url)}: {in_window(e.message)}" for e in unread))
        if not busy:
            if self.hasFocus() and self.cards:
                self.cards[0].setFocus()  # with no scrolling, since the pointer may be on another
            said = self.cards[0].accessibleName() if self.cards else headline
            if said != self._said:
                self._said = said
                announce(self, said)

    def take_keyboard(self) -> None:
        if self.cards:
            self._go_to(self.cards[0])
        else:
            self.setFocus()

    def return_to(self, source: Source) -> None:
        if card := next((each for each in self.cards if source in each.excerpt.sources), None):
            self._go_to(card)
        else:
            self.left.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Takes the arrows from the scroll area, and ranks again once a card is let go."""
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            QTimer.singleShot(0, self, self._arrange)
        elif isinstance(event, QFocusEvent) and isinstance(watched, QuoteCard):
            if event.reason() in _BY_KEY:
                self._scroll.ensureVisible(0, watched.geometry().bottom(), 0, 0)
                self._scroll.ensureVisible(0, watched.y(), 0, 0)  # the top, if it is too tall
        elif isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress:
            return self._move(event)
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.cards:
            self.cards[0].read()
        elif not self._move(event):
            super().keyPressEvent(event)

    def _move(self, event: QKeyEvent) -> bool:
        key = event.key()
        at = next((n for n, each in enumerate(self.cards) if each.hasFocus()), -1)
        if event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        ):
            return False
        if key == Qt.Key.Key_Down and at + 1 < len(self.cards):
            self._go_to(self.cards[at + 1])
        elif key == Qt.Key.Key_Up:
            self._go_to(self.cards[at - 1]) if at > 0 else self.left_upwards.emit()
        elif key in (Qt.Key.Key_Down, Qt.Key.Key_Left):
            self.left.emit()
        elif key == Qt.Key.Key_Backspace or (event.text().strip() and event.text().isprintable()):
            self.typed.emit(event.text())
        else:
            return False
        return True

    def _go_to(self, card: QuoteCard) -> None:
        card.setFocus(Qt.FocusReason.TabFocusReason)

    def _arrange(self) -> None:
        """Orders the quotes by rank, but those down to the one being read keep their places."""
        focus = self.window().focusWidget()
        in_use = (
            number
            for number, card in enumerate(self.cards, 1)
            if card.underMouse() or card is focus or (focus and card.isAncestorOf(focus))
        )
        held = max(in_use, default=0)
        kept = [each.excerpt for each in self.cards[:held]]
        later = (new for new in self._best if not any(_is_same(new, old) for old in kept))
        wanted = [*kept, *later][:MOST_QUOTES]
        same = 0
        while same < min(len(wanted), len(self.cards)) and self.cards[same].excerpt == wanted[same]:
            same += 1
        self._replace(same, wanted[same:])

    def _replace(self, start: int, excerpts: Sequence[Excerpt]) -> None:
        gone, self.cards = self.cards[start:], self.cards[:start]
        for card in gone:
            self._cards.removeWidget(card)
            card.hide()
            card.deleteLater()
        for excerpt in excerpts:
            card = QuoteCard(self._context, excerpt)
            card.read_wanted.connect(self.read_wanted)
            card.sent.connect(self.sent)
            card.installEventFilter(self)
            self._cards.addWidget(card)
            card.show()
            self.cards.append(card)


def _is_same(one: Excerpt, other: Excerpt) -> bool:
    return one.text in other.text or other.text in one.text
