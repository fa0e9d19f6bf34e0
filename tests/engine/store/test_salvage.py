"""Damaged databases: every readable row is carried over, and the rest are counted."""

import contextlib
import random
import re
import shutil
import sqlite3
import time

import pytest

from engine.base.errors import SeekpaneError
from engine.base.files import write_file
from engine.model.saved import SavedPage
from engine.store import schema, visits
from engine.store.salvage import salvage
from engine.store.sends import Send, SendsStore
from tests.support.articles import article, prose
from tests.support.library import add_note

PAGE = 4096
LINKS = [
    SavedPage(f"https://a.example/{n}", f"Title{n:03}.", ("tag",), f"Note {n}", 1700000000.5)
    for n in range(500)
]


@pytest.fixture
async def file(engine, home):
    await engine.library.add_links(LINKS)
    engine.close()
    return home / "seekpane.db"


def overwrite(file, at, data):
    with file.open("r+b") as opened:
        opened.seek(at)
        opened.write(data)


def zero_a_page_of_bookmarks(file):
    """Returns how many were on it."""
    data = file.read_bytes()
    start = data.index(b"https://a.example/250Title") // PAGE * PAGE
    overwrite(file, start, bytes(PAGE))
    return len(re.findall(rb"example/[0-9]+Title", data[start : start + PAGE]))


@pytest.mark.parametrize("cut", [1000, PAGE, 5 * PAGE + 7, 20 * PAGE])
async def test_a_cut_file_gives_every_row_that_is_left(engine, file, cut):
    left = file.read_bytes()[:-cut]
    file.write_bytes(left)
    found = {each.title for each in await engine.library.find()}
    rows = rb"https://a.example/[0-9]+(Title[0-9]+\.)tagNote [0-9]+"
    assert found >= {each.decode() for each in re.findall(rows, left)} != set()
    assert {each.title for each in await engine.library.find("note")} == found


@pytest.mark.parametrize(
    ("at", "data"),
    [
        (0, bytes(16)),
        (0, bytes(PAGE)),
        (16, b"\x12\x34"),
        (44, b"\xff" * 4),
        (60, b"\x7f" * 4),
        (60, bytes(4)),
        (100, b"\xa5" * (PAGE - 100)),
    ],
    ids=["magic", "first page", "page size", "format", "version", "no version", "schema"],
)
async def test_a_damaged_header_or_schema_loses_nothing(engine, file, at, data):
    overwrite(file, at, data)
    assert [each[:5] for each in await engine.library.find()] == [e[:5] for e in LINKS[::-1]]
    [notice] = engine.database.take_notices()
    assert "500 saved pages" in notice and "No saved page or past search was lost" in notice


async def test_a_header_that_forbids_writing_is_damage(engine, file):
    overwrite(file, 18, b"\xa5")
    await engine.library.add(SavedPage("https://new.example/", "New"))
    assert await engine.library.count() == 501


async def test_rows_between_two_zeroed_pages_are_kept_and_the_lost_are_counted(engine, file):
    data = file.read_bytes()
    for number in (100, 400):
        overwrite(file, data.index(b"example/%dTitle" % number) // PAGE * PAGE, bytes(PAGE))
    found = [each.title for each in await engine.library.find()]
    left = re.findall(rb"example/[0-9]+(Title[0-9]+\.)", file_set_aside(file).read_bytes())
    assert "Title250." in found and set(found) == {each.decode() for each in left}
    assert f"not be read: {500 - len(found)} saved pages." in engine.database.take_notices()[0]


def file_set_aside(file):
    [kept] = file.parent.glob("seekpane.db.damaged-*[0-9]")
    return kept


async def test_a_page_that_has_lost_only_its_list_of_rows_still_gives_them(engine, file):
    overwrite(file, file.read_bytes().index(b"example/250Title") // PAGE * PAGE, bytes(64))
    assert len(await engine.library.find()) == 500


async def test_a_page_whose_text_is_lost_keeps_its_link_and_note(engine, home):
    saved, *_ = await engine.library.save(article(prose(1, 300)))
    await engine.library.label(saved.id, ["tag"], "my note")
    [record] = await engine.database.read(
        lambda db: db.execute("SELECT page FROM pages").fetchone()
    )
    engine.close()
    file = home / "seekpane.db"
    overwrite(file, file.read_bytes().index(record[-5000:-4990]) // PAGE * PAGE, bytes(PAGE))
    assert await engine.library.page(saved.id) is None
    assert [(each.note, each.offline) for each in await engine.library.find()] == [("my note", 0)]
    assert "the text of 1 saved page" in engine.database.take_notices()[0]


def salvaged(damaged):
    with contextlib.closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        schema.migrate(db)
        return salvage(damaged, db), contents(db)


def contents(db):
    tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    return {
        name: set(db.execute(f"SELECT * FROM {name}"))
        for (name,) in tables
        if name not in ("cache", "turns") and not re.search("words_", name)
    }


@pytest.fixture
async def filled(engine, search):
    """With a row in every table that is worth keeping."""
    for text in ("one", "two", "대한민국"):
        await search(text)
    await engine.library.add_links(LINKS[:80])
    saved, *_ = await engine.library.save(article(prose(1, 100)))
    await add_note(engine, saved.id)
    sends = SendsStore(engine.database)
    await sends.add(
        Send("p", "Pixel", "https://a.example/", "A", False, "ok", time.time()), lambda: True
    )
    await sends.note_mapping("p", 8080)
    await engine.database.write(lambda db: visits.note(db, "https://a.example/", time.time()))
    await engine.database.write(lambda db: db.execute("INSERT INTO quirks VALUES ('a', 'b', 1)"))
    return await engine.database.read(contents)


async def test_every_table_is_carried_over_with_what_was_still_in_the_log(filled, home, tmp_path):
    for ending in ("", "-wal"):
        shutil.copy(home / f"seekpane.db{ending}", tmp_path / f"copy{ending}")
    assert all(filled.values())
    assert salvaged(tmp_path / "copy")[1] == filled


async def test_whichever_page_is_damaged_the_count_is_true(filled, engine, home, tmp_path):
    engine.close()
    data, noise = (home / "seekpane.db").read_bytes(), random.Random(1)
    for start in range(0, len(data), PAGE):
        damage = noise.choice([bytes(PAGE), noise.randbytes(PAGE)])
        (tmp_path / "copy").write_bytes(data[:start] + damage + data[start + PAGE :])
        report, rows = salvaged(tmp_path / "copy")
        # A lost page's notes get a row to belong to, which is not the page.
        rows["pages"] = {row for row in rows["pages"] if "lost.invalid" not in row[2]}
        for table in ("pages", "notes", "searches", "sends"):
            kind = "saved" if table == "pages" else table
            assert report.lost[kind].rows == len(filled[table]) - len(rows[table])
            assert report.emptied[kind] == len(rows[table] - filled[table])


async def test_scattered_damage_is_never_a_crash(filled, engine, home, tmp_path):
    engine.close()
    data, noise = (home / "seekpane.db").read_bytes(), random.Random(2)
    for number in range(40):
        damaged = bytearray(data)
        for _ in range(noise.choice([30, 1000])):
            damaged[noise.randrange(len(data))] = noise.randrange(256)
        (copy := tmp_path / f"copy{number}").write_bytes(damaged)
        assert salvaged(copy)[0].carried["saved"] > 20


async def test_an_export_after_a_loss_never_replaces_a_fuller_one(engine, file, tmp_path, cli):
    export = tmp_path / "bookmarks.html"
    cli("saved", "--export", export)
    good, lost = export.read_bytes(), zero_a_page_of_bookmarks(file)
    for _ in range(2):
        done = cli("saved", "--export", export)
        assert (done.returncode, export.read_bytes()) == (3, good)
        assert f"it has {lost} bookmarks" in done.stderr
    await engine.library.import_file(export)
    assert "Exported 500" in await engine.library.export_file(export)
    await engine.library.delete(1)
    assert "Exported 499" in await engine.library.export_file(export)


async def test_an_empty_export_never_replaces_a_file(engine, tmp_path):
    (export := tmp_path / "bookmarks.html").write_text("yesterday's")
    with pytest.raises(SeekpaneError, match="Nothing is saved"):
        await engine.library.export_file(export)
    with pytest.raises(SeekpaneError, match="nothing to write"):
        write_file(export, b"")
    assert export.read_text() == "yesterday's"
