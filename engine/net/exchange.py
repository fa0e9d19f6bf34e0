"""A request, and what came back for it."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.base.text import decode

Pairs = tuple[tuple[str, str], ...]


LARGEST_REPLY = 5_000_000


def header(headers: Pairs, name: str) -> str:
    return next((value for key, value in headers if key.lower() == name), "")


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

    @property
    def text(self) -> str:
        return decode(self.body)
