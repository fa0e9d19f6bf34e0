"""The reader's row of tools, and their keys."""

from typing import Protocol

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from engine.base.links import site_of
from ui.common.saving import SaveButton
from ui.context import Context
from ui.kit.commands import command
from ui.kit.tool import Tool
from ui.kit.widgets import Line, row, tip
from ui.reader.sharing import Reading, Sharing


class Reader(Reading, Protocol):
    """What the tools act on."""

    sharing: Sharing

    def back(self) -> None: ...
    def leave(self) -> None: ...
    def toggle_everything(self) -> None: ...
    def toggle_pages(self) -> None: ...
    def turn_page(self) -> None: ...


class Toolbar(QFrame):
    ask_wanted = Signal()

    def __init__(self, context: Context, pane: Reader, keys_in: QWidget) -> None:
        super().__init__()
        self._pane, sharing, views = pane, pane.sharing, pane.views
        self._site = Line(bold=True, tone="text")
        self._save = SaveButton(context, sharing.save, "plain", labelled=False)
        self._markdown = Tool(
            "file-text", "Copy as Markdown", sharing.copy_markdown, labelled=False
        )
        self._everything = Tool(
            "unfold-vertical", "Show everything", pane.toggle_everything, labelled=False
        )
        self._drawn = Tool(
            "book-open-text", "Show the drawn pages", pane.toggle_pages, labelled=False
        )
        for each in (self._everything, self._drawn):
            each.setCheckable(True)
        parts = (
            Tool("arrow-left", "Back", pane.back, labelled=False),
            self._site,
            self._drawn,
            *views.text.tools,
            Tool("external-link", "Open in the browser", sharing.browse, labelled=False),
            self._save,
            Tool("smartphone", "Send to a phone", sharing.send, labelled=False),
            self._markdown,
            self._everything,
            Tool("quote", "Ask this page", self.ask_wanted.emit, labelled=False),
            Tool("search", "Find in the page", lambda: views.finder.open(), labelled=False),
            Tool("x", "Close the reader", pane.leave, labelled=False),
        )
        self.setLayout(row(*parts, margins=(8, 4, 8, 4), spacing=2))
        for words, act, key in (
            ("Save the page", sharing.save, "Ctrl+D"),
            ("Copy as Markdown", sharing.copy_markdown, "Ctrl+Shift+C"),
            ("Copy citation", sharing.copy_citation, "Alt+C"),
            ("Send the page to a phone", sharing.send, "Ctrl+Return"),
            ("Open the page in the browser", sharing.browse, "Alt+O"),
            ("Show everything", pane.toggle_everything, "Alt+A"),
            ("Show the outline", views.text.toggle_outline, "Alt+T"),
            ("Show the drawn pages", pane.toggle_pages, "Alt+D"),
            ("Next page", pane.turn_page, "Alt+N"),
        ):
            action = command(keys_in, words, act, key)
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            keys_in.addAction(action)

    def refresh(self) -> None:
        views, page, wanted = self._pane.views, self._pane.page, self._pane.wanted
        shows_text = views.shows_text
        self._everything.setEnabled(bool(shows_text and page and page.has_bytes))
        self._everything.setChecked(bool(shows_text and page and page.everything))
        self._drawn.setVisible(bool(page and page.can_be_drawn))
        self._drawn.setChecked(views.shows_pages)
        for tool in (self._markdown, *views.text.tools):
            tool.setEnabled(shows_text)
        shown = (page and page.final_url) or wanted.url
        self._save.follow(wanted.url)
        self._site.setText(wanted.title if wanted.is_file else site_of(shown))
        self._site.setToolTip(tip(shown))
