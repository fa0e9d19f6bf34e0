"""Finds what a link within a page leads to: a section or a footnote."""

import re
from itertools import takewhile
from urllib.parse import unquote

from engine.base.links import without_fragment
from engine.model.page import Block, BlockKind, Page
from engine.model.quote import Quote
from ui.tabs.places import PageWish


def is_within(page: Page, link: str) -> bool:
    return without_fragment(link) in map(without_fragment, ("", page.url, page.final_url))


def place_named(page: Page, link: str) -> Quote | None:
    """The start of the block that a link's #fragment names, or of a PDF's `#page=`."""
    written = link.partition("#")[2].partition(":~:")[0]
    if not written:
        return None
    name, blocks = unquote(written), list(enumerate(page.blocks))
    names = {name, written, f"user-content-{name}"}
    number = re.fullmatch(r"page=(\d{1,6})(&.*)?", name)
    found = (
        [n for n, each in blocks if not names.isdisjoint(each.anchors)]
        or [n for n, each in blocks if number and each.page >= max(1, int(number[1]))]
        or [
            n
            for n, each in blocks
            if each.kind is BlockKind.HEADING and _letters(each.text) == (_letters(name) or None)
        ]
    )
    return Quote("", found[0]) if found else None


def place_wanted(page: Page, wanted: PageWish) -> Quote | None:
    """Where the wanted quote is in the page, or the start of the block that a #fragment names."""
    return wanted.quote.find_in(page.blocks) if wanted.quote else place_named(page, wanted.url)


def footnote(page: Page, link: str) -> tuple[Block, ...]:
    """The blocks of the note that a link names, or none if it names something else."""
    place = place_named(page, link) if is_within(page, link) else None
    if place is None:
        return ()
    first, *later = page.blocks[place.block : place.block + 8]
    if first.kind is not BlockKind.PARAGRAPH:
        return ()
    if first.list_depth:
        return first, *takewhile(lambda each: each.list_depth and not each.marker, later)
    is_label = re.fullmatch(r"\[\S+\]|\W*\d*\W*|\[\S+\] ?\([\d, ]+\)", first.text)
    return (first, *later[:1]) if is_label else (first,)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()
