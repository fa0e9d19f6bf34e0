"""Collects a reply's rows, and turns them into its Reading."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import partial

from engine.base.links import LONGEST_LINK, identity, is_web_link, strip_trackers
from engine.base.remedies import INSPECT
from engine.base.text import clean, counted, shorten
from engine.model.reading import PARTLY_READ, Reading, Row, Verdict
from engine.model.result import Answer, Image, Result
from engine.net.exchange import Pairs
from engine.sources.dates import read_date

MOST_ROWS = 1000
LONGEST_TITLE = 300
LONGEST_SNIPPET = 600
LONGEST_ANSWER = 4000
NO_LINK, NOT_A_WEB_LINK = "no link", "not an http or https link"
FEWEST_TO_JUDGE = 3  # one or two rows may well lack a title or a snippet


def answer(text: str, url: object = None) -> Answer | None:
    link = url.strip() if isinstance(url, str) else ""
    if not text:
        return None
    return Answer(shorten(text, LONGEST_ANSWER), link if is_web_link(link) else None, "")


def image_of(
    url: object,
    thumbnail: object = None,
    size: tuple[int | None, int | None] = (None, None),
    licence: str = "",
    credit: str = "",
) -> Image | None:
    """A result's picture, or None if it has no http or https link."""

    def link(value: object) -> str | None:
        text = re.sub(r"^//", "https://", clean(value)).replace(" ", "%20")
        return strip_trackers(text) if len(text) <= LONGEST_LINK and is_web_link(text) else None

    if not (picture := link(url) or link(thumbnail)):
        return None
    width, height = (each if each and each > 0 else None for each in size)
    return Image(
        picture,
        link(thumbnail),
        width,
        height,
        shorten(licence, 100) or None,
        shorten(credit, LONGEST_SNIPPET) or None,
    )


def none_has(rows: Iterable[object], *keys: str) -> bool:
    """Whether these fields are gone from all JSON rows. One that is merely blank is not gone."""
    return not any(isinstance(row, dict) and key in row for row in rows for key in keys)


class Rows:
    """Keeps or drops each row of a reply, and remembers why."""

    def __init__(self, *, miss_snippets: bool = False, miss_pictures: bool = False) -> None:
        """The flags say which parts, if most rows lack them, show that the layout has changed."""
        self._miss_snippets, self._miss_pictures = miss_snippets, miss_pictures
        self.rows: list[Row] = []
        self.results: list[Result] = []
        self._seen: set[str] = set()
        self._overflowed = False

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
        publisher: str = "",
        image: Image | None = None,
    ) -> None:
        if len(self.rows) >= MOST_ROWS:
            self._overflowed = True
            return
        link = url.strip() if isinstance(url, str) else ""
        raw_url = shorten(clean(raw_url or link), LONGEST_LINK)
        if not link.isprintable() or " " in link:
            link = "".join(map(_escaped, link[: LONGEST_LINK + 1]))
        title = shorten(title, LONGEST_TITLE)
        if not (drop := drop or self._fault_of(link, image)):
            link = strip_trackers(link)
            snippet, (day, moment) = shorten(snippet, LONGEST_SNIPPET), read_date(published)
            self.results.append(
                Result(
                    title or link,
                    link,
                    snippet,
                    day,
                    related=related,
                    publisher=shorten(publisher, 100) or None,
                    image=image,
                    published_at=moment,
                )
            )
        self.rows.append(Row(title, raw_url, shorten(link, LONGEST_LINK), drop))

    def _fault_of(self, link: str, image: Image | None) -> str:
        if not link:
            return NO_LINK
        if len(link) > LONGEST_LINK:
            return "link too long"
        if not is_web_link(link):
            return NOT_A_WEB_LINK
        if (key := identity(image.url if image else link)) in self._seen:
            return "duplicate"
        self._seen.add(key)
        return ""

    def reading(
        self, rule: str, evidence: str, found: Answer | None = None, next_page: Pairs = ()
    ) -> Reading:
        """The verdict on the rows. No rows means `empty`, so the reply's list must be found."""
        cut = f"Only its first {MOST_ROWS:,} rows were read." if self._overflowed else ""
        made = partial(Reading, evidence=evidence, rows=tuple(self.rows), warning=cut)
        if (results := tuple(self.results)) or found:
            parts = [counted(len(results), "result")] if results else []
            cause = " and ".join([*parts, "an answer"] if found else parts).capitalize() + "."
            reading = made(
                Verdict.RESULTS, rule, cause, results=results, answer=found, next_page=next_page
            )
            return partly_read(reading, loss) if (loss := self._loss()) else reading
        if self.rows:
            reasons = ", ".join(Counter(row.dropped for row in self.rows))
            cause = f"The reply has rows, but none with a usable link ({reasons})."
            return made(Verdict.UNREADABLE, "no-usable-row", cause, INSPECT)
        return made(Verdict.EMPTY, rule, "Nothing matched.", "Try fewer or other words.")

    def _loss(self) -> str:
        """What so many rows lack that the reply cannot have been read properly, or ""."""
        kept = len(self.results)
        lost = sum(row.dropped in (NO_LINK, NOT_A_WEB_LINK) for row in self.rows)
        if lost > 1 and lost * 2 >= kept:
            return f"{lost} of {lost + kept} rows have no usable link"
        titles, links = {row.title for row in self.rows}, {row.url for row in self.rows}
        if len(links) == 1 and len(titles) >= FEWEST_TO_JUDGE and kept == 1:
            return f"all {len(self.rows)} rows have the same link"
        texts = [each for each in self.results if not each.image]
        untitled = sum(not (row.title or row.dropped) for row in self.rows)
        lacking = {
            "title": min(untitled, len(texts)),  # a picture needs none
            "snippet": sum(not each.snippet for each in texts) if self._miss_snippets else 0,
            "picture": len(texts) if self._miss_pictures else 0,
        }
        for part, count in lacking.items():
            if count >= FEWEST_TO_JUDGE and count > kept * 0.7:
                return f"{count} of {kept} rows have no {part}"
        return ""


def partly_read(reading: Reading, loss: str) -> Reading:
    warning = f"The reply could be read only in part: {loss}. Its layout may have changed."
    return reading.partial(PARTLY_READ, warning)


def _escaped(character: str) -> str:
    if character.isprintable() and character != " ":
        return character
    # surrogateescape gives back the bytes of a wrapped link that was not UTF-8.
    errors = "surrogateescape" if "\udc80" <= character <= "\udcff" else "replace"
    return "".join(f"%{byte:02X}" for byte in character.encode(errors=errors))
