"""Settings, window state and past searches of earlier formats are brought up to date once."""

import contextlib
import gzip
import json
import sqlite3
import tomllib
import zlib

import pytest

from engine.base.errors import SettingsError, StoreError
from engine.config.migrations import migrate_window
from engine.search import merge
from engine.store import pages, schema
from engine.store.search_migration import _ranked
from tests.support.released import install

SPARES = {"keenable", "exa-keyless", "parallel-keyless"}
OLD = '# mine\nbackends-off = [\n  "ddg-html", # why\n]\n\n# short\n[bangs]\nw = "wikipedia"\n'


@pytest.fixture
def file(engine, home):
    home.mkdir(exist_ok=True)
    return engine.settings_file


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_settings_are_migrated_once_and_keep_their_layout(file, newline):
    file.path.write_text(OLD, newline=newline)
    settings = file.load()
    migrated = file.path.read_bytes().decode()
    assert tomllib.loads(migrated)["version"] == 1
    added = ("version", "auto-order", "removed-bangs")
    kept = [each for each in migrated.split(newline) if not each.startswith(added)]
    assert kept == OLD.split("\n")
    assert "so" in settings.removed_bangs and "w" not in settings.removed_bangs
    assert file.load() == settings
    assert file.change({"auto-order": None}).auto_order == ()


def test_a_read_only_file_is_migrated_in_memory(file):
    file.path.write_text(OLD)
    file.path.chmod(0o444)
    assert file.load().auto_order == ("ddg-html", "tavily-keyless")
    assert file.path.read_text() == OLD


def test_a_newer_file_is_refused_untouched(file):
    file.path.write_text(text := "version = 99\nunheard-of = 1\n")
    for use in (file.load, lambda: file.change({"tray": True})):
        with pytest.raises(SettingsError, match="newer Seekpane"):
            use()
    assert file.path.read_text() == text


@pytest.mark.parametrize("plan", ["auto", "all"])
async def test_a_new_user_who_switches_duckduckgo_off_keeps_the_others(
    file, search, services, newcomers_down, plan
):
    file.change({"backends-off": "ddg-html, ddg-lite, tavily-keyless"})
    await search("a", plan)
    assert services.backends_asked() >= SPARES


def test_a_bang_may_be_named_like_a_setting(file):
    assert file.change({"bangs": {"proxy": "mdn"}}).bangs == {"proxy": "mdn"}


@pytest.mark.parametrize(("old", "new"), [("moderate", ""), ("chosen-moderate", "moderate")])
def test_the_remembered_safe_search_is_migrated_once(old, new):
    assert migrate_window({"safe": old}) == {"safe": new, "version": 1}
    assert migrate_window({"safe": new, "version": "1"}) == {}


@pytest.mark.parametrize("release", ["ec94799", "8e62350"])
async def test_released_searches_have_their_names_and_unfiltered_rows(
    corpus, engine, home, file, release
):
    packed = corpus.with_name("released") / release / "seekpane.db.gz"
    (home / "seekpane.db").write_bytes(gzip.decompress(packed.read_bytes()))
    file.change({"history-days": 36500})
    searches = await engine.history.find()
    assert searches and all(each.backends for each in searches)
    for search in searches:
        opened = await engine.history.reopen(search.id)
        assert all(a.name == engine.catalog[a.backend].name for a in opened.attempts)
        merged = merge.merge(opened.plan, opened.attempts, engine.catalog, opened.pages)
        assert {each.url for each in merged} <= {each.url for each in opened.results}
        if release == "ec94799":
            again = [each for each in _ranked(opened) if not each.related]
            assert again == [each for each in merged if not each.related]


def change_old_search(home, search, change):
    """Gives `change` the bytes of a search that 0.1.0 stored, and stores what it returns."""
    with contextlib.closing(sqlite3.connect(home / "seekpane.db")) as db, db:
        [packed] = db.execute("SELECT outcome FROM searches WHERE id = ?", (search,)).fetchone()
        db.execute("UPDATE searches SET outcome = ? WHERE id = ?", (change(packed), search))


@pytest.mark.parametrize("search", [1, 2, 5], ids=["all", "two pages", "auto"])
async def test_results_that_a_site_rule_hid_come_back_in_their_places(engine, home, search):
    shown = []

    def hide_first_two(packed):
        record = json.loads(zlib.decompress(packed))
        shown.extend((each["url"], tuple(each["sources"])) for each in record["results"])
        record |= {"results": record["results"][2:], "hidden": 2}
        return zlib.compress(json.dumps(record).encode())

    install(home)
    change_old_search(home, search, hide_first_two)
    results = (await engine.history.reopen(search)).results
    assert [(each.url, each.sources) for each in results][: len(shown)] == shown


@pytest.mark.parametrize("damage", [b"", b"\x78\x9c\x00", 7])
async def test_one_damaged_search_does_not_stop_the_migration_of_the_others(engine, home, damage):
    expected = install(home)["searches"]
    change_old_search(home, 2, lambda _: damage)
    assert len(await engine.history.find()) == len(expected)
    assert (await engine.history.reopen(3)).attempts[0].name == "Stack Overflow"
    with pytest.raises(StoreError, match="damaged"):
        await engine.history.reopen(2)


def test_no_bang_is_removed_for_a_user_who_kept_them_all(file):
    shipped = ("w", "so", "hn", "ddg", "sx", "tv", "all", "phone")
    file.path.write_text("[bangs]\n" + "".join(f'{each} = "wikipedia"\n' for each in shipped))
    assert file.load().removed_bangs == ()
    assert "removed-bangs" not in file.path.read_text()


def test_a_process_that_loses_the_race_to_migrate_changes_nothing(home):
    install(home)
    with contextlib.closing(sqlite3.connect(home / "seekpane.db", isolation_level=None)) as db:
        schema.migrate(db)
        pages.put(db, pages.PageRow(None, "", "https://tea.example/", "Tea", saved=1))
        migrated = (home / "seekpane.db").read_bytes(), db.total_changes
        schema.migrate(db)
        assert ((home / "seekpane.db").read_bytes(), db.total_changes) == migrated
