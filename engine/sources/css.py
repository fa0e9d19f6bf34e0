"""CSS selectors, with the `::text`, `::attr(NAME)` and `:contains()` that Scrapy adds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from engine.base.errors import UsageError
from engine.base.text import clean, shorten

ROW_MARK = "data-this-row"  # lets a selector such as `+ dd` start from one element
_QUOTED = r"""\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_ENDING = re.compile(r"""::(?:(text)|attr\(\s*["']?([^\s"'()]+)["']?\s*\))\s*$""", re.IGNORECASE)


class Selector(NamedTuple):
    css: str
    takes_text: bool = False
    attribute: str = ""  # the one that it takes
    is_deep: bool = False  # `a ::text` takes the text of the elements inside too


class RowSelectors(NamedTuple):
    """`list` starts from the page, and the others from one row."""

    list: str
    title: str
    url: str
    snippet: str = ""


def parse(expression: str) -> list[Selector]:
    """One for each part between commas."""
    return [_selector(each) for each in _parts(expression)]


def check(expression: str, *, in_row: bool = False) -> None:
    """Raises a UsageError for what is not a selector."""
    page = LexborHTMLParser("<p>")
    elements(page.css("p")[0] if in_row else page, expression)


def elements(scope: LexborHTMLParser | LexborNode, expression: str) -> list[LexborNode]:
    """In the page's order. As in Scrapy, an element that is the scope may match itself."""
    parts = [each.css for each in parse(expression)]
    try:
        if isinstance(scope, LexborNode) and any(each[0] in "+~>" for each in parts):
            found = _beside(scope, parts)
        else:
            found = scope.css(", ".join(parts))
    except (SelectolaxError, UnicodeError):
        shown = shorten(clean(expression), 80)
        raise UsageError(
            f"“{shown}” is not a CSS selector. Write one like a.result or a::attr(href)."
        ) from None
    # An element that fits two parts of a list is given twice.
    return list({each.mem_id: each for each in found}.values()) if parts[1:] else found


def value_in(row: LexborNode, expression: str, *, is_link: bool = False) -> str:
    """The first value that it finds. A text is the element's whole text, with any bold words."""
    for part in _parts(expression) if expression.strip() else ():
        attribute = _selector(part).attribute
        for node in elements(row, part):
            if is_link and not attribute:
                link = node.css_first("[href]")
                value = link.attrs.get("href") if link else None
            else:
                value = node.attrs.get(attribute) if attribute else node.text()
            if value is not None:
                return value.strip() if is_link else clean(value)
    return ""


def _beside(row: LexborNode, parts: list[str]) -> list[LexborNode]:
    row.attrs[ROW_MARK] = ""
    try:
        return (row.parent or row).css(", ".join(f"[{ROW_MARK}] {each}" for each in parts))
    finally:
        del row.attrs[ROW_MARK]


def _parts(expression: str) -> Iterator[str]:
    depth = start = 0
    for token in re.finditer(rf"{_QUOTED}|[\[(\]),]", expression):
        depth += {"(": 1, "[": 1, ")": -1, "]": -1}.get(token[0], 0)
        if token[0] == "," and not depth:
            yield expression[start : token.start()]
            start = token.end()
    yield expression[start:]


def _selector(part: str) -> Selector:
    part = re.sub(
        rf"{_QUOTED}|:contains\(",
        lambda found: ":lexbor-contains(" if found[0] == ":contains(" else found[0],
        part.strip(),
    )
    if not (ending := _ENDING.search(part)):
        return Selector(part or ",")  # an empty part stays an error
    css, attribute = part[: ending.start()], (ending[2] or "").lower()
    if ending[1] and (deep := re.fullmatch(r"(.*[^\s>+~])\s+\*?", css, re.DOTALL)):
        return Selector(deep[1], takes_text=True, is_deep=True)
    css += "*" if not css or css[-1] in " >+~" else ""
    return Selector(css, bool(ending[1]), attribute)
