"""A saved page to its record, and back."""

from collections.abc import Iterable

from engine.base.errors import DamagedRecord
from engine.model.page import Block, BlockKind, Page, PageVerdict, Span, Spans
from engine.store.records import DAMAGED, BlockRecord, PageRecord, SpanRecord, pack, unpack


def pack_page(page: Page) -> bytes:
    return pack(
        PageRecord(
            final_url=page.final_url,
            title=page.title,
            blocks=tuple(map(_block_record, page.blocks)),
            byline=page.byline,
            published=page.published,
            partial=page.partial,
            message=page.message,
        )
    )


def unpack_page(url: str, blob: bytes) -> Page:
    record = unpack(PageRecord, blob)
    try:
        blocks = tuple(map(_block, record.blocks))
    except ValueError:  # an unknown kind of block
        raise DamagedRecord(DAMAGED) from None
    return Page(
        url=url,
        verdict=PageVerdict.ARTICLE,
        rule="saved",
        message=record.message,
        final_url=record.final_url,
        title=record.title,
        byline=record.byline,
        published=record.published,
        blocks=blocks,
        partial=record.partial,
        cached=True,
    )


def _block_record(block: Block) -> BlockRecord:
    return BlockRecord(
        kind=block.kind.value,
        spans=_span_records(block.spans),
        level=block.level,
        list_depth=block.list_depth,
        marker=block.marker,
        quote_depth=block.quote_depth,
        language=block.language,
        rows=tuple(tuple(map(_span_records, row)) for row in block.rows),
        anchor=block.anchor,
    )


def _block(record: BlockRecord) -> Block:
    return Block(
        kind=BlockKind(record.kind),
        spans=_spans(record.spans),
        level=record.level,
        list_depth=record.list_depth,
        marker=record.marker,
        quote_depth=record.quote_depth,
        language=record.language,
        rows=tuple(tuple(map(_spans, row)) for row in record.rows),
        anchor=record.anchor,
    )


def _span_records(spans: Spans) -> tuple[SpanRecord, ...]:
    return tuple((each.text, each.bold, each.italic, each.code, each.link) for each in spans)


def _spans(records: Iterable[SpanRecord]) -> Spans:
    return tuple(
        Span(text=text, bold=bold, italic=italic, code=code, link=link)
        for text, bold, italic, code, link in records
    )
