"""Who wrote a page and when, as the visible page states it. Nothing is guessed."""

import functools
import re
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice

from lxml.html import HtmlElement

from engine.base.text import clean
from engine.reader.html.clutter import Hint, hint_of, name_words
from engine.reader.html.tree import shown_text, text_before, text_of

# The beginnings of the months' names in English, German, French, Spanish, Italian, Portuguese,
# Dutch and Russian.
_MONTHS = (
    "jan|jän|ene|gen|янв feb|fév|fev|фев mar|mär|maa|mrt|мар apr|avr|abr|апр may|mai|mag|mei"
    "|ма[йя] jun|juin|giu|июн jul|juil|lug|июл aug|aoû|ago|авг sep|set|сен "
    "oct|okt|ott|out|окт nov|ноя dec|dez|déc|dic|дек"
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
_BY = re.compile(
    r"^(?i:(\w+ )?by|author|text|текст)\b:?\s+|^([Vv]on|[Pp]ar|[Pp]or|[Dd]oor)\s+(?=[A-Z]\S* \S)"
)
_NO_NAME = re.compile(r"(?i)://|\d{4}|@|^(by|and|biography|follow|authors?|about.*)$")
_OTHER_CREDIT = re.compile(r"(?i)(photo\w*|image|illustrat\w+|edited|reviewed|checked) by")
_AFTER_NAME = re.compile(r" [|·•–—] | on (?:\w+,? ){1,2}\d|, \d|, \w+\.? \d")
_AND = re.compile(r", | (?:and|und|et|y|e|en|и|&) ")
_PERSON = r"[A-ZÀ-Þ][\w.'’-]+(?: (?:[a-z]{2,3} )?[A-ZÀ-Þ][\w.'’-]*){1,3}"
_PLAIN_BYLINE = re.compile(rf"(?:By|Von|Par|Por|Door) {_PERSON}(?:(?:{_AND.pattern}){_PERSON})*")
_OF_OTHERS = re.compile(r"\b(testimonials?|responses?|repl(y|ies))\b")
_WORDS = "text()[normalize-space()][not(parent::script or parent::style)]"
_LINES_BY_HEADING = f"following::{_WORDS}[position() < 5] | preceding::{_WORDS}[position() < 3]"
# Lengths in characters.
_LONGEST_DATE, _LONGEST_STAMP, _LONGEST_DATED_LINE, _LONGEST_NAME = 24, 60, 160, 100
_LONGEST_CARD, _LONGEST_HEAD = 900, 1500
_MOST_WORDS_BEFORE = 2  # before a <time> that stands in no sentence, as in "Posted on"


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
        is_short = is_marked and len(element) <= 12 and len(text_of(element)) <= _LONGEST_DATED_LINE
        if is_short and not _is_in_sentence(element):
            yield element


def _is_in_sentence(element: HtmlElement) -> bool:
    """A date that the text speaks of is not the date of the text."""
    before = text_before(element)
    is_credit = re.search(r"(?i)publi|post|writ|veröff|\bby\b|[|·•]", before)
    is_plain = element.getparent().tag == "p" and not element.getparent().attrib
    return is_plain and not is_credit and len(before.split()) > _MOST_WORDS_BEFORE


def _marks(element: HtmlElement) -> str:
    get = element.get
    return name_words(f"{get('class', '')} {get('itemprop', '')} {get('rel', '')}")


def _label(element: HtmlElement, *, is_post: bool) -> str:
    """The words that say what a date is of. Beside a post, it may be when its author joined."""
    parent = element.getparent()
    words = (_marks(element), text_of(element)[:20], (parent.text or "")[-20:])
    return " ".join((*words, _marks(parent) if is_post else "")).lower()


def _beside_heading(scope: HtmlElement) -> str | None:
    """A date that stands on a short line of its own, just under or over the page's heading."""
    for line in _lines_by_heading(scope):
        is_credit = len(line) < _LONGEST_STAMP and re.match("(?i)by |posted|published", line)
        is_stamp = is_credit or len(line) < _LONGEST_DATE
        if is_stamp and not _NOT_PUBLISHED.search(line) and (day := stated_date(line)):
            return day
    return None


def _lines_by_heading(scope: HtmlElement) -> Iterator[str]:
    for heading in islice(scope.iter("h1"), 2):
        yield from (clean(str(each)) for each in heading.xpath(_LINES_BY_HEADING))


def shown_authors(root: HtmlElement) -> list[str]:
    """The names in the page's byline. A commenter, or the author of a linked story, is not one."""
    marked = _author_elements(root)
    first = next(marked, None)
    if first is None:
        return names_in(islice(filter(_PLAIN_BYLINE.fullmatch, _lines_by_heading(root)), 1))
    near = list(first.iterancestors())[:2]
    group = [
        first,
        *(e for e in marked if e.getparent() in near or e.getparent().getparent() is near[-1]),
    ]
    inner = [each for each in group if not any(other in each.iterdescendants() for other in group)]
    return names_in(map(_name_text, inner[:8]))


def _name_text(element: HtmlElement) -> str:
    """Without the job that may stand beside the name."""
    names = element.xpath(".//*[@itemprop='name']")
    return ", ".join(filter(None, map(shown_text, names))) or shown_text(element)


def people_in(names: list[str]) -> set[str]:
    """Each person of "Ann Lee and Bo Chen" alone."""
    return {each for name in names for each in _AND.split(name)}


def names_in(texts: Iterable[str]) -> list[str]:
    """The names in these texts, without "By" before them or a date after."""
    credits = (each.strip("| ") for each in texts if not _OTHER_CREDIT.match(each))
    names = (_AFTER_NAME.split(_BY.sub("", each))[0].strip(" ,") for each in credits)
    return [each for each in names if 1 < len(each) < _LONGEST_NAME and not _NO_NAME.search(each)]


@functools.lru_cache(maxsize=4096)
def _is_author_mark(marks: str) -> bool:
    return bool(_AUTHOR_NAME.search(marks))


def _author_elements(root: HtmlElement) -> Iterator[HtmlElement]:
    tags = root.iter("a", "span", "p", "div", "address", "li")
    marked = (each for each in tags if _is_author_mark(_marks(each)))
    for element in islice(marked, MOST_CANDIDATES):
        is_name = "comment" not in _marks(element) and names_in([shown_text(element)[:200]])
        if is_name and not _is_elsewhere(element):
            yield element


def _is_elsewhere(element: HtmlElement) -> bool:
    """Whether it is in a comment, a quotation, a sidebar or a card that leads to another page."""
    for above in element.iterancestors():
        if above.tag in ("blockquote", "figure", "aside"):
            return True
        if above.find(".//h1") is not None:
            return False
        names = name_words(above.get("class", ""))
        if _OF_OTHERS.search(names):
            return True
        is_byline = re.search("byline|author|meta", names) and "comment" not in names
        if hint_of(above) >= Hint.CLUTTER and not is_byline and above.tag != "footer":
            return True
        if _is_card(above):
            return True
    return False


def _is_card(element: HtmlElement) -> bool:
    if element.tag not in ("article", "li"):
        return False
    has_headline = element.xpath("boolean((.//h2 | .//h3 | .//h4)[a or ancestor::a])")
    return bool(has_headline) and len(text_of(element)) < _LONGEST_CARD


def _is_by_title(element: HtmlElement) -> bool:
    return any(
        each.find(".//h1") is not None and len(text_of(each)) < _LONGEST_HEAD
        for each in list(element.iterancestors())[:4]
    )
