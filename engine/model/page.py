"""A web page as the reader shows it: a verdict, and its text as plain blocks with no markup."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from engine.model.citation import Citation
from engine.net.exchange import Exchange

# Raise it when pages are read better. A saved page with a lower one is read again from its bytes.
READER_VERSION = 5


class PageVerdict(StrEnum):
    ARTICLE = "article"
    CHALLENGE = "challenge"
    BLOCKED = "blocked"
    PAYWALL = "paywall"
    LOGIN = "login"
    CONSENT = "consent"
    NEEDS_JAVASCRIPT = "needs_javascript"
    NOT_FOUND = "not_found"
    EMPTY = "empty"
    UNSUPPORTED = "unsupported"
    REFUSED = "refused"
    RATE_LIMITED = "rate_limited"
    HTTP_ERROR = "http_error"
    UNREADABLE = "unreadable"
    TIMEOUT = "timeout"
    NETWORK = "network"
    SCANNED = "scanned"

    @property
    def words(self) -> str:
        return _WORDS.get(self, self.value.replace("_", " "))


_WORDS = {
    PageVerdict.CHALLENGE: "bot check",
    PageVerdict.LOGIN: "login needed",
    PageVerdict.CONSENT: "consent page",
    PageVerdict.NEEDS_JAVASCRIPT: "needs JavaScript",
    PageVerdict.EMPTY: "no text",
    PageVerdict.UNSUPPORTED: "not a web page",
    PageVerdict.REFUSED: "private address",
    PageVerdict.HTTP_ERROR: "server error",
    PageVerdict.TIMEOUT: "timed out",
    PageVerdict.NETWORK: "no connection",
}


class SpanKind(StrEnum):
    TEXT = ""
    RAISED = "raised"
    LOWERED = "lowered"
    FORMULA = "formula"  # its text is TeX
    MARK = "mark"  # what plain text needs to keep the meaning of a style, such as ^ or ~~


class Span(NamedTuple):
    """A run of text in one style. It may hold a line break."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: str = ""  # http or https, and absolute; or "#fragment" in a file that has no address
    struck: bool = False
    kind: str = SpanKind.TEXT


Spans = tuple[Span, ...]


class BlockKind(StrEnum):
    PARAGRAPH = "paragraph"
    HEADING = "heading"
    CODE = "code"  # one span, with every space and line break
    TABLE = "table"
    FORMULA = "formula"  # one span, on a line of its own
    FIGURE = "figure"  # a picture; its spans are its caption
    RULE = "rule"
    NOTE = "note"  # Seekpane's own words, saying what was left out here


class Picture(NamedTuple):
    url: str  # absolute; "" for one that has no address, such as a drawing in the page itself
    alt: str = ""
    width: int = 0  # as the page states it, or 0
    height: int = 0


class Block(NamedTuple):
    """Lists and quotations are not nested values: each block says how deep in them it stands."""

    kind: BlockKind
    spans: Spans = ()
    level: int = 0  # of a heading, from 1 to 6
    list_depth: int = 0
    marker: str = ""  # "•" or "3." on the first block of a list's item
    quote_depth: int = 0
    language: str = ""  # of code
    rows: tuple[tuple[Spans, ...], ...] = ()  # of a table; the first is its head
    anchor: str = ""  # the id by which a link's #fragment names it
    picture: Picture | None = None  # of a figure
    page: int = 0  # of a PDF, from 1, on which it begins
    other_anchors: tuple[str, ...] = ()  # the ids of what else begins with it, or lies in it
    is_aside: bool = False  # shown, but no part of `Page.text`: a story's figure, a video's link

    @property
    def anchors(self) -> tuple[str, ...]:
        """Every id by which a link's #fragment names it."""
        return (self.anchor, *self.other_anchors) if self.anchor else ()

    page_turns: tuple[int, ...] = ()  # where in its text each later page of a PDF begins

    @property
    def text(self) -> str:
        if not self.rows:
            return "".join([each.text for each in self.spans])
        lines = (*self.rows, (self.spans,)) if self.spans else self.rows
        return "\n".join("\t".join("".join(s.text for s in cell) for cell in row) for row in lines)


def note(text: str) -> Block:
    return Block(BlockKind.NOTE, (Span(text),))


class ReadOptions(NamedTuple):
    everything: bool = False  # all the page's text in order, menus too
    password: str = ""  # of a PDF
    opening: bool = False  # of a long PDF, only the first pages

    def __repr__(self) -> str:
        return f"ReadOptions(everything={self.everything})"  # never the password


USUAL = ReadOptions()
OPENING = "pdf-opening"  # the rule of a page that is shown while the rest is read, and never kept


@dataclass(frozen=True)
class Page:
    url: str  # as it was asked for
    verdict: PageVerdict
    rule: str  # a short name for the test that decided the verdict
    message: str  # one or two sentences: the cause and the next step
    final_url: str = ""
    evidence: str = ""  # the part of the reply that decided the verdict
    title: str = ""
    byline: str = ""
    published: str | None = None  # YYYY-MM-DD
    blocks: tuple[Block, ...] = ()  # none for a wall, unless everything was asked for
    partial: bool = False  # it may be cut short, and `message` says why
    cached: bool = False
    exchanges: tuple[Exchange, ...] = ()  # masked; one for each hop
    next_url: str = ""  # where the text goes on
    everything: bool = False  # it was read with that option
    reader_version: int = READER_VERSION
    page_count: int | None = None  # of a PDF
    # The bytes of the pictures that have been loaded, by their URLs. Saving the page keeps them.
    pictures: Mapping[str, bytes] = field(default_factory=dict, repr=False, hash=False)
    citation: Citation = field(default_factory=Citation)
    pictures_wait: bool = False  # for a click, as nothing may be fetched unasked; never stored

    @property
    def is_article(self) -> bool:
        return self.verdict is PageVerdict.ARTICLE

    @property
    def is_readable(self) -> bool:
        """Whether the reader can show it: as text, or as the drawn pages of a scan."""
        return self.is_article or self.verdict is PageVerdict.SCANNED

    @property
    def has_bytes(self) -> bool:
        """Whether it can be read again with no request. A kept copy has only its text."""
        return bool(self.exchanges and self.exchanges[-1].body)

    @property
    def can_be_drawn(self) -> bool:
        return bool(self.page_count and self.is_readable and self.has_bytes)

    @property
    def http_status(self) -> int | None:
        return self.exchanges[-1].status if self.exchanges else None

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, (each.text for each in self.blocks if not each.is_aside)))

    @property
    def bare(self) -> "Page":
        """Without the bytes that it came from and its pictures, which are slow to pass on."""
        return replace(self, exchanges=(), pictures={})
