"""Finds the next page of a text that is spread over several."""

import re
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from engine.base.links import is_web_link
from engine.reader.html.clutter import Hint, hint_of
from engine.reader.html.tree import text_of
from engine.sources.parsing import absolute

_NAMED_NUMBER = r"[?&;/_,-](?:page|paged|pg|seite|pagina|start|offset)[=/_-]?(\d{1,4})"
_NUMBER = re.compile(rf"(?i)(?:{_NAMED_NUMBER}|/(\d\d?)/?$|[_-](\d\d?)(?=\.s?html?$))(?!\d)")
_NO_ADDRESS = "https://unknown.invalid/file"
_NEXT = re.compile(
    r"(?i)next|weiter|nächste|suivant|siguiente|próxim|volgende|далее|下一|次|[»›>→]|\d+$"
)


def next_page(root: HtmlElement, address: str) -> tuple[bool, str]:
    """Whether there is one, and its link, which a saved file may not be able to give.

    A link to the next post, or to a manual's next chapter, leads to another text. So the link
    must be this page's own address with a higher number.
    """
    base = address if is_web_link(address) else _NO_ADDRESS
    here, number = _split(base)
    found = []
    for link in root.iter("link", "a"):
        href = link.get("href", "").partition("#")[0]
        is_marked = "next" in link.get("rel", "").split()
        if not _NUMBER.search(href) or not (
            is_marked or (link.tag == "a" and _NEXT.match(text_of(link)))
        ):
            continue
        url = absolute(href, base)
        there, its_number = _split(url)
        is_named = re.search(_NAMED_NUMBER, url, re.IGNORECASE)
        # `/news/7` is followed by another story, but `/news/harbour-reopens/2` by its third page.
        is_number = is_named or (len(here.rpartition("/")[2]) > 12 if number else its_number == 2)
        is_same = there == here or (base is _NO_ADDRESS and is_named and is_marked)
        is_comments = any(hint_of(each) is Hint.COMMENTS for each in link.iterancestors())
        if is_same and is_number and its_number > (number or 1) and not is_comments:
            found.append((its_number, url))
    url = min(found)[1] if found else ""
    return bool(found), "" if url.startswith("https://unknown.invalid") else url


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
    stem = (
        re.sub(r"[?&]sid=\w+|\.s?html?$", "", rest)
        .rstrip("/?")
        .replace("/?", "?")
        .replace("&", "?")
    )
    return f"{parts.netloc.removeprefix('www.')}{stem}", int(
        found[found.lastindex or 0]
    ) if found else 0
