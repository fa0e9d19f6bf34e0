import random
from dataclasses import replace

from engine.model.page import Block, BlockKind, Page, PageVerdict, Picture, Span
from engine.store.page_packing import pack_page, unpack_page
from tests.support.pages import PROSE, exchange_of, html

URL = "https://example.org/news/harbour"
QUAY, WALL = "https://example.org/quay.png", "https://example.org/wall.png"
BLOCKS = (
    Block(BlockKind.PARAGRAPH, (Span("The harbour reopened."),), page=3),
    Block(BlockKind.FIGURE, (Span("The quay"),), picture=Picture(QUAY, "A quay", 640, 480)),
    Block(BlockKind.FIGURE, picture=Picture(WALL)),
)


def page(pictures, **more):
    reply = exchange_of(html(f'{PROSE}<img src="{QUAY}" alt="A quay">'))
    made = Page(URL, PageVerdict.ARTICLE, "extracted", "", URL, blocks=BLOCKS, exchanges=(reply,))
    return replace(made, pictures=pictures, **more)


async def test_a_saved_page_has_its_figures_and_their_bytes(engine, make_engine):
    await engine.library.save(page({QUAY: b"quay", WALL: b"wall", "https://gone.example/": b"x"}))
    saved = await make_engine().library.readable_copy(URL)
    assert (saved.blocks, saved.pictures) == (BLOCKS, {QUAY: b"quay", WALL: b"wall"})
    assert saved.exchanges[0].body == page({}).exchanges[0].body


async def test_saving_again_keeps_the_pictures_that_were_not_loaded_this_time(engine):
    await engine.library.save(page({QUAY: b"quay"}))
    await engine.library.save(page({WALL: b"wall"}))
    assert (await engine.library.readable_copy(URL)).pictures == {QUAY: b"quay", WALL: b"wall"}


async def test_reading_again_from_the_bytes_keeps_the_pictures(engine):
    await engine.library.save(page({QUAY: b"quay"}, reader_version=0))
    for _ in ("read again", "as it was stored then"):
        saved = await engine.library.readable_copy(URL)
        assert "granite" in saved.text and saved.pictures == {QUAY: b"quay"}


async def test_a_picture_past_the_limit_is_reported_and_pushes_out_no_saved_one(engine):
    await engine.library.save(page({WALL: bytes(11_000_000)}))
    saving = await engine.library.save(page({QUAY: bytes(10_000_000)}))
    assert "Left out 1 picture: a page keeps 20 MB" in saving.message
    assert list((await engine.library.readable_copy(URL)).pictures) == [WALL]


def test_a_damaged_picture_costs_nothing_else():
    saved = unpack_page(URL, pack_page(page({QUAY: b"quay", WALL: b"wall"}))[:-1] + b"!")
    assert (saved.blocks, saved.pictures) == (BLOCKS, {QUAY: b"quay"})


async def test_deleting_a_page_leaves_none_of_its_pictures_on_disk(engine, home):
    data = random.Random(1).randbytes(50_000)

    def is_on_disk():
        files = [each.read_bytes() for each in home.rglob("*") if each.is_file()]
        return any(data[at : at + 32] in file for file in files for at in range(0, 50_000, 999))

    saving = await engine.library.save(page({QUAY: data}))
    assert is_on_disk()
    await engine.library.delete(saving.saved.id)
    assert not is_on_disk()


SCAN = page({}, verdict=PageVerdict.SCANNED, blocks=(), page_count=12)


async def test_a_scan_is_saved_with_its_verdict_its_pages_and_its_bytes(engine):
    assert (await engine.library.save(SCAN)).saved.offline
    saved = await engine.library.readable_copy(URL)
    assert (saved.verdict, saved.page_count) == ("scanned", 12)
    assert saved.exchanges[0].body == SCAN.exchanges[0].body


async def test_a_saved_scan_gives_way_to_neither_a_notice_nor_fewer_pages(engine):
    await engine.library.save(SCAN)
    assert "no longer gives a PDF" in (await engine.library.save(page({}))).message
    assert "only 11 of its 12" in (await engine.library.save(replace(SCAN, page_count=11))).message
    assert (await engine.library.readable_copy(URL)).page_count == 12
