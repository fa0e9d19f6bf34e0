"""Suggests short, stable CSS for the rows of any page of results."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from urllib.parse import parse_qsl

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.base.links import without_fragment
from engine.base.text import clean
from engine.sources.css import RowSelectors, elements, value_in
from engine.sources.structure.headings import headed_lists
from engine.sources.structure.listing import FoundRow, find_rows, mentions
from engine.sources.structure.naming import Name, by_position, names_of, tag_of
from engine.sources.structure.pieces import lineage
from engine.sources.structure.trust import searched_words

SAMPLE = 40  # rows on which a selector is tried
_SEARCH_BOX = "input[type=search][value], input[name=q][value], input[name=search][value]"


def suggest(page: LexborHTMLParser, query: str = "") -> RowSelectors | None:
    """None if the page has nothing like a list of results. Ads are left out of `list`."""
    box = page.css_first(_SEARCH_BOX)
    query = query or (box and box.attrs.get("value")) or ""
    searches = _searches(page, query)
    words = searched_words(query)

    def target(link: str) -> str:
        return "" if _is_search(link, searches) else _target(link)

    found = max(
        [find_rows(page, target, words), *headed_lists(page, target)],
        key=lambda rows: sum(mentions(each, words) for each in rows),
    )
    if not (rows := _without_strays([each for each in found if not each.is_ad])):
        return None
    # A row's outer wrappers may have no name, so its innermost is tried too.
    tries = [_selectors(page, rows, block_of) for block_of in (lambda row: row.block, _innermost)]
    best = min(tries, key=lambda each: each[0])[1]
    # One block is a list only if it is about the query.
    fewest = 1 if any(mentions(each, words) for each in rows) else 2
    return best if len(elements(page, best.list)) >= fewest else None


def _without_strays(rows: Sequence[FoundRow]) -> list[FoundRow]:
    """A list may end in a link such as "Feedback", which has no text and another shape."""

    def shape(row: FoundRow) -> tuple[str | None, ...]:
        return tuple(each.tag for each in _path(row.block, row.title.node))

    usual = {shape(each) for each in rows if each.snippet}
    return [each for each in rows if shape(each) in usual or not usual]


def _searches(page: LexborHTMLParser, query: str) -> set[tuple[str, str]]:
    """The last part of the path, and the field, of each form that holds the query."""
    return {
        (_last_part(form.attrs.get("action") or ""), box.attrs.get("name") or "")
        for form in page.css("form")
        for box in form.css("input[name][value]")
        if query and clean(box.attrs.get("value")).casefold() == clean(query).casefold()
        if box.attrs.get("type") != "hidden"
    }


def _is_search(link: str, searches: set[tuple[str, str]]) -> bool:
    """Filters, page numbers and related searches lead to the search itself, and are no rows."""
    sent = {name for name, _ in parse_qsl(link.partition("?")[2])}
    return any(name in sent and _last_part(link) in (part, "") for part, name in searches)


def _last_part(link: str) -> str:
    return link.partition("?")[0].rstrip("/").rpartition("/")[2]


def _target(link: str) -> str:
    """A copy of a page, such as "cached", has the row's link in its own, and is not the row's."""
    if re.match(r"(?i)#|javascript:|mailto:|tel:|\w+://[^/]*archive\.org/web/", link):
        return ""
    return without_fragment(link)


def _innermost(row: FoundRow) -> LexborNode:
    pieces = [each.node for each in (row.title, row.link, row.snippet) if each]
    around = [{node.mem_id for node in lineage(each)} for each in pieces]
    inside = _path(row.block, row.title.node)
    return next((e for e in inside if all(e.mem_id in ids for ids in around)), row.block)


def _path(block: LexborNode, node: LexborNode) -> list[LexborNode]:
    """From the node up to the block, or to the block's neighbour that holds it."""
    return lineage(node)[: len(lineage(node)) - len(lineage(block)) + 1]


def _selectors(
    page: LexborHTMLParser, rows: Sequence[FoundRow], block_of: Callable[[FoundRow], LexborNode]
) -> tuple[tuple[int, float], RowSelectors]:
    """With how many mistakes they make, and their risk."""
    pairs = [(block_of(each), each) for each in rows[:SAMPLE]]
    title = _part([(block, row.title.node) for block, row in pairs])
    link = _part([(block, row.link.link) for block, row in pairs], is_link=True)
    snippet = _part([(block, row.snippet and row.snippet.node) for block, row in pairs])
    listed = _list(page, list(map(block_of, rows)), [link[1], title[1], snippet[1]])
    mistakes = listed[0] * 3 + title[0] + link[0] + snippet[0]
    risk = sum(name.risk for _, name in (listed, title, link, snippet))
    made = RowSelectors(listed[1].css, title[1].css, f"{link[1].css}::attr(href)", snippet[1].css)
    return (mistakes, round(risk)), made


def _best(names: Iterable[Name], mistakes: Callable[[str], int]) -> tuple[int, Name]:
    """The least risky of those that make the fewest mistakes."""
    tried = []
    for name in sorted(set(names))[:600]:
        tried.append((mistakes(name.css), name))
        if not tried[-1][0]:
            break
    return min(tried)


def _part(
    pairs: Sequence[tuple[LexborNode, LexborNode | None]], *, is_link: bool = False
) -> tuple[int, Name]:
    """Names one part of the rows. Each pair is a row, and the part if the row has it."""

    def value(node: LexborNode | None) -> str:
        return "" if not node else (node.attrs["href"] or "").strip() if is_link else _text(node)

    def mistakes(css: str) -> int:
        asked = f"{css}::attr(href)" if is_link else css
        return sum(value_in(block, asked, is_link=is_link) != each for block, each in wanted)

    wanted = [(block, value(node)) for block, node in pairs]
    present = [(block, node) for block, node in pairs if node]
    names = [each for block, node in present[:4] for each in _ways_to(block, node, is_link=is_link)]
    best = _best(names, mistakes) if names else None
    # No snippet is better than one that is mostly wrong.
    return best if best and best[0] < len(present) else (len(present), Name(0, ""))


def _text(node: LexborNode) -> str:
    return clean(node.text())


def _ways_to(block: LexborNode, node: LexborNode, *, is_link: bool) -> Iterator[Name]:
    path = _path(block, node) or [node]
    steps = _steps_between(block, path[-1])
    if steps is None:
        return
    inside = path[:-1] if not steps and path[1:] else path
    for at, each in enumerate(inside[:4]):
        if at and (is_link or _text(each) != _text(node)):
            break
        own = [*names_of(each)[:4], tag_of(each), by_position(each)]
        above = [n for a in inside[at + 1 : at + 4] for n in (*names_of(a)[:2], by_position(a))]
        ways = [*own, *(outer.then(" ", inner) for outer, inner in product(above, own))]
        start = Name(0, f"{steps} {tag_of(path[-1]).css}" if steps else "")
        if steps and each is path[-1]:
            yield from (Name(0, steps).then(" ", name) for name in own[:-1])
        else:
            yield from (start.then(" " if steps else "", name) for name in ways)
    chain = " > ".join(by_position(each).css for each in reversed(inside))
    if not steps and path[1:]:
        yield Name(20, f"> {chain}")


def _steps_between(block: LexborNode, other: LexborNode) -> str | None:
    """Such as `+ dd +`, to a later neighbour. It is "" for the block, and None for any other."""
    steps, node = list[str](), block
    while node.mem_id != other.mem_id:
        if len(steps) > 8 or not (following := node.next):
            return None
        node = following
        steps += ["+", tag_of(node).css] if node.is_element_node else []
    return " ".join(steps[:-1])


def _list(
    page: LexborHTMLParser, blocks: Sequence[LexborNode], parts: Sequence[Name]
) -> tuple[int, Name]:
    wanted = {each.mem_id for each in blocks}

    def mistakes(css: str) -> int:
        return len(wanted ^ {each.mem_id for each in elements(page, css)})

    counts = Counter(name for each in blocks[:SAMPLE] for name in names_of(each))
    own = sorted(name for name, count in counts.items() if count * 2 > len(blocks[:SAMPLE]))[:8]
    own = own or [Name(9, "*")]
    ways = list(own)
    for distance, outer in enumerate(lineage(blocks[0])[1:5]):
        for name in (*names_of(outer)[:2], by_position(outer)):
            ways += (name.then(" " if distance else " > ", each) for each in own)
    # On a page with no names, the way down from a few levels above tells them apart.
    tags = [tag_of(each).css for each in lineage(blocks[0])]
    ways += (Name(6 + n, " > ".join(tags[n::-1])) for n in range(1, len(tags)))
    ways.append(Name(20, " > ".join(["body", *reversed(tags)])))
    best = _best(ways, mistakes)
    if not best[0] and best[1].risk < 5:
        return best
    # Ads, or a table's other lines, are told apart by a name or by what they hold.
    others = [each for each in elements(page, best[1].css) if each.mem_id not in wanted]
    inside = (each for each in parts if each.css and each.css[0] != "+")
    tests = [each.within("has") for each in inside]
    nots = [each.within("not") for each in _marks(others, blocks)]
    endings = [*tests, *nots, *(a.then("", b) for a, b in product(tests, nots))]
    starts = {best[1], *own[:3]}
    return min(best, _best((a.then("", b) for a, b in product(starts, endings)), mistakes))


def _marks(others: Sequence[LexborNode], blocks: Sequence[LexborNode]) -> list[Name]:
    """Names that some of the others have, on them or inside, and that no row has."""

    def marks(node: LexborNode) -> set[Name]:
        inside = node.css("*")[1:40]
        fields = (re.findall(r"[?&](\w+=)", each.attrs.get("href") or "") for each in inside)
        held = {name for each in inside for name in names_of(each)}
        held |= {Name(3, f'[href*="{field}"]') for each in fields for field in each[:3]}
        return {*names_of(node), *(each.within("has") for each in held)}

    usual = set().union(*map(marks, blocks[:SAMPLE]))
    return sorted(set().union(*map(marks, others[:SAMPLE])) - usual)[:25]
