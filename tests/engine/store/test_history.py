import asyncio
import json
import threading
import time
import zlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.base.errors import UsageError
from engine.core import Engine
from engine.formats import plain
from engine.store import history
from tests.support.services import BACKENDS, links


def on_disk(home):
    return b"".join(path.read_bytes() for path in home.iterdir())


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("CAFE", ["café au lait"]),
        ("lait caf", ["café au lait"]),
        ("天気", ["東京の天気予報"]),
        ("++", ["c++ AND"]),
        ("AND", ["c++ AND"]),
        ("zebra", []),
    ],
)
async def test_history_is_searched_by_words(search, engine, services, words, found):
    services.serve("wikipedia", "empty")
    for text in ("café au lait", "東京の天気予報", "c++ AND"):
        await search(text, "wikipedia")
    assert [each.query for each in await engine.history.find(words)] == found


async def test_titles_are_searched_but_only_queries_complete(search, engine):
    await search("first words")
    await search("first words")
    assert len(await engine.history.find("shielding")) == 2
    assert await engine.history.complete("shield") == []
    assert await engine.history.complete("fir") == ["first words"]


@given(text=st.text("\"*^:(){}-+ \x00aNEAROT,'", max_size=12) | st.text(max_size=8))
async def test_nothing_typed_is_read_as_syntax(engine, text):
    assert await engine.history.find(text) == []


async def test_a_search_reopens_offline_and_recent_ones_keep_their_replies(
    search, make_engine, services, monkeypatch
):
    monkeypatch.setattr(history, "WITH_REPLIES", 1)
    old, recent = await search("old"), await search("recent")
    services.seen.clear()
    engine = make_engine()
    assert await engine.history.reopen(recent.history_id) == recent
    reopened = await engine.history.reopen(old.history_id)
    assert (reopened.results, reopened.attempts[0].exchanges[0].body) == (old.results, b"")
    assert not services.seen


@pytest.mark.parametrize("everything", [True, False])
async def test_deleting_leaves_no_trace(
    search, engine, make_engine, services, searxng, home, everything
):
    services.serve("searxng", lambda seen: links(f"https://{seen.query}.example/"))
    await search("keepme", on=make_engine())  # whose connection stays open
    outcome = await search("zqxjkvbw")
    assert b"zqxjkvbw" in on_disk(home)
    await engine.history.forget(None if everything else outcome.history_id)
    assert b"qxj" not in on_disk(home)
    assert [each.query for each in await engine.history.find()] == (
        [] if everything else ["keepme"]
    )
    assert not engine.log.entries
    assert not (await search("zqxjkvbw")).attempts[0].cached


async def test_private_mode_stores_nothing(search, engine, home):
    await search("zqxjkvbw", private=True)
    assert b"zqxjkvbw" not in on_disk(home)
    assert await engine.history.find() == []
    assert not (await search("zqxjkvbw")).attempts[0].cached


async def test_history_is_kept_for_ninety_days(search, engine):
    outcome = await search("new")
    for days in (89, 91):
        old = history.History(engine.database, lambda days=days: time.time() - days * 86400)
        await old.save(replace(outcome, history_id=None))
    assert len(await engine.history.find()) == 2
    engine.settings_file.change({"history-days": 30})
    assert len(await engine.history.find()) == 1


async def test_an_expired_search_cannot_be_opened_and_leaves_the_index(search, engine):
    outcome = await search("xylophone")
    engine.settings_file.change({"history-days": 0})
    with pytest.raises(UsageError, match="History has no search"):
        await engine.history.reopen(outcome.history_id)
    index = await engine.database.read(lambda db: db.execute("SELECT * FROM words_data").fetchall())
    assert "xylophone" not in repr(index)


async def test_a_search_that_is_running_when_history_is_cleared_is_not_stored(
    search, make_engine, services, searxng, home
):
    gate = threading.Event()
    services.serve("searxng", links("https://a.example/").but(gate=gate))
    running = asyncio.create_task(search("zqxjkvbw"))
    while not services.seen:
        await asyncio.sleep(0.01)
    await make_engine().history.forget()
    gate.set()
    assert (await running).results
    assert b"zqxjkvbw" not in on_disk(home)


async def test_a_reopened_search_obeys_todays_site_rules(search, engine, services, searxng, cli):
    services.serve("searxng", links("https://spam.example/", "https://good.example/"))
    await search()
    cli("config", "set", "blocked-sites", "spam.example")
    reopened = cli("history", "--open", "1", "--format", "json").json
    assert ([each["url"] for each in reopened["results"]], reopened["hidden"]) == (
        ["https://good.example/"],
        1,
    )


async def test_a_search_from_a_backend_that_was_removed_still_reopens(search):
    outcome = await search("a", "hackernews")
    without = Engine(backends=[each for each in BACKENDS.values() if each.id != "hackernews"])
    reopened = await without.history.reopen(outcome.history_id)
    without.close()
    assert reopened.results == outcome.results
    assert "[Hacker News" in plain.text(reopened)


async def test_stored_replies_are_zlib_compressed_json(search, engine):
    """The format is a promise: an older Seekpane, or any other tool, may read it."""
    await search()
    for column in ("outcome FROM searches", "exchanges FROM replies", "exchanges FROM cache"):
        [blob] = await engine.database.read(
            lambda db, c=column: db.execute(f"SELECT {c}").fetchone()
        )
        assert json.loads(zlib.decompress(blob))
