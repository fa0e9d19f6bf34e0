"""What a backend declares."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from urllib.parse import urlencode

from engine.backends.failures import Unreadable, read_fault
from engine.model import LONGEST_QUERY, Exchange, Query, Reading, Request
from engine.regions import REGIONS
from engine.setup import Secret, Setup

Fields = Mapping[str, object]


class Kind(Enum):
    WEB = "web"
    REFERENCE = "reference"
    SPECIALIST = "specialist"


@dataclass(frozen=True, eq=False)
class Backend:
    id: str
    name: str
    kind: Kind
    request: Callable[[Query, Setup], Request]
    reader: Callable[[Exchange], Reading]
    deadline: float
    filters: tuple[str, ...] = ()  # of time, region and safe
    countries: Collection[str] | None = None  # those it can filter by; None for all
    needs: Secret | None = None
    longest_query: int = LONGEST_QUERY
    most_words: int = LONGEST_QUERY
    family: str = ""  # backends of one provider share it, with their pace and their rest
    pace: float = 0.0  # seconds between requests
    costs_credits: bool = False

    @property
    def provider(self) -> str:
        return self.family or self.id

    def read(self, exchange: Exchange) -> Reading:
        """The one reading of a reply, whether it is live, cached or imported."""
        if exchange.fault:
            return read_fault(exchange, exchange.fault)
        try:
            reading = self.reader(exchange)
        except Unreadable as error:
            return error.reading
        return replace(
            reading,
            results=tuple(replace(result, sources=(self.id,)) for result in reading.results),
            answer=reading.answer and replace(reading.answer, source=self.id),
        )

    def ignored(self, query: Query) -> tuple[str, ...]:
        """The filters that were chosen and that this backend cannot honour."""
        chosen = {"time": query.time, "region": query.region, "safe": query.safe != "moderate"}
        honoured = set(self.filters)
        if query.region and self.countries and REGIONS[query.region].country not in self.countries:
            honoured.discard("region")
        names = {"safe": "safe search"}
        return tuple(names.get(k, k) for k, on in chosen.items() if on and k not in honoured)


def build(
    setup: Setup,
    url: str,
    *,
    query: Fields | None = None,
    body: bytes = b"",
    headers: Mapping[str, str] | None = None,
) -> Request:
    """A GET, or a POST when there is a body. Fields that are None are left out."""
    common = {"User-Agent": setup.settings.user_agent, "Accept": "*/*", "Accept-Encoding": "gzip"}
    return Request(
        "POST" if body else "GET",
        f"{url}?{encoded(query)}" if query else url,
        tuple({**common, **(headers or {})}.items()),
        body,
    )


def encoded(fields: Fields) -> str:
    return urlencode({name: value for name, value in fields.items() if value is not None})


def since(query: Query, setup: Setup) -> int | None:
    """Where the time filter begins, on the hour so that a repeat finds its cache entry."""
    days = {"day": 1, "week": 7, "month": 31, "year": 365}.get(query.time)
    return days and int(setup.now) // 3600 * 3600 - days * 86400
