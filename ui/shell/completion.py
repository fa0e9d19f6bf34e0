"""What is offered below the query box: a sum, a link, bangs, past searches and suggestions.

An offer counts only once the user has moved to it, so Enter takes exactly what the box shows.
"""

import asyncio
from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame

from engine.base.text import clean
from engine.base.typed_links import is_address, typed_link
from engine.calculator.calculation import Calculation
from engine.calculator.queries import calculated
from engine.search.bangs import bangs_starting
from ui.context import Context, Latest
from ui.kit.keys import named
from ui.kit.offers import Offer, OfferList
from ui.kit.theme import px
from ui.kit.widgets import ENTER, column
from ui.shell.pickers import Pickers
from ui.shell.search_bar import QueryBox

PAUSE = 0.3  # seconds without typing, before a service is asked
LONGEST = 100
MOST = 8


class Act(Enum):
    SEARCH = auto()  # as Enter in the box would
    SEARCH_FOR_LINK = auto()  # and do not read it
    COMPLETE_BANG = auto()
    BROWSE = auto()
    READ = auto()
    COPY = auto()


class Effect(NamedTuple):
    """What taking an offer does."""

    act: Act
    text: str = ""  # for the box, in place of what was typed


def _link_offers(link: str, typed: str) -> list[Offer]:
    to_phone = f"{named('Ctrl+Enter')} sends it to a phone"
    reading, searching = ("Enter", "") if is_address(typed) else ("", "Enter")
    return [
        Offer("globe", f"Open {link}", to_phone, named("Alt+Enter"), Effect(Act.BROWSE)),
        Offer("book-open", "Read it here", keys=reading, value=Effect(Act.READ)),
        _search_offer("search", typed)._replace(words="Search for it", keys=searching),
    ]


def _search_offer(icon: str, text: str) -> Offer:
    return Offer(
        icon, text, value=Effect(Act.SEARCH_FOR_LINK if is_address(text) else Act.SEARCH, text)
    )


def _bang_offer(front: str, bang: str, name: str) -> Offer:
    completed = f"{front} !{bang} ".lstrip()
    return Offer("zap", f"!{bang}", name, value=Effect(Act.COMPLETE_BANG, completed))


def _result_offer(found: Calculation) -> Offer:
    """The result comes first, so that a narrow window cuts only the reading."""
    reading = f"{found.sign} {found.reading}"
    detail = f"{reading}; {found.other}" if found.other else reading
    return Offer("calculator", found.result, detail, value=Effect(Act.COPY))


class Completion(QFrame):
    read_wanted = Signal(str)
    search_wanted = Signal()  # for the text in the box, even if it is an address

    def __init__(self, context: Context, box: QueryBox, pickers: Pickers) -> None:
        super().__init__(box.window())
        self.setObjectName("overlay")
        self._context, self._box, self._pickers = context, box, pickers
        self._looking = Latest(context)
        self._typed = ""
        self.list = OfferList("Suggestions")
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.clicked.connect(self._take)
        self.setLayout(column(self.list, margins=4))
        self.hide()
        box.installEventFilter(self)
        box.textEdited.connect(self._look)
        for signal in (box.searched, box.sent, box.left):
            signal.connect(self.stop)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.FocusOut:
            self.stop()
        elif event.type() is QEvent.Type.Resize and self.isVisible():
            self._show(self.list.offers.items)
        elif event.type() is QEvent.Type.KeyPress and self.isVisible():
            return isinstance(event, QKeyEvent) and self._handle(event)
        return False

    def dismiss(self) -> bool:
        """Closes the list and puts back what was typed. False if it was not open."""
        if was_open := self.isVisible():
            self._box.setText(self._typed)
            self.stop()
        return was_open

    def stop(self) -> None:
        self._looking.cancel()
        self.hide()

    def _handle(self, event: QKeyEvent) -> bool:
        key, chosen = event.key(), self.list.chosen
        if key in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self._looking.cancel()  # a late offer must not replace the chosen one
            self.list.step(1 if key == Qt.Key.Key_Down else -1)
            self._box.setText((self.list.chosen and self.list.chosen.value.text) or self._typed)
            return True
        if key == Qt.Key.Key_Tab and self.list.offers.items[0].value.act is Act.COMPLETE_BANG:
            self.list.step(0 if chosen else 1)
        elif not (
            key in ENTER and chosen and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        ):
            return False
        self._take()
        return True

    def _take(self) -> None:
        if not (offer := self.list.chosen):
            return
        self.stop()
        act, text = offer.value
        if text:
            self._box.setText(text)
        if act is Act.COPY:
            self._context.copy(offer.words, "Copied the result.")
        elif act is Act.BROWSE:
            self._context.browse(typed_link(self._typed))
        elif act is Act.READ:
            self.read_wanted.emit(typed_link(self._typed))
        elif act is Act.SEARCH_FOR_LINK:
            self.search_wanted.emit()
        elif act is Act.SEARCH or len(text.split()) > 1:  # a bang alone waits for words
            self._box.searched.emit()

    def _look(self, text: str) -> None:
        self._typed = text
        self.list.selectionModel().clear()
        if clean(text) and len(text) <= LONGEST:
            # The search itself reports a damaged file or database.
            self._looking.run(self._offer(text), failed=lambda _: None)
        else:
            self.stop()

    async def _offer(self, text: str) -> None:
        engine = self._context.engine
        front, _, word = text.rpartition(" ")
        if word.startswith("!"):
            bangs = bangs_starting(word[1:].lower(), engine.catalog, await engine.config.load(), 60)
            self._show([_bang_offer(front, bang, name) for bang, name in bangs.items()])
            return
        link = typed_link(text)
        offers = _link_offers(link, text) if link else []
        if found := await calculated(text):
            offers.append(_result_offer(found))
        past = await engine.history.complete(text)
        self._show(offers := offers + [_search_offer("history", each) for each in past])
        # An address or a sum may be private.
        if not (self._context.tab.private or link or found or is_address(text)):
            await asyncio.sleep(PAUSE)
            if titles := await engine.suggester.suggest(self._pickers.query(text)):
                offers += [_search_offer("search", each) for each in titles if each not in past]
                self._show(offers)

    def _show(self, offers: list[Offer]) -> None:
        self.list.offers.fill(offers)
        self.list.selectionModel().clear()
        self.list.scrollToTop()
        corner = self._box.mapTo(self._box.window(), self._box.rect().bottomLeft())
        self.setGeometry(
            corner.x(), corner.y() + 4, self._box.width(), px(32) * min(len(offers), MOST) + 10
        )
        self.setVisible(bool(offers) and self._box.hasFocus())
        self.raise_()
