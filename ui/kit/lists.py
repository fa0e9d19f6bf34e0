"""The models and views that the lists are built on."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import (
    QAbstractListModel,
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSortFilterProxyModel,
    Qt,
)
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListView, QStyledItemDelegate, QTreeView

from ui.kit import theme
from ui.kit.theme import Tone
from ui.kit.widgets import ENTER, tip

T = TypeVar("T")
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()


class ListModel(QAbstractListModel, Generic[T]):
    """A list whose rows change in place, so that the selection and the scroll position stay."""

    def __init__(self) -> None:
        super().__init__()
        self.items: list[T] = []

    def describe(self, item: T) -> str:
        """Returns a row's text for screen readers and tooltips."""
        raise NotImplementedError

    def fill(self, items: Sequence[T]) -> None:
        old, new = len(self.items), len(items)
        if new > old:
            self.beginInsertRows(ROOT, old, new - 1)
        elif new < old:
            self.beginRemoveRows(ROOT, new, old - 1)
        self.items = list(items)
        if new > old:
            self.endInsertRows()
        elif new < old:
            self.endRemoveRows()
        if old and new:
            self.dataChanged.emit(self.index(0), self.index(min(old, new) - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid() or role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        text = self.describe(self.items[index.row()])
        return tip(text) if role == Role.ToolTipRole else text


class ListView(QListView, Generic[T]):
    def __init__(self, name: str, model: ListModel[T], delegate: QStyledItemDelegate) -> None:
        super().__init__()
        self._model = model
        for owned in (model, delegate):
            owned.setParent(owned.parent() or self)
        self.setAccessibleName(name)
        self.setModel(model)
        self.setItemDelegate(delegate)
        self.setMinimumHeight(self.fontMetrics().height() * 2)  # so that all fits in a small window
        self.setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(24)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @property
    def chosen(self) -> T | None:
        selected, current = self.selectedIndexes(), self.currentIndex()
        if not selected:
            return None
        return self._model.items[(current if current in selected else selected[0]).row()]

    def choose(self, row: int) -> None:
        index = self._model.index(min(row, len(self._model.items) - 1))
        self.selectionModel().setCurrentIndex(
            index, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() is not Qt.FocusReason.MouseFocusReason and not self.selectedIndexes():
            self.choose(max(0, self.currentIndex().row()))


def move_between(
    event: QKeyEvent, words: QLineEdit, view: QListView, read: Callable[[], object]
) -> bool:
    """Down and Enter go from a find box to its list, and Up goes back. False for any other key."""
    if words.hasFocus() and event.key() in (Qt.Key.Key_Down, *ENTER) and view.model().rowCount():
        view.setFocus()
        if event.key() in ENTER:
            read()
    elif event.key() == Qt.Key.Key_Up and view.hasFocus():
        words.setFocus()
    else:
        return False
    return True


class TableRow(NamedTuple):
    cells: tuple[str, ...]
    tone: Tone = "text"  # of the table's toned column
    keys: tuple[Any, ...] = ()  # to sort by, where the cells will not do
    tones: tuple[Tone, ...] = ()  # for each cell, where one toned column will not do


class TableModel(QAbstractTableModel):
    def __init__(self, headers: Sequence[str], toned: int) -> None:
        super().__init__()
        self.headers = headers
        self.rows: list[TableRow] = []
        self._toned = toned

    def splice(self, dropped: int, added: Sequence[TableRow]) -> None:
        """Drop rows from the top, and add others at the bottom."""
        if dropped:
            self.beginRemoveRows(ROOT, 0, dropped - 1)
            del self.rows[:dropped]
            self.endRemoveRows()
        if added:
            self.beginInsertRows(ROOT, len(self.rows), len(self.rows) + len(added) - 1)
            self.rows += added
            self.endInsertRows()

    def put(self, number: int, row: TableRow) -> None:
        """Changes one row in place, so that the selection and the scroll position stay."""
        if row != self.rows[number]:
            self.rows[number] = row
            self.dataChanged.emit(self.index(number, 0), self.index(number, len(self.headers) - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation is Qt.Orientation.Horizontal
        return self.headers[section] if across and role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        row = self.rows[index.row()]
        if role == Role.DisplayRole:
            return row.cells[index.column()][:400]
        if role == Role.AccessibleTextRole:
            return row.cells[index.column()] or "none"
        if role == Role.ToolTipRole:
            return tip(row.cells[index.column()])
        if role == Role.ForegroundRole and row.tones:
            return theme.colours().of(row.tones[index.column()])
        if role == Role.ForegroundRole and index.column() == self._toned:
            return theme.colours().of(row.tone)
        return None


class Table(QTreeView):
    """A table. `columns` gives widths in characters; the last column takes what is left."""

    def __init__(self, name: str, columns: dict[str, int], toned: int = 0) -> None:
        super().__init__()
        self.table = TableModel(list(columns), toned)
        self.table.setParent(self)
        self.setAccessibleName(name)
        self.setModel(self.table)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self._digit_width = self.fontMetrics().horizontalAdvance("0")
        for number, characters in enumerate(columns.values()):
            self.setColumnWidth(number, self._width_of(characters))

    def widen(self, column: int, characters: int) -> None:
        self.setColumnWidth(column, max(self.columnWidth(column), self._width_of(characters)))

    def _width_of(self, characters: float) -> int:
        return round(self._digit_width * characters) + 16

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.FontChange:
            self._follow_zoom()

    def _follow_zoom(self) -> None:
        before, self._digit_width = self._digit_width, self.fontMetrics().horizontalAdvance("0")
        for column in range(len(self.table.headers) - 1):
            self.setColumnWidth(column, self._width_of((self.columnWidth(column) - 16) / before))

    def fill(self, rows: Sequence[TableRow]) -> None:
        self.table.splice(len(self.table.rows), rows)

    def choose(self, row: int) -> None:
        self.setCurrentIndex(self.table.index(row, 0))

    def when_chosen(self, act: Callable[[int], object]) -> None:
        """Calls back when a row is chosen by key or mouse, even if it was chosen already."""

        def changed() -> None:
            if selected := self.selectedIndexes():
                act(selected[0].row())

        self.selectionModel().selectionChanged.connect(changed)
        self.clicked.connect(changed)


class SortedRows(QSortFilterProxyModel):
    """A table's rows in the order of their keys, and only those that hold every word."""

    def __init__(self, table: TableModel) -> None:
        super().__init__(table)
        self.headers = table.headers
        self._table = table
        self._words: list[str] = []
        self.setSourceModel(table)

    def keep_only(self, words: str) -> None:
        self._words = words.casefold().split()
        self.invalidate()

    def filterAcceptsRow(self, row: int, parent: Index) -> bool:
        cells, _, keys, _ = self._table.rows[row]
        text = " ".join(each for each in (*cells, *keys) if isinstance(each, str)).casefold()
        return all(word in text for word in self._words)

    def lessThan(self, left: Index, right: Index) -> bool:
        first, second = (self._table.rows[e.row()].keys[e.column()] for e in (left, right))
        return bool(first < second)
