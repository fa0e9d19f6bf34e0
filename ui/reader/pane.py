"""The reader: keeps track of the open page and of those before it, and chooses how it is shown."""

import time
from collections import deque

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QFrame

from engine.base.links import host_of
from engine.base.messages import Message, in_window
from engine.model.page import Page, PageVerdict, ReadOptions
from engine.model.quote import Quote
from engine.model.saved import KeptCopy
from ui.context import Context
from ui.kit.widgets import Choice, announce, column
from ui.reader import walls
from ui.reader.anchors import is_within, place_named, place_wanted
from ui.reader.loading import Loading
from ui.reader.pdf import switch
from ui.reader.remembering import Remembering, Visit
from ui.reader.ribbon import Ribbon
from ui.reader.sharing import Sharing
from ui.reader.toolbar import Toolbar
from ui.reader.views import Views
from ui.tabs.places import OpenPage, PageWish, TextPlace, same_place

MOST_BEHIND = 20


class ReaderPane(QFrame):
    closed = Signal()
    left = Signal()  # for the list beside it
    inspected = Signal(object)
    ask_wanted = Signal()
    turned = Signal()  # `page` may be another
    going_back = Signal()  # the open page is about to be left, by Back or by closing the reader
    moved_on = Signal()  # to a page that Back did not lead to

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.wanted = PageWish("")
        self.page: Page | None = None
        self._query = self._password = self._caution = ""
        self._offered: KeptCopy | None = None
        self._plain: Page | None = None  # the page, as it was before Show everything
        self._behind: deque[OpenPage] = deque(maxlen=MOST_BEHIND)
        self.views = views = Views(context, Ribbon(self.toggle_everything, self.turn_page))
        self.article = views.text.article
        self.sharing = Sharing(context, self)
        self._loading = Loading(context, views.notice)
        self._remembering = Remembering(context, self.article)
        self._toolbar = Toolbar(context, self, self)
        self.setLayout(column(self._toolbar, views, spacing=0, stretch=[0, 1]))
        self._toolbar.ask_wanted.connect(self.ask_wanted)
        self._loading.fetched.connect(self._arrive)
        self._loading.failed.connect(self._fail)
        self._loading.cut_short.connect(self._offer_whole)
        self._loading.begun.connect(self._show_opening)
        self._loading.read.connect(self._present)
        self._loading.reread.connect(self._show_reread)
        self._loading.unlocked.connect(self._unlock)
        self.article.citation_wanted.connect(self.sharing.copy_citation)
        self.article.left.connect(self.left)
        views.turned.connect(self._toolbar.refresh)
        views.turned.connect(self.turned)
        views.keyboard_wanted.connect(self.take_keyboard)
        views.text.followed.connect(self._follow)
        views.pages.sheets.left.connect(self.left)
        views.pages.locked.connect(self._ask_password)

    @property
    def all_actions(self) -> list[QAction]:
        return [*self.article.actions(), *self.actions()]

    @property
    def usable_actions(self) -> list[QAction]:
        """Those on the text are left out while no text is shown."""
        return self.all_actions if self.article.isVisible() else self.actions()

    @property
    def open_page(self) -> OpenPage:
        views = self.views
        page, place = self.page and views.text.with_pictures(self.page), self.article.place
        query = self._query if self.article.marked or not page else ""
        drawn_at = views.pages.sheets.position if views.shows_pages else 0
        if page and drawn_at:  # a copy that was kept has only its text, and opens at that page
            place = switch.place_of_page(page, views.pages.sheets.page)
        left = OpenPage(self.wanted, page, place, self._caution, query, tuple(self._behind))
        return left._replace(drawn_at=drawn_at, offered=self._offered, plain=self._plain)

    def resume(self, left: OpenPage) -> None:
        """Shows a tab's page as it was left. It is fetched only if it had not arrived."""
        self.drop()
        self._query = left.query
        self._behind.extend(left.trail)
        self._remembering.expect(preview=False)
        self._return_to(left)

    def read(self, wanted: PageWish, query: str = "", *, preview: bool = False) -> None:
        """A `preview` is not remembered, unless the user turns to it."""
        self._behind.clear()
        self._query = query
        self._load(wanted, preview=preview)

    def read_next(self, wanted: PageWish) -> None:
        """As `read`, but Back returns to the open page."""
        if self.page and self.wanted.url != wanted.url:
            self._keep_for_back()
        self._query = ""
        self._load(wanted)

    def fetch_again(self) -> None:
        """Asks the site, and not the cache."""
        self._load(self.wanted._replace(is_restored=False), fresh=True)

    def show_saved(
        self, page: Page, query: str = "", quote: Quote | None = None, caution: str = ""
    ) -> None:
        """Shows a page from the library, at the quote or else where it was left."""
        self._loading.cancel()
        self._behind.clear()
        self.moved_on.emit()
        self.wanted, self._query = PageWish(page.url, page.title, quote), query
        self._password = ""
        self._remembering.expect(preview=True)
        self._arrive(page, Visit(self._context.privacy(), time.time(), is_copy=True), caution)

    def drop(self) -> None:
        self._loading.cancel()
        self._remembering.leave()
        self._behind.clear()
        self.wanted, self.page, self._password = PageWish(""), None, ""
        self._offered = self._plain = None
        self.views.clear()
        self.turned.emit()

    def show_quote(self, quote: Quote) -> None:
        """Scrolls to a place in the open page, and marks it."""
        self.wanted = self.wanted._replace(quote=quote)
        if self.views.shows_pages:
            self.toggle_pages()
        self.article.show_quote(quote)

    def back(self) -> None:
        if not self._behind:
            self.leave()
            return
        self.going_back.emit()
        self._loading.cancel()
        self._return_to(self._behind.pop())

    def leave(self) -> None:
        """Closes the reader. Forward brings the page back, with those before it."""
        self.going_back.emit()
        self.closed.emit()

    def turn_page(self) -> None:
        if self.page and self.page.next_url:
            self._follow(self.page.next_url)

    def toggle_everything(self) -> None:
        """Switches between the page's own text and all of it, with no request."""
        if (page := self.page) and page.has_bytes:
            self._loading.read_again(page, ReadOptions(not page.everything, self._password))
        elif page and page.is_readable:
            self._offer_to_fetch("This copy has only the text that you see.")
        else:
            self._context.tell("There is no page here to show more of.", "muted")

    def toggle_pages(self) -> None:
        if self.page and self.page.page_count and not self.page.has_bytes:
            self._offer_to_fetch("This copy has only the PDF's text.")
        elif not (self.page and self.page.can_be_drawn):
            self._context.tell("Only a PDF has drawn pages.", "muted")
        elif not self.page.blocks:
            self._toolbar.refresh()  # its button stays down
            self._context.tell("This PDF has no text, only its drawn pages.", "muted")
        else:
            self.views.toggle_pages(self.page, self.wanted.quote)

    def has_keyboard(self) -> bool:
        focus = self.window().focusWidget()
        return focus is not None and self.isAncestorOf(focus)

    def take_keyboard(self) -> None:
        self._remembering.enter()
        self.views.take_keyboard()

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
        self._keep_for_back()
        if is_within(page, link):
            self.moved_on.emit()
            self.article.show_quote(place) if place else self.article.show_place(TextPlace())
        else:  # the links of a private page that the user asked for may stay on its host
            was_asked_for = self.wanted.typed or self.wanted.anyway
            self._load(PageWish(link, typed=was_asked_for and host_of(link) == host_of(page.url)))

    def _keep_for_back(self) -> None:
        self._behind.append(self.open_page._replace(page=self.page, trail=()))

    def _return_to(self, left: OpenPage) -> None:
        if not left.page:
            self._load(left.wanted)
            return
        self.wanted = left.wanted
        if left.page is not self.page:
            self._present(left.page, left.caution, left.offered)
            self._plain = left.plain
        self.article.show_place(left.place)
        if left.drawn_at:
            self.views.show_drawn(left.drawn_at, self.views.caution)

    def _offer_to_fetch(self, why: str) -> None:
        page = self.page
        fetch = ("Fetch it", lambda: self.fetch_again() if page is self.page else None)
        self._context.tell(why, "muted", fetch)

    def _show_reread(self, page: Page) -> None:
        """Show everything keeps the place, and the caution that this is a copy."""
        old, place = self.page, self.open_page.place
        self._present(page, self._caution, self._offered)
        self._plain = old if page.everything else None
        if old and place.block >= 0:
            self.article.show_place(same_place(place, old, page))

    def _load(self, wanted: PageWish, *, fresh: bool = False, preview: bool = False) -> None:
        self.moved_on.emit()
        self._remembering.expect(preview=preview)
        self.wanted, self.page, self._password = wanted, None, ""
        self.views.pages.present(None)
        self.views.show_notice()
        self._loading.start(wanted, fresh=fresh)

    def _show_opening(self, opening: Page) -> None:
        """It is not `page`, so nothing saves, cites or remembers it."""
        self.views.show_text(opening, opening.message, self._query, self.wanted)

    def _arrive(self, page: Page, visit: Visit, caution: str = "") -> None:
        self._present(page, caution)
        self._remembering.arrived(page, visit, go_back=place_wanted(page, self.wanted) is None)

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

    def _ask_password(self, why: str) -> None:
        if locked := self.page:
            had_keyboard = self.has_keyboard()
            self.views.ask_password(why, lambda typed: self._loading.unlock(locked, typed))
            if had_keyboard:
                self.take_keyboard()

    def _unlock(self, page: Page, password: str) -> None:
        was_for_drawing = self.page and self.page.is_article
        self._password = password if page.is_readable else ""
        self._present(page, self._caution)
        if was_for_drawing and page.is_article:
            self.toggle_pages()

    def _present(self, page: Page, caution: str = "", copy: KeptCopy | None = None) -> None:
        """`caution` says that it is a copy. `copy` is offered if the page cannot be shown."""
        self._remembering.follow(page)
        self.page, views = page, self.views
        self._caution, self._offered, self._plain = caution, copy, None
        views.pages.present(page if page.can_be_drawn else None, self._password)
        if page.rule == "pdf-password":
            self._ask_password(page.message)
        elif page.verdict is PageVerdict.SCANNED and page.can_be_drawn:
            views.show_scan(Message(caution, page.message), self.wanted.url)
        elif page.is_article or page.blocks:
            is_whole = page.is_article and not page.partial
            caution = Message(caution, "" if is_whole else page.message)
            views.show_text(page, caution, self._query, self.wanted)
        else:
            choices = self._remedies(page)
            if copy:
                choices.insert(0, (walls.offer_of(copy), lambda: self._show_copy(copy, page)))
            views.show_wall(page, choices, lambda: self.inspected.emit(page))
        announce(self, page.title if page.is_article else in_window(page.message))

    def _remedies(self, page: Page) -> list[Choice]:
        if self.wanted.is_file:
            return []
        choices: list[Choice] = [
            ("Open in the browser", self.sharing.browse),
            ("Send to a phone", self.sharing.send),
        ]
        if page.verdict is PageVerdict.REFUSED:
            anyway = self.wanted._replace(anyway=True)
            choices.append(("Read it anyway", lambda: self._load(anyway)))
        elif page.verdict in walls.WORTH_RETRYING:
            choices.append(("Try again", self.fetch_again))
        if page.has_bytes and not page.everything and page.verdict is not PageVerdict.UNSUPPORTED:
            choices.append(("Show everything", self.toggle_everything))
        return choices + self._context.buttons(page.message)
