"""Nothing that was saved is lost to a later save, export, deletion or Undo."""

import json
import os
import zlib
from dataclasses import replace

import pytest

from engine.base.errors import DamagedRecord, SeekpaneError, UsageError
from engine.formats import bookmarks
from engine.model.page import Block, BlockKind, Picture
from engine.model.saved import SavedPage
from engine.store import facts
from engine.store.page_packing import unpack_page
from tests.support.articles import article, prose
from tests.support.library import read, stored, titles
from tests.support.pages import exchange_of

TEXT = prose(1)
PAGE = article(TEXT)
TEA, RUM = (SavedPage(f"https://{each}.example/", each, time=1) for each in ("tea", "rum"))


async def highlight(engine, note):
    return (await engine.notes.add(PAGE, (1, 0), (1, 31), note)).placed.note


async def test_a_link_that_is_not_on_the_web_is_not_saved(engine):
    with pytest.raises(UsageError, match="http or https"):
        await engine.library.save(article(TEXT, "file:///notes.html"))
    assert await engine.library.find() == []


async def test_a_saved_link_does_not_pass_off_text_that_was_only_read(engine):
    await read(engine, PAGE)
    saved = await engine.library.add(SavedPage(PAGE.url, PAGE.title))
    assert (saved.offline, await engine.library.page(saved.id)) == (False, None)


async def test_the_text_stays_if_a_newer_reader_finds_none_in_its_bytes(engine):
    old = replace(PAGE, reader_version=0, exchanges=(exchange_of("<html></html>"),))
    saved, *_ = await engine.library.save(old)
    for _ in ("read again", "as it is stored afterwards"):
        assert (await engine.library.page(saved.id)).text == PAGE.text


async def test_text_that_was_read_again_does_not_bring_a_deleted_page_back(engine):
    saved, *_ = await engine.library.save(PAGE)
    await engine.library.delete(saved.id)
    await engine.library.replace_text(saved.id, PAGE)
    assert await engine.library.find() == await engine.library.recall(TEXT[0][:7]) == []


@pytest.mark.parametrize(
    "use",
    [
        lambda library, page: library.page(page),
        lambda library, page: library.label(page, ["tea"], "mine"),
        lambda library, page: library.delete(page),
    ],
    ids=["open", "label", "delete"],
)
async def test_the_id_of_a_page_that_was_only_read_is_no_saved_page(engine, use):
    await read(engine, PAGE)
    [only_read] = await engine.library.pages_read()
    for page in (only_read.id, 99):
        with pytest.raises(UsageError, match=f"no saved page {page}"):
            await use(engine.library, page)
    assert await engine.library.pages_read() == [only_read]


@pytest.mark.parametrize(
    ("count", "said"), [(None, "no longer gives a PDF"), (3, "only 3 of its 10 pages")]
)
async def test_a_saved_pdf_gives_way_to_no_web_page_and_no_excerpt(engine, count, said):
    await engine.library.save(replace(PAGE, page_count=10))
    saving = await engine.library.save(replace(PAGE, page_count=count))
    assert said in saving.message
    assert (await engine.library.page(saving.saved.id)).page_count == 10


async def test_a_picture_that_its_own_link_holds_is_not_stored_twice(engine):
    inline = "data:image/png;base64,AAAA"
    figure = Block(BlockKind.FIGURE, picture=Picture(inline))
    page = replace(PAGE, blocks=(*PAGE.blocks, figure), pictures={inline: bytes(3)})
    await engine.library.save(page)
    saved = await engine.library.readable_copy(PAGE.url)
    assert (saved.blocks[-1], saved.pictures) == (figure, {})


@pytest.mark.parametrize("block", [{"spans": 7}, {"level": "high"}], ids=str)
def test_a_record_with_a_damaged_block_is_reported_as_damaged(block):
    record = {"final_url": PAGE.url, "title": "", "blocks": [{"kind": "paragraph", **block}]}
    with pytest.raises(DamagedRecord):
        unpack_page(PAGE.url, zlib.compress(json.dumps(record).encode()))


async def test_a_row_whose_title_is_damaged_costs_no_other_page(engine):
    await engine.library.add_links([TEA, RUM])
    sql = "UPDATE pages SET title = x'ff00' WHERE title = 'rum'"
    await engine.database.write(lambda db: db.execute(sql))
    assert "tea" in titles(await engine.library.find())
    assert engine.database.take_notices()


@pytest.mark.parametrize(
    "lost",
    ["DROP TABLE page_words_0", "INSERT INTO page_words_0 (page_words_0) VALUES ('delete-all')"],
)
async def test_a_page_that_the_index_has_lost_is_found_again_once_it_changes(engine, lost):
    saved, *_ = await engine.library.save(PAGE)
    await engine.database.write(lambda db: db.execute(lost))
    assert await engine.library.find(TEXT[0][:7]) == []
    await engine.library.label(saved.id, ["tea"], None)
    assert titles(await engine.library.find(f"tea {TEXT[0][:7]}")) == [PAGE.title]
    assert engine.database.take_notices() == ()


async def test_clearing_a_history_of_many_pages_leaves_the_saved_one_findable(engine, home):
    await engine.library.save(PAGE)
    for number in range(3):
        await read(engine, article(["xqzword", TEXT[0]], f"https://read.example/{number}", "Read"))
    await engine.history.forget()
    assert titles(await engine.library.recall(TEXT[0][:7])) == [PAGE.title]
    assert b"xqzword" not in stored(home)


async def test_undoing_a_forgetting_does_not_bring_back_a_page_deleted_since(engine):
    await read(engine, PAGE)
    saved, *_ = await engine.library.save(PAGE)
    gone = await engine.library.forget_page(PAGE.url)
    assert gone.saved == 1
    await engine.library.delete(saved.id)
    await engine.library.undo(gone)
    assert await engine.library.find() == await engine.library.pages_read() == []


async def test_a_saved_page_lists_its_own_notes(engine):
    note = await highlight(engine, "mine")
    other = await engine.library.add(TEA)
    saved = await engine.library.by_link(PAGE.url)
    assert [await engine.notes.of_saved(each.id) for each in (saved, other)] == [[note], []]


async def test_a_deletion_warns_if_its_traces_cannot_be_erased(engine, monkeypatch):
    async def full_disk(*_):
        raise OSError("No space left on device")

    note = await highlight(engine, "mine")
    saved = await engine.library.by_link(PAGE.url)
    monkeypatch.setattr("engine.store.erasing.rewrite", full_disk)
    assert "traces of it may remain" in (await engine.notes.delete(note.id)).traces
    assert await engine.notes.find() == []
    assert "traces of it may remain" in (await engine.library.delete(saved.id)).traces
    assert await engine.library.find() == []


async def test_an_import_says_that_its_file_is_cut_short(engine, tmp_path):
    whole = bookmarks.write_bookmarks([TEA, RUM])
    (file := tmp_path / "cut.html").write_bytes(whole[: whole.rindex(b"<DT>")])
    said = await engine.library.import_file(file)
    assert "Imported 1 bookmark," in said and "cut short" in said


def links_in(file):
    return {each.url for each in bookmarks.read_bookmarks(file).entries}


@pytest.mark.parametrize(
    "before", [None, b"", bookmarks.write_bookmarks([RUM])], ids=["none", "empty", "older"]
)
async def test_an_export_writes_what_is_saved(engine, tmp_path, before):
    file = tmp_path / "out.html"
    if before is not None:
        file.write_bytes(before)
    await engine.library.add(TEA)
    assert await engine.library.export_file(file) == "Exported 1 bookmark to out.html."
    assert links_in(file) == {TEA.url}


async def test_an_empty_library_is_not_exported_over_a_file(engine, tmp_path):
    (file := tmp_path / "out.html").write_bytes(bookmarks.write_bookmarks([TEA]))
    with pytest.raises(SeekpaneError, match="Nothing is saved"):
        await engine.library.export_file(file)
    assert links_in(file) == {TEA.url}


async def test_after_a_loss_an_earlier_export_stays_until_it_is_imported(engine, tmp_path):
    (file := tmp_path / "out.html").write_bytes(bookmarks.write_bookmarks([TEA, RUM]))
    os.utime(file, (1_700_000_000, 1_700_000_000))
    await engine.library.add(TEA)
    await engine.database.write(lambda db: facts.remember(db, facts.SAVED_LOST, 1_700_000_001))
    with pytest.raises(SeekpaneError, match="1 bookmark that Seekpane lacks"):
        await engine.library.export_file(file)
    assert links_in(file) == {TEA.url, RUM.url}
    await engine.library.import_file(file)
    assert await engine.library.export_file(file) == "Exported 2 bookmarks to out.html."


async def test_a_fragment_names_the_same_saved_page_unless_it_is_a_route(engine):
    await engine.library.save(article(prose(1), "https://a.example/app#top"))
    assert await engine.library.at_address("https://a.example/app#end")
    assert not await engine.library.at_address("https://a.example/app#/usage")
