"""A request as text to read and to edit. What is not edited is sent as it was."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, quote_plus

from engine.base.errors import UsageError
from engine.base.links import without_fragment
from engine.base.text import clean, shorten
from engine.net.exchange import Exchange, Request, header
from engine.net.mask import HIDDEN


class RequestText(NamedTuple):
    method: str
    address: str  # without its query
    headers: str  # Name: value, a line each
    fields: str  # name = value, a line each: those of the address
    body: str  # a form as fields, and anything else as it is


def text_of(request: Request) -> RequestText:
    address, _, query = request.url.partition("?")
    body = request.body.decode(errors="replace")
    return RequestText(
        request.method,
        address,
        "\n".join(f"{name}: {value}" for name, value in request.headers),
        _field_lines(query),
        _field_lines(body) if _is_form(request) else body,
    )


def edited(request: Request, text: RequestText) -> Request:
    before = text_of(request)
    headers = []
    for line in filter(str.strip, text.headers.split("\n")):
        name, colon, value = line.partition(":")
        if not colon:
            raise UsageError(f"“{shorten(clean(line), 40)}” is no header. Write Name: value.")
        headers.append((name.strip(), value.strip()))
    query = request.url.partition("?")[2]
    query = query if text.fields == before.fields else _form(text.fields, query)
    address = without_fragment(text.address.strip())
    url = address + ("&" if "?" in address else "?") + query if query else address
    body = request.body
    if text.body != before.body:
        old = body.decode(errors="surrogateescape")
        new = _form(text.body, old) if _is_form(request) else text.body
        body = new.encode(errors="surrogateescape")
    return Request(text.method.strip().upper(), url, tuple(headers), body)


def describe_request(exchange: Exchange) -> str:
    if not exchange.request.url:
        return "The file does not hold the request."
    text = text_of(exchange.request)
    answer = f"→ HTTP {exchange.status}" if exchange.status else "→ no reply"
    parts = (f"{text.method} {exchange.request.url}\n{text.headers}", text.body, answer)
    lines = "\n\n".join(filter(None, parts)).split("\n")
    return "\n".join(shorten(line, 20_000) for line in lines[:500])


def _is_form(request: Request) -> bool:
    is_labelled = "urlencoded" in header(request.headers, "content-type")
    return is_labelled and request.body.lstrip()[:1] not in (b"{", b"[")


def _field_lines(form: str) -> str:
    """A line break in a value is shown as ␊, so that each field keeps to its line."""
    fields = parse_qsl(form, keep_blank_values=True)
    return "\n".join(re.sub(r"\r?\n", "␊", f"{name} = {value}") for name, value in fields)


def _form(lines: str, old: str) -> str:
    """A line that is as it was keeps its spelling in the `old` form."""

    def encoded(line: str) -> str:
        parts = (each.strip().replace("␊", "\n") for each in line.partition("=")[::2])
        field = "=".join(quote_plus(each, errors="replace") for each in parts)
        return field.replace(quote_plus(HIDDEN), HIDDEN)

    kept = {_field_lines(each): each for each in old.split("&")}
    return "&".join(kept.get(each) or encoded(each) for each in lines.split("\n") if each.strip())
