"""Finds lists whose rows each have one heading that is a link, however alike their words are."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from engine.sources.structure.listing import FoundRow, Target
from engine.sources.structure.pieces import Child, Piece, lineage, possible_lists


def headed_lists(page: LexborHTMLParser, target: Target) -> Iterator[list[FoundRow]]:
    for children in possible_lists(page):
        rows = [row for each in children if (row := _row(each, target))]
        if len({each.link.href for each in rows}) > 1:
            yield rows


def _row(child: Child, target: Target) -> FoundRow | None:
    titles = [each for each in child.pieces if target(each.href) and _is_heading(each)]
    if len(titles) != 1:
        return None
    texts = (each for each in child.pieces if not each.link and " " in each.text)
    snippet = max(texts, key=lambda each: len(each.text), default=None)
    return FoundRow(child.node, titles[0], titles[0], snippet, None, False, False)


def _is_heading(piece: Piece) -> bool:
    return any(re.fullmatch("h[1-6]", each.tag or "") for each in lineage(piece.node)[:3])
