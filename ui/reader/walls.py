"""What the reader says of a page that it cannot show, and the copy that it can offer instead."""

import contextlib
from datetime import datetime

from engine.base.errors import StoreError
from engine.model.page import PageVerdict
from engine.model.saved import KeptCopy
from ui.common.wording import date_words
from ui.context import Context

_HEADINGS = {
    PageVerdict.CHALLENGE: ("bot", "A bot check stands in front of this page"),
    PageVerdict.BLOCKED: ("shield-x", "The site refused"),
    PageVerdict.PAYWALL: ("lock", "This page is behind a paywall"),
    PageVerdict.LOGIN: ("log-in", "This page needs a login"),
    PageVerdict.CONSENT: ("cookie", "The site asks for consent first"),
    PageVerdict.NEEDS_JAVASCRIPT: ("braces", "This page needs a browser"),
    PageVerdict.NOT_FOUND: ("file-x", "There is no such page"),
    PageVerdict.EMPTY: ("file", "This page has no text"),
    PageVerdict.UNSUPPORTED: ("file-x", "This is not a web page"),
    PageVerdict.REFUSED: ("shield-alert", "This link leads to a private address"),
}
WORTH_RETRYING = (
    PageVerdict.TIMEOUT,
    PageVerdict.NETWORK,
    PageVerdict.HTTP_ERROR,
    PageVerdict.RATE_LIMITED,
)


def icon_and_heading(verdict: PageVerdict) -> tuple[str, str]:
    return _HEADINGS.get(verdict, ("cloud-off", "The page could not be read"))


async def kept_copy(context: Context, url: str) -> KeptCopy | None:
    with contextlib.suppress(StoreError):
        return await context.engine.library.kept_copy(url)
    return None


def offer_of(copy: KeptCopy) -> str:
    return f"Read the copy of {_day(copy)}"


def caution_of(copy: KeptCopy) -> str:
    return f"This is the copy that you {'saved' if copy.saved else 'read'} on {_day(copy)}."


def _day(copy: KeptCopy) -> str:
    return date_words(datetime.fromtimestamp(copy.time).date().isoformat())
