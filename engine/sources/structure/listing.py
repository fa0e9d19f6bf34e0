"""Finds a page's list of results: repeated blocks, each with a link, a title and some text."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.base.links import host_of, is_web_link
from engine.sources.structure.pieces import Child, Piece, lineage, possible_lists

SHORTEST_TEXT = 20  # that a row needs beside its title, to count as whole
Target = Callable[[str], str]  # where a link leads, or "" for one that cannot be a result's

_ADDRESS = re.compile(r"(?:https?://)?[\w.-]+\.[^\W\d]{2,}[\w-]*(?:[/:?]\S*| › .*)?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9:.]+Z?)?")
_COUNTER = re.compile(r"[\W_]*(?:[0-9]{1,4}[.)]?)?")
_AD_LABEL = re.compile(
    r"(?i)\W*(?:ads?|advert(?:isement)?|promoted|sponsored(?: \w+)?|anzeige|annonce|anuncio)\W*"
)
_AD_LINK = re.compile(
    r"(?i)(?:/|%2F)(?:y\.js|aclick|aclk)\b|ad_(?:domain|provider)(?:=|%3D)|company(?:/|%2F)ads"
)
_AD_CLASS = re.compile(r"(?i)(?<![a-z0-9])(?:ads?|advert\w*|sponsored)(?![a-z0-9])")


class FoundRow(NamedTuple):
    block: LexborNode  # in a list with no wrappers, the element that has the link
    link: Piece
    title: Piece
    snippet: Piece | None
    date: Piece | None
    shows_address: bool
    is_ad: bool

    @property
    def text(self) -> str:
        return f"{self.title.text} {self.snippet.text if self.snippet else ''}"


@dataclass
class _Block:
    node: LexborNode
    url: str
    own: list[Piece]  # those in the element
    links: int  # to how many places it leads
    beside: list[Piece] = field(default_factory=list)  # those of its neighbours that are its own


def find_rows(page: LexborHTMLParser, target: Target, words: Collection[str]) -> list[FoundRow]:
    """The rows of the likeliest list, with its ads. `words` are those that were searched for."""
    lists = [found for each in possible_lists(page) if (found := _list_of(each, target))]
    if not lists:
        return []
    best = max(lists, key=lambda each: _worth(each, words))
    # One list may be drawn as several groups.
    shapes = {_shape(row) for row, _ in best}
    alike = (
        each
        for each in lists
        if each is best or all(_shape(row) in shapes and row.snippet for row, _ in each)
    )
    rows = {row.title.node.mem_id: row for each in alike for row, _ in each}
    return list(rows.values())


def mentions(row: FoundRow, words: Collection[str]) -> bool:
    text = f"{row.text} {row.link.href}".casefold()
    return any(each in text for each in words)


def _worth(rows: Sequence[tuple[FoundRow, int]], words: Collection[str]) -> float:
    """A menu has no text. A page's sections have text, but lead to many places each."""
    return sum(
        (0.2 + 3 * _is_long(row.snippet) + 3 * mentions(row, words)) / links for row, links in rows
    )


def _shape(row: FoundRow) -> tuple[object, ...]:
    return (len(lineage(row.block)), *(each.tag for each in lineage(row.title.node)))


def _is_long(piece: Piece | None) -> bool:
    return piece is not None and len(piece.text) >= SHORTEST_TEXT


def _list_of(children: Sequence[Child], target: Target) -> list[tuple[FoundRow, int]]:
    """Each row, with the number of places that it links to."""
    blocks: list[_Block] = []
    gaps: list[list[Piece]] = [[]]  # what stands before, between and after the blocks
    for node, pieces in children:
        urls = Counter(url for each in pieces if each.link and (url := target(each.href)))
        url = urls.most_common(1)[0][0] if urls else ""
        if any(each.link and each.text.startswith("More at ") for each in pieces):
            continue  # an instant answer, with the link to its source
        if not url:
            gaps[-1] += pieces
        elif blocks and blocks[-1].url == url and not _texts(blocks[-1], target)[1:]:
            blocks[-1].own += [*gaps[-1], *pieces]  # a row with no wrapper, and several links
            gaps[-1] = []
        else:
            blocks.append(_Block(node, url, list(pieces), len(urls)))
            gaps.append([])
    if len({each.url for each in blocks}) < 2:
        return []
    if sum(len(_texts(each, target)) > 1 for each in blocks) * 2 < len(blocks):
        _share_gaps(blocks, gaps)
    texts = [_texts(each, target) for each in blocks]
    pairs = _titles_first([_two_of(each) for each in _without_labels(texts)])
    return [
        (_row(block, pair, target), block.links)
        for block, pair in zip(blocks, pairs, strict=True)
        if pair
    ]


def _share_gaps(blocks: Sequence[_Block], gaps: Sequence[list[Piece]]) -> None:
    """With no wrappers, a row's text stands after its link, or else before it."""

    def prose(gap: list[Piece]) -> list[Piece]:
        return [e for e in gap if not e.link and _is_words(e) and not _ADDRESS.fullmatch(e.text)]

    def words(pieces: list[Piece]) -> set[str]:
        return set(re.findall(r"\w+", " ".join(each.text for each in pieces).casefold()))

    def fit(side: Sequence[list[Piece]]) -> tuple[int, int]:
        pairs = list(zip(blocks, map(prose, side), strict=True))
        shared = sum(len(words(block.own) & words(gap)) for block, gap in pairs)
        return sum(any(map(_is_long, gap)) for _, gap in pairs), shared

    text_side = max(gaps[1:], gaps[:-1], key=fit)
    # The address and the date may stand on the other side.
    other_side = gaps[1:] if any(_ADDRESS.fullmatch(each.text) for each in gaps[-1]) else gaps[:-1]
    for block, text, other in zip(blocks, text_side, other_side, strict=True):
        facts = (e for e in other if _ADDRESS.fullmatch(e.text) or _DATE.fullmatch(e.text))
        block.beside = [*prose(text), *facts, *(e for e in text if _AD_LINK.search(e.href))]


def _is_words(piece: Piece) -> bool:
    is_mark = _COUNTER.fullmatch(piece.text) and not piece.link
    return not (piece.is_badge or is_mark or _DATE.fullmatch(piece.text))


def _texts(block: _Block, target: Target) -> list[Piece]:
    """What may be its title or its snippet."""
    address = _address(block, target)
    return [
        each
        for each in (*block.own, *block.beside)
        if each is not address
        and _is_words(each)
        and (not each.link or target(each.href) == block.url)
    ]


def _address(block: _Block, target: Target) -> Piece | None:
    """The link as it is shown. A title may look like one too."""
    host = host_of(block.url).removeprefix("www.") if is_web_link(block.url) else ""
    pieces = [each for each in (*block.own, *block.beside) if _is_words(each)]
    shown = [
        each
        for each in pieces
        if _ADDRESS.fullmatch(each.text)
        or (host and each.text.removeprefix("www.").startswith(f"{host}/"))
    ]

    def likeness(piece: Piece) -> tuple[bool, bool, int]:
        is_exact = piece.text.rstrip("/") == block.url.partition("://")[2].rstrip("/")
        return not piece.link, is_exact, len(piece.text) * (host in piece.text)

    return max(shown, key=likeness) if shown and len(pieces) > 1 else None


def _without_labels(rows: Sequence[list[Piece]]) -> list[list[Piece]]:
    """Leaves out short words that most rows have, such as "Cached", unless nothing else is left."""
    counts = Counter(text for row in rows for text in {each.text for each in row})
    most = max(2, len(rows) / 2)
    kept = [[e for e in row if counts[e.text] <= most or _is_long(e)] or row for row in rows]
    # Most rows may also have the same short title.
    return kept if sum(len(row) > 1 for row in kept) * 2 >= len(rows) else list(rows)


def _two_of(texts: Sequence[Piece]) -> list[Piece]:
    """A row's title and snippet, in the page's order. Which is which is not yet known."""
    longest = sorted(texts, key=lambda each: -len(each.text))
    linked = next((each for each in longest if each.link), None)
    two = [linked, *(each for each in longest if each is not linked)][:2] if linked else longest[:2]
    return [each for each in texts if any(each is chosen for chosen in two)]


def _titles_first(pairs: Sequence[list[Piece]]) -> list[list[Piece]]:
    """A heading is the title. With none, the mark that best tells the shorter text decides."""

    def marks(piece: Piece, place: int) -> tuple[object, ...]:
        around = lineage(piece.node)[:4]
        return (
            any(re.fullmatch("h[1-6]", each.tag or "") for each in around),
            piece.link is None,
            piece.node.attrs.get("class"),
            tuple(each.tag for each in around[:2]),
            place,
        )

    def differences(pair: list[Piece]) -> list[tuple[int, object, object]]:
        """For each mark that differs: its number, and its value in the first and in the second."""
        both = zip(marks(pair[0], 0), marks(pair[1], 1), strict=True)
        return [(number, a, b) for number, (a, b) in enumerate(both) if a != b]

    votes = Counter(
        (number, a, b) if len(pair[0].text) <= len(pair[1].text) else (number, b, a)
        for pair in pairs
        if len(pair) == 2
        for number, a, b in differences(pair)
    )

    def ordered(pair: list[Piece]) -> list[Piece]:
        if len(pair) < 2:
            return pair
        if (is_heading := [marks(each, 0)[0] for each in pair]).count(True) == 1:
            return pair if is_heading[0] else pair[::-1]
        leads = (votes[n, a, b] - votes[n, b, a] for n, a, b in differences(pair))
        return pair if max(leads, key=abs) >= 0 else pair[::-1]

    return list(map(ordered, pairs))


def _row(block: _Block, pair: list[Piece], target: Target) -> FoundRow:
    pieces, title = [*block.own, *block.beside], pair[0]
    link = next(each for each in (title, *pieces) if each.link and target(each.href) == block.url)
    # A word in the title or the snippet is no label.
    labels = (each for each in pieces if each is not title and (each.is_badge or not each.link))
    classes = " ".join(each.attrs.get("class") or "" for each in lineage(link.node)[:6])
    return FoundRow(
        block.node,
        link,
        title,
        pair[1] if pair[1:] else None,
        next((each for each in pieces if _DATE.fullmatch(each.text)), None),
        _address(block, target) is not None,
        any(_AD_LABEL.fullmatch(each.text) for each in labels)
        or any(_AD_LINK.search(each.href) for each in pieces)
        or bool(_AD_CLASS.search(classes)),
    )
