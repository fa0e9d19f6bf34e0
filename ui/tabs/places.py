"""Where the user is in a tab: in its list of results, and in its open page."""

from typing import NamedTuple

from engine.model.outcome import Outcome
from engine.model.page import Page
from engine.model.quote import Quote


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


class EarlierPage(NamedTuple):
    """One that the reader's Back leads to."""

    wanted: PageWish
    page: Page
    place: TextPlace
    caution: str


class OpenPage(NamedTuple):
    wanted: PageWish
    page: Page | None  # None if it had not arrived
    place: TextPlace
    caution: str
    query: str
    trail: tuple[EarlierPage, ...]  # the pages before it
    drawn_at: float = 0  # the position in a PDF's drawn pages, if they were shown


def rank_in(outcome: Outcome, url: str) -> tuple[str, int, int] | None:
    """A link with the id of the stored search that found it, and its rank before site rules."""
    urls = [each.url for each in outcome.ranked or outcome.results]
    return (
        (url, outcome.history_id, urls.index(url)) if outcome.history_id and url in urls else None
    )
