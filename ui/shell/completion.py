"""Completes the query from history, and from Wikipedia's titles where that is switched on."""

import asyncio

from PySide6.QtCore import QEvent, QObject, QStringListModel
from PySide6.QtWidgets import QCompleter, QStyledItemDelegate

from engine.base.text import clean
from ui.context import Context, Latest
from ui.shell.pickers import Pickers
from ui.shell.search_bar import QueryBox

PAUSE = 0.3  # seconds without typing, before Wikipedia is asked
LONGEST = 100


class Completion(QObject):
    def __init__(self, context: Context, box: QueryBox, pickers: Pickers) -> None:
        super().__init__(context)
        self._context = context
        self._pickers = pickers
        self._box = box
        self._looking = Latest(context)
        self._typed = ""
        self.offers = QStringListModel(self)
        self._completer = QCompleter(self.offers, self)
        self._completer.setWidget(box)
        self._completer.setMaxVisibleItems(12)
        self._completer.highlighted.connect(box.setText)
        popup = self._completer.popup()
        assert popup
        self.popup = popup
        popup.setObjectName("popup")
        popup.setAccessibleName("Suggestions")
        popup.setItemDelegate(QStyledItemDelegate(popup))
        popup.installEventFilter(self)
        popup.clicked.connect(self._clicked)
        box.textEdited.connect(self._look)
        for signal in (box.searched, box.sent, box.left):
            signal.connect(self._stop)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide):
            self._box.completing = event.type() is QEvent.Type.Show
        return False

    def dismiss(self) -> bool:
        """Closes the list and puts back what was typed. False if it was not open."""
        if was_open := self.popup.isVisible():
            self._box.setText(self._typed)
            self._stop()
        return was_open

    def _look(self, text: str) -> None:
        self._typed = text
        if clean(text) and len(text) <= LONGEST:
            # The search itself reports a damaged file or database.
            self._looking.run(self._offer(text), failed=lambda _: None)
        else:
            self._stop()

    async def _offer(self, text: str) -> None:
        engine = self._context.engine
        past = await engine.history.complete(text)
        self._show(past)
        if not self._context.private and "!" not in text:  # a bang names who may see the query
            await asyncio.sleep(PAUSE)
            if titles := await engine.suggester.suggest(self._pickers.query(text)):
                self._show(past + [each for each in titles if each not in past])

    def _show(self, offers: list[str]) -> None:
        self.offers.setStringList(offers)
        if offers and self._box.hasFocus():
            self._completer.complete()
        else:
            self.popup.hide()

    def _clicked(self) -> None:
        self._box.setText(self.popup.currentIndex().data())
        self._box.searched.emit()

    def _stop(self) -> None:
        self._looking.cancel()
        self.popup.hide()
