"""Wrong clocks, damaged pages, and disks that are read-only or shared."""

import contextlib
import json
import re
import sqlite3
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import pytest

from engine.store import disks, schema
from engine.store.clock import is_confirmed
from engine.store.expiry import Expiry
from engine.store.history import insert
from engine.store.page_packing import pack_page
from tests.conftest import need
from tests.support import released
from tests.support.articles import article
from tests.support.services import ROOT, SEEKPANE

DAY = 86400


def queries(found):
    return [each.query for each in found]


async def test_a_clock_that_is_a_year_ahead_for_one_run_erases_nothing(search, engine):
    await search("kept")
    for _ in range(3):
        await Expiry(engine.database, lambda: time.time() + 365 * DAY).expire(90)
    assert queries(await engine.history.find()) == ["kept"]


@pytest.mark.parametrize("how", ["a service agrees", "a day passes"])
async def test_after_a_real_year_away_history_expires(search, engine, how):
    await search("old")
    await Expiry(engine.database, lambda: time.time() + 365 * DAY).expire(
        90, confirmed=how == "a service agrees"
    )
    if how == "a day passes":
        await Expiry(engine.database, lambda: time.time() + 367 * DAY).expire(90)
    assert await engine.history.find() == []


async def test_a_service_confirms_only_a_clock_that_is_right(search):
    [exchange] = (await search("a", "wikipedia")).attempts[0].exchanges
    assert is_confirmed([exchange])
    assert not is_confirmed([replace(exchange, started=exchange.started + 365 * DAY)])


async def test_with_no_history_nothing_stays_in_the_cache_or_the_log(search, engine, home):
    await search("zqxjkvbw")
    engine.settings_file.change({"history-days": 0})
    await search("wbvkjxqz")
    await engine.history.finish()
    stored = b"".join(path.read_bytes() for path in home.glob("seekpane.db*"))
    assert b"zqxjkvbw" not in stored and b"wbvkjxqz" not in stored


async def test_a_long_expiry_hides_at_once_and_goes_on_behind(search, engine, home):
    outcome = replace(await search("zqxjkvbw", private=True), attempts=())

    def fill(db):
        for _ in range(2500):
            insert(db, outcome, time.time() - 50 * DAY)

    await search("recent")
    await engine.database.write(fill)
    engine.settings_file.change({"history-days": 10})
    assert "zqxjkvbw" not in queries(await engine.history.find())
    await engine.history.finish()
    assert queries(await engine.history.find()) == ["recent"]
    assert b"zqxjkvbw" not in b"".join(path.read_bytes() for path in home.glob("seekpane.db*"))


@pytest.mark.parametrize("table", ["cache", "words_data", "health"])
async def test_one_damaged_page_does_not_cost_the_history(search, engine, home, table):
    first = await search("one")
    sql = "SELECT rootpage FROM sqlite_master WHERE name = ?"
    [page] = await engine.database.read(lambda db: db.execute(sql, (table,)).fetchone())
    engine.close()
    with (home / "seekpane.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xa5" * 4096)
    assert "1 past search that could be read" in (await search("two")).warnings[0]
    assert queries(await engine.history.find("one")) == ["one"]
    assert (await engine.history.reopen(1)).results == first.results


def test_history_is_read_from_a_read_only_disk(home, cli):
    need("unshare", "mount")
    released.install(home)
    script = 'mount --bind -o ro "$1" "$1" && shift && exec "$@"'
    command = [
        "unshare",
        "-rm",
        "sh",
        "-c",
        script,
        "-",
        home,
        SEEKPANE,
        "history",
        "--format",
        "json",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (
        len(json.loads(done.stdout)["searches"])
        == len(cli("history", "--format", "json").json["searches"])
        > 0
    )


async def test_on_a_shared_disk_there_is_no_write_ahead_log(search, engine, home, monkeypatch):
    await search("local")
    engine.close()
    mounts = "/dev/a / ext4 rw 0 0\nserver:/homes /our\\040homes nfs4 rw 0 0\n"
    assert disks.file_system(Path("/our homes/me"), mounts) == "nfs4"
    monkeypatch.setattr(disks, "is_local", lambda _: False)
    await search("shared")
    assert [path.name for path in home.glob("seekpane.db*")] == ["seekpane.db"]
    assert queries(await engine.history.find()) == ["shared", "local"]


def test_no_statement_needs_a_sqlite_newer_than_3_34():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "engine").rglob("*.py"))
    assert not re.findall(
        r"ON CONFLICT DO|\bRETURNING\b|\) STRICT|DROP COLUMN|unixepoch|->>", source
    )


@pytest.mark.parametrize(
    ("stored", "typed", "found"),
    [
        ("Αθήνα", "αθηνα", True),
        ("ёлка", "елка", True),
        ("كِتَاب", "كتاب", True),
        ("שָׁלוֹם", "שלום", True),
        ("Straße Łódź", "strasse lodz", True),
        ("किताब", "किताब", True),
        ("कुतुब", "किताब", False),
        ("대한민국의 역사", "민국", True),
        ("대한민국", "국민", False),
        ("ພາສາລາວ", "ລາວ", True),
        ("мой", "мои", False),
        ("がっこう", "かっこう", False),
    ],
)
async def test_words_are_found_in_any_script(search, engine, stored, typed, found):
    await search(stored, "wikipedia")
    assert bool(await engine.history.find(typed)) == found


async def test_the_migration_indexes_old_words_anew(engine, home):
    home.mkdir()
    with contextlib.closing(sqlite3.connect(home / "seekpane.db", isolation_level=None)) as db:
        db.executescript(";".join(schema.STEPS[:2]) + "; PRAGMA user_version = 2")
        db.execute("INSERT INTO searches VALUES (1, 'Αθήνα', ?, 'ok', 0, '')", (time.time(),))
        db.execute("INSERT INTO words (rowid, query, titles) VALUES (1, 'Αθήνα', '')")
    assert queries(await engine.history.find("αθηνα")) == ["Αθήνα"]


async def test_korean_that_an_earlier_release_indexed_is_found_inside_a_word(engine, home):
    home.mkdir()
    with contextlib.closing(sqlite3.connect(home / "seekpane.db", isolation_level=None)) as db:
        db.create_function("fold", 1, str)
        db.executescript(";".join(schema.STEPS[:3]) + "; PRAGMA user_version = 3")
        db.execute(
            "INSERT INTO searches VALUES (1, '대한민국', ?, 'ok', 0, '', '')", (time.time(),)
        )
        db.execute("INSERT INTO words (rowid, query) VALUES (1, '대한민국')")
        db.execute(
            "INSERT INTO saved VALUES (1, 'a', 'https://a.example/', 'A', '', '', 1, ?)",
            (pack_page(article(["대한민국 日本"])),),
        )
    assert queries(await engine.history.find("민국")) == ["대한민국"]
    assert [each.title for each in await engine.library.find("민국 日本")] == ["A"]


def test_a_list_that_is_cut_says_so(cli):
    for text in "abc":
        cli("search", "!w", text)
    done = cli("history", "-n", "2", "--format", "json")
    assert (len(done.json["searches"]), done.json["more"]) == (2, True)
    assert "Only the latest 2" in done.stderr
