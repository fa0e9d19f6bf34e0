"""The wall of phones: a card for each, side by side."""

import re
from typing import Any

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from engine.base.text import dotted
from engine.phone.phones import Phone, Way
from ui.kit import theme
from ui.kit.drawing import rounded, step, write
from ui.kit.icons import draw_icon
from ui.kit.lists import Index, ListView
from ui.kit.theme import px
from ui.kit.widgets import ENTER
from ui.phones.model import PhonesModel, Shot

CARD, CARD_WITH_SHOT = 230, 200  # the least widths
SHOT_HEIGHT, LEAST_SHOT_HEIGHT = 300, 150
REPORT_LINES = 4
_ICONS = {Way.ADB: "smartphone", Way.KDE_CONNECT: "link", Way.NTFY: "bell"}


class CardDelegate(QStyledItemDelegate):
    def __init__(self, model: PhonesModel) -> None:
        super().__init__()
        self._model = model
        self.room = QSize(600, 600)  # of the whole wall; the view keeps it up to date

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        has_shots = bool(self._model.shots)
        width, text = self.room.width(), self._text_height()
        across = max(1, width // px(CARD_WITH_SHOT if has_shots else CARD))
        shot = max(px(LEAST_SHOT_HEIGHT), min(px(SHOT_HEIGHT), self.room.height() - text))
        return QSize((width - 1) // across, text + shot if has_shots else text)

    def shot_area(self, rect: QRect) -> QRect:
        return rect.adjusted(px(16), self._text_height() - px(10), -px(16), -px(14))

    def editorEvent(self, *_: Any) -> bool:
        return False  # the view handles clicks, so that the whole card ticks

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, phone, state = theme.colours(), self._model.items[index.row()], QStyle.StateFlag
        small, ticked = theme.font(theme.SMALL), phone.id in self._model.ticked
        card = option.rect.adjusted(px(4), px(4), -px(4), -px(4))
        painter.save()
        is_hovered = option.state & state.State_MouseOver
        fill = colours.tint if ticked else colours.hover if is_hovered else colours.window
        edge = colours.link if option.state & state.State_HasFocus else colours.line
        rounded(painter, card, fill, edge, radius=10)
        area, side = card.adjusted(px(12), px(10), -px(12), -px(10)), QSize(px(18), px(18))
        tick = "square-check" if ticked else "square"
        draw_icon(
            painter, QRect(area.topLeft(), side), tick, colours.of("link" if ticked else "muted")
        )
        corner = QRect(QPoint(area.right() - px(16), area.top()), side)
        draw_icon(painter, corner, _ICONS[phone.way], QColor(colours.edge))
        name_area = area.adjusted(px(26), 0, -px(22), 0)
        write(painter, name_area, phone.name, theme.font(bold=True), colours.of("text"))
        ports = (f"reaches :{each}" for each in self._model.ports.get(phone.id, ()))
        facts = dotted(phone.facts, *ports)
        write(painter, area.translated(0, px(23)), facts, small, colours.of("muted"))
        report, tone = self._model.report(phone)
        # A long link is cut, so that a note after it still fits. The tooltip has it whole.
        report = re.sub(r"(\w+://\S{30})\S{2,}", r"\1…", report)
        # What became of the page has a line to itself, so a long title leaves room for the rest.
        *heads, rest = report.split("\n", 1)
        place, ink = area.translated(0, px(44)), colours.of(tone)
        for each in heads:
            write(painter, place, each, small, ink)
            place.translate(0, step(small))
        write(painter, place, rest, small, ink, REPORT_LINES - len(heads))
        if shot := self._model.shots.get(phone.id):
            # The card has said already why a phone is not ready.
            is_told = isinstance(shot, str) and not phone.ready
            _paint_shot(painter, self.shot_area(option.rect), "No screenshot." if is_told else shot)
        painter.restore()

    def _text_height(self) -> int:
        return px(70) + REPORT_LINES * step(theme.font(theme.SMALL))


def _paint_shot(painter: QPainter, area: QRect, shot: Shot | str) -> None:
    if isinstance(shot, str):
        ink = theme.colours().of("muted" if shot.endswith("…") else "bad")
        write(painter, area, shot, theme.font(theme.SMALL), ink, 6)
        return
    target = QRect(
        QPoint(), shot.small.size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
    )
    target.moveCenter(area.center())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setOpacity(0.35 if shot.is_old else 1)
    painter.drawImage(target, shot.small)
    painter.setOpacity(1)
    rounded(painter, target, "transparent", theme.colours().edge, radius=2)
    if shot.is_old:
        label = QRect(area.left(), area.center().y() - px(13), area.width(), px(26))
        rounded(painter, label, theme.colours().warn_tint)
        painter.setFont(theme.font(theme.SMALL))
        painter.setPen(theme.colours().of("warn"))
        painter.drawText(label, Qt.AlignmentFlag.AlignCenter, "From before this link")


class Wall(ListView[Phone]):
    typed = Signal(str)  # a character that belongs in the box for a link
    pasted = Signal()  # and so does the clipboard
    enlarged = Signal(object)  # the Phone whose screenshot is wanted

    def __init__(self, model: PhonesModel) -> None:
        cards = CardDelegate(model)
        super().__init__("Phones", model, cards)
        self._cards, self._phones = cards, model
        self.setFlow(self.Flow.LeftToRight)
        self.setWrapping(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.verticalScrollBar()
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
        bar.setEnabled(False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Enlarges a picture that is clicked. A click elsewhere on its card ticks the phone."""
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        if event.button() is Qt.MouseButton.LeftButton and (index := self.indexAt(point)).isValid():
            phone = self._phones.items[index.row()]
            on_shot = self._cards.shot_area(self.visualRect(index)).contains(point)
            if on_shot and isinstance(self._phones.shots.get(phone.id), Shot):
                self.enlarged.emit(phone)
            else:
                self._phones.toggle(phone.id)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._cards.room = self.viewport().size()
        self.scheduleDelayedItemsLayout()
        super().resizeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if by := {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key())):
            before = self.currentIndex().row()
            super().keyPressEvent(event)
            if self.currentIndex().row() == before:  # no card is there, so go on as in a list
                self.choose(max(0, before + by))
        elif event.key() == Qt.Key.Key_Space and self.chosen:
            self._phones.toggle(self.chosen.id)
        elif event.key() in ENTER and self.chosen:
            self.enlarged.emit(self.chosen)
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.pasted.emit()
        elif event.text().strip() and event.text().isprintable():
            self.typed.emit(event.text())
        else:
            super().keyPressEvent(event)
