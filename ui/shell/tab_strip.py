"""The strip of tabs above the query box. It shows only with two or more."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QTabBar

from engine.base.text import clean, shorten
from ui.kit import theme
from ui.kit.icons import icon
from ui.kit.keys import named
from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.kit.widgets import row, tip
from ui.tabs.tab import Tab
from ui.tabs.tabs import Tabs

NARROWEST, WIDEST = 130, 240
_RIGHT = QTabBar.ButtonPosition.RightSide


class _Bar(QTabBar):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Tabs")
        self.setMovable(True)
        self.setExpanding(False)
        self.setDrawBase(False)
        self.setUsesScrollButtons(True)
        self.setElideMode(Qt.TextElideMode.ElideRight)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        theme.set_font(self, 0.95)
        self._pressed = -1
        self.follow_zoom()

    def follow_zoom(self) -> None:
        for at in range(self.count()):
            self.tabButton(at, _RIGHT).setFixedSize(px(22), px(22))
        self.setIconSize(QSize(px(16), px(16)))

    def tabSizeHint(self, index: int) -> QSize:
        wanted = super().tabSizeHint(index).width()
        return QSize(max(px(NARROWEST), min(wanted, px(WIDEST))), px(32))

    def minimumTabSizeHint(self, index: int) -> QSize:
        return QSize(px(NARROWEST), px(32))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self.tabAt(event.position().toPoint())
        if event.button() is not Qt.MouseButton.MiddleButton:
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() is not Qt.MouseButton.MiddleButton:
            super().mouseReleaseEvent(event)
        elif self._pressed == self.tabAt(event.position().toPoint()) >= 0:
            self.tabCloseRequested.emit(self._pressed)


class TabStrip(QFrame):
    picked = Signal(object)  # with a Tab
    close_wanted = Signal(object)

    def __init__(self, tabs: Tabs, open_new: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("strip")
        self._tabs, self.bar = tabs, _Bar()
        self._shown: list[Tab] = []
        self._faces: dict[Tab, tuple[str, str, str]] = {}
        new = Tool("plus", f"New tab ({named('Ctrl+T')})", open_new, labelled=False, scale=0.95)
        self.setLayout(row(self.bar, new, None, margins=(8, 4, 8, 0), spacing=4))
        self.bar.currentChanged.connect(lambda at: self.picked.emit(self._shown[at]))
        self.bar.tabCloseRequested.connect(lambda at: self.close_wanted.emit(self._shown[at]))
        self.bar.tabMoved.connect(self._move)
        tabs.listed.connect(self._follow)
        self._follow()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.StyleChange:
            self._follow()
            self.bar.follow_zoom()

    def _move(self, source: int, target: int) -> None:
        self._shown.insert(target, self._shown.pop(source))
        self._tabs.move(source, target)

    def _follow(self) -> None:
        """Changes only what differs, so that a drag goes on and 30 tabs cost no more than two."""
        tabs, bar = self._tabs, self.bar
        with QSignalBlocker(bar):
            for at in reversed(range(len(self._shown))):
                if self._shown[at] not in tabs.all:
                    self._faces.pop(self._shown.pop(at), None)
                    bar.removeTab(at)
            for at, tab in enumerate(tabs.all):
                if tab not in self._shown:
                    self._shown.insert(at, tab)
                    bar.insertTab(at, "")
                    close = partial(self.close_wanted.emit, tab)
                    button = Tool("x", "Close the tab", close, labelled=False, scale=theme.SMALL)
                    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                    button.setFixedSize(px(22), px(22))
                    bar.setTabButton(at, _RIGHT, button)
                self._name(at, tab)
            if tabs.current in self._shown:
                bar.setCurrentIndex(self._shown.index(tabs.current))
        self.setVisible(len(tabs.all) > 1)

    def _name(self, at: int, tab: Tab) -> None:
        title = shorten(clean(tab.title), 120)
        title = f"Private: {title}" if tab.private else title
        glyph = "venetian-mask" if tab.private else "file-text" if tab.is_only_a_page else "search"
        colour = theme.colours().visited if tab.private else theme.colours().muted
        if self._faces.get(tab) != (title, glyph, colour):
            self._faces[tab] = title, glyph, colour
            self.bar.setTabText(at, title.replace("&", "&&"))
            self.bar.setTabToolTip(at, tip(title))
            self.bar.setTabIcon(at, icon(glyph, colour))
