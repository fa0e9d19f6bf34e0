"""A search as a whole: its attempts, one for each backend and page, and what they amount to."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from engine.base.messages import Message
from engine.model.query import Query, Search
from engine.model.reading import BY_STRUCTURE, INCOMPLETE, PARTLY_READ, Reading, Verdict
from engine.model.result import Answer, Result
from engine.net.exchange import Exchange

CALCULATOR = "calculator"  # the source of an answer that was worked out on this computer


class Status(StrEnum):
    OK = "ok"
    DEGRADED = "degraded"
    EMPTY = "empty"
    UNAVAILABLE = "unavailable"


class Phase(StrEnum):
    WAITING = "waiting its turn"
    ASKING = "asking"
    DONE = "done"


@dataclass(frozen=True)
class Attempt:
    """Asking one backend for one page."""

    backend: str
    query: Query | None  # None for an imported reply that does not say what was asked
    reading: Reading
    exchanges: tuple[Exchange, ...] = ()
    phase: Phase = Phase.DONE
    page: int = 1
    cached: bool = False
    rest_until: float | None = None
    ignored: tuple[str, ...] = ()  # filters that the backend cannot honour
    name: str = ""  # the backend's name at the time, which outlives the backend in history

    @property
    def verdict(self) -> Verdict:
        return self.reading.verdict

    @property
    def fell_short(self) -> bool:
        return self.verdict.failed or self.reading.cut_off

    @property
    def words(self) -> str:
        """The verdict, as it is shown."""
        if not self.reading.cut_off:
            return self.verdict.words
        if (rule := self.reading.rule) == BY_STRUCTURE:
            return "page changed"
        return rule.replace("-", " ") if rule in (PARTLY_READ, INCOMPLETE) else "cut off"

    @property
    def http_status(self) -> int | None:
        return self.exchanges[-1].status if self.exchanges else None

    @property
    def elapsed_ms(self) -> int:
        return 0 if self.cached else round(sum(each.total_ms for each in self.exchanges))

    @property
    def caveat(self) -> str:
        return f"ignores the {' and '.join(self.ignored)} filter" if self.ignored else ""


class Summary(NamedTuple):
    """The parts of an outcome's message."""

    heading: str = ""  # "" where the count of results heads it
    hint: str = ""  # follows the heading on its line
    causes: tuple[tuple[str, str], ...] = ()  # a backend's name, and its message
    advice: tuple[str, ...] = ()

    def lines(self, *, grouped: bool = False) -> list[str]:
        """What follows the heading. With `grouped`, backends with one cause share a line."""
        causes: dict[object, tuple[list[str], str]] = {}
        for number, (name, said) in enumerate(self.causes):
            names, _ = causes.setdefault(said if grouped else number, ([], said))
            # A cause may begin with its backend's name, which is then not repeated.
            if not said.startswith((f"{name} ", f"{name}'s ")):
                names.append(name)
        named = (
            Message(f"{', '.join(names)}:", said) if names else said
            for names, said in causes.values()
        )
        return [*named, *self.advice]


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
    reference_only: bool = False  # the message must lead: the web was not reached, or had nothing
    hidden: int = 0  # results on blocked sites
    has_more: bool = False
    pages: int = 1
    grew: bool = True  # the latest page brought something new
    public_withheld: bool = False  # public services were left out to keep a SearXNG user private
    warnings: tuple[str, ...] = ()
    done: bool = False
    history_id: int | None = None
    bang: str = ""  # the word that chose the plan, such as "!w"
    ranked: tuple[Result, ...] = ()  # the results before the site rules hid or raised any
    summary: Summary = field(default=Summary(), compare=False)  # `message`, in parts

    @property
    def search(self) -> Search:
        return Search(self.query, self.plan, self.bang)

    @property
    def calculated(self) -> Answer | None:
        """The answer, if it is the calculator's. It says nothing about how the search went."""
        return self.answer if self.answer and self.answer.source == CALCULATOR else None

    @property
    def has_service_answer(self) -> bool:
        """Whether a service gave an answer, even if the calculator's is shown in its place."""
        if self.calculated:
            return any(each.reading.answer for each in self.attempts)
        return self.answer is not None

    @property
    def web_empty(self) -> bool:
        """Whether the web said that nothing matched, even if an encyclopedia had something."""
        return self.web_searched and (self.reference_only or self.status is Status.EMPTY)

    @property
    def latest(self) -> list[Attempt]:
        """Each backend's last attempt."""
        return list({attempt.backend: attempt for attempt in self.attempts}.values())

    @property
    def correction(self) -> str:
        """What to offer as "Did you mean", or ""."""
        guesses = (each.reading.correction for each in self.attempts)
        return next((g for g in guesses if g and g.casefold() != self.query.text.casefold()), "")

    @property
    def names(self) -> dict[str, str]:
        """The name of each backend that was asked, by its id."""
        return {attempt.backend: attempt.name for attempt in self.attempts}
