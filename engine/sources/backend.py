"""What a backend declares. No other file may know a backend by its id."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from engine.config.secret import Secret
from engine.config.snapshot import Config
from engine.model.query import LONGEST_QUERY, Query
from engine.model.reading import Reading
from engine.model.regions import REGIONS
from engine.net.exchange import Exchange, Request
from engine.sources.admissions import is_first_page, with_admissions
from engine.sources.failures import Unreadable, read_fault

_MARKER = "seekpanekeymarker"


class Kind(Enum):
    WEB = "web"
    REFERENCE = "reference"  # Auto adds these when the web gives little
    SPECIALIST = "specialist"  # covers one site or field, so it cannot say that the web has nothing


@dataclass(frozen=True)
class Signs:
    """How a saved reply is recognised as this backend's."""

    address: str = ""  # a pattern for the host and path of the request
    markup: str = ""  # a pattern that no other service's page holds
    keys: tuple[str, ...] = ()  # top-level JSON keys that no other service's reply has
    # Is tried last, with the text and its JSON, when no backend's markup or keys were found.
    likely: Callable[[str, Any], bool] = lambda text, data: False


class Suggestions(NamedTuple):
    """How a service completes what is being typed."""

    make_request: Callable[[Query, Config], Request]
    read_reply: Callable[[Exchange], Reading]
    a_minute: Callable[[Config], int]  # how many requests may be spent on it


@dataclass(frozen=True, eq=False, kw_only=True)
class Backend:
    id: str
    name: str
    kind: Kind
    address: str  # the host that sees the query, as the user is told
    make_request: Callable[[Query, Config], Request]
    read_reply: Callable[[Exchange], Reading]
    deadline: float = 8  # seconds
    order: int = 500  # lower is listed first, and asked first by Auto
    bang: str = ""
    signs: Signs = Signs()
    about: str = ""  # its limits and terms, for Settings and the manual
    file: Path | None = None  # where the user declared it
    row_css: tuple[str, ...] = ()  # what they declared for the list, title, link and snippet
    # Whether a total above zero means that this reply must have rows.
    total_applies: Callable[[Exchange], bool] = is_first_page

    # What it can be asked.
    types: tuple[str, ...] = ("web",)  # of TYPES
    filters: tuple[str, ...] = ()  # of time, region and safe
    lacks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # filters, by type
    countries: Collection[str] | None = None  # those it can filter by; None for all
    longest_query: int = LONGEST_QUERY
    most_words: int = LONGEST_QUERY
    suggestions: Suggestions | None = None

    # What it needs, and how it must be treated.
    needs: Secret | None = None
    written_keys: frozenset[str] = frozenset()  # headers and fields with a key in the source's file
    consent: str = ""  # terms that the user must accept before it is asked
    by_name: bool = False  # Auto asks it only if it is in `auto-order`
    spare: bool = False  # `all` and `doctor` ask it only if Auto may
    own_server: bool = False  # the user runs it, so their CA file applies
    replaces_public: bool = False  # once it is set up, Auto keeps away from public services
    recommended: bool = False  # offered as the cure when the keyless backends fail
    costs_credits: bool = False
    pace: float = 0.0  # seconds between requests
    family: str = ""  # backends of one provider share it, with their pace and their rest
    # Another backend of the same service. This one is used only when that one cannot be.
    stands_in_for: str = ""
    # It has nothing for most queries, so neither its silence nor its failure settles a search.
    instant_answer: bool = False
    probe_group: str = ""  # the inspector can ask all backends of a group side by side

    @property
    def provider(self) -> str:
        return self.family or self.id

    @property
    def is_reference(self) -> bool:
        return self.kind is Kind.REFERENCE

    def request(self, query: Query, config: Config) -> Request:
        made = self.make_request(query, config)
        base, mark, fields = made.url.partition("?")
        if override := config.endpoint(self.id, ""):
            # A mirror of a service with a path for each type has the same paths.
            base = re.sub(r"/web(?=/search$)", f"/{query.type}", override)
        return replace(made, url=base + mark + fields)

    def read(self, exchange: Exchange) -> Reading:
        """The one reading of a reply, whether it is live, cached or imported."""
        if exchange.fault:
            return read_fault(exchange, exchange.fault)
        try:
            reading = self.read_reply(exchange)
        except Unreadable as error:
            return error.reading
        reading = with_admissions(reading, exchange, total_applies=self.total_applies(exchange))
        return replace(
            reading,
            results=tuple(result.found_by(self.id) for result in reading.results),
            answer=reading.answer and replace(reading.answer, source=self.id),
        )

    def ignored(self, query: Query) -> tuple[str, ...]:
        """The filters that were chosen and that this backend cannot honour."""
        chosen = {"time": query.time, "region": query.region, "safe": query.chosen_safe}
        honoured = set(self.filters)
        if query.region and self.countries and REGIONS[query.region].country not in self.countries:
            honoured.discard("region")
        honoured -= set(self.lacks.get(query.type, ()))
        names = {"safe": "safe search"}
        return tuple(names.get(k, k) for k, on in chosen.items() if on and k not in honoured)

    @cached_property
    def key_carriers(self) -> frozenset[str]:
        """The lower-case names of the headers and fields that carry its key."""
        if not (request := self._marked_request):
            return self.written_keys
        sent = request.url + "&" + request.body.decode(errors="replace")
        fields = re.findall(rf'([\w.-]+)(?:=|"\s*:\s*"){_MARKER}', sent)
        return self.written_keys.union(map(str.lower, (*self.key_headers, *fields)))

    @cached_property
    def key_headers(self) -> dict[str, list[str]]:
        """By its lower-case name, the parts of each header between which the key stands."""
        headers = self._marked_request.headers if self._marked_request else ()
        return {name.lower(): value.split(_MARKER) for name, value in headers if _MARKER in value}

    @cached_property
    def _marked_request(self) -> Request | None:
        """A request with a marker for its key, so that where the key goes needs no declaring."""
        if not self.needs or self.needs.is_address:
            return None
        return self.make_request(Query("query"), Config(secrets={self.needs: _MARKER}))
