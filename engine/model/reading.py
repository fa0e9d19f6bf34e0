"""What one reply means: its verdict, the evidence for that, and its rows."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from engine.base.messages import Message
from engine.model.result import Answer, Result
from engine.net.exchange import Pairs, Request

# The rules of a reading that has only some of what it should.
PARTLY_READ = "partly-read"  # we could not make out the rest
BY_STRUCTURE = "by-structure"  # the page was redesigned, and its rows are a guess
INCOMPLETE = "incomplete"  # the service says so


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


class Row(NamedTuple):
    """One row as the reply had it."""

    title: str
    raw_url: str
    url: str
    dropped: str = ""  # the reason; "" for a row that was kept


@dataclass(frozen=True)
class Reading:
    verdict: Verdict
    rule: str  # a short name for the test that decided the verdict
    cause: str
    remedy: str = ""
    evidence: str = ""  # the part of the reply that decided the verdict, quoted exactly
    results: tuple[Result, ...] = ()
    answer: Answer | None = None
    rows: tuple[Row, ...] = ()
    warning: str = ""
    follow_up: Request | None = None  # to send next, as after a redirect
    next_page: Pairs = ()
    retry_after: float | None = None  # seconds that the service asks us to wait
    quirk: str = ""  # something about this server that later requests should allow for
    cut_off: bool = False  # rows or parts of them are missing: it ends early, or see `rule`
    correction: str = ""  # the service's guess at what was meant

    @property
    def message(self) -> str:
        return Message(self.cause, self.remedy, self.warning)

    def partial(self, rule: str, warning: str) -> "Reading":
        """The same rows, marked as less than a whole answer."""
        return replace(self, rule=rule, cut_off=True, warning=Message(self.warning, warning))


def skipped(rule: str, cause: str, remedy: str = "") -> Reading:
    """The reading of an attempt that sent nothing, or whose reply was not waited for."""
    return Reading(Verdict.SKIPPED, rule, cause, remedy)
