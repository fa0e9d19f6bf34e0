"""The reader's text, with its outline, footnotes, pictures and settings of type."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from engine.formats import page as page_format
from engine.model.page import Page
from ui.context import Context
from ui.kit.tool import Tool
from ui.kit.widgets import row
from ui.reader.article import Article
from ui.tabs.places import PageWish


class TextView(QFrame):
    followed = Signal(str)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self.article = context, Article()
        self.tools: tuple[Tool, ...] = ()
        self.setLayout(row(self.article))
        self.article.followed.connect(self.followed)
        self.article.opened.connect(context.browse)
        self.article.copied.connect(lambda code: context.copy(code, "Copied the code."))

    def present(self, page: Page | None, marked: str = "", wanted: PageWish | None = None) -> None:
        self.article.present(page, marked)

    def with_pictures(self, page: Page) -> Page:
        return page

    def copy_markdown(self, page: Page) -> None:
        self._context.copy(page_format.markdown(page), "Copied the page as Markdown.")

    def toggle_outline(self) -> None:
        pass
