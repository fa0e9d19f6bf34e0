"""What a search finds: links, and sometimes a direct answer."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.base.links import identity
from engine.model.page import PageVerdict
from engine.model.quote import Quote


class Vote(NamedTuple):
    """What one backend added to a fused result's score."""

    backend: str
    position: int
    score: float


class Image(NamedTuple):
    url: str  # of the picture itself; the result's own link is the page that shows it
    thumbnail: str | None = None
    width: int | None = None
    height: int | None = None
    license: str | None = None
    attribution: str | None = None


class PageState(NamedTuple):
    """How reading a result's page went."""

    verdict: PageVerdict
    message: str


@dataclass(frozen=True)
class Result:
    title: str
    url: str
    snippet: str = ""
    published: str | None = None  # YYYY-MM-DD
    sources: tuple[str, ...] = ()
    related: bool = False  # a related topic, not a page that matched
    raised: bool = False
    votes: tuple[Vote, ...] = ()
    publisher: str | None = None
    image: Image | None = None
    published_at: float | None = None  # Unix time, where more than the day is known
    passage: str | None = None  # the part of its page that best answers the query, word for word
    page: PageState | None = None
    quote: Quote | None = None  # where the passage is

    @property
    def identity(self) -> str:
        """Equal for two rows that are one result. One page may show several images."""
        return identity(self.image.url if self.image else self.url)

    def found_by(self, backend: str) -> "Result":
        return replace(self, sources=(backend,))


@dataclass(frozen=True)
class Answer:
    text: str
    url: str | None
    source: str  # a backend's id
