"""Faults on the disk, under the real window: kills, and a disk that fills up."""

import contextlib
import itertools
import json
import os
import random
import sqlite3
import subprocess
import time

from benchmarks.probes import search
from engine.store import schema
from tests.support import released
from tests.support.desktop import until
from tests.support.services import SEEKPANE

KILLS, OLD_SEARCHES = 25, 60_000
SMALL_DISK = 'mount -t tmpfs -o size=6m none "$SEEKPANE_HOME" && exec "$@"'


def _ask(home, sql):
    with contextlib.closing(sqlite3.connect(home / "seekpane.db", isolation_level=None)) as db:
        return [row[0] for row in db.execute(sql)]


def _is_being_written(home):
    with contextlib.closing(sqlite3.connect(home / "seekpane.db", timeout=0)) as db:
        try:
            db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def kills(rig):
    """Each kill comes while the window holds the database's write lock."""
    stored, lost, damaged = set(), set(), 0
    for _ in range(KILLS):
        with rig.begin("benchmarks.soak.disk:search_for_ever") as window:
            lines = [window.stdout.readline() for _ in range(5)]
            until(lambda: _is_being_written(rig.home), pause=0.0003)
            window.kill()
            stored |= set(map(int, lines + window.stdout.readlines()))
        damaged += _ask(rig.home, "PRAGMA integrity_check") != ["ok"]
        lost |= stored - set(_ask(rig.home, "SELECT id FROM searches"))
    counts = {"kills": KILLS, "searches that the window had called stored": len(stored)}
    return counts, {"searches lost": len(lost), "damaged databases": damaged}


async def search_for_ever(space):
    for number in itertools.count():
        await search(space, f"!w {os.getpid()} {number}")
        print(space.tab.outcome.history_id, flush=True)


def full_disk(rig):
    rig.home.mkdir(exist_ok=True)
    inside = ("unshare", "--mount", "--map-root-user", "sh", "-c", SMALL_DISK, "sh")
    return rig.play("benchmarks.soak.disk:fill_the_disk", inside)


async def fill_the_disk(space):
    engine, stored, unstored, silent = space.context.engine, set(), 0, 0
    ballast = engine.folders.database.with_name("ballast")
    for number in range(300):
        if number == 100:
            with contextlib.suppress(OSError):
                ballast.write_bytes(bytes(6 * 2**20))
        elif number == 200:
            ballast.unlink()
        await search(space, f"!w query {number}")
        outcome = space.tab.outcome
        stored.add(outcome.history_id)
        unstored += not outcome.history_id
        silent += not outcome.history_id and "free space" not in " ".join(outcome.warnings)
    lost = stored - {None} - {each.id for each in await engine.history.find("", 1000)}
    return {"searches that worked": 300, "of which not stored": unstored}, {
        "the disk never filled": int(not unstored),
        "not stored, and not said": silent,
        "still not stored once there was room": int(not outcome.history_id),
        "searches lost": len(lost),
        "unexpected errors on that disk": int(engine.folders.log.exists()),
    }


def migration(rig):
    """A database of 0.1.0, made large so that there is time to kill its migration."""
    released.install(rig.home)
    (rig.home / "settings.toml").write_text("history-days = 36500\n")
    with contextlib.closing(sqlite3.connect(rig.home / "seekpane.db")) as db, db:
        for number in range(OLD_SEARCHES):
            copy = db.execute(
                "INSERT INTO searches SELECT NULL, ?, time, status, count, outcome FROM searches "
                "LIMIT 1",
                (f"old{number}",),
            )
            row = (copy.lastrowid, f"old{number}", f"Títle {number} of a page " * 10)
            db.execute("INSERT INTO words (rowid, query, titles) VALUES (?, ?, ?)", row)
    before, chance = _ask(rig.home, "SELECT id FROM searches"), random.Random(1)
    faults, interrupted = {"damaged databases": 0, "times that searches were lost": 0}, 0
    for _ in range(8):
        with rig.begin("benchmarks.soak.disk:search_for_ever") as window:
            until(lambda: _is_being_written(rig.home))
            time.sleep(chance.uniform(0.05, 1))
            window.kill()
        interrupted += _ask(rig.home, "PRAGMA user_version") == [2]
        faults["damaged databases"] += _ask(rig.home, "PRAGMA integrity_check") != ["ok"]
        now = _ask(rig.home, "SELECT id FROM searches")
        faults["times that searches were lost"] += not set(before) <= set(now)
    last = f"old{OLD_SEARCHES - 1}"
    found = json.loads(subprocess.check_output([SEEKPANE, "history", last, "--format", "json"]))
    faults["not found afterwards"] = int([each["query"] for each in found["searches"]] != [last])
    faults["not migrated"] = int(_ask(rig.home, "PRAGMA user_version") != [schema.VERSION])
    faults["no kill came in time"] = int(not interrupted)
    return {"searches": len(before), "migrations that were killed": interrupted}, faults
