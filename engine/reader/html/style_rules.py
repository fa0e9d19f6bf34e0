"""Applies the rules in a page's own <style> that strike text out, as they do an old price."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

MOST_RULES = 50
_STEP = re.compile(r"([a-z][a-z0-9]*)?((?:\.[\w-]+)*)", re.ASCII)
_STRIKES = re.compile(r"text-decoration(?:-line)?\s*:[^;]*line-through")


def apply_strikes(root: HtmlElement) -> None:
    sheets = (each.text or "" for each in root.iter("style") if not each.get("media"))
    selectors = [each for sheet in sheets if "line-through" in sheet for each in _striking(sheet)]
    for path in filter(None, map(_xpath, selectors[:MOST_RULES])):
        for element in root.xpath(path):
            element.set("style", f"{element.get('style', '')};text-decoration:line-through")


def _striking(sheet: str) -> Iterator[str]:
    """A rule inside @media or another rule holds only at times, and is left out."""
    depth, head = 0, ""
    for text, brace in re.findall(
        r"([^{}]*+)([{}]|\Z)", re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", sheet)
    ):
        if brace == "}" and depth == 1 and _STRIKES.search(text):
            yield from head.split(",")
        depth, head = depth + (1 if brace == "{" else -1), text.rpartition(";")[2]


def _xpath(selector: str) -> str:
    """For tags and classes, one inside another. It is "" for any other selector, such as :hover."""
    path = ""
    for step in selector.split():
        if not (found := _STEP.fullmatch(step)):
            return ""
        has = "[contains(concat(' ', normalize-space(@class), ' '), ' {} ')]"
        path += f"//{found[1] or '*'}" + "".join(map(has.format, found[2].split(".")[1:]))
    return path
