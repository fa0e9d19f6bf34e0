"""Bangs that are links, and imported lists."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.base.links import host_of
from engine.config.lists import SortedLines
from tests.support.services import links

KAGI = [
    {"t": "docs", "ts": ["d", "w"], "s": "Docs", "u": "https://docs.example/find?q={{{s}}}"},
    {"t": "raw", "s": "Raw", "u": "https://raw.example/{{{s}}}", "fmt": ["open_base_path"]},
    {"t": "own", "u": "/search?q={{{s}}}"},
    {"t": "pattern", "u": "https://p.example/$1{{{s}}}", "x": "(.*)"},
    {"t": "script", "u": "javascript://{{{s}}}"},
]
SITES = """---
name: A list
---
# comment
*://*.spam.example/*
*://exact.example/*  # only this host
@*://good.spam.example/*
@1*://*.best.example/*
/evil(.*)+/
title *= "x"
*://*.part.example/path/*
! name: a Goggle
$discard,site=goggle.example
$boost=3,site=boost.example
$downrank=2,site=down.example
/blog/$discard,site=path.example
"""


def test_a_link_bang_is_printed_as_text_and_is_a_plain_word_to_programs(cli, services):
    cli("config", "set", "bangs.mine", "https://Code.example/Find?q=%s&a=1,b=2")
    assert (
        cli("search", "a&b", "!mine", "ü").stdout
        == "https://Code.example/Find?q=a%26b%20%C3%BC&a=1,b=2\n"
    )
    assert (cli("search", "!yt").stdout, services.seen) == ("https://www.youtube.com/\n", [])
    assert cli("search", "!mine", "!w", "a", "--format", "json").json["query"] == "!mine a"


@pytest.mark.parametrize("link", ["https://a.example/", "file:///%s", "javascript://%s"])
def test_a_link_that_cannot_be_a_bang_is_refused(cli, link):
    assert cli("config", "set", "bangs.x", link).returncode == 2


def test_kagis_bangs_are_imported_and_what_was_skipped_is_counted(cli, tmp_path):
    (tmp_path / "bangs.json").write_text(json.dumps(KAGI), "utf-16")
    assert (
        "3 bangs as bangs.bangs. Skipped 4"
        in cli("lists", "--import", tmp_path / "bangs.json").stdout
    )
    assert cli("search", "!D", "a/b").stdout == "https://docs.example/find?q=a%2Fb\n"
    assert cli("search", "!raw", "a/b").stdout == "https://raw.example/a/b\n"
    cli("lists", "--remove", "bangs.bangs")
    assert "Cancelling tasks" in cli("search", "!d", "a").stdout


async def test_rules_for_whole_sites_are_imported_and_never_widened(
    search, engine, services, searxng, tmp_path
):
    (tmp_path / "mixed.txt").write_text(SITES)
    assert (await engine.import_list(tmp_path / "mixed.txt"))[1:3] == (6, 5)
    hidden = "a.spam.example spam.example exact.example goggle.example".split()
    kept = "good.spam.example sub.exact.example part.example down.example path.example".split()
    raised = "www.best.example boost.example".split()
    services.serve("searxng", links(*(f"https://{each}/" for each in hidden + kept + raised)))
    outcome = await search()
    assert ([host_of(each.url) for each in outcome.results], outcome.hidden) == (raised + kept, 4)


@given(keys=st.sets(st.text("ab.é", min_size=1, max_size=4)), wanted=st.text("ab.é", max_size=3))
def test_a_look_up_finds_exactly_the_lines_with_its_prefix(keys, wanted):
    lines = SortedLines(b"".join(sorted(f"{key}\tx\n".encode() for key in keys)))
    assert {each[0] for each in lines.starting(wanted)} == {k for k in keys if k.startswith(wanted)}


async def test_a_list_replaces_only_the_one_from_its_own_path(engine, tmp_path):
    async def take(folder, *sites):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "blocklist.txt").write_text("\n".join(sites))
        return (await engine.import_list(tmp_path / folder / "blocklist.txt")).message

    await take("work", "a.example")
    assert "blocklist.sites is kept too" in await take("home", "b.example")
    assert "It replaces" in await take("home", "c.example", "d.example")
    await take("copy", "a.example")
    assert engine.lists.sizes() == {"blocklist.sites": 1, "blocklist-2.sites": 2}
    actions = [engine.lists.load().action_for(f"https://{each}.example/") for each in "abc"]
    assert actions == ["block", "", "block"]
