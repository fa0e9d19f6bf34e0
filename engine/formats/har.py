"""HAR 1.2: ours written, and ours or a browser's read."""

import base64
import contextlib
import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from engine.base.errors import UsageError
from engine.base.remedies import recorded
from engine.base.text import clean, decode
from engine.base.version import VERSION
from engine.formats.structured import dumps, reading_data
from engine.model.outcome import Attempt
from engine.model.reading import Reading, Verdict
from engine.net.exchange import Exchange, Fault, Pairs, Request, header
from engine.sources.parsing import dig, listed, number

PRIVACY = "This file holds the queries and their replies. Keys, passwords and cookies are hidden."

MOST_ENTRIES = 50_000
# On any line, so that a HAR below a stray line is still a HAR.
OPENING = re.compile(r'(?m)^\s*(\{)\s*"log"\s*:')


class Entry(NamedTuple):
    exchange: Exchange
    backend: str  # "" in a browser's file
    follows: bool  # it is a later exchange of the same attempt
    unasked: Reading | None  # our verdict, where no reply decided it
    has_body: bool


def export(attempts: Iterable[Attempt]) -> str:
    entries = [
        _entry(attempt, exchange, follows=index > 0)
        for attempt in attempts
        for index, exchange in enumerate(
            attempt.exchanges or [Exchange(Request("GET", "about:blank"))]
        )
    ]
    creator = {"name": "Seekpane", "version": VERSION}
    return dumps(
        {"log": {"version": "1.2", "creator": creator, "comment": PRIVACY, "entries": entries}}
    )


def _entry(attempt: Attempt, exchange: Exchange, *, follows: bool) -> dict[str, Any]:
    request = exchange.request
    common = {"httpVersion": "HTTP/1.1", "cookies": [], "headersSize": -1}
    sent = {
        "method": request.method,
        "url": request.url,
        "headers": _named(request.headers),
        "queryString": _named(parse_qsl(request.url.partition("?")[2], keep_blank_values=True)),
        "bodySize": len(request.body),
    }
    if request.body:
        kind = header(request.headers, "content-type")
        sent["postData"] = {"mimeType": kind, "text": request.body.decode(errors="replace")}
    content = {"size": len(exchange.body), "mimeType": header(exchange.headers, "content-type")}
    if (text := exchange.text).encode(errors="replace") == exchange.body:
        content["text"] = text
    else:
        content |= {"text": base64.b64encode(exchange.body).decode(), "encoding": "base64"}
    received = {
        "status": exchange.status or 0,
        "statusText": "",
        "headers": _named(exchange.headers),
        "content": content,
        "redirectURL": header(exchange.headers, "location"),
        "bodySize": -1,
    }
    wait, total = round(exchange.wait_ms), round(exchange.total_ms)
    return {
        "startedDateTime": datetime.fromtimestamp(exchange.started, UTC).isoformat(),
        "time": total,
        "request": common | sent,
        "response": common | received,
        "cache": {},
        "timings": {"send": 0, "wait": wait, "receive": total - wait},
        "_classification": reading_data(attempt),
        "_follows": follows,
        "_fault": exchange.fault and exchange.fault._asdict(),
    }


def _named(pairs: Iterable[tuple[str, str]]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in pairs]


def read_entries(name: str, data: bytes) -> list[Entry]:
    """Slow for a large file, so the window has the worker do it."""
    text = decode(data)
    try:
        opening = OPENING.search(text)
        document, _ = json.JSONDecoder().raw_decode(text, opening.start(1) if opening else 0)
        entries = list(document["log"]["entries"])
    except (ValueError, RecursionError, LookupError, TypeError):
        damaged = f"{name} is a HAR file that is cut short or damaged. Export it again."
        raise UsageError(damaged) from None
    if len(entries) > MOST_ENTRIES:
        raise UsageError(f"{name} has over {MOST_ENTRIES:,} entries. Record only the search.")
    return list(map(read_entry, entries))


def read_entry(entry: object) -> Entry:
    text = dig(entry, "response", "content", "text")
    body, charset = _bytes(text), "utf-8"  # the text of a HAR has been decoded already
    if dig(entry, "response", "content", "encoding") == "base64":
        with contextlib.suppress(ValueError):  # some programs mark plain text as base64
            body, charset = base64.b64decode(b"".join(body.strip().splitlines()), validate=True), ""
    post = dig(entry, "request", "postData")
    request = Request(
        clean(dig(entry, "request", "method")) or "GET",
        clean(dig(entry, "request", "url")),
        _pairs(listed(entry, "request", "headers")),
        _bytes(dig(post, "text") or urlencode(_pairs(listed(post, "params")))),
    )
    status = number(entry, "response", "status") or None
    ours = dig(entry, "_classification")
    fault = unasked = None
    if kind := clean(dig(entry, "_fault", "kind")):
        fault = Fault(kind, clean(dig(entry, "_fault", "detail")))
    elif status is None and (verdict := clean(dig(ours, "verdict"))) in tuple(Verdict):
        said = recorded(clean(dig(ours, "message")), "Nothing was sent.")
        unasked = Reading(Verdict(verdict), clean(dig(ours, "rule")), said)
    elif status is None:
        fault = Fault("network", clean(dig(entry, "response", "_error")) or "no reply was recorded")
    exchange = Exchange(
        request,
        status,
        _pairs(listed(entry, "response", "headers")),
        body,
        fault,
        _timestamp(dig(entry, "startedDateTime")),
        max(number(entry, "timings", "wait") or 0, 0),
        max(number(entry, "time") or 0, 0),
        charset=charset,
    )
    has_body = text is not None or status != 200
    return Entry(
        exchange,
        clean(dig(ours, "backend")),
        dig(entry, "_follows") in (True, "true"),
        unasked,
        has_body,
    )


def _bytes(text: object) -> bytes:
    return text.encode(errors="replace") if isinstance(text, str) else b""


def _pairs(named: list[Any]) -> Pairs:
    return tuple(
        (clean(dig(each, "name")), clean(line))
        for each in named
        for line in str(dig(each, "value") or "").split("\n")  # browsers join repeated headers
    )


def _timestamp(value: object) -> float:
    try:
        return min(max(datetime.fromisoformat(clean(value)).timestamp(), 0), 2**32)
    except (ValueError, OverflowError, OSError):
        return 0
