"""Settings, window state and past searches of earlier formats are brought up to date once."""

import contextlib
import gzip
import json
import sqlite3
import tomllib
import zlib

import pytest

from engine.base.errors import SettingsError
from engine.config.migrations import migrate_window
from engine.search import merge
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


async def test_a_result_that_a_site_rule_hid_comes_back_without_the_rule(engine, home):
    install(home)
    with contextlib.closing(sqlite3.connect(home / "seekpane.db")) as db, db:
        [packed] = db.execute("SELECT outcome FROM searches WHERE id = 2").fetchone()
        record = json.loads(zlib.decompress(packed))
        hidden, record["hidden"] = record["results"].pop(0), 1
        packed = zlib.compress(json.dumps(record).encode())
        db.execute("UPDATE searches SET outcome = ? WHERE id = 2", (packed,))
    assert (await engine.history.reopen(2)).results[0].url == hidden["url"]
