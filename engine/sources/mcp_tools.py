"""Services that offer their search as an MCP tool. One POST does it, with no handshake."""

import contextlib
import json
import re
from dataclasses import replace
from typing import Any

from engine.base.text import clean, decode, shorten
from engine.config.snapshot import Config
from engine.model.reading import Reading, Verdict
from engine.net.exchange import Exchange, Request
from engine.sources.failures import WAIT, failure, read_status
from engine.sources.parsing import dig, json_or_none, listed
from engine.sources.requests import Fields, post_json

_LIMIT = re.compile(r"rate.?limit|too many requests", re.IGNORECASE)


def call(config: Config, url: str, tool: str, arguments: Fields) -> Request:
    message = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": tool, "arguments": arguments},
    }
    return post_json(config, url, message, {"Accept": "application/json, text/event-stream"})


def reply(exchange: Exchange) -> Any:
    """The JSON-RPC reply, which comes as JSON or as one of several server-sent events."""
    if (data := json_or_none(exchange)) is not None:
        return data
    # Only CR and LF end a line here. Python's splitlines would also split a page's own text.
    for event in re.split(r"\n\n", re.sub(r"\r\n?", "\n", decode(exchange.body))):
        lines = (line[5:] for line in event.split("\n") if line.startswith("data:"))
        with contextlib.suppress(ValueError, RecursionError):
            data = json.loads("\n".join(lines))
            if dig(data, "result") or dig(data, "error"):
                return data
    return None


def text_of(data: object) -> str:
    texts = (dig(each, "text") for each in listed(data, "result", "content"))
    return "\n\n".join(each for each in texts if isinstance(each, str))


def refusal(exchange: Exchange, data: object, *, limited: bool = False) -> Reading | None:
    """A limit or an error may come under HTTP 200. `limited` is the service's own mark of one."""
    failed = bool(dig(data, "error") or dig(data, "result", "isError"))
    said = clean(
        dig(data, "error", "message") or dig(data, "message") or (failed and text_of(data))
    )
    if limited or (failed and _LIMIT.search(said)):
        reading = failure(
            exchange, Verdict.RATE_LIMITED, "Its free allowance is used up for now.", WAIT
        )
        return replace(reading, rule="limit-in-reply")
    if refused := read_status(exchange, said):
        return refused
    if failed:
        reading = failure(
            exchange, Verdict.HTTP_ERROR, f"It says: {shorten(said, 200)}", "Try again."
        )
        return replace(reading, rule="error-in-reply")
    return None
