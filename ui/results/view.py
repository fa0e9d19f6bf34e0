"""The results as a list or a grid, under the mouse and the keyboard."""

import itertools

from PySide6.QtCore import QEvent, QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip

from engine.model.result import Result
from ui.kit import keys
from ui.kit.lists import ListView
from ui.kit.theme import px
from ui.kit.widgets import ENTER, tip
from ui.results.delegate import ResultDelegate, paint_placeholders
from ui.results.grid import GridDelegate
from ui.results.model import More, ResultsModel
from ui.results.pictures import Pictures
from ui.tabs.places import ViewPlace

MORE = "More"  # the last row's only verb
_DOWNWARDS = (Qt.Key.Key_Down, Qt.Key.Key_PageDown, Qt.Key.Key_End)


class ResultsView(ListView[Result | More]):
    asked = Signal(str)  # one of the delegate's verbs, for the chosen rows
    tab_wanted = Signal(object)  # with a result, to be read in a tab behind
    more_wanted = Signal()
    end_reached = Signal()
    left = Signal()  # upwards, for the query box
    typed = Signal(str)  # a character that belongs in the query box
    looked = Signal()  # other rows may have come into view

    def __init__(self, pictures: Pictures) -> None:
        model = ResultsModel()
        delegate = ResultDelegate(model)
        super().__init__("Results", model, delegate)
        self.rows, self.lines = model, delegate
        self._grid = GridDelegate(model, pictures)
        self._grid.setParent(self)
        self.waiting = False  # for the first rows
        self.set_aside: tuple[str, ...] = ()
        self._pointer: QPoint | None = None
        self._pressed: str | None = None
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        # Always there, so that rows keep their width when more arrive.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.verticalScrollBar()
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
        bar.setEnabled(False)
        bar.actionTriggered.connect(self._scrolled)
        pictures.arrived.connect(self.viewport().update)

    @property
    def is_grid(self) -> bool:
        return self.isWrapping()

    @property
    def held(self) -> int:
        """How many rows must not move: down to the one that is selected or hovered."""
        rows = [index.row() for index in self.selectedIndexes()]
        if self._pointer is not None:
            rows.append(self.indexAt(self._pointer).row())
        return max(rows, default=-1) + 1

    @property
    def selected(self) -> list[Result]:
        items = (
            self.rows.items[at] for at in sorted(each.row() for each in self.selectedIndexes())
        )
        return [each for each in items if isinstance(each, Result)]

    @property
    def in_view(self) -> list[Result]:
        seen = self.viewport().rect()
        places = (self.visualRect(self.rows.index(at)) for at in itertools.count())
        return [
            each for each, at in zip(self.rows.results, places, strict=False) if at.intersects(seen)
        ]

    @property
    def place(self) -> ViewPlace:
        selected = tuple(each.identity for each in self.selected)
        scroll = self.verticalScrollBar().value()
        return ViewPlace(selected or self.set_aside, self.currentIndex().row(), scroll)

    def put_selection_aside(self) -> None:
        """Clears the selection while the query is edited, and keeps it for going back."""
        self.set_aside = self.place.selected
        self.clearSelection()

    def restore(self, place: ViewPlace) -> None:
        """Restores the scroll position, and selects the same results even if they have moved."""
        rows = [at for at, each in enumerate(self.rows.results) if each.identity in place.selected]
        if rows:
            self.choose(place.current if place.current in rows else rows[0])
        for at in rows:
            self.selectionModel().select(
                self.rows.index(at), QItemSelectionModel.SelectionFlag.Select
            )
        self.doItemsLayout()
        self.verticalScrollBar().setValue(place.scroll)

    def show_as(self, *, grid: bool) -> None:
        if grid != self.is_grid:
            self.setItemDelegate(self._grid if grid else self.lines)
            self.setFlow(self.Flow.LeftToRight if grid else self.Flow.TopToBottom)
            self.setWrapping(grid)

    def paint_now(self) -> None:
        """Paints at once, so that the first rows do not wait for the rest of the window."""
        self.executeDelayedItemsLayout()
        self.viewport().repaint()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(px(24))  # Qt would make it a whole row

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.lines.width != self.viewport().width():
            self.lines.width = self._grid.width = self.viewport().width()
            self.scheduleDelayedItemsLayout()
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.waiting and not self.rows.items:
            with QPainter(self.viewport()) as painter:
                paint_placeholders(painter, self.viewport().width())
        elif self.is_grid:
            self.looked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = event.key(), event.modifiers()
        with_control = bool(modifiers & Qt.KeyboardModifier.ControlModifier)
        with_alt = bool(modifiers & Qt.KeyboardModifier.AltModifier)
        # AltGr, which is both, types characters. So does Option on a Mac.
        is_command = with_control if keys.ON_MAC else with_control != with_alt
        if key in ENTER and self.chosen:
            self._act(MORE if isinstance(self.chosen, More) else "Send" if with_control else "Open")
        elif key == Qt.Key.Key_Up and self._is_on_top_line():
            self.left.emit()
        elif (
            key == Qt.Key.Key_Space or (key == Qt.Key.Key_Right and not self.is_grid)
        ) and not is_command:
            self._act(MORE if isinstance(self.chosen, More) else "Read")
        elif not is_command and (
            key == Qt.Key.Key_Backspace or (event.text() and event.text().isprintable())
        ):
            self.typed.emit(event.text())
        else:
            super().keyPressEvent(event)
            if self.currentIndex().row() >= len(self.rows.results) - 1 and key in _DOWNWARDS:
                self.end_reached.emit()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Leave:
            self._pointer = None
        elif event.type() is QEvent.Type.Enter:
            self._pointer = self.viewport().mapFromGlobal(self.cursor().pos())
        elif isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), self._hint_at(event.pos()), self)
            return True
        return super().viewportEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer, shapes = event.position().toPoint(), Qt.CursorShape
        self.viewport().setCursor(
            shapes.PointingHandCursor if self._verb_at(self._pointer) else shapes.ArrowCursor
        )
        super().mouseMoveEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        plain = event.button() is Qt.MouseButton.LeftButton and not event.modifiers()
        self._pressed = self._verb_at(point) if plain else None
        if event.button() is Qt.MouseButton.MiddleButton:
            # The selection stays, because moving it would close the page that is being read.
            if isinstance(item := self._item_at(point), Result):
                self.tab_wanted.emit(item)
        elif self._pressed:  # a verb is for its own row, whatever else is selected
            self.choose(self.indexAt(point).row())
        else:
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        verb, self._pressed = self._pressed, None
        if verb:
            self._act(verb)
        elif event.button() is not Qt.MouseButton.MiddleButton:
            super().mouseReleaseEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # On a verb, the first click has already acted.
        point = event.position().toPoint()
        if (
            self.indexAt(point).isValid()
            and not self._verb_at(point)
            and event.button() is Qt.MouseButton.LeftButton
        ):
            self.asked.emit("Open")

    def _is_on_top_line(self) -> bool:
        first = self.visualRect(self.rows.index(0))
        return self.visualRect(self.currentIndex()).top() <= first.top()

    def _scrolled(self) -> None:
        bar = self.verticalScrollBar()
        if bar.sliderPosition() >= bar.maximum() - px(60):
            self.end_reached.emit()

    def _act(self, verb: str) -> None:
        if verb == MORE:
            self.more_wanted.emit()
        else:
            self.asked.emit(verb)

    def _hint_at(self, point: QPoint) -> str:
        verb, item = self._verb_at(point), self._item_at(point)
        if not isinstance(item, Result):
            return ""
        whole = item.snippet if not self.is_grid and self.lines.cuts_snippet(item) else ""
        return tip(item.url if verb == "Open" else verb or whole)

    def _item_at(self, point: QPoint) -> Result | More | None:
        return self.rows.items[index.row()] if (index := self.indexAt(point)).isValid() else None

    def _verb_at(self, point: QPoint) -> str | None:
        item = self._item_at(point)
        if not isinstance(item, Result):
            return MORE if item else None
        return (
            None
            if self.is_grid
            else self.lines.verb_at(self.visualRect(self.indexAt(point)), point, item)
        )
