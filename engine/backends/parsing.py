"""What readers share: parsing within limits, quoting evidence, and collecting rows."""

import json
import re
from collections import Counter
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.backends.failures import INSPECT, Unreadable, opening
from engine.links import LONGEST_LINK, identity, is_web_link, strip_trackers
from engine.model import Answer, Exchange, Pairs, Reading, Result, Row, Verdict
from engine.text import clean, counted, shorten

MOST_TAGS = 10_000  # real pages have under 1,500, and parsing is quadratic in depth
MOST_ROWS = 1000
LONGEST_TITLE = 300
LONGEST_SNIPPET = 600
LONGEST_ANSWER = 4000

_DATE = re.compile(r"[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])")


def html_page(exchange: Exchange) -> LexborHTMLParser:
    if exchange.body.count(b"<") > MOST_TAGS:
        cause = f"The page has over {MOST_TAGS:,} tags, far more than a result page."
        raise Unreadable(exchange, "too-many-tags", cause)
    return LexborHTMLParser(exchange.text)


def json_or_none(exchange: Exchange) -> Any:
    try:
        return json.loads(exchange.text)
    except (ValueError, RecursionError):
        return None


def unknown_json(exchange: Exchange, data: object, wanted: str) -> Unreadable:
    if data is None:
        cause = "The reply is not JSON. A Wi-Fi sign-in page or a proxy may have answered."
        return Unreadable(exchange, "not-json", cause)
    return Unreadable(exchange, "unknown-json", f"The reply is JSON, but has no {wanted}.")


def dig(data: object, *path: str) -> Any:
    """data[a][b]…, or None wherever the shape is another."""
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def listed(data: object, *path: str) -> list[Any]:
    value = dig(data, *path)
    return value if isinstance(value, list) else []


def number(data: object, *path: str) -> int | None:
    value = dig(data, *path)
    return int(value) if type(value) in (int, float) and abs(value) < 1e15 else None


def words(node: LexborNode | None) -> str:
    return clean(node.text()) if node else ""


def href(node: LexborNode | None) -> str:
    return (node.attrs.get("href") or "") if node else ""


def sent_fields(exchange: Exchange) -> dict[str, str]:
    try:
        return dict(parse_qsl(urlsplit(exchange.request.url).query))
    except ValueError:
        return {}


def page_after(exchange: Exchange, field: str, first: int) -> Pairs:
    """The cursor for services that number their pages."""
    sent = sent_fields(exchange).get(field, "")
    return ((field, str((int(sent) if re.fullmatch("[0-9]{1,6}", sent) else first) + 1)),)


def quote_tag(exchange: Exchange, marker: str) -> str:
    """The first opening tag that holds `marker`, exactly as it was received."""
    text = exchange.text
    at = -1
    for _ in range(100):
        if (at := text.find(marker, at + 1)) < 0:
            break
        start, end = text.rfind("<", 0, at), text.find(">", at)
        if start > text.rfind(">", 0, at) and end > 0:
            return text[start : end + 1][:400]
    return opening(exchange)


def quote_key(exchange: Exchange, key: str) -> str:
    """A JSON member and the start of its value, exactly as they were received."""
    found = re.search(rf'"{key}"\s*:\s*(\[\s*\]|[\s\S]{{0,120}})', exchange.text)
    return found[0] if found else opening(exchange)


def answer(text: str, url: object = None) -> Answer | None:
    link = url.strip() if isinstance(url, str) else ""
    if not text:
        return None
    return Answer(shorten(text, LONGEST_ANSWER), link if is_web_link(link) else None, "")


class Rows:
    """Keeps or drops each row of a reply, and remembers why."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.results: list[Result] = []
        self._seen: set[str] = set()

    def add(
        self,
        title: str,
        url: object,
        snippet: str = "",
        published: object = None,
        *,
        raw_url: str = "",
        drop: str = "",
        related: bool = False,
    ) -> None:
        if len(self.rows) >= MOST_ROWS:
            return
        link = url.strip() if isinstance(url, str) else ""
        raw_url = shorten(clean(raw_url or link), LONGEST_LINK)
        if not link.isprintable() or " " in link:
            link = "".join(map(_escaped, link[: LONGEST_LINK + 1]))
        title = shorten(title, LONGEST_TITLE)
        if not (drop := drop or self._fault_of(link)):
            link = strip_trackers(link)
            date = _DATE.search(published) if isinstance(published, str) else None
            snippet = shorten(snippet, LONGEST_SNIPPET)
            self.results.append(
                Result(title or link, link, snippet, date[0] if date else None, related=related)
            )
        self.rows.append(Row(title, raw_url, shorten(link, LONGEST_LINK), drop))

    def _fault_of(self, link: str) -> str:
        if not link:
            return "no link"
        if len(link) > LONGEST_LINK:
            return "link too long"
        if not is_web_link(link):
            return "not an http or https link"
        if (key := identity(link)) in self._seen:
            return "duplicate"
        self._seen.add(key)
        return ""

    def reading(
        self, rule: str, evidence: str, found: Answer | None = None, next_page: Pairs = ()
    ) -> Reading:
        """Call this only when the reply's own list is there: then no rows means `empty`."""
        base = Reading(Verdict.RESULTS, rule, "", "", evidence, rows=tuple(self.rows))
        if self.results or found:
            parts = [counted(len(self.results), "result")] if self.results else []
            cause = " and ".join(parts + ["an answer"] * bool(found)).capitalize() + "."
            return replace(
                base, cause=cause, results=tuple(self.results), answer=found, next_page=next_page
            )
        if self.rows:
            reasons = ", ".join(Counter(row.dropped for row in self.rows))
            cause = f"The reply has rows, but none with a usable link ({reasons})."
            return replace(
                base, verdict=Verdict.UNREADABLE, rule="no-usable-row", cause=cause, remedy=INSPECT
            )
        remedy = "Try fewer or other words."
        return replace(base, verdict=Verdict.EMPTY, cause="Nothing matched.", remedy=remedy)


def _escaped(character: str) -> str:
    if character.isprintable() and character != " ":
        return character
    # surrogateescape gives back the bytes of a wrapped link that was not UTF-8.
    errors = "surrogateescape" if "\udc80" <= character <= "\udcff" else "replace"
    return "".join(f"%{byte:02X}" for byte in character.encode(errors=errors))
