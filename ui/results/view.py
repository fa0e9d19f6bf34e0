"""The list of results, under the mouse and the keyboard."""

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from engine.model.result import Result
from ui.kit.lists import ListView
from ui.kit.widgets import ENTER
from ui.results.delegate import ResultDelegate
from ui.results.model import More, ResultsModel

MORE = "More"  # the last row's only verb


class ResultsView(ListView[Result | More]):
    asked = Signal(str)  # one of the delegate's verbs, for the chosen row
    more_wanted = Signal()
    left = Signal()  # upwards, for the query box

    def __init__(self) -> None:
        model = ResultsModel()
        delegate = ResultDelegate(model)
        super().__init__("Results", model, delegate)
        self.rows = model
        self._delegate = delegate
        self._pointer: QPoint | None = None
        self._pressed: str | None = None
        self.setUniformItemSizes(True)
        # Always there, so that rows keep their width when more arrive.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().rangeChanged.connect(self._show_scroll_bar)
        self._show_scroll_bar(0, 0)

    @property
    def held(self) -> set[int]:
        """The rows that must not move: the selected one, and the one under the pointer."""
        rows = {index.row() for index in self.selectedIndexes()}
        if self._pointer is not None:
            rows.add(self.indexAt(self._pointer).row())
        return rows - {-1}

    def follow(self, item: Result | More | None) -> None:
        """Keeps the selection on a result that has moved, or the next key would act on another."""
        urls = [each.url for each in self.rows.results]
        if isinstance(item, Result) and item.url in urls:
            self.choose(urls.index(item.url))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.chosen:
            to_phone = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            verb = "Send" if to_phone else "Open"
            self._act(MORE if isinstance(self.chosen, More) else verb)
        elif event.key() == Qt.Key.Key_Up and self.currentIndex().row() <= 0:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Leave:
            self._pointer = None
        elif event.type() is QEvent.Type.Enter:
            self._pointer = self.viewport().mapFromGlobal(self.cursor().pos())
        return super().viewportEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().toPoint()
        shapes = Qt.CursorShape
        verb = self._verb_at(event)
        self.viewport().setCursor(shapes.PointingHandCursor if verb else shapes.ArrowCursor)
        super().mouseMoveEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        left = event.button() is Qt.MouseButton.LeftButton
        self._pressed = self._verb_at(event) if left else None
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        verb, self._pressed = self._pressed, None
        if verb:
            self._act(verb)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # On a verb, the first click has already acted.
        if self.indexAt(event.position().toPoint()).isValid() and not self._verb_at(event):
            self.asked.emit("Open")

    def _act(self, verb: str) -> None:
        if verb == MORE:
            self.more_wanted.emit()
        else:
            self.asked.emit(verb)

    def _verb_at(self, event: QMouseEvent) -> str | None:
        point = event.position().toPoint()
        if not (index := self.indexAt(point)).isValid():
            return None
        item = self.rows.items[index.row()]
        if isinstance(item, More):
            return MORE
        return self._delegate.verb_at(self.visualRect(index), point, item)

    def _show_scroll_bar(self, _: int, most: int) -> None:
        self.verticalScrollBar().setEnabled(most > 0)
