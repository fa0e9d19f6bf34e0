"""Finds the next page of a text that is spread over several."""

import re
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from engine.base.links import is_web_link, without_fragment
from engine.reader.html.clutter import Hint, hint_of
from engine.reader.html.tree import shown_text, text_of
from engine.sources.parsing import absolute

_NAMED_NUMBER = (
    r"[?&;/_,-](?:page(?:d|_?n(?:um|o|r)|_?number)?|pg|seite|pagina|strona|start|offset)"
    r"[=/_-]?(\d{1,4})"
)
_BARE_NUMBER = r"/(\d\d?)/?$|[_-](\d\d?)(?=\.s?html?$)|[?&]p=(\d\d?)"
_NUMBER = re.compile(rf"(?i)(?:{_NAMED_NUMBER}|{_BARE_NUMBER})(?!\d)")
_NO_HOST = "https://unknown.invalid"
_NO_ADDRESS = f"{_NO_HOST}/file"
_NEXT = re.compile(
    r"(?i)next|weiter|nächste|suivant|siguiente|próxim|volgende|далее|下一|次|[»›>→]"
)
_PAGE_LABEL = re.compile(r"(\w+ )?\d+")
_PAGE_OF = re.compile(r"(?i)\b(?:page|seite|p[áa]gina) (\d+) (?:of|von|sur|de|di|van) (\d+)")
_SHORTEST_SLUG = 13  # characters of an address's last part that names one story
_MOST_PAGER_PARTS = 20  # elements


def next_page(root: HtmlElement, address: str) -> tuple[bool, str]:
    """Whether there is one, and its link, which a saved file may not be able to give.

    A link to the next post, or to a manual's next chapter, leads to another text. So the link
    must be this page's own address with a higher number.
    """
    base = address if is_web_link(address) else _NO_ADDRESS
    here, found = _split(base), []
    for link in root.iter("link", "a"):
        href = without_fragment(link.get("href", ""))
        if _NUMBER.search(href) and _leads_on(link, url := absolute(href, base), here):
            found.append((_split(url)[1], url))
    url = min(found)[1] if found else _by_pager(root, base)
    return bool(url), "" if url.startswith(_NO_HOST) else url


def _leads_on(link: HtmlElement, url: str, here: tuple[str, int]) -> bool:
    (stem, number), (its_stem, its_number) = here, _split(url)
    is_marked = "next" in link.get("rel", "").split()
    is_named = bool(re.search(_NAMED_NUMBER, url, re.IGNORECASE))
    is_file = stem == _split(_NO_ADDRESS)[0]
    if its_stem != stem and not (is_file and is_named and is_marked):
        return False
    if any(hint_of(each) is Hint.COMMENTS for each in link.iterancestors()):
        return False
    label = text_of(link) or link.get("aria-label", "")
    is_next = is_marked or bool(_NEXT.match(label))
    is_offered = its_number > (number or 1) and bool(is_next or _PAGE_LABEL.fullmatch(label))
    if is_named:
        follows = its_number == (number or 1) + 1
        is_from_zero = is_next and (number, its_number) == (0, 1)  # as some programs count
        return is_offered or follows or is_from_zero
    # `/news/7` is followed by another story, but `/news/harbour-reopens/2` by its third page.
    is_page = len(stem.rpartition("/")[2]) >= _SHORTEST_SLUG if number else its_number == 2
    return is_page and is_offered


def _by_pager(root: HtmlElement, base: str) -> str:
    """The "Next" beside "Page 1 of 3", whatever its address."""
    for link in root.iter("a"):
        if not _NEXT.match(link.text or "") or len(pager := link.getparent()) > _MOST_PAGER_PARTS:
            continue
        count = _PAGE_OF.search(shown_text(pager)[:200])
        is_comments = count and any(hint_of(e) is Hint.COMMENTS for e in link.iterancestors())
        if count and int(count[1]) < int(count[2]) and not is_comments:
            url = absolute(link.get("href"), base)
            return url if is_web_link(url) else _NO_ADDRESS
    return ""


def _split(url: str) -> tuple[str, int]:
    """An address without its page's number, and that number or 0."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return url, 0
    rest = f"{parts.path}?{parts.query}".removesuffix("?")
    found = next(iter(sorted(_NUMBER.finditer(rest), key=lambda each: not each[1])), None)
    if found:
        rest = rest[: found.start()] + rest[found.end() :]
    path = re.sub(r"[?&]sid=\w+|\.s?html?$", "", rest).rstrip("/?")
    stem = parts.netloc.removeprefix("www.") + path.replace("/?", "?").replace("&", "?")
    return stem, int(found[found.lastindex or 0]) if found else 0
