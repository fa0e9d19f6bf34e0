"""The reader's row of tools, and their keys."""

from typing import Protocol

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from engine.base.links import site_of
from engine.model.page import Page
from ui.common.saving import SaveButton
from ui.context import Context
from ui.kit.commands import command
from ui.kit.tool import Tool
from ui.kit.widgets import Line, row, tip
from ui.reader.text_view import TextView
from ui.tabs.places import PageWish


class Reader(Protocol):
    """What the tools act on."""

    page: Page | None
    wanted: PageWish
    text: TextView

    @property
    def shows_pages(self) -> bool: ...
    def back(self) -> None: ...
    def browse(self) -> None: ...
    def copy_citation(self) -> None: ...
    def copy_markdown(self) -> None: ...
    def find_words(self) -> None: ...
    def save(self) -> None: ...
    def send(self) -> None: ...
    def toggle_everything(self) -> None: ...
    def toggle_pages(self) -> None: ...
    def turn_page(self) -> None: ...


class Toolbar(QFrame):
    closed = Signal()
    ask_wanted = Signal()

    def __init__(self, context: Context, pane: Reader, keys_in: QWidget) -> None:
        super().__init__()
        self._pane = pane
        self._site = Line(bold=True, tone="text")
        self._save = SaveButton(context, pane.save, "plain", labelled=False)
        self._markdown = Tool("file-text", "Copy as Markdown", pane.copy_markdown, labelled=False)
        self._everything = Tool(
            "unfold-vertical", "Show everything", pane.toggle_everything, labelled=False
        )
        self.drawn = Tool(
            "book-open-text", "Show the drawn pages", pane.toggle_pages, labelled=False
        )
        for each in (self._everything, self.drawn):
            each.setCheckable(True)
        parts = (
            Tool("arrow-left", "Back", pane.back, labelled=False),
            self._site,
            self.drawn,
            *pane.text.tools,
            Tool("external-link", "Open in the browser", pane.browse, labelled=False),
            self._save,
            Tool("smartphone", "Send to a phone", pane.send, labelled=False),
            self._markdown,
            self._everything,
            Tool("quote", "Ask this page", self.ask_wanted.emit, labelled=False),
            Tool("search", "Find in the page", pane.find_words, labelled=False),
            Tool("x", "Close the reader", self.closed.emit, labelled=False),
        )
        self.setLayout(row(*parts, margins=(8, 4, 8, 4), spacing=2))
        for text, act, key in (
            ("Save the page", pane.save, "Ctrl+D"),
            ("Copy as Markdown", pane.copy_markdown, "Ctrl+Shift+C"),
            ("Copy citation", pane.copy_citation, "Alt+C"),
            ("Send the page to a phone", pane.send, "Ctrl+Return"),
            ("Open the page in the browser", pane.browse, "Alt+O"),
            ("Show everything", pane.toggle_everything, "Alt+A"),
            ("Show the outline", pane.text.toggle_outline, "Alt+T"),
            ("Show the drawn pages", pane.toggle_pages, "Alt+D"),
            ("Next page", pane.turn_page, "Alt+N"),
        ):
            action = command(keys_in, text, act, key)
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            keys_in.addAction(action)

    def refresh(self, *, shows_text: bool, has_bytes: bool, can_be_drawn: bool) -> None:
        pane, page, wanted = self._pane, self._pane.page, self._pane.wanted
        self._everything.setEnabled(shows_text and has_bytes)
        self._everything.setChecked(bool(shows_text and page and page.everything))
        self.drawn.setVisible(can_be_drawn)
        self.drawn.setChecked(pane.shows_pages)
        for tool in (self._markdown, *pane.text.tools):
            tool.setEnabled(shows_text)
        shown = (page and page.final_url) or wanted.url
        self._save.follow(wanted.url)
        self._site.setText(wanted.title if wanted.is_file else site_of(shown))
        self._site.setToolTip(tip(shown))
