"""What a search finds: links, and sometimes a direct answer."""

from dataclasses import dataclass
from typing import NamedTuple


class Vote(NamedTuple):
    """What one backend added to a fused result's score."""

    backend: str
    position: int
    score: float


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


@dataclass(frozen=True)
class Answer:
    text: str
    url: str | None
    source: str  # a backend's id
