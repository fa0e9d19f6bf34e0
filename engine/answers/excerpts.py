"""Turns a passage into the quote that is shown, with what it needs to make sense."""

from engine.answers.passages import Passage
from engine.model.cutting import spans_between, words_between
from engine.model.findings import Excerpt, Source
from engine.model.page import Block, BlockKind, Page
from engine.model.quote import Quote


def excerpt_of(page: Page, passage: Passage) -> Excerpt:
    blocks = page.blocks
    quote = Quote.at(blocks, passage.block, passage.start, passage.end)
    before = [] if passage.term is None else [blocks[passage.term]]
    after = [] if passage.code is None else [blocks[passage.code]]
    words = words_between(blocks[passage.block], passage.start, passage.end)
    text = "\n".join((*(each.text for each in before), words, *(each.text for each in after)))
    shown = [*before, _part(blocks[passage.block], passage), *after]
    plain = tuple(each._replace(list_depth=0, quote_depth=0, marker="") for each in shown)
    source = Source(page.url, page.title, _heading(page, passage), page.published, quote)
    return Excerpt(text, plain, (source,), passage.header, passage.cuts)


def _heading(page: Page, passage: Passage) -> str:
    """With the term that the passage is about, if the quote does not begin with that."""
    heading, term = passage.section
    name = "" if term is None or passage.term is not None else page.blocks[term].text
    return " › ".join(filter(None, (heading, name.partition("(")[0][:80].strip())))


def _part(block: Block, passage: Passage) -> Block:
    if block.kind is not BlockKind.TABLE:
        kind = BlockKind.PARAGRAPH if block.kind is BlockKind.FIGURE else block.kind
        spans = spans_between(block, passage.start, passage.end)
        return Block(kind, spans, language=block.language)
    offset = 0
    for number, row in enumerate(block.rows):
        offset += len(block._replace(rows=(row,)).text) + 1
        if offset > passage.start:
            return block._replace(rows=(block.rows[0], row) if number else (row,))
    return block
