"""The reader's text, with its outline, footnotes, pictures and settings of type."""

from dataclasses import replace
from functools import cached_property

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from engine.base.links import is_web_link, without_fragment
from engine.base.threads import in_thread
from engine.formats import page as page_format
from engine.model.page import Block, BlockKind, Page, Span
from engine.model.quote import Quote
from ui.context import Context
from ui.kit.keys import named
from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.kit.widgets import box, column, row
from ui.reader.anchors import footnote
from ui.reader.article import Article
from ui.reader.code_colours import CodeColours
from ui.reader.figures import Figures
from ui.reader.footnote import Footnote
from ui.reader.formulas import Formulas
from ui.reader.highlights import Highlights
from ui.reader.outline import WIDTH, Outline
from ui.reader.type_menu import TypeMenu, remembered
from ui.tabs.places import PageWish, TextPlace

FEWEST_HEADINGS = 3  # for the outline to show by itself


class TextView(QFrame):
    followed = Signal(str)
    opened_in_tab = Signal(str)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self.article, self.outline = context, Article(), Outline()
        self._figures = Figures(context, self.article)
        self._drawers = (Formulas(context, self.article), CodeColours(context, self.article))
        self._outline_wanted: bool | None = None  # None leaves it to the room that there is
        self._jumped_to = -1  # the scroll position, after a jump by the outline
        self._side = box(row(self.outline, margins=(8, 14, 0, 8)), "pane")
        hint = f"Outline ({named('Alt+T')})"
        self._outline_tool = Tool("list-tree", hint, self.toggle_outline, labelled=False)
        self._outline_tool.setCheckable(True)
        self._type_tool = Tool("a-large-small", "Text size and width", labelled=False)
        self._type_tool.clicked.connect(lambda: self.type_menu.open_below(self._type_tool))
        self.highlights = Highlights(context, self.article, self.with_pictures)
        self.tools = (self.highlights.tool, self._outline_tool, self._type_tool)
        text = row(self._side, self.article, spacing=0, stretch=[0, 1])
        self.setLayout(column(text, self.highlights, spacing=0, stretch=[1]))
        self.article.followed.connect(self.followed)
        self.article.opened_in_tab.connect(self.opened_in_tab)
        self.article.note_wanted.connect(self._show_note)
        self.article.opened.connect(context.browse)
        self.article.copied.connect(lambda code: context.copy(code, "Copied the code."))
        self.article.markdown_wanted.connect(self._copy_shown)
        self.article.moved.connect(self._follow_in_outline)
        self.outline.picked.connect(self._jump)
        self.outline.done.connect(self._leave_outline)

    @cached_property
    def note(self) -> Footnote:
        note = Footnote(self._context, self.article)
        note.followed.connect(self.followed)
        return note

    @cached_property
    def type_menu(self) -> TypeMenu:
        menu = TypeMenu(self._context.memory, self)
        menu.changed.connect(self._apply_typography)
        return menu

    def present(self, page: Page | None, marked: str = "", wanted: PageWish | None = None) -> None:
        self._figures.reset(typed=bool(wanted and (wanted.typed or wanted.anyway)))
        for each in self._drawers:
            each.reset()
        self._jumped_to = -1
        self.article.present(None)
        self.outline.present(page)
        self._apply_typography()
        self.article.present(page, marked)
        self.highlights.follow()

    def with_pictures(self, page: Page) -> Page:
        """The page with the pictures that have been loaded."""
        return self._figures.added_to(page)

    def copy_markdown(self, page: Page) -> None:
        """Copies the selection, or else the whole page, and names the source."""
        selection, url = self.article.selection, page.final_url or page.url
        excerpt = selection.excerpt() if self.isVisible() else ()
        if excerpt and is_web_link(url) and (number := excerpt[0].page):
            url = f"{without_fragment(url)}#page={number}"
        name = Span(page.title or url, link=url) if is_web_link(url) else Span(url)
        source = Block(BlockKind.PARAGRAPH, (Span("Source: "), name))
        copied = replace(page, blocks=(*(excerpt or page.blocks), source))
        if excerpt:
            copied = replace(copied, title="", byline="", published=None)
        note = f"Copied the {'selection' if excerpt else 'page'} as Markdown."

        async def copy_long() -> None:
            self._context.copy(await in_thread(page_format.markdown, copied), note)

        if len(copied.blocks) > 300:
            self._context.run(copy_long())
        else:
            self._context.copy(page_format.markdown(copied), note)

    def toggle_outline(self) -> None:
        if self.isVisible() and self.outline.headings.items:
            self._outline_wanted = self._side.isHidden()
            self._share()
            (self.outline if self._outline_wanted else self.article).setFocus()
        else:
            self._outline_tool.setChecked(False)
            self._context.tell("There are no headings to show.", "muted")

    def dismiss(self) -> bool:
        """For Esc: leaves the outline or a note, or unmarks the query's words. False if none."""
        if self.outline.hasFocus():
            self._leave_outline()
            return True
        return self.highlights.dismiss() or self.article.unmark()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share()

    def showEvent(self, event: QShowEvent) -> None:
        self._apply_typography()  # the other reader may have changed it

    def _apply_typography(self) -> None:
        self.article.set_typography(remembered(self._context.memory))
        self._share()

    @property
    def _has_room(self) -> bool:
        size, width = self.article.typography
        return self.width() >= px(width * size + WIDTH + 40)

    def _share(self) -> None:
        count, wanted = len(self.outline.headings.items) - 1, self._outline_wanted
        shown = count > 0 and (
            self._has_room and count >= FEWEST_HEADINGS if wanted is None else wanted
        )
        self._side.setFixedWidth(px(WIDTH))
        self._side.setVisible(shown)
        self._outline_tool.setChecked(shown)

    def _leave_outline(self) -> None:
        self.article.setFocus()
        if not self._has_room:
            self._outline_wanted = None
            self._share()

    def _jump(self, block: int) -> None:
        if block < 0:
            self.article.show_place(TextPlace())
        else:
            self.article.show_quote(Quote("", block))
        self._jumped_to = self.article.verticalScrollBar().value()

    def _follow_in_outline(self) -> None:
        # A heading near the end cannot reach the top, and must stay chosen all the same.
        if (scroll := self.article.verticalScrollBar().value()) != self._jumped_to:
            self._jumped_to = -1
            self.outline.follow(self.article.block_at(px(24)) if scroll else -1)

    def _show_note(self, link: str, number: QRect) -> None:
        if (page := self.article.page) and (blocks := footnote(page, link)):
            self.note.present(page, blocks, link, number)
        else:
            self.followed.emit(link)

    def _copy_shown(self) -> None:
        if self.article.page:
            self.copy_markdown(self.article.page)
