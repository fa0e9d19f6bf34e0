"""The reader's three views, of which one shows: a notice, the text, and a PDF's drawn pages."""

import re
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from engine.base.messages import in_window
from engine.model.page import OPENING, Page
from engine.model.quote import Quote
from ui.common.wording import query_pattern
from ui.context import Context
from ui.kit.notice import Notice
from ui.kit.widgets import Choice, column
from ui.reader import walls
from ui.reader.anchors import place_wanted
from ui.reader.finder import Finder
from ui.reader.pdf import switch
from ui.reader.pdf.password import ask_password
from ui.reader.pdf.view import PagesView
from ui.reader.ribbon import Ribbon
from ui.reader.text_view import TextView
from ui.tabs.places import PageWish


class Views(QWidget):
    turned = Signal()  # a view has been put on top
    keyboard_wanted = Signal()  # the view that had the keyboard has given way

    def __init__(self, context: Context, ribbon: Ribbon) -> None:
        super().__init__()
        self.notice = Notice(keeps_keyboard=True)
        self.text, self.pages = TextView(context), PagesView(context)
        self._article, self._ribbon = self.text.article, ribbon
        self._finders = Finder(self._article), Finder(self.pages)
        self._stack = QStackedWidget()
        for each in (self.notice, self.text, self.pages):
            self._stack.addWidget(each)
        self._bars = column(*self._finders, spacing=0)
        self.setLayout(column(self._bars, ribbon, self._stack, spacing=0, stretch=[0, 0, 1]))

    @property
    def shows_text(self) -> bool:
        return self._stack.currentWidget() is self.text

    @property
    def shows_pages(self) -> bool:
        return self._stack.currentWidget() is self.pages

    @property
    def finder(self) -> Finder:
        return self._finders[self.shows_pages]

    @property
    def caution(self) -> str:
        return self._ribbon.caution.text()

    def add_bar(self, bar: QWidget) -> None:
        """Puts a bar above the views."""
        self._bars.addWidget(bar)

    def clear(self) -> None:
        self.text.present(None)
        self.pages.present(None)
        for each in self._finders:  # the words may be a private tab's
            each.words.setText("")

    def show_notice(self) -> None:
        self._turn_to(self.notice)

    def show_text(self, page: Page, caution: str, query: str, wanted: PageWish) -> None:
        """A whole PDF takes over the place that was reached in its first pages."""
        before = self._article.page if self.shows_text else None
        goes_on = before and before.rule == OPENING and before.url == page.url
        reached = self._article.place if goes_on else None
        self._turn_to(self.text, caution, has_next=bool(page.next_url))
        self.text.present(page, query_pattern(query), wanted)
        if reached:
            self._article.show_place(reached)
        if page.rule != OPENING and (place := place_wanted(page, wanted)) is not None:
            self._article.show_quote(place)

    def show_scan(self, caution: str, link: str) -> None:
        """Shows the drawn pages of a PDF that has no text, from the page that the link names."""
        self.text.present(None)
        named = re.search(r"#page=(\d{1,6})", link)
        self.show_drawn(int(named[1]) if named else 1, caution)

    def show_drawn(self, position: float, caution: str) -> None:
        self._turn_to(self.pages, caution)
        self.pages.show_at(position)

    def show_wall(self, page: Page, choices: list[Choice], evidence: Callable[[], object]) -> None:
        icon, heading = walls.icon_and_heading(page.verdict)
        self.notice.present(icon, heading, in_window(page.message), choices, failed=True)
        self.notice.offer_evidence(evidence)
        self.show_notice()

    def ask_password(self, why: str, given: Callable[[str], object]) -> None:
        ask_password(self.notice, why, given)
        self.show_notice()

    def toggle_pages(self, page: Page, quote: Quote | None) -> None:
        """Switches between a PDF's text and its drawn pages, at the same place."""
        if self.shows_pages:
            self._turn_to(self.text, self.caution)
            switch.to_text(self._article, self.pages)
        else:
            switch.to_pages(self._article, self.pages, page, quote)
            self._turn_to(self.pages, self.caution)

    def take_keyboard(self) -> None:
        if self.shows_text:
            self._article.setFocus()
        elif self.shows_pages:
            self.pages.setFocus()
        elif boxes := [each for each in self.notice.findChildren(QLineEdit) if each.isVisible()]:
            boxes[0].setFocus()
        else:
            self.setFocus()
            self.notice.focus_first_button()

    def _turn_to(self, view: QWidget, caution: str = "", *, has_next: bool = False) -> None:
        focus = self.window().focusWidget()
        holders = (self._stack, *self._finders)
        had_keyboard = focus is self or any(focus and each.isAncestorOf(focus) for each in holders)
        self._stack.setCurrentWidget(view)
        self._ribbon.present(caution, has_next=has_next)
        for finder in self._finders:
            finder.hide()
        self.turned.emit()
        if had_keyboard:
            self.keyboard_wanted.emit()
