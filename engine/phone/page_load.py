"""What the phone's browser says of the page that a push opened."""

from dataclasses import dataclass
from enum import StrEnum

from engine.base.text import shorten

WAIT, LONGEST_WAIT = 10, 600  # seconds
_PLAINER = {
    "ERR_NAME_NOT_RESOLVED": "no such host",
    "ERR_INTERNET_DISCONNECTED": "the phone is offline",
    "ERR_CERT_AUTHORITY_INVALID": "certificate not trusted",
    "ERR_CERT_DATE_INVALID": "certificate out of date",
    "ERR_CERT_COMMON_NAME_INVALID": "certificate for another host",
}


class LoadState(StrEnum):
    LOADED = "loaded"
    FAILED = "failed"  # a network error, or HTTP 400 and up
    LOADING = "loading"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class PageLoad:
    state: LoadState
    url: str | None = None  # after any redirects
    title: str | None = None
    http_status: int | None = None
    error: str | None = None  # the browser's code, the HTTP status, or why the state is unknown

    @property
    def words(self) -> str:
        if self.state is LoadState.LOADED:
            return f"Loaded: {shorten(self.title, 120)}" if self.title else "Loaded"
        if self.state is LoadState.FAILED:
            return f"Failed: {self.cause}"
        if self.state is LoadState.LOADING:
            return "Still loading when the wait ended"
        return f"Not known whether it loaded: {self.error}"

    @property
    def cause(self) -> str:
        """`error` in plain words: ERR_CONNECTION_REFUSED is "connection refused"."""
        code = self.error or ""
        if code.startswith("ERR_"):
            return _PLAINER.get(code) or code.removeprefix("ERR_").replace("_", " ").lower()
        return code


def unknown(why: str) -> PageLoad:
    return PageLoad(LoadState.UNKNOWN, error=why)
