"""The reader: fetches a page when asked, and shows its text or says why there is none."""

import re
import time
from collections import deque

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QStackedWidget, QWidget

from engine.base.links import host_of
from engine.base.messages import Message, in_window
from engine.formats.bibtex import bibtex
from engine.model.page import OPENING, Page, PageVerdict, ReadOptions
from engine.model.quote import Quote
from engine.model.saved import KeptCopy
from ui.common.saving import save_page
from ui.common.wording import query_pattern
from ui.context import Context
from ui.kit.notice import Notice
from ui.kit.widgets import Choice, announce, column
from ui.reader import walls
from ui.reader.anchors import is_within, place_named
from ui.reader.finder import Finder
from ui.reader.loading import Loading
from ui.reader.pdf import switch
from ui.reader.pdf.password import ask_password
from ui.reader.pdf.view import PagesView
from ui.reader.remembering import Remembering, Visit
from ui.reader.ribbon import Ribbon
from ui.reader.text_view import TextView
from ui.reader.toolbar import Toolbar
from ui.tabs.places import EarlierPage, OpenPage, PageWish, TextPlace

MOST_BEHIND = 20


class ReaderPane(QFrame):
    closed = Signal()
    left = Signal()  # for the list beside it
    sent = Signal(str)
    opened_in_tab = Signal(str)  # a link, by a middle click or Ctrl+click
    inspected = Signal(object)
    ask_wanted = Signal()
    turned = Signal()  # `page` may be another
    going_back = Signal()  # the open page is about to be left by Back
    moved_on = Signal()  # to a page that Back did not lead to

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.wanted = PageWish("")
        self.page: Page | None = None
        self._query = ""
        self._behind: deque[EarlierPage] = deque(maxlen=MOST_BEHIND)
        self.text, self.notice = TextView(context), Notice()
        self._ribbon = Ribbon(self.toggle_everything, self.turn_page)
        self.article, self.caution = self.text.article, self._ribbon.caution
        self.pages, self._password = PagesView(context), ""
        self._finders = Finder(self.article), Finder(self.pages)
        self._loading = Loading(context, self.notice)
        self._remembering = Remembering(context, self.article)
        self._stack = QStackedWidget()
        for each in (self.notice, self.text, self.pages):
            self._stack.addWidget(each)
        self._toolbar = Toolbar(context, self, self)
        self._bars = column(*self._finders, spacing=0)
        parts = (self._toolbar, self._bars, self._ribbon, self._stack)
        self.setLayout(column(*parts, spacing=0, stretch=[0, 0, 0, 1]))
        self._toolbar.closed.connect(self.closed)
        self._toolbar.ask_wanted.connect(self.ask_wanted)
        self._loading.fetched.connect(self._arrive)
        self._loading.failed.connect(self._fail)
        self._loading.cut_short.connect(self._offer_whole)
        self._loading.begun.connect(self._show_opening)
        self._loading.read.connect(self._present)
        self._loading.unlocked.connect(self._unlock)
        self.text.opened_in_tab.connect(self.opened_in_tab)
        self.article.citation_wanted.connect(self.copy_citation)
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
    def all_actions(self) -> list[QAction]:
        return [*self.article.actions(), *self.actions()]

    @property
    def usable_actions(self) -> list[QAction]:
        """Those on the text are left out while no text is shown."""
        return self.all_actions if self.article.isVisible() else self.actions()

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
        if page and drawn_at:  # a copy that was kept has only its text, and opens at that page
            place = switch.place_of_page(page, self.pages.sheets.page)
        trail = tuple(self._behind)
        return OpenPage(self.wanted, page, place, self.caution.text(), query, trail, drawn_at)

    def resume(self, left: OpenPage) -> None:
        """Shows a tab's page as it was left. It is fetched only if it had not arrived."""
        self.drop()
        self.wanted, self._query = left.wanted, left.query
        self._behind.extend(left.trail)
        self._remembering.expect(preview=False)
        if left.page:
            self._present(left.page, left.caution)
            self.article.show_place(left.place)
            if left.drawn_at:
                self._turn_to(self.pages, left.caution)
                self.pages.show_at(left.drawn_at)
        else:
            self._load(left.wanted)

    def read(self, wanted: PageWish, query: str = "", *, preview: bool = False) -> None:
        """A `preview` is not remembered, unless the user turns to it."""
        self._behind.clear()
        self._query = query
        self._load(wanted, preview=preview)

    def read_next(self, wanted: PageWish) -> None:
        """As `read`, but Back returns to the open page."""
        if self.page and self.wanted.url != wanted.url:
            self._keep_for_back(self.page)
        self._query = ""
        self._load(wanted)

    def show_saved(self, page: Page, query: str = "", quote: Quote | None = None) -> None:
        """Shows a page from the library, at the quote or else where it was left."""
        self._loading.cancel()
        self._behind.clear()
        self.moved_on.emit()
        self.wanted, self._query = PageWish(page.url, page.title, quote), query
        self._password = ""
        self._remembering.expect(preview=True)
        self._arrive(page, Visit(self._context.privacy(), time.time(), is_copy=True))

    def drop(self) -> None:
        self._loading.cancel()
        self._remembering.leave()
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
        self.going_back.emit()
        if not self._behind:
            self.closed.emit()
            return
        self._loading.cancel()
        self.wanted, page, place, caution = self._behind.pop()
        if page is not self.page:
            self._present(page, caution)
        self.article.show_place(place)

    def save(self) -> None:
        page = self.page and self.text.with_pictures(self.page)
        self._context.run(save_page(self._context, self.wanted.url, self.wanted.title, page))

    def copy_markdown(self) -> None:
        if self.page and (self.page.is_article or self.page.blocks):
            self.text.copy_markdown(self.page)

    def copy_citation(self) -> None:
        if self.page and self.page.is_readable:
            self._context.copy(bibtex(self.page), "Copied the citation, as BibTeX.")
        else:
            self._context.tell("Only a page that could be read can be cited.", "muted")

    def find_words(self) -> None:
        self.finder.open()

    def toggle_everything(self) -> None:
        """Switches between the page's own text and all of it, with no request."""
        if (page := self.page) and _has_bytes(page):
            self._loading.read_again(page, ReadOptions(not page.everything, self._password))

    def toggle_pages(self) -> None:
        """Switches between a PDF's text and its drawn pages, at the same place."""
        page, caution = self.page, self.caution.text()
        if not (page and _can_be_drawn(page)):
            self._context.tell("Only a PDF has drawn pages.", "muted")
        elif not page.blocks:
            self._toolbar.drawn.setChecked(True)
            self._context.tell("This PDF has no text, only its drawn pages.", "muted")
        elif self.shows_pages:
            self._turn_to(self.text, caution)
            switch.to_text(self.article, self.pages)
        else:
            switch.to_pages(self.article, self.pages, page, self.wanted.quote)
            self._turn_to(self.pages, caution)

    def _ask_password(self, why: str) -> None:
        if locked := self.page:
            had_keyboard = self.has_keyboard()
            self._turn_to(self.notice, "")
            ask_password(self.notice, why, lambda typed: self._loading.unlock(locked, typed))
            if had_keyboard:
                self.take_keyboard()

    def _unlock(self, page: Page, password: str) -> None:
        was_for_drawing = self.page and self.page.is_article
        self._password = password if page.is_readable else ""
        self._present(page)
        if was_for_drawing and page.is_article:
            self.toggle_pages()

    def _clear_finders(self) -> None:
        for each in self._finders:
            each.words.setText("")

    def has_keyboard(self) -> bool:
        focus = self.window().focusWidget()
        return focus is not None and self.isAncestorOf(focus)

    def browse(self) -> None:
        if self._has_link():
            self._context.browse(self.link)

    def send(self) -> None:
        if self._has_link():
            self.sent.emit(self.link)

    def _has_link(self) -> bool:
        if self.wanted.is_file:
            self._context.tell("This is a file on your computer, so it has no link.", "muted")
        return not self.wanted.is_file

    def turn_page(self) -> None:
        if self.page and self.page.next_url:
            self._follow(self.page.next_url)

    def take_keyboard(self) -> None:
        self._remembering.enter()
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

    def _follow(self, link: str) -> None:
        if (page := self.page) is None:
            return
        place = place_named(page, link)
        if is_within(page, link) and not place and link.partition("#")[2] not in ("", "top"):
            browse = ("Open in the browser", lambda: self._context.browse(link))
            self._context.tell("That part of the page is not in the text here.", "muted", browse)
            return
        self._keep_for_back(page)
        if is_within(page, link):
            self.moved_on.emit()
            self.article.show_quote(place) if place else self.article.show_place(TextPlace())
        else:  # the links of a private page that the user asked for may stay on its host
            trusted = (self.wanted.typed or self.wanted.anyway) and host_of(link) == host_of(
                page.url
            )
            self._load(PageWish(link, typed=trusted))

    def _keep_for_back(self, page: Page) -> None:
        self._behind.append(EarlierPage(self.wanted, page, self.article.place, self.caution.text()))

    def _load(self, wanted: PageWish, *, fresh: bool = False, preview: bool = False) -> None:
        self.moved_on.emit()
        self._remembering.expect(preview=preview)
        self.wanted, self.page, self._password = wanted, None, ""
        self.pages.present(None)
        self._turn_to(self.notice, "")
        self._loading.start(wanted, fresh=fresh)

    def _show_opening(self, opening: Page) -> None:
        """It is not `page`, so nothing saves, cites or remembers it."""
        self._turn_to(self.text, opening.message)
        self.text.present(opening, query_pattern(self._query), self.wanted)

    def _arrive(self, page: Page, visit: Visit, caution: str = "") -> None:
        self._present(page, caution)
        self._remembering.arrived(page, visit, go_back=_place_of(page, self.wanted) is None)

    def _fail(self, page: Page, copy: KeptCopy | None) -> None:
        if copy and copy.saved:
            self._show_copy(copy, page)
        else:
            self._present(page, copy=copy)

    def _offer_whole(self, copy: KeptCopy) -> None:
        def show() -> None:
            if page and page is self.page:
                self._show_copy(copy, page)

        if page := self.page:
            said = "The page is cut short now, and a whole copy is kept."
            self._context.tell(said, "muted", (walls.offer_of(copy), show))

    def _show_copy(self, copy: KeptCopy, instead_of: Page) -> None:
        visit = Visit(self._context.privacy(), time.time(), is_copy=True)
        self._arrive(copy.page, visit, Message(walls.caution_of(copy), instead_of.message))

    def _present(self, page: Page, caution: str = "", copy: KeptCopy | None = None) -> None:
        """`copy` is offered if the page cannot be shown."""
        self._remembering.follow(page)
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
            before = self.article.page if self._stack.currentWidget() is self.text else None
            reached = self.article.place if before and before.rule == OPENING else None
            self._turn_to(self.text, caution or ("" if is_whole else page.message))
            self.text.present(page, query_pattern(self._query), self.wanted)
            if before and reached and before.url == page.url:
                self.article.show_place(reached)
            if (place := _place_of(page, self.wanted)) is not None:
                self.article.show_quote(place)
        else:
            icon, heading = walls.icon_and_heading(page.verdict)
            choices = self._remedies(page)
            if copy:
                choices.insert(0, (walls.offer_of(copy), lambda: self._show_copy(copy, page)))
            self.notice.present(icon, heading, in_window(page.message), choices, failed=True)
            self.notice.offer_evidence(lambda: self.inspected.emit(page))
            self._turn_to(self.notice, "")
        announce(self, page.title if page.is_article else in_window(page.message))

    def _remedies(self, page: Page) -> list[Choice]:
        choices: list[Choice] = [
            ("Open in the browser", self.browse),
            ("Send to a phone", self.send),
        ]
        if self.wanted.is_file:
            return []
        if page.verdict is PageVerdict.REFUSED:
            choices.append(
                ("Read it anyway", lambda: self._load(self.wanted._replace(anyway=True)))
            )
        elif page.verdict in walls.WORTH_RETRYING:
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
        self._toolbar.refresh(
            shows_text=content is self.text,
            has_bytes=bool(page and _has_bytes(page)),
            can_be_drawn=bool(self.page and _can_be_drawn(self.page)),
        )
        for finder in self._finders:
            finder.hide()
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


def _place_of(page: Page, wanted: PageWish) -> Quote | None:
    """Where the wanted quote is in the page, or the start of the block that a #fragment names."""
    return wanted.quote.find_in(page.blocks) if wanted.quote else place_named(page, wanted.url)
