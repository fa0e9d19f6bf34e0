"""Who wrote a page and when, as the visible page states it. Nothing is guessed."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice

from lxml.html import HtmlElement

from engine.base.text import clean
from engine.reader.html.clutter import Hint, hint_of, name_words
from engine.reader.html.tree import shown_text, text_of

# The beginnings of the months' names in English, German, French, Spanish, Italian, Portuguese
# and Dutch.
_MONTHS = (
    "jan|jän|ene|gen feb|fév|fev mar|mär|maa|mrt apr|avr|abr may|mai|mag|mei jun|juin|giu "
    "jul|juil|lug aug|aoû|ago sep|set oct|okt|ott|out nov dec|dez|déc|dic"
).split()
_MONTH = rf"(?P<name>(?:{'|'.join(_MONTHS)})[^\W\d]{{0,7}})\.?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?", r"(?P<year>(?:19|20)\d\d)(?!\d)"
_DATES = tuple(
    re.compile(rf"(?i)(?<![\d.]){each}")
    for each in (
        rf"{_YEAR}[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)(?!\d)",
        rf"\b{_MONTH} {_DAY},? {_YEAR}",
        rf"{_DAY}(?: de | of |[ -]){_MONTH},?(?: de |[ -]){_YEAR}",
        rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        rf"(?P<either>\d\d?)[/-](?P<other>\d\d?)[/-]{_YEAR}",
    )
)
MOST_CANDIDATES = 60  # a page's own date and authors come early
_DATE_NAME = re.compile(
    r"\b(date|datetime|published|pubdate|posted|postdate|timestamp|byline|meta|author|created"
    r"|dateline|post time)\b"
)
_NOT_PUBLISHED = re.compile(
    r"(?i)updat|modifi|edited|reviewed|joined|regist|member|since|aktualis|deliver|event|expir"
    r"|last|user"
)
_AUTHOR_NAME = re.compile(r"\b(author|authors|byline|autor|auteur)( (name|link))?(,|\s*$)")
_BY = re.compile(r"^(?i:(\w+ )?by|author|text|текст)\b:?\s+|^(Von|Par|Por|Door)\s+(?=\S+ \S)")
_NO_NAME = re.compile(r"(?i)://|\d{4}|@|^(by|and|biography|follow|authors?|about.*)$")


def stated_date(text: str) -> str | None:
    """YYYY-MM-DD. `03/04/2024` could be two days, so it gives none."""
    for pattern in _DATES:
        if found := pattern.search(text):
            parts = found.groupdict()
            if name := parts.get("name"):
                parts["month"] = next(
                    n for n, m in enumerate(_MONTHS, 1) if re.match(m, name.lower())
                )
            elif "either" in parts:
                month, day = sorted((int(parts["either"]), int(parts["other"])))
                parts |= {"month": month if day > 12 or day == month else 0, "day": day}
            try:
                return date(*(int(parts[each]) for each in ("year", "month", "day"))).isoformat()
            except ValueError:
                continue
    return None


def shown_date(scope: HtmlElement, *, is_post: bool = False) -> str | None:
    """The day that the text in `scope` was published. A list of dated items has none."""
    days = set()
    for element in islice(_dated(scope), MOST_CANDIDATES):
        written = (element.get(each, "") for each in ("datetime", "content", "title", "data-date"))
        day = next(filter(None, map(stated_date, (*written, text_of(element)))), None)
        label = _label(element, is_post=is_post)
        is_published = "publi" in label
        if not day or (_NOT_PUBLISHED.search(label) and not is_published):
            continue
        if is_post:
            return day
        if not _is_elsewhere(element):
            if is_published or _is_by_title(element):
                return day
            days.add(day)
    return days.pop() if len(days) == 1 else _beside_heading(scope)


def _dated(scope: HtmlElement) -> Iterator[HtmlElement]:
    """The short elements that are marked as holding a date."""
    for element in scope.iter("time", "abbr", "span", "div", "p", "li", "a", "td", "small", "h5"):
        is_marked = element.tag == "time" or _DATE_NAME.search(_marks(element))
        if is_marked and len(element) <= 12 and len(text_of(element)) <= 160:
            yield element


def _marks(element: HtmlElement) -> str:
    return name_words(" ".join(element.get(each, "") for each in ("class", "itemprop", "rel")))


def _label(element: HtmlElement, *, is_post: bool) -> str:
    """The words that say what a date is of. Beside a post, it may be when its author joined."""
    parent = element.getparent()
    words = (_marks(element), text_of(element)[:20], (parent.text or "")[-20:])
    return " ".join((*words, _marks(parent) if is_post else "")).lower()


def _beside_heading(scope: HtmlElement) -> str | None:
    """A date that stands on a short line of its own, just under or over the page's heading."""
    words = "text()[normalize-space()][not(parent::script or parent::style)]"
    for heading in scope.xpath("(.//h1)[position() < 3]"):
        lines = heading.xpath(
            f"following::{words}[position() < 5] | preceding::{words}[position() < 3]"
        )
        for line in map(clean, map(str, lines)):
            is_stamp = len(line) < 24 or (
                len(line) < 60 and re.match("(?i)by |posted|published", line)
            )
            if is_stamp and not _NOT_PUBLISHED.search(line) and (day := stated_date(line)):
                return day
    return None


def shown_authors(root: HtmlElement) -> list[str]:
    """The names in the page's byline. A commenter, or the author of a linked story, is not one."""
    marked = _author_elements(root)
    first = next(marked, None)
    if first is None:
        return []
    near = list(first.iterancestors())[:2]
    group = [
        first,
        *(e for e in marked if e.getparent() in near or e.getparent().getparent() is near[-1]),
    ]
    inner = [each for each in group if not any(other in each.iterdescendants() for other in group)]
    return names_in(map(shown_text, inner[:8]))


def names_in(texts: Iterable[str]) -> list[str]:
    """The names in these texts, without "By" before them or a date after."""
    parts = (re.split(r" [|·•–—] | on \w+ \d", _BY.sub("", each.strip("| ")))[0] for each in texts)
    names = (each.strip(" ,") for each in parts)
    return [each for each in names if 1 < len(each) < 100 and not _NO_NAME.search(each)]


def _author_elements(root: HtmlElement) -> Iterator[HtmlElement]:
    tags = root.iter("a", "span", "p", "div", "address", "li")
    marked = (each for each in tags if each.attrib and _AUTHOR_NAME.search(_marks(each)))
    for element in islice(marked, MOST_CANDIDATES):
        is_name = "comment" not in _marks(element) and names_in([shown_text(element)[:200]])
        if is_name and not _is_elsewhere(element):
            yield element


def _is_elsewhere(element: HtmlElement) -> bool:
    """Whether it is in a comment, a quotation, a sidebar or a card that leads to another page."""
    for above in element.iterancestors():
        if above.tag in ("blockquote", "figure", "aside") or "estimonial" in above.get("class", ""):
            return True
        if above.find(".//h1") is not None:
            return False
        names = name_words(above.get("class", ""))
        is_byline = re.search("byline|author|meta", names) and "comment" not in names
        if hint_of(above) >= Hint.CLUTTER and not is_byline and above.tag != "footer":
            return True
        if (
            above.tag in ("article", "li")
            and above.xpath("boolean((.//h2 | .//h3 | .//h4)[a or ancestor::a])")
            and len(text_of(above)) < 900
        ):
            return True
    return False


def _is_by_title(element: HtmlElement) -> bool:
    return any(
        each.find(".//h1") is not None and len(text_of(each)) < 1500
        for each in list(element.iterancestors())[:4]
    )
