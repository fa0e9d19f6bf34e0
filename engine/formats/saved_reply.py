"""One reply as people save it: a bare body, the output of `curl -i`, or a browser's MHTML page."""

import json
import re
from dataclasses import replace

from engine.base.text import clean, decode
from engine.net.exchange import Exchange, Fault, Request, header

_HEAD = re.compile(rb"\s*HTTP/[\d.]+ ([0-9]{3})[^\n]*\n((?:[^\r\n]+\r*\n)*)(?:\r*\n|\Z)")
# Each program begins MHTML with other headers, but all write one of these before the first gap.
_MHTML = re.compile(
    rb"(?i)(?:(?:[\w-]+:|[ \t])[^\n]*\n){0,60}?(?:mime-version:|content-type:\s*multipart/)"
)


def saved_exchange(data: bytes, status: int) -> Exchange:
    """The reply that a file holds. `status` is for a body that does not carry its own."""
    exchange, is_intact = Exchange(Request("GET", ""), status), True
    if json.detect_encoding(data) != "utf-8":  # a shell or an editor has recoded it, with a BOM
        data, exchange = decode(data).encode(), replace(exchange, charset="utf-8")
    # `curl -i` prints a head for the proxy, for "100 Continue" and for each redirect.
    while head := _HEAD.match(data):
        fields = (line.partition(":") for line in decode(head[2]).splitlines() if line)
        headers = tuple((clean(name), clean(value)) for name, _, value in fields)
        exchange = replace(exchange, status=int(head[1]), headers=headers)
        data, is_intact = data[head.end() :], b"\r" in head[0]
    exchange = replace(exchange, body=data)
    if _MHTML.match(data.lstrip()):
        return _mhtml_page(exchange)
    # An editor may have taken a carriage return from each line, and the last line break.
    longest = len(data) + 2 + (0 if is_intact else data.count(b"\n"))
    length = header(exchange.headers, "content-length")
    # With `--compressed`, curl prints the length from before it decompressed the body.
    is_comparable = data and not header(exchange.headers, "content-encoding")
    if is_comparable and re.fullmatch("[0-9]{1,20}", length) and int(length) > longest:
        detail = f"the file holds {len(data):,} of its {int(length):,} bytes"
        return replace(exchange, fault=Fault("cut-off", detail))
    return exchange


def _mhtml_page(saved: Exchange) -> Exchange:
    import email.errors
    import email.policy  # large, and seldom needed

    message = email.message_from_bytes(saved.body.lstrip(), policy=email.policy.default)
    flaws = (flaw for part in message.walk() for flaw in part.defects)
    cuts = (email.errors.CloseBoundaryNotFoundDefect, email.errors.StartBoundaryNotFoundDefect)
    is_cut = any(isinstance(each, cuts) for each in flaws)
    saved = replace(saved, fault=Fault("cut-off", "the file ends early") if is_cut else None)
    page = message.get_body(("html", "plain"))
    if page is None or not isinstance(body := page.get_payload(decode=True), bytes):
        return replace(saved, body=b"")
    names = ("Content-Type", "Content-Location")
    headers = tuple((name, clean(str(page[name]))) for name in names if name in page)
    # Recoding the file does not change what is written in base64 or quoted-printable.
    is_encoded = str(page["Content-Transfer-Encoding"]).lower() in ("base64", "quoted-printable")
    return replace(saved, headers=headers, body=body, charset="" if is_encoded else saved.charset)
