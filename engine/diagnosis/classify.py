"""Replies that people saved, classified offline by the readers that live replies go through."""

import email
import email.policy
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from engine.asking.masking import masked, read_safely
from engine.base.errors import UsageError
from engine.base.text import clean, counted, decode
from engine.diagnosis.recognise import by_address, by_content, query_of
from engine.formats import har
from engine.model.outcome import Attempt
from engine.model.reading import Verdict
from engine.net.exchange import LARGEST_REPLY, Exchange, Fault, Request
from engine.sources.backend import Backend
from engine.sources.catalog import Catalog
from engine.sources.parsing import dig, json_or_none, listed

LARGEST_FILE = 50_000_000

_HEAD = re.compile(r"\s*HTTP/[\d.]+ ([0-9]{3})[^\n]*\n((?:[^\r\n]+\r*\n)*)(?:\r*\n|\Z)")


class UnknownBackend(UsageError):
    """The file may be a search reply, but nothing in it says whose."""


class Imported(NamedTuple):
    attempts: list[Attempt]
    passed_over: int = 0  # HAR entries that are not search replies

    @property
    def note(self) -> str:
        entries = counted(self.passed_over, "entry", "entries")
        return f"Passed over {entries} with no search reply." if self.passed_over else ""


def classify_file(
    path: Path, catalog: Catalog, backend: str = "", status: int | None = None
) -> Imported:
    """`status` is for a bare body, which does not carry its own. Blocks."""
    name = clean(path.name or str(path))
    if backend:
        catalog.check_id(backend)
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {name}: {error.strerror}. Check the path.") from None
    if len(data) > LARGEST_FILE:
        raise UsageError(f"{name} is over the limit of 50 MB. Save only the search's own reply.")
    text = decode(data)
    if not text.strip() and not (backend and status):
        raise UsageError(f"{name} is empty. Save the reply again.")
    if "\0" in text[:4000]:
        raise UsageError(
            f"{name} is not text, so it is not a search reply. If it is compressed, unpack it or "
            "save it again with `curl --compressed`."
        )
    # The opening is looked for on any early line, so that a HAR below a stray line is still a HAR.
    if re.search(r'(?m)^\s*\{\s*"log"\s*:', text[:500]):
        return _from_har(name, text, catalog, backend)
    exchange = _exchange(text, status or 200)
    backend = backend or by_content(exchange, catalog)
    if not backend and exchange.text.lstrip().startswith("{") and json_or_none(exchange) is None:
        raise UsageError(f"{name} is JSON that is cut short or damaged. Save the reply again.")
    if not backend:
        raise UnknownBackend(
            f"{name} does not look like a reply from any search service that Seekpane knows. "
            "If it is one, name its backend with --backend."
        )
    attempt = _attempt(catalog[backend], [exchange])
    unsure = attempt.verdict in (Verdict.UNREADABLE, Verdict.HTTP_ERROR)
    if unsure and not (status or _HEAD.match(text)):
        note = "The file holds no HTTP status, so 200 was assumed: give --status, or use `curl -i`."
        attempt = replace(attempt, reading=replace(attempt.reading, warning=note))
    return Imported([attempt])


def _exchange(text: str, status: int) -> Exchange:
    headers: list[tuple[str, str]] = []
    # `curl -i` prints a head for the proxy, for "100 Continue" and for each redirect.
    while head := _HEAD.match(text):
        fields = (line.partition(":") for line in head[2].splitlines() if line)
        status, headers = int(head[1]), [(clean(name), clean(value)) for name, _, value in fields]
        text = text[head.end() :]
    if text.startswith("From: <Saved by"):  # a browser's "single file" page
        page = email.message_from_string(text, policy=email.policy.default).get_body(("html",))
        payload = page.get_payload(decode=True) if page else b""
        text = decode(payload) if isinstance(payload, bytes) else ""
    return Exchange(Request("GET", ""), status, tuple(headers), text.encode())


def _from_har(name: str, text: str, catalog: Catalog, wanted: str) -> Imported:
    data = json_or_none(Exchange(Request("GET", ""), body=text.encode()))
    if not isinstance(dig(data, "log", "entries"), list):
        raise UsageError(f"{name} is a HAR file that is cut short or damaged. Export it again.")
    found: list[tuple[str, list[har.Entry]]] = []
    passed_over = bodiless = 0
    for raw in listed(data, "log", "entries"):
        try:
            entry = har.read_entry(raw)
        except ValueError:
            passed_over += 1
            continue
        backend = (
            entry.backend
            if entry.backend in catalog
            else by_address(entry.exchange, catalog, wanted)
        )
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
        raise UsageError(
            f"{name} has {counted(passed_over, 'entry', 'entries')}, and none is a reply from a "
            "search service that Seekpane knows. Record the search itself, then export again."
        )
    return Imported(
        [_har_attempt(catalog[backend], entries) for backend, entries in found], passed_over
    )


def _har_attempt(backend: Backend, entries: list[har.Entry]) -> Attempt:
    if unasked := entries[-1].unasked:
        return Attempt(backend.id, None, unasked, name=backend.name)
    return _attempt(backend, [entry.exchange for entry in entries])


def _attempt(backend: Backend, exchanges: list[Exchange]) -> Attempt:
    if len(body := exchanges[-1].body) > LARGEST_REPLY:
        exchanges[-1] = replace(exchanges[-1], body=body[:LARGEST_REPLY], fault=Fault("too-large"))
    reading = read_safely(backend.read, exchanges[-1])
    shown, reading = masked(backend.read, exchanges, reading, (), backend.key_carriers)
    return Attempt(backend.id, query_of(shown[0].request), reading, shown, name=backend.name)
