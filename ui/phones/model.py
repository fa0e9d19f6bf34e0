"""The phones' rows: a tick, a name, and what last happened."""

import re
from typing import Any

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from engine.phone.delivery import Delivery, DeliveryOutcome
from engine.phone.phones import Phone
from ui.kit import theme
from ui.kit.drawing import lines_needed, row_background, step, write
from ui.kit.lists import Index, ListModel, Role
from ui.kit.theme import Tone

MOST_LINES = 7
INDENT, PAD = 30, 6


class PhonesModel(ListModel[Phone]):
    def __init__(self) -> None:
        super().__init__()
        self.ticked: set[str] = set()  # by id, so that ticks survive replugging
        self.news: dict[str, Delivery | None] = {}  # None while a push is under way

    def report(self, phone: Phone) -> tuple[str, Tone]:
        if not phone.ready:
            delivery = self.news.get(phone.id)
            missed = delivery and delivery.outcome is DeliveryOutcome.UNREACHABLE
            return (f"Not sent. {phone.hint}", "bad") if missed else (phone.hint, "warn")
        if phone.id not in self.news:
            return "Ready", "muted"
        if (delivery := self.news[phone.id]) is None:
            return "Sending…", "muted"
        return delivery.message, tone_of(delivery)

    def describe(self, item: Phone) -> str:
        names = " / ".join(filter(None, (item.nickname, item.model, item.id)))
        return f"{names}, {item.connection}\n{self.report(item)[0]}"

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.isValid() else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if index.isValid() and role == Role.CheckStateRole:
            ticked = self.items[index.row()].id in self.ticked
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if not index.isValid() or role != Role.CheckStateRole:
            return False
        change = (
            self.ticked.add
            if Qt.CheckState(value) is Qt.CheckState.Checked
            else self.ticked.discard
        )
        change(self.items[index.row()].id)
        self.dataChanged.emit(index, index)
        return True

    def toggle(self, index: Index) -> None:
        ticked = self.items[index.row()].id in self.ticked
        state = Qt.CheckState.Unchecked if ticked else Qt.CheckState.Checked
        self.setData(index, state, Role.CheckStateRole)


def tone_of(delivery: Delivery) -> Tone:
    tones: dict[DeliveryOutcome, Tone] = {
        DeliveryOutcome.OPENED: "good",
        DeliveryOutcome.UNKNOWN: "warn",
    }
    return tones.get(delivery.outcome, "bad")


class PhoneDelegate(QStyledItemDelegate):
    def __init__(self, model: PhonesModel) -> None:
        super().__init__()
        self._model = model
        self._name, self._small = theme.font(bold=True), theme.font(0.9)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        report, _ = self._report(self._model.items[index.row()])
        width = option.widget.contentsRect().width() - INDENT - PAD - 12  # less a scroll bar
        lines = lines_needed(report, self._small, width, MOST_LINES)
        return QSize(0, step(self._name) + lines * step(self._small) + 2 * PAD)

    def editorEvent(self, event: QEvent, *_: Any) -> bool:
        # The whole row ticks, not only the box: the view connects clicks itself.
        return event.type() is QEvent.Type.KeyPress and super().editorEvent(event, *_)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, phone = theme.colours(), self._model.items[index.row()]
        painter.save()
        row_background(painter, option)
        tick = QStyleOptionViewItem(option)
        tick.rect = QRect(option.rect.left() + 7, option.rect.top() + PAD, 16, 16)
        on = phone.id in self._model.ticked
        tick.state |= QStyle.StateFlag.State_On if on else QStyle.StateFlag.State_Off
        check = QStyle.PrimitiveElement.PE_IndicatorItemViewItemCheck
        option.widget.style().drawPrimitive(check, tick, painter, option.widget)

        area = option.rect.adjusted(INDENT, PAD, -PAD, -PAD)
        width = QFontMetrics(self._small).horizontalAdvance(phone.connection) + 2
        corner = area.adjusted(area.width() - width, 1, 0, 0)
        write(painter, corner, phone.connection, self._small, colours.of("muted"))
        name = " · ".join(filter(None, (phone.nickname, phone.model))) or phone.name
        write(painter, area.adjusted(0, 0, -width - 4, 0), name, self._name, colours.of("text"))
        report, tone = self._report(phone)
        below = area.adjusted(0, step(self._name), 0, 0)
        lines = max(1, below.height() // step(self._small))
        write(painter, below, report, self._small, colours.of(tone), lines)
        painter.restore()

    def _report(self, phone: Phone) -> tuple[str, Tone]:
        """A long link is cut, so that a note after it still fits. The tooltip has it whole."""
        report, tone = self._model.report(phone)
        return re.sub(r"(https?://\S{40})\S{2,}", r"\1…", report), tone
