"""A page's notes as Markdown with YAML front matter, as Obsidian reads it."""

import json
import re
from collections.abc import Sequence

from engine.base.text import clean
from engine.formats.page import blocks_markdown
from engine.formats.quotation import paragraphs, quoted_blocks
from engine.model.cutting import STRIKE
from engine.model.note import PlacedNote
from engine.model.page import Block, BlockKind, Page, Span

EARLIER = "from an earlier version of the page"

# What Obsidian adds to Markdown: #tags, %%comments%%, ==highlights==, ^ids and $formulas$.
_OBSIDIAN = re.compile(r"(?s)(\\.)|(#(?=\S)|%(?=%)|(?<=%)%|=(?==)|(?<==)=|[$^])")


def front_matter(notes: Sequence[PlacedNote], page: Page | None) -> str:
    """Its lines, without the dashes around them."""
    first = notes[0].note
    fields = {
        "title": _yaml(first.title),
        "url": _yaml(first.url),
        "author": _yaml(page.byline) if page and page.byline else "",
        "published": _yaml(page.published) if page and page.published else "",
        "tags": f"[{', '.join(_yaml('-'.join(each.split())) for each in first.tags)}]",
    }
    return "".join(f"{name}: {value}\n" for name, value in fields.items() if value)


def body(notes: Sequence[PlacedNote], page: Page | None) -> str:
    heading = Block(BlockKind.HEADING, (Span(clean(notes[0].note.title)),), level=1)
    head = _as_text([heading, *paragraphs(notes[0].note.page_note)])
    return "\n".join([head, *(_section(each, page) for each in notes)])


def _section(placed: PlacedNote, page: Page | None) -> str:
    note = placed.note
    place = [Span(f"Page {note.anchor.page}" if note.anchor.page else "Source", link=note.link)]
    if placed.is_from_earlier_version:
        place.append(Span(f" ({EARLIER})"))
    quoted = quoted_blocks(placed.parts, page.blocks) if page else []
    if not any(each.kind is BlockKind.CODE or STRIKE in each.spans for each in quoted):
        quoted = paragraphs(note.quote, quote_depth=1)
    parts = [
        ">\n".join(_as_text([each]) for each in quoted),
        blocks_markdown([Block(BlockKind.PARAGRAPH, tuple(place))]),
    ]
    return "\n".join([*parts, _as_text(paragraphs(note.note))] if note.note else parts)


def _as_text(blocks: Sequence[Block]) -> str:
    if any(each.kind is BlockKind.CODE for each in blocks):
        return blocks_markdown(blocks)
    return _OBSIDIAN.sub(lambda found: found[1] or f"\\{found[2]}", blocks_markdown(blocks))


def _yaml(text: str) -> str:
    """A JSON string is a YAML string too, but for two characters that YAML forbids."""
    return json.dumps(re.sub("[\ufffe\uffff]", "", clean(text)), ensure_ascii=False)
