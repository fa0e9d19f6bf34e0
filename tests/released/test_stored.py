"""What a release stored opens whole."""

import json
import time

import pytest

from engine.model.query import Query
from engine.store.cache import Cache
from tests.support.released import (
    RELEASE,
    RELEASES,
    check_upgrade_pdf_and_answer,
    covers,
    install,
    shared_sample,
)


@pytest.fixture
def expected(home):
    return install(home)


def test_history_is_listed_found_and_reopened(cli, expected, services):
    assert covers(cli("history", "--format", "json").json["searches"], expected["searches"])
    assert [each["id"] for each in cli("history", "語", "--format", "json").json["searches"]] == [1]
    for search, opened in zip(expected["searches"], expected["opened"], strict=True):
        assert covers(cli("history", "--open", search["id"], "--format", "json").json, opened)
    assert not services.seen


async def test_raw_replies_and_filters_are_whole(engine, expected):
    paged = await engine.history.reopen(2)
    bodies = [attempt.exchanges[-1].body for attempt in paged.attempts]
    assert [b"Cancelling tasks in" in bodies[0], b"second.example.org" in bodies[1]] == [True] * 2
    assert all(attempt.reading.rows for attempt in paged.attempts)
    assert paged.query == Query("two pages", time="week")
    assert all(result.votes for result in (await engine.history.reopen(1)).results)


async def test_a_rest_still_holds(engine, search, expected, services):
    shift = "UPDATE health SET began = began + :by, until = until + :by"
    by = time.time() - expected["written_at"]
    await engine.database.write(lambda db: db.execute(shift, {"by": by}).close())
    assert (await search("a", "ddg-html")).attempts[0].verdict == "resting"
    assert not services.seen


async def test_cached_replies_can_be_read(engine, expected):
    keys = await engine.database.read(lambda db: db.execute("SELECT key FROM cache").fetchall())
    cache = Cache(engine.database, lambda: expected["written_at"])
    cached = [await cache.get(key) for [key] in keys]
    assert len(cached) == 10
    assert all(exchanges[-1].status == 200 and exchanges[-1].body for exchanges in cached)


def test_the_settings_mean_the_same_and_survive_a_change(cli, expected, home, services):
    cli("config", "set", "bangs.mine", "all")
    listed = cli("config", "list").stdout.splitlines()
    assert [each for each in expected["settings"] if each not in listed] == [
        each for each in expected["settings"] if each.startswith("bangs")
    ]
    bangs = [cli("config", "get", f"bangs.{name}").stdout.strip() for name in ("wiki", "so", "hn")]
    assert bangs == ["wikipedia", "stackexchange", ""]
    assert "# My own comment" in (home / "settings.toml").read_text("utf-8")


def test_the_har_reads_the_same(cli, expected, monkeypatch):
    monkeypatch.chdir(RELEASE)
    now, then = cli("classify", "search.har", "--format", "json").json, expected["har"]
    # 0.1.0 quoted an ad as its evidence of results.
    assert "ad_domain" in then["readings"][0].pop("evidence")
    assert "docs.example.org" in now["readings"][0]["evidence"]
    assert covers(now, then)


def test_the_sample_made_from_real_replies_opens_too(corpus, cli, home):
    stored = shared_sample(corpus.with_name("released") / "ec94799", home)
    cli("config", "set", "history-days", "36500")
    assert covers(cli("history", "--format", "json").json, stored["searches"])
    for rules in ("blocked-sites", "raised-sites"):
        cli("config", "unset", rules)
    for search, opened in zip(stored["searches"]["searches"], stored["opened"], strict=True):
        assert covers(cli("history", "--open", search["id"], "--format", "json").json, opened)
    for key in ("bangs.wiki", "phone-nicknames.R58M", "backends-off"):
        assert cli("config", "get", key).stdout.strip() == stored["settings"][key]


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda path: path.name)
def test_each_later_release_opens_whole(cli, home, services, release, monkeypatch):
    then = install(home, release)
    monkeypatch.chdir(release)

    def as_json(*arguments):
        return cli(*arguments, "--format", "json").json

    assert covers(as_json("history")["searches"], then["searches"])
    for search, opened in zip(then["searches"], then["opened"], strict=True):
        assert covers(as_json("history", "--open", search["id"]), opened)
    listed = cli("config", "list").stdout.splitlines()
    assert [each for each in then["settings"] if each not in listed and "bangs" not in each] == []
    assert covers(as_json("classify", "search.har"), then["har"])
    for command, printed in then.get("library", {}).items():
        assert covers(as_json(*command.split()), printed), command
    assert not services.seen


@pytest.mark.parametrize("release", RELEASES[2:], ids=lambda path: path.name)
def test_a_releases_backup_restores(cli, release):
    then = json.loads((release / "expected.json").read_text("utf-8"))
    assert cli("restore", release / "backup.seekpane").returncode == 0
    for command in ("notes", "saved", "recall granite"):
        assert covers(cli(*command.split(), "--format", "json").json, then["library"][command])


def test_the_check_that_each_package_gets_passes_from_source(cli, home, services):
    check_upgrade_pdf_and_answer(cli, home, services)
