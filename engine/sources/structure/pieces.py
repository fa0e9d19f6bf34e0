"""Cuts a page into pieces of text, and notes each element that may be a list of rows."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.base.text import clean

DEEPEST = 100
LONGEST_TITLE = 80
ADDRESS = re.compile(r"(?:https?://)?[\w.-]+\.[^\W\d]{2,}[\w-]*(?:[/:?]\S*| › .*)?")
_UNSEEN = frozenset("script style template select svg head textarea".split())
EMPHASIS = frozenset("b strong em i mark u".split())
_INLINE = EMPHASIS | frozenset("span q br wbr code small sub sup abbr font img time".split())
_HIDDEN = (
    "[hidden], [style*='display:none'], [style*='display: none'], [role=tooltip], .sr-only, "
    ".visually-hidden, .visuallyhidden, .screen-reader-text"
)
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

    @property
    def is_heading(self) -> bool:
        return any(re.fullmatch("h[1-6]", each.tag or "") for each in lineage(self.node)[:4])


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
        links = page.css("a[href]")
        self._links, self._around_links = {each.mem_id for each in links}, _around(links)
        # A whole list may be hidden until a script shows it, so what holds a link is kept.
        hidden = (e for e in page.css(_HIDDEN) if not self._has_link(e))
        unseen = [*page.css(", ".join(_UNSEEN)), *hidden]
        self._unseen, self._around_unseen = {each.mem_id for each in unseen}, _around(unseen)

    def cut(self, node: LexborNode, link: LexborNode | None, depth: int) -> list[Piece]:
        if depth > DEEPEST:
            return []
        if node.tag == "a" and node.attrs.get("href"):
            link = node
        inside = [each for each in node.iter(include_text=True) if self._counts(each)]
        if link is node and not inside:  # it may be stretched over its whole row
            return [Piece(node, "", link)]
        if node.mem_id not in self._around_links and _is_one_run(inside, is_link=link is not None):
            return _run(node, clean(self._text(node)), inside, link)
        children = [
            Child(each, self.cut(each, link, depth + 1))
            if each.is_element_node
            else Child(each, [Piece(node, clean(each.text()), link)])
            for each in inside
        ]
        if not link and sum(any(piece.link for piece in each.pieces) for each in children) > 1:
            self.lists.append(children)
        return [piece for each in children for piece in each.pieces]

    def _has_link(self, node: LexborNode) -> bool:
        return node.mem_id in self._links or node.mem_id in self._around_links

    def _counts(self, node: LexborNode) -> bool:
        if node.mem_id in self._unseen:
            return False
        return self._has_link(node) or bool(self._text(node).strip())

    def _text(self, node: LexborNode, depth: int = 0) -> str:
        """Only what is seen."""
        if node.mem_id in self._unseen or not (node.is_text_node or node.is_element_node):
            return ""
        if node.mem_id not in self._around_unseen or depth > DEEPEST:
            return node.text()
        return "".join(self._text(each, depth + 1) for each in node.iter(include_text=True))


def _around(nodes: list[LexborNode]) -> set[int]:
    """Every element that holds one of them."""
    found: set[int] = set()
    for each in nodes:
        node = each.parent
        while node and node.mem_id not in found:
            found.add(node.mem_id)
            node = node.parent
    return found


def _is_one_run(inside: list[LexborNode], *, is_link: bool) -> bool:
    if any(each.is_text_node for each in inside):
        return True
    tags = {each.tag for each in inside}
    if len(inside) < 2 or not tags <= _INLINE:
        return False
    if tags & EMPHASIS:
        return True
    # Two spans may be an address and a date. In a link they are two words of a title,
    # unless the link is a whole row.
    texts = [clean(each.text()) for each in inside]
    has_part = any(len(each) > LONGEST_TITLE or ADDRESS.fullmatch(each) for each in texts)
    are_words = bool(inside[0].next and inside[0].next.is_text_node) and " " not in "".join(texts)
    return is_link and (are_words or not has_part)


def _run(
    node: LexborNode, text: str, inside: list[LexborNode], link: LexborNode | None
) -> list[Piece]:
    first = inside[0]
    badge = clean(first.text())
    # A word of the query is marked in the same way as a badge, but as emphasis.
    is_badge = link and len(inside) > 1 and first.is_element_node and first.tag not in EMPHASIS
    is_a_word = len(inside) > 2 and all(each.tag == first.tag for each in inside)
    if is_badge and not is_a_word and _FILE_TYPE.fullmatch(badge):
        rest = text.removeprefix(badge).lstrip()
        return [Piece(first, badge, link, is_badge=True), Piece(node, rest, link)]
    return [Piece(node, text, link)]
