"""A page's title, without the name of its site."""

import re

from lxml.html import HtmlElement

from engine.reader.html.tree import shown_text

TITLE_SEPARATOR = re.compile(r" (?:[|·•—–»‹›~-]|::|//) |\s*[|｜]\s*")
_LONGEST_HEADING, _LONGEST_SITE_NAME = 150, 45  # characters
_MOST_OF_TITLE = 0.6


def find_title(root: HtmlElement, stated: list[str], site_names: list[str]) -> str:
    """`stated` are the titles in the page's metadata, the most trusted first."""
    sites = {_letters(each) for each in site_names if each}
    stated = sorted(filter(None, stated), key=lambda each: names_site(each, site_names))
    headings = [shown_text(each).rstrip("¶#§ ") for each in root.xpath("(//h1)[position() < 9]")]
    headings = [each for each in headings if each and _letters(each) not in sites]
    titles = [_without_site(each, sites) for each in stated]
    # A heading that a title repeats is the title as the author wrote it.
    for title in titles:
        if chapter := _inner_heading(root, title):
            return chapter
        longest = max(len(_letters(each)) for each in TITLE_SEPARATOR.split(title))
        repeated = [
            each
            for each in headings
            if (letters := _letters(each)) in _letters(title)
            and (_letters(title).startswith(letters) or len(letters) >= _MOST_OF_TITLE * longest)
            and not _is_last_part(letters, title)
        ]
        if repeated:
            return max(repeated, key=len)
    # Else the title was often rewritten for search engines, and keeps some of the heading's words.
    words = {word for each in titles for word in _words(each)}
    for heading in headings[:2]:
        if len(heading) < _LONGEST_HEADING and 2 * len(_words(heading) & words) > len(
            _words(heading)
        ):
            return heading
    return next(iter([*titles, *headings]), "").partition(" | ")[0]


def _inner_heading(root: HtmlElement, title: str) -> str:
    """Where a book and its chapter are both headings and parts of the title, the later one."""
    parts = set(map(_letters, TITLE_SEPARATOR.split(title))) - {""}
    if len(parts) != 2:
        return ""
    found = (shown_text(each).rstrip("¶#§ ") for each in root.xpath("(//h1|//h2)[position() < 5]"))
    headings = {_letters(each): each for each in found if _letters(each) in parts}
    return list(headings.values())[1] if len(headings) == 2 else ""


def _is_last_part(letters: str, title: str) -> bool:
    """What follows a title's last separator is the name of a site or a book."""
    first, *others = TITLE_SEPARATOR.split(title)
    return bool(others) and _letters(others[-1]) == letters and len(first.split()) > 2


def _without_site(title: str, sites: set[str]) -> str:
    cuts = list(TITLE_SEPARATOR.finditer(title))
    if not cuts:
        return title
    first, last = title[: cuts[0].start()], title[cuts[-1].end() :]

    def is_site(part: str) -> bool:
        letters = _letters(part)
        is_named = any(site and (site in letters or letters in site) for site in sites)
        return is_named and len(part) < _LONGEST_SITE_NAME

    if is_site(last) or ("|" in cuts[-1][0] and len(last) < len(first)):
        return _without_site(title[: cuts[-1].start()], sites) or title
    return title[cuts[0].end() :] if _letters(first) in sites else title


def names_site(title: str, site_names: list[str]) -> bool:
    return bool(_letters(title)) and _letters(title) in map(_letters, site_names)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
