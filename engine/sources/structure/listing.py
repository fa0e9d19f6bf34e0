"""Finds a page's list of results: repeated blocks, each with a link, a title and some text."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.base.links import host_of, is_web_link
from engine.sources.structure import ads
from engine.sources.structure.pieces import ADDRESS, Child, Piece, lineage, possible_lists

SHORTEST_TEXT = 20  # that a row needs beside its title, to count as whole
MOST_LISTS = 8  # that are compared with all their groups
Target = Callable[[str], str]  # where a link leads, or "" for one that cannot be a result's

_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9:.]+Z?)?")
_COUNTER = re.compile(r"[\W_]*(?:[0-9]{1,4}[.)]?)?")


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
    is_under_ad_label: bool = False
    followers: list[LexborNode] = field(default_factory=list)  # with no wrapper, up to next link


def find_rows(page: LexborHTMLParser, target: Target, words: Collection[str]) -> list[FoundRow]:
    """The rows of the likeliest list, with its ads. `words` are those that were searched for."""
    lists = [found for each in possible_lists(page) if (found := _list_of(each, target))]
    if not lists:
        return []
    # One list may be drawn as several groups, of which some have only one row.
    alike = defaultdict[object, list[tuple[FoundRow, int]]](list)
    for row, links in (each for found in lists for each in found):
        if row.snippet and links == 1:
            alike[_shape(row)].append((row, links))

    def whole(found: list[tuple[FoundRow, int]]) -> list[tuple[FoundRow, int]]:
        own = [row for row, links in found if row.snippet and links == 1]
        if len(own) < 2 or len(own) * 2 < len(found):
            return found
        others = (each for shape in set(map(_shape, own)) for each in alike[shape])
        rows = dict[int, tuple[FoundRow, int]]()
        # A block with several links may be a whole group, so it gives way to the rows in it.
        for each in (*(e for e in found if e[1] == 1), *others, *found):
            rows.setdefault(each[0].link.node.mem_id, each)
        return list(rows.values())

    likeliest = heapq.nlargest(MOST_LISTS, lists, key=lambda each: _worth(each, words))
    best = max(map(whole, likeliest), key=lambda each: _worth(each, words))
    places = {each.mem_id: at for at, each in enumerate(page.css("a[href]"))}
    return sorted(
        (row for row, _ in best), key=lambda row: places[(row.link.link or row.block).mem_id]
    )


def mentions(row: FoundRow, words: Collection[str]) -> bool:
    text = f"{row.text} {row.link.href}".casefold()
    return any(each in text for each in words)


def _worth(rows: Sequence[tuple[FoundRow, int]], words: Collection[str]) -> float:
    """A menu has no text. A page's sections have text, but lead to many places each."""
    return sum(
        (0.2 + 3 * _is_long(row.snippet) + 3 * mentions(row, words)) / links for row, links in rows
    )


def _shape(row: FoundRow) -> tuple[object, ...]:
    around = lineage(row.title.node)
    return (*(each.attrs.get("class") for each in around[:2]), *(each.tag for each in around))


def _is_long(piece: Piece | None) -> bool:
    return piece is not None and len(piece.text) >= SHORTEST_TEXT


def _list_of(children: Sequence[Child], target: Target) -> list[tuple[FoundRow, int]]:
    """Each row, with the number of places that it links to."""
    blocks: list[_Block] = []
    gaps: list[list[Piece]] = [[]]  # what stands before, between and after the blocks
    for node, pieces in children:
        urls = _places(pieces, target)
        url = urls[0] if urls else ""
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
    is_wrapped = sum(len(_texts(each, target)) > 1 for each in blocks) * 2 >= len(blocks)
    if not is_wrapped:
        _share_gaps(blocks, gaps)
    _note_ad_labels(blocks, [[e for e in gap if is_wrapped or e.is_heading] for gap in gaps])
    texts = [_texts(each, target) for each in blocks]
    pairs = _titles_first([_two_of(each) for each in _without_labels(texts)])
    about_ads = sum(any(ads.mentions_ads(each.text) for each in pair) for pair in pairs)
    return [
        (_row(block, pair, target, is_about_ads=about_ads * 2 > len(pairs)), block.links)
        for block, pair in zip(blocks, pairs, strict=True)
        if pair
    ]


def _places(pieces: Sequence[Piece], target: Target) -> list[str]:
    """Where they lead. The row's own link comes first, and one such as "Cached" later."""
    links = [(each, url) for each in pieces if each.link and (url := target(each.href))]
    worded = [(each, url) for each, url in links if each.text]
    # A link with no words is an icon, unless it is the only one of a row with a heading.
    links = worded or (links if any(each.text and each.is_heading for each in pieces) else [])
    counts = Counter(url for _, url in links)
    links.sort(key=lambda e: (not e[0].is_heading, -counts[e[1]], -len(e[0].text.split())))
    return list(dict.fromkeys(url for _, url in links))


def _note_ad_labels(blocks: Sequence[_Block], gaps: Sequence[list[Piece]]) -> None:
    """A label between rows holds until other words stand there, or to the end of a group."""
    label = ""
    for block, gap in zip(blocks, gaps, strict=False):
        label = next((each.text for each in reversed(gap) if each.text), label)
        block.is_under_ad_label = ads.is_group_label(label)
        # "Ad" is for one row.
        label = "" if label.casefold() == "ad" or block.links > 1 else label


def _share_gaps(blocks: Sequence[_Block], gaps: Sequence[list[Piece]]) -> None:
    """With no wrappers, a row's text stands after its link, or else before it."""

    def prose(gap: list[Piece]) -> list[Piece]:
        return [e for e in gap if not e.link and _is_words(e) and not ADDRESS.fullmatch(e.text)]

    def words(pieces: list[Piece]) -> set[str]:
        return set(re.findall(r"\w+", " ".join(each.text for each in pieces).casefold()))

    def fit(side: Sequence[list[Piece]]) -> tuple[int, int]:
        pairs = list(zip(blocks, map(prose, side), strict=True))
        shared = sum(len(words(block.own) & words(gap)) for block, gap in pairs)
        return sum(any(map(_is_long, gap)) for _, gap in pairs), shared

    text_side = max(gaps[1:], gaps[:-1], key=fit)
    # The address and the date may stand on the other side.
    other_side = gaps[1:] if any(ADDRESS.fullmatch(each.text) for each in gaps[-1]) else gaps[:-1]
    for block, text, other in zip(blocks, text_side, other_side, strict=True):
        facts = (e for e in other if ADDRESS.fullmatch(e.text) or _DATE.fullmatch(e.text))
        block.beside = [*prose(text), *facts, *(e for e in text if ads.is_ad_link(e.href))]
        node = block.node.next
        while node and not (node.is_element_node and node.css_first("a[href]")):
            block.followers.append(node)
            node = node.next


def _is_words(piece: Piece) -> bool:
    is_mark = _COUNTER.fullmatch(piece.text) and not piece.link
    return bool(piece.text) and not (piece.is_badge or is_mark or _DATE.fullmatch(piece.text))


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
        if ADDRESS.fullmatch(each.text)
        or (host and each.text.removeprefix("www.").startswith(f"{host}/"))
    ]

    def likeness(piece: Piece) -> tuple[bool, bool, int]:
        is_exact = piece.text.rstrip("/") == block.url.partition("://")[2].rstrip("/")
        return not piece.link, is_exact, len(piece.text) * (host in piece.text)

    return max(shown, key=likeness) if shown and len(pieces) > 1 else None


def _without_labels(rows: Sequence[list[Piece]]) -> list[list[Piece]]:
    """Leaves out words that most rows have, such as "Cached", unless too little is left."""
    counts = Counter(text for row in rows for text in {each.text for each in row})
    most = max(2, len(rows) / 2)
    # Most rows may also have the same snippet, or the same short title.
    for keeps_long in (False, True):
        kept = [
            [e for e in row if counts[e.text] <= most or (keeps_long and _is_long(e))] or row
            for row in rows
        ]
        if sum(len(row) > 1 for row in kept) * 2 >= len(rows):
            return kept
    return list(rows)


def _two_of(texts: Sequence[Piece]) -> list[Piece]:
    """A row's title and snippet, in the page's order. Which is which is not yet known."""
    longest = sorted(texts, key=lambda each: -len(each.text))
    linked = max((each for each in longest if each.link), key=lambda e: e.is_heading, default=None)
    two = [linked, *(each for each in longest if each is not linked)][:2] if linked else longest[:2]
    return [each for each in texts if any(each is chosen for chosen in two)]


def _titles_first(pairs: Sequence[list[Piece]]) -> list[list[Piece]]:
    """A heading is the title. With none, the mark that best tells the shorter text decides."""

    def marks(piece: Piece, place: int) -> tuple[object, ...]:
        around = lineage(piece.node)[:2]
        return (
            piece.is_heading,
            piece.link is None,
            piece.node.attrs.get("class"),
            tuple(each.tag for each in around),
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
        if (is_heading := [each.is_heading for each in pair]).count(True) == 1:
            return pair if is_heading[0] else pair[::-1]
        leads = (votes[n, a, b] - votes[n, b, a] for n, a, b in differences(pair))
        return pair if max(leads, key=abs) >= 0 else pair[::-1]

    return list(map(ordered, pairs))


def _row(block: _Block, pair: list[Piece], target: Target, *, is_about_ads: bool) -> FoundRow:
    pieces, title = [*block.own, *block.beside], pair[0]
    links = (each for each in (title, *pieces) if each.link and target(each.href) == block.url)
    nodes = (
        block.node,
        *(each for each in block.followers if not re.fullmatch("h[1-6]", each.tag or "")),
    )
    link = max(links, key=lambda each: bool(each.text))
    return FoundRow(
        block.node,
        link,
        title,
        pair[1] if pair[1:] else None,
        next((each for each in pieces if _DATE.fullmatch(each.text)), None),
        _address(block, target) is not None,
        block.is_under_ad_label
        or ads.has_label(pieces, pair)
        # A label may have been taken for the title, if there is another text to be that.
        or (not is_about_ads and len(_texts(block, target)) > 2 and ads.is_label(title.text))
        or any(ads.is_ad_link(each.href) for each in pieces)
        or ads.is_marked(block.node, link.node)
        or any(map(ads.is_described, block.followers))
        # A word of the query is marked within a text just as a label is.
        or (not is_about_ads and any(ads.has_label_in_text(each, pair) for each in nodes)),
    )
