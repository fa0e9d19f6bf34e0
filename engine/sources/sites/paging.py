"""Works out how a site numbers its pages, from its way to the next one."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.base.links import without_fragment
from engine.sources.parsing import absolute, href, words

_PAGE = re.compile(r"(?i)p|pg|paged?|page[-_]?(?:no|nr|num|number|index)")
_OFFSET = re.compile(r"(?i)offset|start|from|skip|start[-_]?(?:at|index)")
_NEXT = re.compile(r"(?i)\W*(?:next|older)(?: page| results| posts| \d+)?\W*|[›»→>]")


class Paging(NamedTuple):
    url: str
    first_page: int = 1
    page_size: int = 10


def with_paging(template: str, page: LexborHTMLParser, url: str) -> Paging:
    """The template with `{page}` or `{offset}`, if the page at `url` shows one plainly."""
    sent = _fields(template)
    for target, fields in _ways_on(page, url):
        changed = [
            (name, int(value))
            for name, value in fields.items()
            if re.fullmatch("[0-9]{1,4}", value) and value != sent.get(name)
            if _PAGE.fullmatch(name) or _OFFSET.fullmatch(name)
        ]
        if target.partition("?")[0] != url.partition("?")[0] or len(changed) != 1:
            continue
        [(name, number)] = changed
        if _PAGE.fullmatch(name) and number in (1, 2):
            return Paging(_with_field(template, name, "{page}"), first_page=number - 1)
        if _OFFSET.fullmatch(name) and 2 <= number <= 1000 and sent.get(name, "0") == "0":
            return Paging(_with_field(template, name, "{offset}"), page_size=number)
    return Paging(template)


def later_page(template: str) -> str:
    """The field, such as `page=3`, by which the address seems to pass over the first results."""
    for name, value in _fields(template).items():
        first = 1 if _PAGE.fullmatch(name) else 0 if _OFFSET.fullmatch(name) else None
        if first is not None and re.fullmatch("[0-9]{1,3}", value) and int(value) > first:
            return f"{name}={value}"
    return ""


def _ways_on(page: LexborHTMLParser, url: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Where each link or form for the next page leads, and what it sends."""
    base = absolute(href(page.css_first("base[href]")), url) or url
    for link in filter(_says_next, page.css("a[href], link[href]")):
        target = without_fragment(absolute(href(link), base))
        yield target, _fields(target)
    for form in page.css("form"):
        is_get = (form.attrs.get("method") or "get").lower() == "get"
        if is_get and any(map(_says_next, form.css("button, input[type=submit]"))):
            hidden = (each.attrs for each in form.css("input[type=hidden][name]"))
            fields = {each.get("name") or "": each.get("value") or "" for each in hidden}
            yield absolute(form.attrs.get("action"), base) or url, fields


def _says_next(node: LexborNode) -> bool:
    labels = (words(node), *(node.attrs.get(each) or "" for each in ("aria-label", "value")))
    names = f"{node.attrs.get('rel')} {node.attrs.get('class')}"
    return bool(re.search(r"\bnext(?:link)?\b", names)) or any(map(_NEXT.fullmatch, labels))


def _fields(url: str) -> dict[str, str]:
    return dict(parse_qsl(url.partition("?")[2]))


def _with_field(template: str, name: str, value: str) -> str:
    changed, count = re.subn(rf"(?<=[?&]){name}=[0-9]*(?=&|$)", f"{name}={value}", template)
    if count or name in _fields(template):
        return changed
    return f"{template}{'&' if '?' in template else '?'}{name}={value}"
