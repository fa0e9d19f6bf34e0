"""Selected words with their source, for "Copy as a quotation"."""

from collections.abc import Sequence

from engine.base.links import is_web_link, site_of
from engine.base.text import clean, dotted
from engine.formats.page import blocks_markdown
from engine.model.cutting import STRIKE, spans_between
from engine.model.page import Block, BlockKind, Span
from engine.model.quote import Quote


def quotation(quoted: Sequence[Block], title: str, link: str, page: int = 0) -> str:
    """Markdown: the quoted blocks, then the title as a link to their place. `page` is of a PDF."""
    source = dotted(clean(title) or site_of(link), f"page {page}" if page else "")
    credit = (Span("— "), Span(source, link=link if is_web_link(link) else ""))
    credits = [Block(BlockKind.PARAGRAPH, credit)] if source else []
    return blocks_markdown([*quoted, *credits])


def quoted_blocks(parts: Sequence[Quote], blocks: Sequence[Block]) -> list[Block]:
    """These parts of a page's blocks as a block quote. Code stays code, with its spaces."""
    quoted = []
    for part in parts:
        if (block := blocks[part.block]).kind is BlockKind.CODE:
            code = Block(BlockKind.CODE, (Span(part.text),), quote_depth=1)
            quoted.append(code._replace(language=block.language))
        elif STRIKE in (spans := spans_between(block, part.start, part.end)):
            bare = tuple(each if each == STRIKE else Span(each.text) for each in spans)
            quoted.append(Block(BlockKind.PARAGRAPH, bare, quote_depth=1))
        else:
            quoted += paragraphs(part.text, quote_depth=1)
    return quoted


def paragraphs(text: str, quote_depth: int = 0) -> list[Block]:
    """Plain text as blocks, with its line breaks."""
    lines = "\n".join(map(clean, text.splitlines()))
    return [
        Block(BlockKind.PARAGRAPH, (Span(each.strip()),), quote_depth=quote_depth)
        for each in lines.split("\n\n")
        if each.strip()
    ]
