"""One reply as people save it: a bare body, the output of `curl -i`, or a browser's MHTML page."""

import json
import re

from engine.base.text import clean, decode
from engine.net.exchange import Exchange, Request

_HEAD = re.compile(rb"\s*HTTP/[\d.]+ ([0-9]{3})[^\n]*\n((?:[^\r\n]+\r*\n)*)(?:\r*\n|\Z)")


def saved_exchange(data: bytes, status: int) -> Exchange:
    """`status` is for a body that does not carry its own."""
    charset, headers = "", list[tuple[str, str]]()
    if json.detect_encoding(data) != "utf-8":  # a shell or an editor has recoded it, with a BOM
        data, charset = decode(data).encode(), "utf-8"
    # `curl -i` prints a head for the proxy, for "100 Continue" and for each redirect.
    while head := _HEAD.match(data):
        fields = (line.partition(":") for line in decode(head[2]).splitlines() if line)
        status, headers = int(head[1]), [(clean(name), clean(value)) for name, _, value in fields]
        data = data[head.end() :]
    if data.startswith(b"From: <Saved by"):
        import email.policy  # large, and seldom needed

        page = email.message_from_bytes(data, policy=email.policy.default).get_body(("html",))
        payload = page.get_payload(decode=True) if page else b""
        data = payload if isinstance(payload, bytes) else b""
    return Exchange(Request("GET", ""), status, tuple(headers), data, charset=charset)
