"""A request, and what came back for it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from engine.base.text import decode

Pairs = tuple[tuple[str, str], ...]


LARGEST_REPLY = 5_000_000
MOST_REDIRECTS = 8
_COMPRESSIONS = (
    "gzip deflate br brotli zstd compress dcb dcz sdch bzip2 xz lzma lz4 exi pack200-gzip aes128gcm"
).split()


def header(headers: Pairs, name: str) -> str:
    return next((value for key, value in headers if key.lower() == name), "")


def compressions(headers: Pairs) -> list[str]:
    """The compressions that Content-Encoding names. Some servers write `none` or `UTF-8` there."""
    named = ",".join(value for key, value in headers if key.lower() == "content-encoding")
    names = (each.strip().removeprefix("x-") for each in named.lower().split(","))
    return [each for each in names if each in _COMPRESSIONS]


@dataclass(frozen=True, repr=False)  # no repr: the headers may hold a key
class Request:
    method: str
    url: str
    headers: Pairs = ()
    body: bytes = b""


class Fault(NamedTuple):
    """Why there is no whole reply."""

    kind: str  # timeout, dns, refused, tls, ca-file, proxy, cut-off, network, too-large, encoding
    detail: str = ""


class Allowance(NamedTuple):
    """How much a body may take, once its first bytes have shown what it is."""

    largest: int  # bytes
    seconds: float = 0  # a longer deadline, if it needs one
    pause: float = 0  # with that, the longest wait for more bytes


# Readers ask several times in a row. Storing the text on each exchange would double the log's size.
@lru_cache(maxsize=1)
def _html_text(content_type: str, body: bytes) -> str:
    from w3lib.encoding import html_to_unicode  # 2 MB, which JSON never needs

    return html_to_unicode(content_type, body)[1]


@dataclass(frozen=True, repr=False)
class Exchange:
    request: Request
    status: int | None = None
    headers: Pairs = ()
    body: bytes = b""  # decompressed
    fault: Fault | None = None
    started: float = 0.0
    wait_ms: float = 0.0  # until the headers came
    total_ms: float = 0.0
    proxied: bool = False
    charset: str = ""  # set where the body has been recoded, so that what it declares is wrong

    @property
    def text(self) -> str:
        """In the charset that the reply declares. JSON is Unicode, whatever it says."""
        if self.body[:64].lstrip()[:1] in (b"{", b"["):
            return decode(self.body)
        kind = f"charset={self.charset}" if self.charset else header(self.headers, "content-type")
        return _html_text(kind, self.body)

    @property
    def is_framed(self) -> bool:
        """Whether HTTP itself showed where the body ends. If not, a dropped link looks the same."""
        marks = ("content-length", "transfer-encoding")
        return any(header(self.headers, each) for each in marks) or bool(compressions(self.headers))
