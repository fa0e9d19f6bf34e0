"""Replies that people saved, classified offline by the readers that live replies go through."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from engine.asking.masking import masked, read_safely
from engine.base.errors import UsageError
from engine.base.messages import Message
from engine.base.remedies import GIVE_STATUS, NAME_BACKEND, SELECT_IN_ANY_SITE, UNPACK
from engine.base.text import counted, decode
from engine.diagnosis.recognise import by_address, by_content, query_of
from engine.formats import har
from engine.formats.saved_reply import saved_exchange
from engine.model.outcome import Attempt
from engine.model.reading import Reading, Verdict
from engine.net.exchange import LARGEST_REPLY, Exchange, Fault, header
from engine.net.mask import issued_in, likely_credentials
from engine.sources.backend import Backend
from engine.sources.catalog import Catalog
from engine.sources.parsing import json_or_none

LARGEST_FILE = 50_000_000
ANOTHER_SITE = "(unknown)"  # stands for a backend's id, and cannot be one
SAVE_LESS = "Save only the search's own reply."
HarReader = Callable[[str, bytes], list[har.Entry]]
_USUAL_WORDS = {
    429: r"(?i)too many requests|rate.?limit|limit exceeded",
    401: r"(?i)invalid api key|unauthorized:",
}


class UnknownBackend(UsageError):
    """The file may be a search reply, but nothing in it says whose."""


class Imported(NamedTuple):
    attempts: list[Attempt]
    passed_over: int = 0  # HAR entries that are not search replies

    @property
    def note(self) -> str:
        entries = counted(self.passed_over, "entry", "entries")
        return f"Passed over {entries} with no search reply." if self.passed_over else ""


def classify_bytes(
    name: str,
    data: bytes,
    catalog: Catalog,
    backend: str = "",
    status: int | None = None,
    *,
    read_har: HarReader = har.read_entries,
) -> Imported:
    """`status` is for a bare body, which does not carry its own. Blocks."""
    if backend:
        catalog.check_id(backend)
    opening = decode(data[:8000])
    if len(data) <= 8000 and not opening.strip() and not (backend and status):
        raise UsageError(f"{name} is empty. Save the reply again.")
    if "\0" in opening:
        raise UsageError(Message(f"{name} is not text, so it is not a search reply.", UNPACK))
    if _is_har(data):
        return _from_har(name, read_har(name, data), catalog, backend)
    exchange = saved_exchange(data, status or 200)
    backend = backend or _whose(name, exchange, catalog)
    attempt = _attempt(catalog[backend], [exchange])
    unsure = attempt.verdict in (Verdict.UNREADABLE, Verdict.HTTP_ERROR)
    if unsure and not (status or exchange.headers):
        if stated := _stated_status(exchange.text):
            attempt = _attempt(catalog[backend], [replace(exchange, status=stated)])
        note = Message(
            f"The file holds no HTTP status, so {stated or 200} was assumed:", GIVE_STATUS
        )
        attempt = replace(attempt, reading=replace(attempt.reading, warning=note))
    return Imported([attempt])


def of_another_site(
    name: str, data: bytes, status: int | None = None, *, read_har: HarReader = har.read_entries
) -> Imported:
    """Replies that no backend reads, so that selectors can still be tried on them. Blocks."""
    if not _is_har(data):
        return Imported([_unread(saved_exchange(data, status or 200))])
    entries = read_har(name, data)
    found = [_unread(each.exchange) for each in entries if _is_document(each.exchange)]
    return Imported(found, len(entries) - len(found))


def _is_har(data: bytes) -> bool:
    return bool(har.OPENING.search(decode(data[:8000])[:500]))


def _is_document(exchange: Exchange) -> bool:
    """HTML, JSON or a feed, and not a script or a picture."""
    kind = header(exchange.headers, "content-type")
    is_text = not kind or (re.search("html|json|xml", kind) and "svg" not in kind)
    return bool(is_text) and 0 < len(exchange.body) <= LARGEST_REPLY


def _unread(exchange: Exchange) -> Attempt:
    cause = "It is not from a search service that Seekpane knows, so its rows were not read."
    reading = Reading(Verdict.UNREADABLE, "unknown-service", cause)
    carriers = likely_credentials(exchange.request)
    shown, reading = masked(lambda _: reading, [exchange], reading, issued_in(exchange), carriers)
    return Attempt(ANOTHER_SITE, query_of(shown[0].request), reading, shown, name="Another site")


def _stated_status(text: str) -> int | None:
    """The status that a short error message names, by its number or in the usual words."""
    if len(text) > 3000:
        return None
    if titled := re.search(r"(?i)<title>\s*([345][0-9]{2}) [a-z]", text):
        return int(titled[1])
    return next((status for status, words in _USUAL_WORDS.items() if re.search(words, text)), None)


def _whose(name: str, exchange: Exchange, catalog: Catalog) -> str:
    too_large = len(exchange.body) > LARGEST_REPLY
    # Parsing a large file whole, only to find out whose it is, would take up to a gigabyte.
    sample = replace(exchange, body=exchange.body[:500_000]) if too_large else exchange
    if backend := by_content(sample, catalog):
        return backend
    if too_large:
        raise UsageError(
            f"{name} is over {LARGEST_REPLY // 10**6} MB, the limit for one reply, and is not a "
            "HAR. Save only the search's own reply."
        )
    if exchange.text.lstrip().startswith("{") and json_or_none(exchange) is None:
        raise UsageError(f"{name} is JSON that is cut short or damaged. Save the reply again.")
    cause = f"{name} does not look like a reply from any search service that Seekpane knows."
    raise UnknownBackend(Message(cause, NAME_BACKEND))


def _from_har(name: str, entries: list[har.Entry], catalog: Catalog, wanted: str) -> Imported:
    found: list[tuple[str, list[har.Entry]]] = []
    passed_over = bodiless = 0
    for entry in entries:
        backend = (
            entry.backend
            if entry.backend in catalog
            else by_address(entry.exchange, catalog, wanted)
        )
        if entry.backend and entry.backend not in catalog and entry.exchange.body:
            backend = backend or ANOTHER_SITE  # our own export of a replay, or of another site
        if not backend or not entry.has_body:
            passed_over += 1
            bodiless += bool(backend)
        elif entry.follows and found and found[-1][0] == backend:
            found[-1][1].append(entry)
        else:
            found.append((backend, [entry]))
    if bodiless and not found:
        raise UsageError(f"{name} was saved without its replies' bodies. Export it with content.")
    if not found:
        cause = (
            f"{name} has {counted(passed_over, 'entry', 'entries')}, and none is a reply from a "
            "search service that Seekpane knows."
        )
        if not wanted and any(_is_document(each.exchange) for each in entries):
            raise UnknownBackend(Message(cause, SELECT_IN_ANY_SITE))
        raise UsageError(f"{cause} Record the search itself, then export again.")
    attempts = [
        _har_attempt(catalog[backend], its) if backend in catalog else _unread(its[-1].exchange)
        for backend, its in found
    ]
    return Imported(attempts, passed_over)


def _har_attempt(backend: Backend, entries: list[har.Entry]) -> Attempt:
    if unasked := entries[-1].unasked:
        return Attempt(backend.id, None, unasked, name=backend.name)
    return _attempt(backend, [entry.exchange for entry in entries])


def _attempt(backend: Backend, exchanges: list[Exchange]) -> Attempt:
    if len(body := exchanges[-1].body) > LARGEST_REPLY:
        exchanges[-1] = replace(exchanges[-1], body=body[:LARGEST_REPLY], fault=Fault("too-large"))
    reading = read_safely(backend.read, exchanges[-1])
    carriers = backend.key_carriers.union(*(likely_credentials(e.request) for e in exchanges))
    shown, reading = masked(backend.read, exchanges, reading, (), carriers)
    return Attempt(backend.id, query_of(shown[0].request), reading, shown, name=backend.name)
