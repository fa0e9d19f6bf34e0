"""Where the user is in a tab: in its list of results, and in its open page."""

from collections import Counter
from typing import NamedTuple

from engine.model.outcome import Outcome
from engine.model.page import Page
from engine.model.quote import Quote
from engine.model.saved import KeptCopy


class ViewPlace(NamedTuple):
    """The selection and the scroll position of a list of results."""

    selected: tuple[str, ...] = ()
    current: int = -1
    scroll: int = 0


class TextPlace(NamedTuple):
    """The text at the top of the reader. Unlike a scroll position, it outlasts a new layout."""

    block: int = -1  # -1 is the title
    offset: int = 0  # in the block's text
    above: int = 0  # how many pixels its line begins above the top of the view


class PageWish(NamedTuple):
    url: str
    title: str = ""  # shown until the page gives its own
    quote: Quote | None = None  # to scroll to
    typed: bool = False  # the user typed it, so it may be a private address
    anyway: bool = False
    is_file: bool = False  # the user chose a file, and `url` is its path
    is_restored: bool = False  # from the last run, so nothing is fetched for it unasked


class OpenPage(NamedTuple):
    """A page in the reader, as it was left."""

    wanted: PageWish
    page: Page | None  # None if it had not arrived
    place: TextPlace = TextPlace()
    caution: str = ""  # says that it is a copy, and why
    query: str = ""
    trail: tuple["OpenPage", ...] = ()  # the pages that Back leads to
    drawn_at: float = 0  # the position in a PDF's drawn pages, if they were shown
    offered: KeptCopy | None = None  # in place of a page that cannot be shown
    plain: Page | None = None  # as it was before Show everything

    @property
    def place_in_copy(self) -> TextPlace:
        """The kept copy has no menus, so its blocks have other numbers."""
        page, plain = self.page, self.plain
        return same_place(self.place, page, plain) if page and plain else self.place


def same_place(place: TextPlace, old: Page, new: Page) -> TextPlace:
    """Finds a place in another reading of its page, or else the nearest block before it."""
    counts = Counter(each.text for each in new.blocks)
    numbers = {each.text: number for number, each in enumerate(new.blocks)}
    for number in reversed(range(min(place.block + 1, len(old.blocks)))):
        if counts[text := old.blocks[number].text] == 1:
            return (place if number == place.block else TextPlace())._replace(block=numbers[text])
    return TextPlace()


def rank_in(outcome: Outcome, url: str) -> tuple[str, int, int] | None:
    """A link with the id of the stored search that found it, and its rank before site rules."""
    urls = [each.url for each in outcome.ranked or outcome.results]
    return (
        (url, outcome.history_id, urls.index(url)) if outcome.history_id and url in urls else None
    )
