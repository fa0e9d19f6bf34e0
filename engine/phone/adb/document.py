"""The document in one tab of a phone's browser: how it began, and whether it has loaded."""

import asyncio
import contextlib
import re

import msgspec

from engine.base.links import is_web_link
from engine.base.text import clean, shorten
from engine.phone.adb import devtools
from engine.phone.adb.client import AdbError
from engine.phone.adb.devtools import Tab
from engine.phone.adb.session import Session
from engine.phone.page_load import LoadState, PageLoad, unknown
from engine.sources.parsing import dig, listed

LONGEST_REDIRECT = 5  # seconds; a page that stays longer is one to be read

# The phone's clock is compared only with itself. performance.now() may stop while it sleeps.
_DESCRIBE = """(() => {
  const entry = performance.getEntriesByType("navigation")[0] || {};
  const isError = location.protocol === "chrome-error:";
  return {
    began: performance.timeOrigin,
    age: Math.max(performance.now(), Date.now() - performance.timeOrigin) / 1000,
    kind: entry.type || "",
    url: location.href.slice(0, 8192),
    referrer: document.referrer,
    is_complete: document.readyState === "complete",
    refresh: document.querySelector("meta[http-equiv=refresh i]")?.content.slice(0, 99) || "",
    status: entry.responseStatus || 0,
    title: String(document.title).slice(0, 1000).replace(/\\p{Cs}/gu, ""),
    error: (isError && document.querySelector(".error-code, #error-code")?.textContent) || "",
  };
})()"""


class Document(msgspec.Struct, frozen=True):
    began: float  # it changes with each navigation
    age: float  # seconds
    kind: str  # navigate, reload or back_forward
    url: str
    referrer: str
    is_complete: bool
    refresh: str  # as its <meta> has it
    status: int
    title: str
    error: str

    def load(self, tab: Tab) -> PageLoad:
        """A tab whose server has not answered yet holds about:blank, which is "complete"."""
        status, title = self.status or None, shorten(clean(self.title), 300) or None
        refusal = f"HTTP {status}" if self.status >= 400 else ""
        if self.url.startswith("chrome-error:") and self.is_complete:
            code = re.search(r"\b(ERR|DNS)_[A-Z0-9_]{1,60}", self.error)
            error = refusal or (code[0] if code else "the browser shows an error page")
            return PageLoad(LoadState.FAILED, tab.url, None, status, error)
        if not is_web_link(self.url):
            return PageLoad(LoadState.LOADING, tab.url)
        if refusal or not self.is_complete or self._leads_on:
            state = LoadState.FAILED if refusal else LoadState.LOADING
            return PageLoad(state, self.url, title, status, refusal or None)
        if not status:  # before Chrome 109
            return unknown("this browser does not tell a page from an HTTP error")
        return PageLoad(LoadState.LOADED, self.url, title, status)

    @property
    def _leads_on(self) -> bool:
        """Whether it is about to redirect. One that stays, as for a download, has loaded."""
        wait = re.match(r"\s*(\d{1,6})[\d.]*\s*[;,]\s*\S", self.refresh)
        return bool(wait and int(wait[1]) <= LONGEST_REDIRECT and self.age < int(wait[1]) + 3)


async def document_in(session: Session, tab: Tab) -> Document | None:
    """None if the tab does not answer, as while it waits for another page or shows an alert."""
    answer = await _ask(session, tab, "Runtime.evaluate", expression=_DESCRIBE, returnByValue=True)
    with contextlib.suppress(msgspec.ValidationError):
        return msgspec.convert(dig(answer, "result", "value"), Document)
    return None


async def link_given_to(session: Session, tab: Tab) -> str:
    """The link with which its present navigation began, before any redirect."""
    history = await _ask(session, tab, "Page.getNavigationHistory")
    entries = enumerate(listed(history, "entries"))
    current = next((each for at, each in entries if at == dig(history, "currentIndex")), None)
    return clean(dig(current, "userTypedURL"))


async def _ask(session: Session, tab: Tab, method: str, **parameters: object) -> object:
    with contextlib.suppress(TimeoutError, AdbError):
        async with asyncio.timeout(session.deadlines.browser):
            return await devtools.call(session, tab, method, **parameters)
    return None
