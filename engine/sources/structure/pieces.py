"""Cuts a page into pieces of text, and notes each element that may be a list of rows."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.base.text import clean

DEEPEST = 100
_UNSEEN = frozenset("script style template select svg head textarea".split())
_EMPHASIS = frozenset("b strong em i mark u".split())
_INLINE = _EMPHASIS | frozenset("span q br wbr code small sub sup abbr font img time".split())
_FILE_TYPE = re.compile(r"[A-Z][A-Z0-9]{1,3}|Ad|Sponsored")
_CHROME = re.compile(r"(?i)(?<![a-z])(?:footer|navbar|navigation|sidebar|contentinfo)(?![a-z])")


class Piece(NamedTuple):
    """A run of text, such as a title, with any emphasis in it."""

    node: LexborNode
    text: str
    link: LexborNode | None  # the link that it is, or is in
    is_badge: bool = False  # such as PDF, before a title

    @property
    def href(self) -> str:
        return (self.link.attrs.get("href") or "").strip() if self.link else ""


class Child(NamedTuple):
    node: LexborNode
    pieces: list[Piece]


def possible_lists(page: LexborHTMLParser) -> list[list[Child]]:
    """The children of each element that has a link in two or more of them."""
    cutter = _Cutter(page)
    if page.body:
        cutter.cut(page.body, None, 0)
    return [each for each in cutter.lists if not _is_in_chrome(each[0].node.parent)]


def lineage(node: LexborNode | None) -> list[LexborNode]:
    """The element and those around it, innermost first, up to the body."""
    found = []
    while node and node.is_element_node and node.tag not in ("body", "html"):
        found.append(node)
        node = node.parent
    return found


def _is_in_chrome(node: LexborNode | None) -> bool:
    def is_chrome(each: LexborNode) -> bool:
        # A wrapper of the whole page may be called "has-sidebar".
        names = " ".join(each.attrs.get(name) or "" for name in ("id", "class", "role")).split()
        plain = (name for name in names if not re.search(r"(?i)has|with|no[-_]", name))
        return each.tag in ("footer", "nav") or any(map(_CHROME.search, plain))

    return any(map(is_chrome, lineage(node)))


class _Cutter:
    def __init__(self, page: LexborHTMLParser) -> None:
        self.lists: list[list[Child]] = []
        self._around_links: set[int] = set()
        for link in page.css("a[href]"):
            node = link.parent
            while node and node.mem_id not in self._around_links:
                self._around_links.add(node.mem_id)
                node = node.parent

    def cut(self, node: LexborNode, link: LexborNode | None, depth: int) -> list[Piece]:
        if node.tag in _UNSEEN or depth > DEEPEST:
            return []
        if node.tag == "a" and node.attrs.get("href"):
            link = node
        inside = [each for each in node.iter(include_text=True) if _has_text(each)]
        if node.mem_id not in self._around_links and _is_one_run(inside, is_link=link is not None):
            return _run(node, inside, link)
        children = [
            Child(each, self.cut(each, link, depth + 1))
            if each.is_element_node
            else Child(each, [Piece(node, clean(each.text()), link)])
            for each in inside
        ]
        if not link and sum(any(piece.link for piece in each.pieces) for each in children) > 1:
            self.lists.append(children)
        return [piece for each in children for piece in each.pieces]


def _has_text(node: LexborNode) -> bool:
    is_seen = node.is_text_node or (node.is_element_node and node.tag not in _UNSEEN)
    return is_seen and bool(node.text().strip())


def _is_one_run(inside: list[LexborNode], *, is_link: bool) -> bool:
    if any(each.is_text_node for each in inside):
        return True
    tags = {each.tag for each in inside}
    # Two spans may be an address and a date. In a link they are two words of a title.
    return len(inside) > 1 and tags <= _INLINE and (is_link or bool(tags & _EMPHASIS))


def _run(node: LexborNode, inside: list[LexborNode], link: LexborNode | None) -> list[Piece]:
    text, first = clean(node.text()), inside[0]
    badge = clean(first.text())
    # A word of the query is marked in the same way as a badge, but as emphasis.
    is_badge = link and len(inside) > 1 and first.is_element_node and first.tag not in _EMPHASIS
    if is_badge and _FILE_TYPE.fullmatch(badge):
        rest = text.removeprefix(badge).lstrip()
        return [Piece(first, badge, link, is_badge=True), Piece(node, rest, link)]
    return [Piece(node, text, link)]
