"""A backup holds all but the secrets, and restoring it only ever adds."""

import base64
import contextlib
import gzip
import json
import os
import sqlite3
import subprocess
import sys
import zlib
from dataclasses import replace

import pytest

from engine.backup import dumping
from engine.base.errors import SeekpaneError, UsageError
from engine.core import Engine
from engine.model.page import USUAL, Block, BlockKind, Picture
from engine.model.saved import SavedPage
from engine.net.exchange import Exchange, Request
from tests.support.articles import article, prose

PICTURE = "https://site.example/p.png"
SOURCE = """name = "Wiki"  # the old key was hunter2-comment
url = "https://wiki.example/s?q={query}&sort_key=relevance&api_key=hunter2-field"
format = "feed"
[headers]
Accept = "text/xml"
Authorization = "Bearer hunter2-header"
X-Id = "hunter2aaaa1111bbbb"
"""


def illustrated():
    page = article(prose(1))
    figure = Block(BlockKind.FIGURE, picture=Picture(PICTURE))
    reply = Exchange(Request("GET", page.url), 200, (), b"<p>source")
    pictures = {PICTURE: b"\x89PNG"}
    return replace(page, blocks=(*page.blocks, figure), exchanges=(reply,), pictures=pictures)


@pytest.fixture
def new(tmp_path):
    """An engine in a new home."""
    with contextlib.closing(Engine({**os.environ, "SEEKPANE_HOME": str(tmp_path / "new")})) as made:
        yield made


@pytest.fixture
async def backup(engine, search, home, tmp_path):
    await search("oolong")
    await engine.history.finish()
    await engine.notes.add(illustrated(), (1, 0), (2, 7), "my\nnote")
    read = article(prose(2), url="https://site.example/read")
    await engine.library.remember(read, USUAL, private=lambda: False)
    await engine.editor.change({"history-days": 400, "preview": True, "blocked-sites": "a.example"})
    for name, text in (("sources/wiki.toml", SOURCE), ("lists/spam.sites", "b.example\tblock\n")):
        (home / name).parent.mkdir()
        (home / name).write_text(text)
    await engine.backup.write(tmp_path / "all.seekpane")
    return tmp_path / "all.seekpane"


def lines_of(backup):
    return [json.loads(each) for each in gzip.decompress(backup.read_bytes()).splitlines()]


def rewrite(backup, kind, **changes):
    lines = [each | changes if each.get("type") == kind else each for each in lines_of(backup)]
    backup.write_bytes(gzip.compress("".join(f"{json.dumps(e)}\n" for e in lines).encode()))


def state(engine):
    with contextlib.closing(sqlite3.connect(engine.folders.database)) as db:
        rows = list(db.iterdump())
    files = (each for each in engine.folders.config.rglob("*") if each.is_file())
    return rows, {e: e.read_bytes() for e in files if not e.name.startswith("seekpane.db")}


async def test_everything_comes_back_in_a_new_home_and_only_once(engine, backup, new):
    assert sys.platform == "win32" or backup.stat().st_mode & 0o777 == 0o600
    await new.backup.restore(backup)
    once = state(new)
    assert (await new.backup.restore(backup)).startswith("There was nothing new")
    assert state(new) == once

    assert await new.notes.find() == await engine.notes.find()
    page = await new.library.readable_copy(illustrated().url)
    assert (page.pictures, page.exchanges[0].body) == (illustrated().pictures, b"<p>source")
    [read] = await new.library.recall(prose(2)[9].split()[5])
    assert read.url == "https://site.example/read"
    [past] = await new.history.find("oolong")
    original = await engine.history.reopen(1)
    assert (await new.history.reopen(past.id)).results == original.results != ()
    assert await new.config.settings() == await engine.config.settings()
    assert "wiki" in new.catalog and new.lists.sizes() == {"spam.sites": 1}


async def test_no_secret_is_in_it_and_its_own_home_finds_nothing_new(
    engine, backup, search, searxng, setenv
):
    setenv(TAVILY_API_KEY="tvly-hunter2-key")
    await search("https://me:hunter2@host.example/ tea", "tavily")
    await engine.history.finish()
    url = "https://me:hunter2@site.example/private"
    await engine.library.save(article(prose(3), url=url, final_url=url))
    bangs = {"a": "https://me:hunter2@a.example/?q=%s", "k": "https://k.example/%s?token=hunter2"}
    engine.settings_file.change({"searxng-url": "http://hunter2.example", "bangs": bangs})
    assert "wiki.toml is there without its key" in await engine.backup.write(backup)

    lines = lines_of(backup)
    records = [zlib.decompress(base64.b64decode(e["record"])) for e in lines if "record" in e]
    assert len(records) == 5 and "hunter2" not in f"{lines} {records}"
    assert "sort_key=relevance&api_key={secret}" in str(lines)
    before = state(engine)
    await engine.backup.restore(backup)
    assert state(engine) == before


async def test_restoring_keeps_what_the_user_has(backup, new):
    own = article([*prose(1), "More."])
    await new.notes.add(own, (1, 0), (2, 7), "my other note")
    await new.editor.change({"preview": False})
    new.lists.write("spam", ".sites", [("c.example", "block")], backup)
    new.folders.sources.mkdir()
    (new.folders.sources / "Wiki.toml").write_text("mine")
    assert "stay as you have them: preview" in await new.backup.restore(backup)
    settings = await new.config.settings()
    assert (settings.preview, settings.history_days) == (False, 400)
    assert (await new.library.readable_copy(own.url)).text == own.text
    assert [each.note.note for each in await new.notes.find()] == ["my other note\nmy\nnote"]
    assert list(new.lists.sizes()) == ["spam-2.sites", "spam.sites"]
    assert [each.read_text() for each in new.folders.sources.iterdir()] == ["mine"]


async def test_a_setting_that_would_delete_history_is_not_taken(backup, new):
    await new.library.remember(article(prose(4), url="https://a.example/"), USUAL, private=bool)
    rewrite(backup, "settings", values={"history-days": 0, "remember-pages": False})
    await new.backup.restore(backup)
    assert len(await new.library.pages_read()) == 2


async def test_where_no_history_is_kept_only_saved_pages_come_back(backup, new):
    await new.editor.change({"history-days": 0})
    assert "Left out 2 items of history" in await new.backup.restore(backup)
    assert "oolong" not in str(state(new)) and len(await new.notes.find()) == 1


async def test_a_damaged_newer_or_misnamed_backup_changes_nothing(backup, new):
    whole = backup.read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in (0, 40, 5000, -6)]
    cut = gzip.compress(gzip.decompress(whole).rsplit(b"\n", 2)[0] + b"\n")
    for content in (*flipped, whole[:-1], whole[: len(whole) // 2], cut, b"", b"SQLite"):
        backup.write_bytes(content)
        with pytest.raises(UsageError, match="damaged"):
            await new.backup.restore(backup)
    for kind, changes, reason in (
        (None, {"version": 2}, "newer"),
        ("settings", {"values": {"a-later-setting": 1}}, "newer"),
        ("settings", {"values": {"history-days": "many"}}, "damaged"),
        ("search", {"record": "AAAA"}, "damaged"),
        ("page", {"url": "file:///a"}, "damaged"),
        ("source", {"id": "../outside"}, "damaged"),
        ("list", {"name": "..\\outside"}, "damaged"),
        ("list", {"name": str(backup.parent / "outside")}, "damaged"),
        ("list", {"ending": ".py"}, "damaged"),
    ):
        backup.write_bytes(whole)
        rewrite(backup, kind, **changes)
        with pytest.raises(UsageError, match=reason):
            await new.backup.restore(backup)
    assert not new.folders.config.exists() and not list(backup.parent.glob("outside*"))


async def test_a_good_backup_is_not_replaced_by_an_empty_or_a_failed_one(
    engine, backup, new, monkeypatch
):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    good = backup.read_bytes()
    with pytest.raises(SeekpaneError, match="left as it is"):
        await new.backup.write(backup)
    with pytest.raises(UsageError, match="own files"):
        await engine.backup.write(engine.folders.database)
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(SeekpaneError, match=r"Cannot write .*No space"):
        await engine.backup.write(backup)
    assert backup.read_bytes() == good and not list(backup.parent.glob(".seekpane-*"))


async def test_it_shows_one_moment_while_another_program_writes(engine, backup, monkeypatch):
    header = dumping.Dump.header

    def then_write(dump):
        counted = header(dump)
        engine.database.run(lambda db: db.execute("DELETE FROM notes"))
        return counted

    monkeypatch.setattr(dumping.Dump, "header", then_write)
    await engine.backup.write(backup)
    assert sum(len(each.get("notes", ())) for each in lines_of(backup)[1:]) == 1


KILLED = """
import os, sys
from app import cli
from engine.store import pages
merge = pages.merge
def merge_and_die(db, row):
    page = merge(db, row)
    return os._exit(9) if row.url.endswith("/70") else page
pages.merge = merge_and_die
cli.run(["restore", sys.argv[1]])
"""


async def test_a_restore_that_was_killed_is_finished_by_the_next(engine, backup, new, cli, setenv):
    await engine.library.add_links([SavedPage(f"https://a.example/{n}", "A") for n in range(120)])
    assert cli("backup", backup).returncode == 0
    setenv(SEEKPANE_HOME=str(new.folders.config))
    assert subprocess.run([sys.executable, "-c", KILLED, backup], timeout=60).returncode == 9
    assert 0 < await new.library.count() < 70
    assert cli("restore", backup).returncode == 0
    restored, original = await new.library.find(), await engine.library.find()
    assert [each.url for each in restored] == [each.url for each in original]
    assert len(await new.notes.find()) == 1
    assert new.database.run(lambda db: db.execute("PRAGMA integrity_check").fetchone()) == ("ok",)


async def test_a_searxng_users_queries_stay_private_until_the_address_is_stored_again(
    engine, backup, new, search, services
):
    engine.settings_file.change({"searxng-url": "http://mine.example"})
    await engine.backup.write(backup)
    assert "searxng-url" in await new.backup.restore(backup)
    services.seen.clear()
    outcome = await search(on=new)
    assert not services.seen and "store it again" in outcome.message
    await new.vault.store(new.catalog["searxng"].needs, f"{services.url}/searxng")
    assert (await search(on=new)).status == "ok"
