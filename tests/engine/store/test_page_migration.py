"""Saved pages of version 3 become pages of the library, even if the migration is killed."""

import contextlib
import sqlite3
import subprocess
import sys

import pytest

from engine.base.links import identity
from engine.model.saved import SavedPage
from engine.store import schema
from engine.store.page_packing import pack_page
from tests.support.articles import article, prose

SAVED = [
    SavedPage(f"https://a.example/{n}", f"Page {n}", ("tea",), "mine", 100 - n, n % 2 == 0, n)
    for n in range(60, 0, -3)
]
# Dies, with no rollback, as the migration begins a statement that has the given words.
KILLED = """
import os, sqlite3, sys
from engine.store import schema
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.executescript("PRAGMA journal_mode = WAL; PRAGMA cache_size = 1")
db.set_trace_callback(lambda sql: sys.argv[2] in sql and os._exit(9))
schema.migrate(db)
"""


@pytest.fixture
def version_3(home):
    home.mkdir()
    with contextlib.closing(sqlite3.connect(home / "seekpane.db", isolation_level=None)) as db:
        db.create_function("fold", 1, str)
        db.executescript(f"BEGIN; {';'.join(schema.STEPS[:3])}; PRAGMA user_version = 3")
        for url, title, _, note, at, offline, saved in SAVED:
            page = pack_page(article(prose(saved))) if offline else None
            row = (saved, identity(url), url, title, "tea", note, at, page)
            db.execute("INSERT INTO saved VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        db.execute("UPDATE sqlite_sequence SET seq = 99 WHERE name = 'saved'")
        db.execute("COMMIT")
    return home / "seekpane.db"


async def check_whole(library):
    assert await library.find() == await library.find("tea mine") == SAVED
    assert (await library.page(6)).text == article(prose(6)).text
    assert [each.id for each in await library.recall(prose(6)[10].split()[5])] == [6]
    assert (await library.add(SavedPage("https://new.example/", "New"))).id == 100


async def test_kills_in_mid_migration_lose_nothing(engine, version_3):
    for words in ("DROP TABLE saved", "CREATE TABLE notes", "'Page 30'", "COMMIT"):
        done = subprocess.run([sys.executable, "-c", KILLED, version_3, words], check=False)
        assert done.returncode == 9
    await check_whole(engine.library)
    assert engine.database.take_notices() == ()


async def test_a_damaged_file_of_version_3_is_carried_over_whole(engine, version_3):
    with version_3.open("r+b") as file:
        file.write(bytes(100))
    await check_whole(engine.library)
