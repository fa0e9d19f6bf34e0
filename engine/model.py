"""The values that a search is made of. All are frozen."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from engine.errors import UsageError
from engine.regions import REGIONS
from engine.text import decode

Pairs = tuple[tuple[str, str], ...]

LONGEST_QUERY = 8000
LARGEST_REPLY = 5_000_000
TIMES = ("day", "week", "month", "year")
SAFE_LEVELS = ("off", "moderate", "strict")


class Verdict(StrEnum):
    RESULTS = "results"
    EMPTY = "empty"
    CHALLENGE = "challenge"
    BLOCKED = "blocked"
    RATE_LIMITED = "rate_limited"
    QUOTA = "quota"
    AUTH = "auth"
    OUTAGE = "outage"
    HTTP_ERROR = "http_error"
    UNREADABLE = "unreadable"
    TIMEOUT = "timeout"
    NETWORK = "network"
    LOCKED = "locked"
    RESTING = "resting"
    SKIPPED = "skipped"

    @property
    def answered(self) -> bool:
        return self in (Verdict.RESULTS, Verdict.EMPTY)

    @property
    def failed(self) -> bool:
        return not self.answered and self is not Verdict.SKIPPED

    @property
    def words(self) -> str:
        return _WORDS.get(self, self.value.replace("_", " "))


_WORDS = {
    Verdict.EMPTY: "nothing matched",
    Verdict.CHALLENGE: "bot check",
    Verdict.QUOTA: "out of credits",
    Verdict.AUTH: "key or password refused",
    Verdict.HTTP_ERROR: "service error",
    Verdict.UNREADABLE: "unreadable reply",
    Verdict.TIMEOUT: "timed out",
    Verdict.NETWORK: "no connection",
    Verdict.LOCKED: "keyring locked",
}


class Status(StrEnum):
    OK = "ok"
    DEGRADED = "degraded"
    EMPTY = "empty"
    UNAVAILABLE = "unavailable"


class Phase(StrEnum):
    WAITING = "waiting its turn"
    ASKING = "asking"
    DONE = "done"


def checked_query(text: str) -> str:
    """The query on one line, or a UsageError."""
    text = " ".join(text.split())
    if not text:
        raise UsageError("The query is empty. Type something to search for.")
    if len(text) > LONGEST_QUERY:
        raise UsageError(
            f"The query has {len(text):,} characters and the limit is {LONGEST_QUERY:,}. "
            "Shorten it."
        )
    try:
        text.encode()
    except UnicodeEncodeError:
        raise UsageError("The query is not valid UTF-8. Check your terminal's encoding.") from None
    return text


@dataclass(frozen=True)
class Query:
    text: str
    time: str = ""
    region: str = ""
    safe: str = "moderate"
    cursor: Pairs = ()  # a Reading's `next_page`

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", checked_query(self.text))
        region = self.region.strip().lower().replace("_", "-")
        object.__setattr__(self, "region", "" if region == "wt-wt" else region)
        for what, value, choices in (
            ("time filter", self.time, ("", *TIMES)),
            ("safe search level", self.safe, SAFE_LEVELS),
            ("region", self.region, ("", *REGIONS)),
        ):
            if value not in choices:
                known = ", ".join(filter(None, choices))
                raise UsageError(f"There is no {what} “{value}”. Choose from: {known}.")


def header(headers: Pairs, name: str) -> str:
    return next((value for key, value in headers if key.lower() == name), "")


@dataclass(frozen=True, repr=False)  # no repr: the headers may hold a key
class Request:
    method: str
    url: str
    headers: Pairs = ()
    body: bytes = b""


class Fault(NamedTuple):
    """Why there is no whole reply."""

    kind: str  # timeout, dns, refused, tls, ca-file, proxy, cut-off, network, too-large, encoding
    detail: str = ""


@dataclass(frozen=True, repr=False)
class Exchange:
    request: Request
    status: int | None = None
    headers: Pairs = ()
    body: bytes = b""  # decompressed
    fault: Fault | None = None
    started: float = 0.0
    wait_ms: float = 0.0  # until the headers came
    total_ms: float = 0.0
    proxied: bool = False

    @property
    def text(self) -> str:
        return decode(self.body)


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


class Row(NamedTuple):
    """One row as the reply had it."""

    title: str
    raw_url: str
    url: str
    dropped: str = ""  # the reason; "" for a row that was kept


@dataclass(frozen=True)
class Reading:
    verdict: Verdict
    rule: str
    cause: str
    remedy: str = ""
    evidence: str = ""  # quoted from the reply
    results: tuple[Result, ...] = ()
    answer: Answer | None = None
    rows: tuple[Row, ...] = ()
    warning: str = ""
    follow_up: Request | None = None
    next_page: Pairs = ()
    retry_after: float | None = None
    quirk: str = ""  # something about this server that later requests should allow for

    @property
    def message(self) -> str:
        return " ".join(filter(None, (self.cause, self.remedy, self.warning)))


@dataclass(frozen=True)
class Attempt:
    backend: str
    query: Query | None  # None for an imported reply that does not say what was asked
    reading: Reading
    exchanges: tuple[Exchange, ...] = ()
    phase: Phase = Phase.DONE
    page: int = 1
    cached: bool = False
    rest_until: float | None = None
    ignored: tuple[str, ...] = ()  # filters that the backend cannot honour

    @property
    def verdict(self) -> Verdict:
        return self.reading.verdict

    @property
    def http_status(self) -> int | None:
        return self.exchanges[-1].status if self.exchanges else None

    @property
    def elapsed_ms(self) -> int:
        return 0 if self.cached else round(sum(each.total_ms for each in self.exchanges))

    @property
    def caveat(self) -> str:
        return f"ignores the {' and '.join(self.ignored)} filter" if self.ignored else ""


@dataclass(frozen=True)
class Outcome:
    """A snapshot of a search. `status` and `message` are final once `done`."""

    query: Query
    plan: str
    attempts: tuple[Attempt, ...] = ()
    results: tuple[Result, ...] = ()
    answer: Answer | None = None
    status: Status = Status.UNAVAILABLE
    message: str = ""
    web_searched: bool = False
    reference_only: bool = False  # the message must lead: the web was wanted and not reached
    hidden: int = 0  # results on blocked sites
    has_more: bool = False
    pages: int = 1
    grew: bool = True  # the latest page brought something new
    public_withheld: bool = False  # public services were left out to keep a SearXNG user private
    warnings: tuple[str, ...] = ()
    done: bool = False
    history_id: int | None = None
