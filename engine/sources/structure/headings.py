"""Finds lists whose rows each have one heading that is a link, however alike their words are."""

from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from engine.sources.structure import ads
from engine.sources.structure.listing import FoundRow, Target
from engine.sources.structure.pieces import Child, possible_lists


def headed_lists(page: LexborHTMLParser, target: Target) -> Iterator[list[FoundRow]]:
    for children in possible_lists(page):
        rows = [row for each in children if (row := _row(each, target))]
        if len({each.link.href for each in rows}) > 1:
            yield rows


def _row(child: Child, target: Target) -> FoundRow | None:
    titles = [each for each in child.pieces if each.text and target(each.href) and each.is_heading]
    if len(titles) != 1:
        return None
    texts = (each for each in child.pieces if not each.link and " " in each.text)
    snippet = max(texts, key=lambda each: len(each.text), default=None)
    title = titles[0]
    is_ad = (
        ads.has_label(child.pieces, [title, snippet] if snippet else [title])
        or any(ads.is_ad_link(each.href) for each in child.pieces)
        or ads.is_marked(child.node, title.node)
    )
    return FoundRow(child.node, title, title, snippet, None, False, is_ad)
