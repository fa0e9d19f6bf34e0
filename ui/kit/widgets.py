"""The small pieces that every screen is made of. What they are given stays plain text."""

import html
from collections.abc import Callable, Sequence

import shiboken6
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from ui.kit import theme
from ui.kit.theme import Tone

Part = QWidget | QLayout | None  # None is a stretch
Margins = int | tuple[int, int, int, int]
Shares = Sequence[int]  # of a layout's spare room, for each part in order
Choice = tuple[str, Callable[[], object]]  # a button's words, and what it does
UNLIMITED = 16_777_215  # Qt's QWIDGETSIZE_MAX
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Label(QLabel):
    def __init__(
        self, text: str = "", tone: Tone = "text", scale: float = 1, *, bold: bool = False
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)  # Qt would otherwise guess, and render HTML
        self.setWordWrap(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        theme.set_font(self, scale, bold=bold)
        self.setProperty("tone", tone)
        self.setText(text)

    def say(self, text: str, tone: Tone | None = None) -> None:
        """Sets the text, and hides the label if that is empty."""
        self.setText(text)
        self.setVisible(bool(text))
        if tone and tone != self.property("tone"):
            self.setProperty("tone", tone)
            self.style().unpolish(self)
            self.style().polish(self)

    def complain(self, text: str) -> None:
        self.say(text, "bad")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Keeps the keyboard only if text was selected, so that it can be copied."""
        super().mouseReleaseEvent(event)
        if self.hasSelectedText():
            self.setFocus(Qt.FocusReason.MouseFocusReason)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height())  # a long link must not widen the window


class Line(Label):
    """One line, cut to fit."""

    def __init__(
        self, text: str = "", tone: Tone = "muted", scale: float = 1, *, bold: bool = False
    ) -> None:
        super().__init__(text, tone, scale, bold=bold)
        self.setWordWrap(False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)


class Scroll(QScrollArea):
    """Scrolls what does not fit. With `lines`, it is as tall as its content, up to that many."""

    def __init__(self, content: QLayout, lines: int = 0) -> None:
        super().__init__()
        self._content = content
        self._lines = lines
        self.setWidget(box(content, "plain"))
        self.setWidgetResizable(True)
        self.setAccessibleName("Text that scrolls")
        self.verticalScrollBar().rangeChanged.connect(self._take_tab)
        self._take_tab(0, 0)
        if lines:
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)

    def sizeHint(self) -> QSize:
        if not self._lines:
            return super().sizeHint()
        wanted = self._content.totalHeightForWidth(self.width()) + self.contentsMargins().top()
        return QSize(200, max(0, min(wanted, self._lines * self.fontMetrics().lineSpacing())))

    def minimumSizeHint(self) -> QSize:
        return QSize(40, min(self.sizeHint().height(), self.fontMetrics().lineSpacing() * 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.updateGeometry()

    def _take_tab(self, _: int, overflow: int) -> None:
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if overflow else Qt.FocusPolicy.NoFocus)


class Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Makes Enter press this button. Qt would press the dialog's main button instead."""
        if event.key() in ENTER:
            self.click()
        else:
            super().keyPressEvent(event)


def button(text: str, clicked: Callable[[], object], look: str = "") -> QPushButton:
    """Makes a push button. `look` is primary, link or quiet."""
    made = Button(text)
    made.setProperty("look", look)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: clicked())
    return made


class _Field(QLineEdit):
    def event(self, event: QEvent) -> bool:
        """With no typing to undo, it leaves that key to the window."""
        is_undo = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo)
        if is_undo and not self.isUndoAvailable():
            event.ignore()
            return False
        return super().event(event)


def field(name: str, placeholder: str = "") -> QLineEdit:
    made = _Field()
    made.setAccessibleName(name)
    made.setPlaceholderText(placeholder)
    return made


def heading(text: str) -> Label:
    made = Label(text, "muted", theme.SMALL, bold=True)
    made.setWordWrap(False)
    return made


def announce(widget: QWidget, text: str) -> None:
    """Makes a screen reader say the text."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


def tip(text: str) -> str:
    """Escapes text for a tooltip, which Qt would otherwise read as HTML."""
    return text and f"<qt>{html.escape(text[:1500])}</qt>".replace("\n", "<br>")


def row(*parts: Part, margins: Margins = 0, spacing: int = 8, stretch: Shares = ()) -> QBoxLayout:
    return _layout(QBoxLayout.Direction.LeftToRight, parts, margins, spacing, stretch)


def column(
    *parts: Part, margins: Margins = 0, spacing: int = 8, stretch: Shares = ()
) -> QBoxLayout:
    return _layout(QBoxLayout.Direction.TopToBottom, parts, margins, spacing, stretch)


def box(layout: QLayout, name: str = "") -> QFrame:
    made = QFrame()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


def centred(content: QLayout, widest: int) -> QBoxLayout:
    """A column in the middle, no wider than is comfortable to read."""
    middle = box(content)
    middle.setMaximumWidth(theme.px(widest))
    across = row(None, None, spacing=0)
    across.insertWidget(1, middle, 100)
    return across


def page_title(text: str, *tools: Part) -> QBoxLayout:
    title = Label(text, scale=theme.TITLE * 1.1, bold=True)
    title.setWordWrap(False)
    return row(title, None, *tools, spacing=4)


def refill(layout: QBoxLayout, *widgets: QWidget | None) -> None:
    while item := layout.takeAt(0):
        if old := item.widget():
            old.hide()
            old.deleteLater()
        shiboken6.delete(item)  # WORKAROUND: PySide never frees an item that was taken out
    _add(layout, widgets)


def _layout(
    way: QBoxLayout.Direction, parts: Sequence[Part], margins: Margins, gap: int, stretch: Shares
) -> QBoxLayout:
    layout = QBoxLayout(way)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    layout.setSpacing(gap)
    _add(layout, parts)
    for at, share in enumerate(stretch):
        layout.setStretch(at, share)
    return layout


def _add(layout: QBoxLayout, parts: Sequence[Part]) -> None:
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def swap(old: QWidget, new: QWidget) -> None:
    """`new` takes the place of `old` in its layout, and `old` is deleted."""
    if (parent := old.parentWidget()) and (layout := parent.layout()):
        layout.replaceWidget(old, new)
    old.hide()
    old.deleteLater()
