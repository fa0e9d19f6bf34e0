"""What is not to be remembered, or is forgotten, leaves no word in the database's files."""

import random
import time

import pytest

from engine.model.page import USUAL, ReadOptions
from engine.model.saved import Position, SavedPage
from engine.store import erasing, page_index, reading
from engine.store.clock import DAY
from engine.store.sends import Send, SendsStore
from tests.support.articles import article, prose
from tests.support.library import add_note, quotes, read, stored, titles

URL = "https://0xqzsite.example/1xqzpath"
SECRET = article(["2xqzword", *prose(1, 2), "3xqzlast"], URL, "4xqztitle")


def damage(engine, home):
    engine.close()
    with (home / "seekpane.db").open("r+b") as file:
        file.write(bytes(100))


def setting(text):
    async def change(engine, home):
        (home / "settings.toml").write_text(text)
        await engine.history.find()

    return change


WAYS = {
    "the page": lambda engine, _: engine.library.forget_page(f"{URL}#part"),
    "the site": lambda engine, _: engine.library.forget_site("0xqzsite.example"),
    "clearing": lambda engine, _: engine.history.forget(),
    "no history": setting("history-days = 0"),
    "no pages": setting("remember-pages = false"),
    "fewer days": setting("history-days = 30"),
}


@pytest.mark.parametrize("was_damaged", [False, True])
@pytest.mark.parametrize("forget", WAYS.values(), ids=WAYS)
async def test_forgetting_leaves_no_word_and_keeps_what_is_saved(engine, home, forget, was_damaged):
    kept = article(["oolong"], "https://kept.example/", "Kept")
    await read(engine, kept)
    await engine.library.save(kept)
    await read(engine, article(["5xqzolder", *prose(1, 2), "3xqzlast"], URL, "4xqztitle"))
    await read(engine, SECRET)
    await engine.database.write(lambda db: db.execute(f"UPDATE pages SET read = read - {40 * DAY}"))
    if was_damaged:
        damage(engine, home)
    assert len(await engine.library.recall("2xqzword")) == 1
    await forget(engine, home)
    await engine.history.finish()
    assert b"xqz" not in stored(home)
    assert await engine.library.kept_copy(URL) is None
    assert titles(await engine.library.recall("oolong")) == ["Kept"]
    assert len(engine.database.set_aside_files()) == was_damaged


@pytest.mark.parametrize("text", ["history-days = 0", "remember-pages = false"])
async def test_a_setting_keeps_a_page_from_being_remembered(engine, home, text):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text(text)
    assert not await read(engine, SECRET)
    assert b"xqz" not in stored(home)


async def test_a_private_a_locked_and_a_just_cleared_page_are_not_remembered(engine, home):
    remember, began = engine.library.remember, time.time()
    assert not await remember(SECRET, USUAL, private=iter([False, True]).__next__)
    locked = article(["2xqzword"], URL, page_count=1)
    assert not await read(engine, locked, ReadOptions(password="open"))
    await engine.history.forget()
    assert not await remember(SECRET, USUAL, private=lambda: False, began=began)
    assert b"xqz" not in stored(home)


async def test_the_text_that_was_read_of_a_bookmark_goes_with_history(engine, home):
    saved = await engine.library.add(SavedPage("https://a.example/", "Mine"))
    await read(engine, article(["2xqzword"], saved.url, "Theirs"))
    assert titles(await engine.library.recall("2xqzword")) == ["Mine"]
    await engine.history.forget()
    assert (await engine.library.find(), b"xqz" in stored(home)) == ([saved], False)


async def test_a_page_with_notes_outlives_history(engine):
    await read(engine, SECRET)
    await add_note(engine, (await engine.library.pages_read())[0].id)
    await engine.history.forget()
    assert await engine.library.pages_read() == []
    assert (await engine.library.kept_copy(URL)).page.text == SECRET.text
    assert await quotes(engine) == ["a quote"]


async def test_deleting_a_saved_page_takes_its_reading_and_notes_and_undo_brings_them(engine, home):
    await read(engine, SECRET)
    saved, *_ = await engine.library.save(article(["2xqzword"], f"{URL}#part"))
    await add_note(engine, saved.id, "6xqzquote")
    gone = await engine.library.delete(saved.id)
    assert b"xqz" not in stored(home)
    for _ in range(2):
        assert await engine.library.undo(gone)
    assert await engine.library.find("2xqzword") == [saved]
    assert (await quotes(engine), len(await engine.library.pages_read())) == (["6xqzquote"], 1)


async def test_a_page_whose_record_is_damaged_is_forgotten_whole(engine, home):
    await read(engine, SECRET)
    await engine.database.write(lambda db: db.execute("UPDATE pages SET page = x'00'"))
    await read(engine, article(["oolong"]))
    await engine.library.forget_page(URL)
    assert (b"xqz" in stored(home), len(await engine.library.recall("oolong"))) == (False, 1)


async def test_forgetting_a_site_takes_its_subdomains_only_and_can_be_undone(engine, monkeypatch):
    monkeypatch.setattr(page_index, "PART", 2)
    hosts = (
        "a.example",
        "www.a.example/b",
        "docs.A.example",
        "nota.example",
        "b.example/a.example",
    )
    for host in hosts:
        await read(engine, article(["oolong"], f"https://{host}", host))
    await engine.library.set_position("https://a.example", Position(3, 4))
    before = await engine.library.recall("oolong")
    gone = await engine.library.forget_site("a.example")
    assert sorted(titles(await engine.library.recall("oolong"))) == sorted(hosts[3:])
    assert await engine.library.undo(gone)
    assert await engine.library.recall("oolong") == before
    assert await engine.library.position("https://a.example") == (3, 4)


async def test_no_stray_copy_stays_in_a_file_too_large_to_rewrite_each_time(
    engine, home, monkeypatch
):
    monkeypatch.setattr(erasing, "LARGEST_REWRITTEN", 0)
    pick = random.Random(1)
    sites = [f"xq{number:02}z.example" for number in range(12)]
    for number in range(500):
        url = f"https://{pick.choice(sites)}/{pick.random()}"
        await read(engine, article(prose(number, pick.choice([1, 2, 5])), url, f"Page {number}."))
    for site in sites:
        await engine.library.forget_site(site)
        assert site.encode() not in stored(home)


@pytest.mark.parametrize("kind", ["search", "note", "send"])
async def test_a_large_file_is_rewritten_for_a_stray_copy_of_anything_deleted(
    engine, search, home, monkeypatch, kind
):
    monkeypatch.setattr(erasing, "LARGEST_REWRITTEN", 0)
    if kind == "search":
        deleting = engine.history.forget_search((await search("5xqzstray")).history_id)
    elif kind == "note":
        await read(engine, SECRET)
        await add_note(engine, 1, "5xqzstray")
        deleting = engine.notes.delete(1)
    else:
        sends = SendsStore(engine.database)
        await sends.add(Send("a", "b", "5xqzstray", "", False, "opened", time.time()), lambda: True)
        deleting = sends.delete(1)

    def leave_stray_copy(db):
        db.execute("PRAGMA secure_delete = OFF")
        db.execute("INSERT INTO mappings (phone, port) VALUES ('a long 5xqzstray copy', 1)")
        db.execute("DELETE FROM mappings WHERE port = 1")
        db.execute("PRAGMA secure_delete = ON")

    await engine.database.read(leave_stray_copy)
    await deleting
    assert b"5xqzstray" not in stored(home)


async def test_a_deleted_search_comes_back_unless_history_was_cleared(engine, search):
    outcome = await search("oolong")
    before = await engine.history.find("oolong"), await engine.history.reopen(outcome.history_id)
    gone = await engine.history.forget_search(outcome.history_id)
    assert await engine.history.find() == []
    assert await engine.library.undo(gone)
    assert await engine.history.find("oolong") == before[0]
    assert await engine.history.reopen(outcome.history_id) == before[1]
    await engine.history.forget()
    assert (await engine.library.undo(gone), await engine.history.find()) == (False, [])


async def test_past_the_size_limit_the_oldest_go_first_but_never_a_saved_one(
    engine, home, monkeypatch
):
    monkeypatch.setattr(reading, "LARGEST_MB", 0.012)
    saved = article(prose(9), "https://saved.example/", "Saved")
    await read(engine, saved)
    await engine.library.save(saved)
    await read(engine, SECRET)
    for number in range(4):
        await read(engine, article(prose(number), f"https://a.example/{number}", str(number)))
    assert titles(await engine.library.pages_read()) == ["3", "2", "Saved"]
    assert b"xqz" not in stored(home)


async def test_pages_and_notes_are_carried_out_of_a_damaged_database(engine, home):
    await read(engine, SECRET)
    await engine.library.set_position(URL, Position(2, 5))
    saved, *_ = await engine.library.save(article(["oolong"]))
    await add_note(engine, saved.id)
    before = await engine.library.pages_read()
    damage(engine, home)
    assert await engine.library.pages_read() == before
    assert (await engine.library.find("oolong"), await quotes(engine)) == ([saved], ["a quote"])
    assert await engine.library.position(URL) == (2, 5)
    [notice] = engine.database.take_notices()
    assert "1 saved page and 1 page that was read and 1 highlight" in notice
