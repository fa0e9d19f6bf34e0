"""What is deleted leaves no word in any of the database's files."""

import time

import pytest

from engine.model.saved import SavedPage
from engine.store.sends import Send, SendsStore
from tests.support.articles import article, prose, served


def stored(home):
    return b"".join(path.read_bytes() for path in home.iterdir() if path.is_file())


def damage(engine, home):
    engine.close()
    with (home / "seekpane.db").open("r+b") as file:
        file.write(bytes(100))


@pytest.mark.parametrize("was_damaged", [False, True])
async def test_a_deleted_page_leaves_no_word_of_any_of_its_copies(engine, home, was_damaged):
    await engine.library.save(article(prose(2), "https://other.example/", "Unrelated"))
    await engine.library.save(article([*prose(1), "0xqzfirst"], "https://1xqzlink.example/"))
    page = article([*prose(1), "2xqzsecond"], "https://1xqzlink.example/", "3xqztitle")
    saved, *_ = await engine.library.save(page)
    await engine.library.label(saved.id, ["4xqztag"], "5xqznote")
    if was_damaged:
        damage(engine, home)
    assert b"xqz" in stored(home)
    await engine.library.delete(saved.id)
    assert b"xqz" not in stored(home)
    assert [each.title for each in await engine.library.find(prose(2)[0][:7])] == ["Unrelated"]
    kept = [each.read_bytes() for each in engine.database.set_aside_files()]
    assert [b"Unrelated" in each for each in kept] == ([True] if was_damaged else [])


async def test_no_copy_of_a_deleted_row_stays_in_the_files_free_space(engine, home):
    saved = await engine.library.add(SavedPage("https://a.example/", "A", note="zqxjkvbw " * 2000))
    await engine.database.read(lambda db: db.execute("PRAGMA secure_delete = OFF").close())
    await engine.library.delete(saved.id)
    assert b"zqxjkvbw" not in stored(home)


@pytest.mark.parametrize("which", [1, None], ids=["one", "all"])
async def test_deleting_a_search_forgets_which_of_its_results_were_opened(engine, search, which):
    url = (await search()).results[0].url
    await engine.history.note_visit(url)
    assert await engine.history.visited([url]) == {url}
    await engine.history.forget(which)
    assert await engine.history.visited([url]) == set()


async def test_a_deleted_page_leaves_the_cache(engine, services):
    services.serve("page", served(prose(1)))
    link = f"{services.url}/page/0"
    saved, *_ = await engine.library.save(await engine.reader.read(link, typed=True))
    assert (await engine.reader.read(link, typed=True)).cached
    await engine.library.delete(saved.id)
    assert not (await engine.reader.read(link, typed=True)).cached


@pytest.mark.parametrize("which", [1, None], ids=["one", "all"])
async def test_a_deleted_search_leaves_the_file_that_was_set_aside(engine, search, home, which):
    await search("zqxjkvbw")
    await engine.library.add(SavedPage("https://a.example/", "Unrelated"))
    damage(engine, home)
    await engine.history.forget(which)
    assert b"zqxjkvbw" not in stored(home)
    [kept] = engine.database.set_aside_files()
    assert b"Unrelated" in kept.read_bytes()
    assert kept.stat().st_mode == (home / "seekpane.db").stat().st_mode


async def test_a_deleted_send_leaves_no_link(engine, home):
    sends = SendsStore(engine.database)
    send = Send("p", "Pixel", "https://zqxjkvbw.example/", "", False, "opened", time.time())
    await sends.add(send, lambda: True)
    await sends.delete(1)
    assert b"zqxjkvbw" not in stored(home)


@pytest.mark.parametrize("was_damaged", [False, True])
async def test_an_expired_search_leaves_no_word_in_any_file(engine, search, home, was_damaged):
    await search("zqxjkvbw")
    await engine.library.add(SavedPage("https://a.example/", "Unrelated"))
    old = time.time() - 91 * 86400

    def age(db):
        db.execute("PRAGMA secure_delete = OFF")  # as if SQLite had left a copy of the row
        db.execute("UPDATE searches SET time = ?", (old,))
        db.execute("UPDATE cache SET stored = ?", (old,))

    await engine.database.write(age)
    if was_damaged:
        damage(engine, home)
    assert b"zqxjkvbw" in stored(home) and await engine.history.find() == []
    await engine.history.finish()
    assert b"zqxjkvbw" not in stored(home)
    assert all(b"Unrelated" in each.read_bytes() for each in engine.database.set_aside_files())
