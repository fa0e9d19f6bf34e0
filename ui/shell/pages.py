"""The window's pages, and the rail that turns to them. A page is built when it is first shown."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.kit.widgets import column
from ui.shell.window import Window

NAMED_FROM = 1400  # the window's width from which the rail has room for names


class PageId(Enum):
    SEARCH = auto()
    HISTORY = auto()
    SAVED = auto()
    NOTES = auto()
    PHONES = auto()
    INSPECT = auto()


class PageNames(NamedTuple):
    label: str
    icon: str
    in_menu: str  # with & before its Alt letter
    keys: tuple[str, ...]


NAMES = {
    PageId.SEARCH: PageNames("Search", "search", "s&earch", ("Ctrl+1",)),
    PageId.HISTORY: PageNames("History", "history", "&history", ("Ctrl+H", "Ctrl+2")),
    PageId.SAVED: PageNames("Saved", "bookmark", "&saved pages", ("Ctrl+J", "Ctrl+3")),
    PageId.NOTES: PageNames("Notes", "highlighter", "&notes", ("Ctrl+Shift+H",)),
    PageId.PHONES: PageNames("Phones", "smartphone", "&phones", ("Ctrl+P", "Ctrl+4")),
    PageId.INSPECT: PageNames(
        "Inspect", "scan-search", "the &inspector", ("Ctrl+Shift+I", "Ctrl+5")
    ),
}


class RailPage(NamedTuple):
    build: Callable[[], QWidget]  # gives the same widget each time
    enter: Callable[[], object]  # gives the keyboard to it


class Pages(QStackedWidget):
    def __init__(
        self, window: Window, pages: Mapping[PageId, RailPage], bottom: Sequence[Tool]
    ) -> None:
        """Builds the rail, with the tools of `bottom` at its foot."""
        super().__init__()
        self._window = window
        self.pages = pages
        self.shown = PageId.SEARCH
        self._tools = {
            page_id: Tool(page.icon, page.label, partial(self.go_to, page_id), look="rail")
            for page_id, page in NAMES.items()
        }
        self._all_tools = [*self._tools.values(), *bottom]
        for tool in self._all_tools:
            tool.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Maximum)
        window.rail.setMinimumWidth(0)
        window.rail.setLayout(column(*self._tools.values(), None, *bottom, margins=6, spacing=4))
        window.resized.connect(self._fit_rail)
        self._fit_rail()

    def turn_to(self, page_id: PageId) -> None:
        """Shows a page, and leaves the keyboard where it is."""
        self.shown, page = page_id, self.pages[page_id].build()
        if self.indexOf(page) < 0:
            self.addWidget(page)
        self.setCurrentWidget(page)
        page.show()
        for each, tool in self._tools.items():
            tool.setCheckable(True)
            tool.setChecked(each is page_id)

    def go_to(self, page_id: PageId) -> None:
        self.turn_to(page_id)
        self.pages[page_id].enter()

    def minimumSizeHint(self) -> QSize:
        return QSize(px(300), px(120))  # a page that is not shown must not hold the window open

    def _fit_rail(self) -> None:
        for tool in self._all_tools:
            tool.setMinimumHeight(px(22))  # a zoomed rail must not push the window off the screen
            tool.set_labelled(self._window.width() >= px(NAMED_FROM))
