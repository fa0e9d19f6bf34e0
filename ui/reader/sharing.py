"""Takes the open page elsewhere: to the library, the clipboard, the browser or a phone."""

from typing import Protocol

from PySide6.QtCore import QObject, Signal

from engine.formats.bibtex import bibtex
from engine.model.page import Page
from engine.model.quote import Quote
from ui.common.saving import save_page
from ui.context import Context
from ui.reader.views import Views
from ui.tabs.places import PageWish


class Reading(Protocol):
    page: Page | None
    wanted: PageWish
    views: Views


class Sharing(QObject):
    sent = Signal(str)  # a link, for a phone

    def __init__(self, context: Context, reading: Reading) -> None:
        super().__init__(reading.views)
        self._context, self._reading, self._views = context, reading, reading.views

    def save(self) -> None:
        page, wanted = self._reading.page, self._reading.wanted
        page = page and self._views.text.with_pictures(page)
        self._context.run(save_page(self._context, wanted.url, wanted.title, page))

    def copy_markdown(self) -> None:
        if (page := self._reading.page) and (page.is_article or page.blocks):
            self._views.text.copy_markdown(page)

    def copy_citation(self) -> None:
        if (page := self._reading.page) and page.is_readable:
            self._context.copy(bibtex(page), "Copied the citation, as BibTeX.")
        else:
            self._context.tell("Only a page that could be read can be cited.", "muted")

    def browse(self) -> None:
        if link := self._link():
            self._context.browse(link)

    def send(self) -> None:
        if link := self._link():
            self.sent.emit(link)

    def _link(self) -> str:
        """It leads to the passage, if one was chosen. Of a file, the user is told why not."""
        wanted = self._reading.wanted
        if wanted.is_file:
            self._context.tell("This is a file on your computer, so it has no link.", "muted")
            return ""
        drawn = self._views.shows_pages
        quote = Quote("", page=self._views.pages.sheets.page) if drawn else wanted.quote
        return quote.link(wanted.url) if quote else wanted.url
