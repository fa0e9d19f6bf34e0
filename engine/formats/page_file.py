"""Takes a file that the user brings as the reply that the reader judges."""

import contextlib
from pathlib import Path

from engine.base.files import read_file
from engine.formats.saved_reply import saved_exchange
from engine.net.exchange import Exchange, Fault, Request
from engine.reader.limits import LARGEST_PDF
from engine.reader.media_types import is_pdf
from engine.reader.replies import largest_for


def holds_pdf(path: Path) -> bool:
    """Blocks."""
    return is_pdf(_start_of(path))


def reply_in(path: Path) -> Exchange:
    """The reply that a file holds, with a fault if it is over the reader's limit. Blocks."""
    start = _start_of(path)
    if start and path.stat().st_size > largest_for(start):
        return Exchange(Request("GET", ""), 200, body=start, fault=Fault("too-large"))
    reply = saved_exchange(read_file(path, LARGEST_PDF, "Open it in your browser."), 200)
    if len(reply.body) > largest_for(reply.body):
        return Exchange(reply.request, 200, body=reply.body[:2000], fault=Fault("too-large"))
    return reply


def _start_of(path: Path) -> bytes:
    """Nothing for a pipe, which can be read only once."""
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(2000)
    return b""
