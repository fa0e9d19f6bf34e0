"""A saved page as it lies on disk: its record, the bytes that it was read from, and its pictures.

The first two are zlib streams of their own and each picture has a checksum, so the text survives
damage to the rest. A block is stored by the names of its fields, and a span by their order. So a
new kind, or a new last field with a default, needs no migration.
"""

import contextlib
import re
import zlib
from dataclasses import replace
from typing import Any

import msgspec

from engine.base.errors import DamagedRecord
from engine.base.messages import in_window
from engine.model.citation import Citation
from engine.model.page import Block, BlockKind, Page, PageVerdict, Picture, Span
from engine.net.exchange import Exchange, Fault, Request
from engine.store.records import (
    DAMAGED,
    CitationRecord,
    PageRecord,
    PictureRecord,
    SourceRecord,
    pack,
    unpack,
)


def pack_page(page: Page) -> bytes:
    reply = page.exchanges[-1] if page.exchanges else None
    record = PageRecord(
        final_url=page.final_url,
        title=page.title,
        blocks=tuple(map(_block_record, page.blocks)),
        byline=page.byline,
        published=page.published,
        partial=page.partial,
        message=in_window(page.message),
        next_url=page.next_url,
        everything=page.everything,
        reader_version=page.reader_version,
        source=_source_record(reply) if reply else None,
        verdict=page.verdict,
        page_count=page.page_count,
        citation=CitationRecord(**page.citation._asdict()),
        pictures=tuple(
            PictureRecord(url, len(data), zlib.crc32(data)) for url, data in page.pictures.items()
        ),
    )
    source = zlib.compress(reply.body) if reply else b""
    return b"".join((pack(record), source, *page.pictures.values()))


def unpack_page(url: str, blob: bytes) -> Page:
    record = unpack(PageRecord, blob)
    try:
        blocks = msgspec.convert(list(map(_block_values, record.blocks)), tuple[Block, ...])
    except (ValueError, TypeError, msgspec.ValidationError):
        raise DamagedRecord(DAMAGED) from None
    is_known = record.verdict in list(PageVerdict)
    return Page(
        url=url,
        verdict=PageVerdict(record.verdict) if is_known else PageVerdict.ARTICLE,
        rule="saved",
        message=record.message,
        final_url=record.final_url,
        title=record.title,
        byline=record.byline,
        published=record.published,
        blocks=blocks,
        partial=record.partial,
        cached=True,
        next_url=record.next_url,
        everything=record.everything,
        reader_version=record.reader_version,
        exchanges=_source(record, blob),
        page_count=record.page_count,
        citation=Citation(**msgspec.structs.asdict(record.citation or CitationRecord())),
        pictures=_pictures(record, blob),
    )


def _block_record(block: Block) -> dict[str, Any]:
    defaults = Block._field_defaults
    return {name: value for name, value in block._asdict().items() if value != defaults.get(name)}


def _block_values(record: dict[str, Any]) -> list[Any]:
    """What a later release added is left out, and a kind that it added is shown as text."""
    known = len(Span._fields)
    values = Block._field_defaults | record
    values["kind"] = record.get("kind") if record.get("kind") in list(BlockKind) else "paragraph"
    values["spans"] = [span[:known] for span in values["spans"]]
    values["rows"] = [[[span[:known] for span in cell] for cell in row] for row in values["rows"]]
    values["picture"] = values["picture"] and values["picture"][: len(Picture._fields)]
    return [values[name] for name in Block._fields]


def _pictures(record: PageRecord, blob: bytes) -> dict[str, bytes]:
    """The pictures that are whole. They end the blob."""
    start, whole = len(blob) - sum(each.size for each in record.pictures), {}
    for each in record.pictures:
        data = blob[start : start + each.size]
        if zlib.crc32(data) == each.crc:
            whole[each.url] = data
        start += each.size
    return whole


def _source_record(reply: Exchange) -> SourceRecord:
    kept = (each for each in reply.headers if re.match("(?i)(content|transfer)-", each[0]))
    return SourceRecord(tuple(kept), reply.charset, is_cut=bool(reply.fault))


def _source(record: PageRecord, blob: bytes) -> tuple[Exchange, ...]:
    """The reply that the page was read from, if it was kept and is whole."""
    with contextlib.suppress(zlib.error):
        if source := record.source:
            first = zlib.decompressobj()
            first.decompress(blob)
            body = zlib.decompress(first.unused_data)
            request, fault = Request("GET", record.final_url), Fault("cut-off")
            reply = Exchange(request, 200, source.headers, body, charset=source.charset)
            return (replace(reply, fault=fault) if source.is_cut else reply,)
    return ()
