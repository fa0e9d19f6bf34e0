import contextlib
import sqlite3
import subprocess
import sys

import pytest

from engine.store import schema
from tests.conftest import need
from tests.support.services import SEEKPANE

WRITER = """
import asyncio, sys
from engine import Engine, Outcome, Query
from engine.store.history import History
async def main():
    engine = Engine()
    for n in range(int(sys.argv[1])):
        print(await History(engine.database).save(Outcome(Query(f"q{n}"), "auto")), flush=True)
asyncio.run(main())
"""


def connect(home):
    home.mkdir(exist_ok=True)
    return contextlib.closing(sqlite3.connect(home / "seekpane.db", isolation_level=None))


def writer(count):
    return subprocess.Popen([sys.executable, "-c", WRITER, str(count)], stdout=subprocess.PIPE)


@pytest.mark.parametrize("version", range(1, schema.VERSION))
async def test_an_older_version_is_migrated_with_its_rows(search, engine, home, version):
    with connect(home) as db:
        db.create_function("fold", 1, str)
        db.executescript(";".join(schema.STEPS[:version]) + f"; PRAGMA user_version = {version}")
        db.execute("INSERT INTO turns VALUES ('kept', 1)")
    assert (await search()).history_id == 1
    with connect(home) as db:
        assert schema.version(db) == schema.VERSION
        assert db.execute("SELECT provider FROM turns").fetchall() == [("kept",)]


def test_a_migration_that_fails_changes_nothing(home):
    with connect(home) as db:
        db.execute("CREATE TABLE replies (in_the_way)")
        with pytest.raises(sqlite3.OperationalError):
            schema.migrate(db)
        assert db.execute("SELECT name FROM sqlite_master").fetchall() == [("replies",)]


async def test_a_newer_version_is_refused_untouched_and_rests_still_hold(search, services, home):
    with connect(home) as db:
        db.execute("PRAGMA user_version = 99")
    before = (home / "seekpane.db").read_bytes()
    services.serve("ddg-html", "challenge")
    outcome = await search("one")
    assert outcome.results and "newer Seekpane" in outcome.warnings[0]
    assert (await search("two")).attempts[0].verdict == "resting"
    assert (home / "seekpane.db").read_bytes() == before


@pytest.mark.parametrize("start", [0, 4096])
async def test_a_damaged_database_is_kept_and_the_search_works(search, engine, home, start):
    await search("one")
    engine.close()
    path = home / "seekpane.db"
    damaged = path.read_bytes()[:start].ljust(path.stat().st_size, b"\xa5")
    path.write_bytes(damaged)
    outcome = await search("two")
    [kept] = home.glob("seekpane.db.damaged-*[0-9]")
    assert (outcome.status, kept.read_bytes()) == ("ok", damaged)
    assert kept.name in outcome.warnings[0]
    assert [each.query for each in await engine.history.find()] == ["two"]


def test_with_a_full_disk_the_search_works_and_says_so(cli):
    need("prlimit")
    cli("search", "--backend", "wikipedia", "before")
    command = ["prlimit", "--fsize=0", SEEKPANE, "search", "during"]
    full = subprocess.run(command, capture_output=True, text=True)
    assert (full.returncode, "Cancelling tasks" in full.stdout) == (0, True)
    assert "free space" in full.stderr
    assert "before" in cli("history").stdout


async def test_several_processes_write_at_once(engine):
    writers = [writer(40) for _ in range(4)]
    ids = {int(line) for each in writers for line in each.communicate()[0].split()}
    assert len(ids) == 160
    assert {each.id for each in await engine.history.find()} == ids


def test_a_kill_in_mid_write_loses_nothing_committed(home):
    with writer(100_000) as process:
        committed = [process.stdout.readline() for _ in range(50)]
        process.kill()
        committed += process.stdout.readlines()
    with connect(home) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        assert db.execute("SELECT count(*) FROM searches").fetchone()[0] >= len(committed)


async def test_a_database_that_another_program_holds_is_named_and_waited_for_once(
    search, engine, home
):
    await search("first")
    with contextlib.closing(sqlite3.connect(home / "seekpane.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        outcome = await search("second")
    assert outcome.results and "Close the other program" in outcome.warnings[0]
    timeouts = await engine.database.read(lambda db: db.execute("PRAGMA busy_timeout").fetchone())
    assert timeouts == (50,)
