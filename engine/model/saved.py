"""The library's values: a saved link, and a page that is recalled."""

from typing import NamedTuple

from engine.model.page import Page
from engine.model.quote import Quote


class SavedPage(NamedTuple):
    url: str
    title: str
    tags: tuple[str, ...] = ()
    note: str = ""
    time: float = 0
    offline: bool = False  # its text is kept too
    id: int = 0  # 0 until it is stored


class Position(NamedTuple):
    """Where the reading of a page was left."""

    block: int = 0
    offset: int = 0  # in the block's text


class Recalled(NamedTuple):
    """A page of the library, as a list shows it."""

    id: int
    url: str
    title: str
    time: float  # when it was last read, or else saved
    saved: bool
    read: bool
    excerpt: str = ""  # one line around the match, or the page's first words
    quote: Quote | None = None  # the match, if it is in the text


class KeptCopy(NamedTuple):
    page: Page
    time: float  # when this text was kept
    saved: bool  # or else it goes with history
