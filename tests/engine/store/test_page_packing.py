import json
import zlib
from dataclasses import replace

from engine.model.page import Block, BlockKind, Span
from engine.net.exchange import Fault
from engine.reader.judge import judge
from engine.store.page_packing import pack_page, unpack_page
from tests.support.pages import exchange_of, html

URL = "https://example.org/news/harbour"


def read(reply):
    return replace(judge(URL, reply), exchanges=(reply,))


async def test_a_saved_page_keeps_the_bytes_that_it_came_from(engine):
    headers = {"Content-Type": "text/html; charset=cp1252", "X-Visitor": "anne"}
    reply = exchange_of(html(title="Café").encode("cp1252"), headers=headers)
    saved, *_ = await engine.library.save(read(reply))
    [source] = (await engine.library.page(saved.id)).exchanges
    assert (source.body, judge(URL, source).title) == (reply.body, "Café")
    assert "anne" not in str(source.headers)


def test_the_bytes_of_a_cut_page_still_read_as_cut():
    reply = replace(exchange_of(html()[:-99]), fault=Fault("cut-off"))
    assert judge(URL, *unpack_page(URL, pack_page(read(reply))).exchanges).partial


def test_damage_to_the_bytes_leaves_the_text():
    page = read(exchange_of(html()))
    stored = unpack_page(URL, pack_page(page)[:-20])
    assert (stored.blocks, stored.exchanges) == (page.blocks, ())


def test_a_kind_or_field_of_a_later_release_is_read_as_text():
    span = [*Span("Tides", bold=True), "a later field"]
    block = {"kind": "hologram", "spans": [span], "depth_of_field": 3}
    record = {"final_url": URL, "title": "Tides", "blocks": [block]}
    page = unpack_page(URL, zlib.compress(json.dumps(record).encode()))
    assert page.blocks == (Block(BlockKind.PARAGRAPH, (Span("Tides", bold=True),)),)
