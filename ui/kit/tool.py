"""The button of bars and rails: an icon, words, or both. It paints itself from the theme."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QFocusEvent, QFontMetrics, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QMenu, QSizePolicy

from ui.kit import theme
from ui.kit.drawing import rounded
from ui.kit.icons import draw_icon
from ui.kit.theme import Tone, px
from ui.kit.widgets import ENTER, tip

Look = Literal["plain", "outline", "primary", "rail"]


class Tool(QAbstractButton):
    def __init__(
        self,
        icon: str,
        words: str,
        clicked: Callable[[], object] | None = None,
        *,
        look: Look = "plain",
        labelled: bool = True,
        scale: float = 1,
    ) -> None:
        """Builds the button. Without `labelled`, the words are only its tooltip and name."""
        super().__init__()
        self._look, self._scale, self._labelled = look, scale, labelled
        self._menu: QMenu | None = None
        self._by_keyboard = False
        self._being_set = False
        self.glyph = self.words = ""
        self.tone: Tone | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.present(icon, words)
        if clicked:
            self.clicked.connect(lambda: clicked())

    def present(self, icon: str, words: str, tone: Tone | None = None, hint: str = "") -> None:
        self.setToolTip(tip(hint or ("" if self._labelled else words)))
        if (icon, words, tone) != (self.glyph, self.words, self.tone):
            self.glyph, self.words, self.tone = icon, words, tone
            self.setText(words.replace("&", "&&"))
            self._refit()

    def set_labelled(self, labelled: bool) -> None:
        self._labelled = labelled
        self.present(self.glyph, self.words, self.tone)
        self._refit()

    def opens(self, menu: QMenu) -> None:
        if self._menu is None:
            self.clicked.connect(self._open_menu)
        self._menu = menu

    def setChecked(self, checked: bool) -> None:
        self._being_set = True
        try:
            super().setChecked(checked)
        finally:
            self._being_set = False

    def checkStateSet(self) -> None:
        """Reports a screen reader's press as a click. Qt only flips a checkable button."""
        if not self._being_set:
            QTimer.singleShot(0, self, lambda: self.clicked.emit())

    def sizeHint(self) -> QSize:
        side, pad, gap = self._measures()
        text = QFontMetrics(theme.font(self._scale)).horizontalAdvance(self.words) + 1
        widths = ((side, self.glyph), (text, self._labelled), (px(12), self._has_arrow))
        parts = [width for width, is_shown in widths if is_shown]
        height = px(38 if self._look == "rail" else 32 if self._scale >= 1 else 26)
        width = sum(parts) + gap * (len(parts) - 1) + 2 * pad
        return QSize(width if self._labelled else max(height, width - pad), height)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.click()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._by_keyboard = event.reason() is not Qt.FocusReason.ActiveWindowFocusReason
        super().focusInEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        side, pad, gap = self._measures()
        fill, edge, ink = self._colours()
        middle, left, right = self.height() // 2, pad, self.width() - pad
        with QPainter(self) as painter:
            if fill or edge:
                rounded(painter, self.rect(), fill or "transparent", edge)
            if self.glyph:
                left = left if self._labelled else (self.width() - side) // 2
                draw_icon(painter, QRect(left, middle - side // 2, side, side), self.glyph, ink)
                left += side + gap
            if self._has_arrow:
                arrow = QRect(right - px(12), middle - px(6), px(12), px(12))
                draw_icon(painter, arrow, "chevron-down", ink)
                right = arrow.left() - gap
            if self._labelled:
                painter.setFont(theme.font(self._scale))
                painter.setPen(ink)
                cut = painter.fontMetrics().elidedText(
                    self.words, Qt.TextElideMode.ElideRight, right - left + 1
                )
                text_area = QRect(left, 0, right - left + pad, self.height())
                painter.drawText(text_area, Qt.AlignmentFlag.AlignVCenter, cut)

    @property
    def _has_arrow(self) -> bool:
        return self._menu is not None and self._labelled

    def _refit(self) -> None:
        self.updateGeometry()
        self.update()

    def _measures(self) -> tuple[int, int, int]:
        """The icon's side, the padding, and the gap between parts."""
        if self._look == "rail":
            return px(18), px(10), px(10)
        return (px(16), px(10), px(6)) if self._scale >= 1 else (px(14), px(7), px(4))

    def _colours(self) -> tuple[str, str, QColor]:
        colours, hovered = theme.colours(), self.underMouse() and self.isEnabled()
        ring = colours.link if self.hasFocus() and self._by_keyboard else ""
        if not self.isEnabled():
            return "", colours.line if self._look == "outline" else "", QColor(colours.edge)
        if self._look == "primary":
            return (
                colours.accent_hover if hovered else colours.accent,
                ring and colours.text,
                QColor("white"),
            )
        if self.isChecked():
            return colours.tint, ring, colours.of(self.tone or "link")
        if self._look == "outline":
            return (
                colours.hover if hovered else colours.surface,
                ring or colours.edge,
                colours.of(self.tone or "text"),
            )
        return colours.line if hovered else "", ring, colours.of(self.tone or "muted")

    def _open_menu(self) -> None:
        if self._menu:
            self._menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
