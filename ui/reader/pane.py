"""The reader: fetches a page when asked, and shows its text or says why there is none."""

import contextlib
import re
from collections import deque
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QStackedWidget, QWidget

from engine.base.errors import StoreError
from engine.base.links import host_of, site_of
from engine.base.messages import Message, in_window
from engine.base.threads import in_thread
from engine.formats.page_file import reply_in
from engine.model.page import Page, PageVerdict, ReadOptions
from engine.model.quote import Quote
from ui.common.saving import SaveButton, save_page
from ui.common.wording import query_pattern
from ui.context import Context, Latest
from ui.kit.commands import command
from ui.kit.notice import Notice
from ui.kit.tool import Tool
from ui.kit.widgets import Choice, Line, announce, column, row, tip
from ui.reader.anchors import is_within, place_named
from ui.reader.finder import Finder
from ui.reader.pdf import switch
from ui.reader.pdf.password import ask_password
from ui.reader.pdf.view import PagesView
from ui.reader.ribbon import Ribbon
from ui.reader.text_view import TextView
from ui.tabs.places import OpenPage, PageWish, TextPlace

MOST_BEHIND = 20
_HEADINGS = {
    PageVerdict.CHALLENGE: ("bot", "A bot check stands in front of this page"),
    PageVerdict.BLOCKED: ("shield-x", "The site refused"),
    PageVerdict.PAYWALL: ("lock", "This page is behind a paywall"),
    PageVerdict.LOGIN: ("log-in", "This page needs a login"),
    PageVerdict.CONSENT: ("cookie", "The site asks for consent first"),
    PageVerdict.NEEDS_JAVASCRIPT: ("braces", "This page needs a browser"),
    PageVerdict.NOT_FOUND: ("file-x", "There is no such page"),
    PageVerdict.EMPTY: ("file", "This page has no text"),
    PageVerdict.UNSUPPORTED: ("file-x", "This is not a web page"),
    PageVerdict.REFUSED: ("shield-alert", "This link leads to a private address"),
}
_WORTH_RETRYING = (
    PageVerdict.TIMEOUT,
    PageVerdict.NETWORK,
    PageVerdict.HTTP_ERROR,
    PageVerdict.RATE_LIMITED,
)


class ReaderPane(QFrame):
    closed = Signal()
    left = Signal()  # for the list beside it
    sent = Signal(str)
    inspected = Signal(object)
    ask_wanted = Signal()
    turned = Signal()  # `page` may be another

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._reading = Latest(context)
        self.wanted = PageWish("")
        self.page: Page | None = None
        self._query = ""
        self._behind: deque[tuple[PageWish, Page, TextPlace]] = deque(maxlen=MOST_BEHIND)
        self.text, self.notice = TextView(context), Notice()
        self._ribbon = Ribbon(self.toggle_everything, self._turn_page)
        self.article, self.caution = self.text.article, self._ribbon.caution
        self._everything = Tool(
            "unfold-vertical", "Show everything", self.toggle_everything, labelled=False
        )
        self._everything.setCheckable(True)
        self.pages, self._password = PagesView(context), ""
        self._drawn = Tool(
            "book-open-text", "Show the drawn pages", self.toggle_pages, labelled=False
        )
        self._drawn.setCheckable(True)
        self._finders = Finder(self.article), Finder(self.pages)
        self._site = Line(bold=True, tone="text")
        self._back = Tool("arrow-left", "Back", self.back, labelled=False)
        self._markdown = Tool("file-text", "Copy as Markdown", self.copy_markdown, labelled=False)
        self._save = SaveButton(context, self.save, "plain", labelled=False)
        self._stack = QStackedWidget()
        for each in (self.notice, self.text, self.pages):
            self._stack.addWidget(each)
        self._lay_out()
        self.text.followed.connect(self._follow)
        self.article.left.connect(self.left)
        self.pages.sheets.left.connect(self.left)
        self.pages.locked.connect(self._ask_password)
        context.private_tab_closed.connect(self._clear_finders)

    @property
    def shows_pages(self) -> bool:
        return self._stack.currentWidget() is self.pages

    @property
    def finder(self) -> Finder:
        return self._finders[self.shows_pages]

    @property
    def link(self) -> str:
        """The link for a browser or a phone. It leads to the passage, if one was chosen."""
        url, _, quote, *_ = self.wanted
        if self.shows_pages:
            quote = Quote("", page=self.pages.sheets.page)
        return quote.link(url) if quote else url

    @property
    def open_page(self) -> OpenPage:
        page, place = self.page and self.text.with_pictures(self.page), self.article.place
        query = self._query if self.article.marked or not page else ""
        drawn_at = self.pages.sheets.position if self.shows_pages else 0
        trail = tuple(self._behind)
        return OpenPage(self.wanted, page, place, self.caution.text(), query, trail, drawn_at)

    def resume(self, left: OpenPage) -> None:
        """Shows a tab's page as it was left. It is fetched only if it had not arrived."""
        self.drop()
        self.wanted, self._query = left.wanted, left.query
        self._behind.extend(left.trail)
        if left.page:
            self._present(left.page, left.caution)
            self.article.show_place(left.place)
            if left.drawn_at:
                self._turn_to(self.pages, left.caution)
                self.pages.show_at(left.drawn_at)
        else:
            self._load(left.wanted)

    def read(self, wanted: PageWish, query: str = "") -> None:
        self._behind.clear()
        self._query = query
        self._load(wanted)

    def show_saved(self, page: Page, query: str = "") -> None:
        self._reading.cancel()
        self._behind.clear()
        self.wanted, self._query = PageWish(page.url, page.title), query
        self._present(page)

    def drop(self) -> None:
        self._reading.cancel()
        self._behind.clear()
        self.wanted, self.page = PageWish(""), None
        self.text.present(None)
        self.pages.present(None)
        self._password = ""
        self.turned.emit()

    def add_bar(self, bar: QWidget) -> None:
        """Puts a bar below the tools."""
        self._bars.addWidget(bar)

    def show_quote(self, quote: Quote) -> None:
        """Scrolls to a place in the open page, and marks it."""
        self.wanted = self.wanted._replace(quote=quote)
        if self.shows_pages:
            self.toggle_pages()
        self.article.show_quote(quote)

    def back(self) -> None:
        if not self._behind:
            self.closed.emit()
            return
        self._reading.cancel()
        self.wanted, page, place = self._behind.pop()
        if page is not self.page:
            self._present(page)
        self.article.show_place(place)

    def save(self) -> None:
        page = self.page and self.text.with_pictures(self.page)
        self._context.run(save_page(self._context, self.wanted.url, self.wanted.title, page))

    def copy_markdown(self) -> None:
        if self.page and (self.page.is_article or self.page.blocks):
            self.text.copy_markdown(self.page)

    def toggle_everything(self) -> None:
        """Switches between the page's own text and all of it, with no request."""

        async def read_again(page: Page) -> None:
            options = ReadOptions(not page.everything, self._password)
            self._present(await self._context.engine.reader.read_again(page, options))

        if self.page and _has_bytes(self.page):
            self._reading.run(read_again(self.page))

    def toggle_pages(self) -> None:
        """Switches between a PDF's text and its drawn pages, at the same place."""
        page, caution = self.page, self.caution.text()
        if not (page and _can_be_drawn(page)):
            self._context.tell("Only a PDF has drawn pages.", "muted")
        elif not page.blocks:
            self._drawn.setChecked(True)
            self._context.tell("This PDF has no text, only its drawn pages.", "muted")
        elif self.shows_pages:
            self._turn_to(self.text, caution)
            switch.to_text(self.article, self.pages)
        else:
            switch.to_pages(self.article, self.pages, page, self.wanted.quote)
            self._turn_to(self.pages, caution)

    def _ask_password(self, why: str) -> None:
        async def unlock(locked: Page, password: str) -> None:
            options = ReadOptions(locked.everything, password)
            page = await self._context.engine.reader.read_again(locked, options)
            self._password = password if page.is_readable else ""
            self._present(page)
            if locked.is_article and page.is_article:  # the password was wanted for drawing
                self.toggle_pages()

        if locked := self.page:
            had_keyboard = self._has_keyboard()
            self._turn_to(self.notice, "")
            ask_password(self.notice, why, lambda typed: self._reading.run(unlock(locked, typed)))
            if had_keyboard:
                self.take_keyboard()

    def _clear_finders(self) -> None:
        for each in self._finders:
            each.words.setText("")

    def _has_keyboard(self) -> bool:
        focus = self.window().focusWidget()
        return focus is not None and self.isAncestorOf(focus)

    def _browse(self) -> None:
        if self._has_link():
            self._context.browse(self.link)

    def _send(self) -> None:
        if self._has_link():
            self.sent.emit(self.link)

    def _has_link(self) -> bool:
        if self.wanted.is_file:
            self._context.tell("This is a file on your computer, so it has no link.", "muted")
        return not self.wanted.is_file

    def _turn_page(self) -> None:
        if self.page and self.page.next_url:
            self._follow(self.page.next_url)

    def take_keyboard(self) -> None:
        if self._stack.currentWidget() is self.text:
            self.article.setFocus()
        elif self.shows_pages:
            self.pages.setFocus()
        elif boxes := [each for each in self.notice.findChildren(QLineEdit) if each.isVisible()]:
            boxes[0].setFocus()
        else:
            self.setFocus()
            self.notice.focus_first_button()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Left:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        tools = (
            self._drawn,
            *self.text.tools,
            Tool(
                "external-link",
                "Open in the browser",
                self._browse,
                labelled=False,
            ),
            self._save,
            Tool("smartphone", "Send to a phone", self._send, labelled=False),
            self._markdown,
            self._everything,
            Tool("quote", "Ask this page", self.ask_wanted.emit, labelled=False),
            Tool("search", "Find in the page", lambda: self.finder.open(), labelled=False),
            Tool("x", "Close the reader", self.closed.emit, labelled=False),
        )
        bar = row(self._back, self._site, *tools, margins=(8, 4, 8, 4), spacing=2)
        self._bars = column(*self._finders, spacing=0)
        whole = column(bar, self._bars, self._ribbon, self._stack, spacing=0)
        whole.setStretch(3, 1)
        self.setLayout(whole)
        for text, act, key in (
            ("Save", self.save, "Ctrl+D"),
            ("Copy as Markdown", self.copy_markdown, "Ctrl+Shift+C"),
            ("Send", self._send, "Ctrl+Return"),
            ("Open", self._browse, "Alt+O"),
            ("Show everything", self.toggle_everything, "Alt+A"),
            ("Outline", self.text.toggle_outline, "Alt+T"),
            ("Show the drawn pages", self.toggle_pages, "Alt+D"),
            ("Next page", self._turn_page, "Alt+N"),
        ):
            action = command(self, text, act, key)
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            self.addAction(action)

    def _follow(self, link: str) -> None:
        if (page := self.page) is None:
            return
        place = place_named(page, link)
        if is_within(page, link) and not place and link.partition("#")[2] not in ("", "top"):
            browse = ("Open in the browser", lambda: self._context.browse(link))
            self._context.tell("That part of the page is not in the text here.", "muted", browse)
            return
        self._behind.append((self.wanted, page, self.article.place))
        if is_within(page, link):
            self.article.show_quote(place) if place else self.article.show_place(TextPlace())
        else:  # the links of a private page that the user asked for may stay on its host
            trusted = (self.wanted.typed or self.wanted.anyway) and host_of(link) == host_of(
                page.url
            )
            self._load(PageWish(link, typed=trusted))

    def _load(self, wanted: PageWish, *, fresh: bool = False) -> None:
        context, private = self._context, self._context.privacy()

        def show_article(page: Page) -> None:
            if page.is_readable:
                self._present(page)
                context.visit(wanted.url)

        def show_progress(words: str) -> None:
            if self.notice.text.text() == waiting:
                self.notice.present("loader", name, words, [("Stop", stop)])
            self.notice.text.say(words)

        def stop() -> None:
            self._reading.cancel()
            again = ("Try again", lambda: self._load(wanted))
            self.notice.present("circle-stop", name, "Stopped. Nothing of it is kept.", [again])

        async def load_file() -> None:
            show_progress("Reading the file…")
            reply = await in_thread(reply_in, Path(wanted.url))
            self._present(await context.engine.reader.read_saved(wanted.url, reply))

        async def load() -> None:
            page = await context.engine.reader.read(
                wanted.url,
                typed=wanted.typed,
                allow_private=wanted.anyway,
                private=private,
                fresh=fresh,
                report=show_article,
                progress=show_progress,
            )
            if page.is_readable:
                return
            if copy := await _saved_copy(context, wanted.url):
                self._present(copy, Message("This is the copy that you saved.", page.message))
            else:
                self._present(page)

        self.wanted, self.page, self._password = wanted, None, ""
        self.pages.present(None)
        name = wanted.title or site_of(wanted.url)
        self._turn_to(self.notice, "")
        waiting = f"Fetching it from {site_of(wanted.url)}…"
        self.notice.present("loader", name, waiting)
        self._reading.run(
            load_file() if wanted.is_file else load(),
            lambda why: self.notice.present(
                "circle-alert", "The page was not fetched", why, failed=True
            ),
        )

    def _present(self, page: Page, caution: str = "") -> None:
        self.page = page
        self.pages.present(page if _can_be_drawn(page) else None, self._password)
        if page.rule == "pdf-password":
            self._ask_password(page.message)
        elif page.verdict is PageVerdict.SCANNED and _can_be_drawn(page):
            self.text.present(None)
            self._turn_to(self.pages, caution or page.message)
            self.pages.show_at(_page_named(self.wanted.url))
        elif page.is_article or page.blocks:
            is_whole = page.is_article and not page.partial
            self._turn_to(self.text, caution or ("" if is_whole else page.message))
            self.text.present(page, query_pattern(self._query), self.wanted)
            if (place := _place_of(page, self.wanted)) is not None:
                self.article.show_quote(place)
        else:
            icon, heading = _HEADINGS.get(page.verdict, ("cloud-off", "The page could not be read"))
            self.notice.present(
                icon, heading, in_window(page.message), self._remedies(page), failed=True
            )
            self.notice.offer_evidence(lambda: self.inspected.emit(page))
            self._turn_to(self.notice, "")
        announce(self, page.title if page.is_article else in_window(page.message))

    def _remedies(self, page: Page) -> list[Choice]:
        choices: list[Choice] = [
            ("Open in the browser", self._browse),
            ("Send to a phone", self._send),
        ]
        if self.wanted.is_file:
            return []
        if page.verdict is PageVerdict.REFUSED:
            choices.append(
                ("Read it anyway", lambda: self._load(self.wanted._replace(anyway=True)))
            )
        elif page.verdict in _WORTH_RETRYING:
            choices.append(("Try again", lambda: self._load(self.wanted, fresh=True)))
        if _has_bytes(page) and not page.everything and page.verdict is not PageVerdict.UNSUPPORTED:
            choices.append(("Show everything", self.toggle_everything))
        return choices + self._context.buttons(page.message)

    def _turn_to(self, content: QWidget, caution: str) -> None:
        focus = self.window().focusWidget()
        holders = (self._stack, *self._finders)
        had_keyboard = focus is self or any(focus and each.isAncestorOf(focus) for each in holders)
        self._stack.setCurrentWidget(content)
        page = self.page if content is self.text else None
        self._ribbon.present(caution, has_next=bool(page and page.next_url))
        self._everything.setEnabled(bool(page and _has_bytes(page)))
        self._everything.setChecked(bool(page and page.everything))
        self._drawn.setVisible(bool(self.page and _can_be_drawn(self.page)))
        self._drawn.setChecked(content is self.pages)
        for finder in self._finders:
            finder.hide()
        for tool in (self._markdown, *self.text.tools):
            tool.setEnabled(content is self.text)
        shown = (self.page and self.page.final_url) or self.wanted.url
        self._save.follow(self.wanted.url)
        self._site.setText(self.wanted.title if self.wanted.is_file else site_of(shown))
        self._site.setToolTip(tip(shown))
        self.turned.emit()
        if had_keyboard:
            self.take_keyboard()


def _has_bytes(page: Page) -> bool:
    return bool(page.exchanges and page.exchanges[-1].body)


def _can_be_drawn(page: Page) -> bool:
    return bool(page.page_count and page.is_readable and _has_bytes(page))


def _page_named(link: str) -> int:
    named = re.search(r"#page=(\d{1,6})", link)
    return int(named[1]) if named else 1


async def _saved_copy(context: Context, url: str) -> Page | None:
    with contextlib.suppress(StoreError):
        if saved := await context.engine.library.by_link(url):
            return await context.engine.library.page(saved.id)
    return None


def _place_of(page: Page, wanted: PageWish) -> Quote | None:
    """Where the wanted quote is in the page, or the start of the block that a #fragment names."""
    return wanted.quote.find_in(page.blocks) if wanted.quote else place_named(page, wanted.url)
