"""Searches and replies as they lie on disk: zlib-compressed JSON.

The names and order of the fields here are the format. They are apart from the model, so that the
model can be renamed freely. A new field needs a default; any other change needs a new `version`
and code that reads the old one.
"""

import json
import zlib
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from engine.base.errors import DamagedRecord, StoreError
from engine.net.exchange import Pairs

T = TypeVar("T")

VERSION = 1
DAMAGED = "What was stored is damaged. Fetch it again, or delete it."


class RequestRecord(Struct):
    method: str
    url: str
    headers: Pairs = ()
    body: str = ""  # bytes, as Latin-1


class ExchangeRecord(Struct):
    request: RequestRecord
    status: int | None = None
    headers: Pairs = ()
    body: str = ""  # bytes, as Latin-1
    fault: tuple[str, str] | None = None  # kind, detail
    started: float = 0
    wait_ms: float = 0
    total_ms: float = 0
    proxied: bool = False


class QueryRecord(Struct):
    text: str
    time: str = ""
    region: str = ""
    safe: str = "moderate"
    cursor: Pairs = ()
    safe_chosen: bool = False
    worldwide: bool = False
    type: str = "web"


class ImageRecord(Struct):
    url: str
    thumbnail: str | None = None
    width: int | None = None
    height: int | None = None
    license: str | None = None
    attribution: str | None = None


class ResultRecord(Struct, omit_defaults=True):
    title: str
    url: str
    snippet: str = ""
    published: str | None = None
    sources: tuple[str, ...] = ()
    related: bool = False
    raised: bool = False
    votes: tuple[tuple[str, int, float], ...] = ()  # backend, position, score
    publisher: str | None = None
    image: ImageRecord | None = None
    published_at: float | None = None


class AnswerRecord(Struct):
    text: str
    url: str | None
    source: str


class RemedyRecord(Struct):
    command_line: str
    window: str
    action: str = ""
    setting: str = ""


class ReadingRecord(Struct):
    """A reading without its rows, which are read again from the raw reply."""

    verdict: str
    rule: str
    cause: str
    remedy: str = ""
    evidence: str = ""
    results: tuple[ResultRecord, ...] = ()
    answer: AnswerRecord | None = None
    warning: str = ""
    next_page: Pairs = ()
    retry_after: float | None = None
    quirk: str = ""
    cut_off: bool = False
    correction: str = ""
    remedy_parts: tuple[str | RemedyRecord, ...] = ()  # `remedy` is their command-line wording


class AttemptRecord(Struct):
    backend: str
    query: QueryRecord | None
    reading: ReadingRecord
    exchanges: tuple[ExchangeRecord, ...] = ()  # without headers and bodies
    page: int = 1
    cached: bool = False
    ignored: tuple[str, ...] = ()
    name: str = ""


class OutcomeRecord(Struct):
    query: QueryRecord
    plan: str
    version: int = 1
    attempts: tuple[AttemptRecord, ...] = ()
    results: tuple[ResultRecord, ...] = ()
    answer: AnswerRecord | None = None
    status: str = "unavailable"
    message: str = ""
    web_searched: bool = False
    reference_only: bool = False
    hidden: int = 0
    has_more: bool = False
    pages: int = 1
    grew: bool = True
    public_withheld: bool = False
    bang: str = ""
    ranked: tuple[ResultRecord, ...] = ()  # left out where it equals `results`


class SourceRecord(Struct):
    """Describes the bytes that a page was read from."""

    headers: Pairs
    charset: str = ""
    is_cut: bool = False


class PictureRecord(Struct):
    """Describes the bytes of a picture that is saved with its page."""

    url: str
    size: int
    crc: int


class CitationRecord(Struct, omit_defaults=True):
    title: str = ""
    authors: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    date: str = ""
    journal: str = ""
    conference: str = ""
    book: str = ""
    publisher: str = ""
    school: str = ""
    institution: str = ""
    volume: str = ""
    number: str = ""
    pages: str = ""
    doi: str = ""
    isbn: str = ""
    issn: str = ""
    arxiv: str = ""


class PageRecord(Struct):
    """A saved article, or a scanned PDF."""

    final_url: str
    title: str
    blocks: tuple[dict[str, Any], ...]
    byline: str = ""
    published: str | None = None
    partial: bool = False
    message: str = ""
    source: SourceRecord | None = None
    next_url: str = ""
    everything: bool = False
    reader_version: int = 0
    verdict: str = "article"
    page_count: int | None = None
    pictures: tuple[PictureRecord, ...] = ()
    citation: CitationRecord | None = None
    version: int = VERSION


def pack(record: object) -> bytes:
    """As compressed JSON. `json` alone would hold the GIL, and so the window, on a long PDF."""
    try:
        written = msgspec.json.encode(record, enc_hook=str.__str__)  # the hook is for a Message
    except UnicodeEncodeError:  # msgspec refuses the lone surrogates that a service can send
        written = json.dumps(msgspec.to_builtins(record, enc_hook=str.__str__)).encode()
    return zlib.compress(written, 3)


def unpack(kind: type[T], blob: bytes) -> T:
    try:
        record = msgspec.convert(json.loads(zlib.decompress(blob)), kind)
    except (zlib.error, ValueError, TypeError):
        raise DamagedRecord(DAMAGED) from None
    if isinstance(record, OutcomeRecord | PageRecord) and record.version > VERSION:
        raise StoreError("That was stored by a newer Seekpane. Upgrade to open it.")
    return record
