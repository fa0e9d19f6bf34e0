"""Fusion, paging, bangs, site rules and the cache."""

import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.base.links import identity, strip_trackers
from engine.model.query import Query
from tests.support.searching import next_page, stream
from tests.support.services import as_json, fixture, links


def urls(outcome):
    return [result.url for result in outcome.results]


@pytest.fixture
def two(engine, searxng, tavily):
    engine.settings_file.change({"backends-off": "ddg-html, ddg-lite, ddg-instant, wikipedia"})


async def test_all_asks_each_provider_once(search, services):
    await search("a", "all")
    assert services.backends_asked() == {
        "ddg-html",
        "tavily-keyless",
        "keenable",
        "exa-keyless",
        "parallel-keyless",
        "wikipedia",
        "ddg-instant",
    }


async def test_agreement_outranks_one_backends_first_place(search, services, two):
    services.serve("tavily", links("https://a.example/", "https://www.b.example/x/?utm_source=t"))
    services.serve("searxng", links("https://c.example/", "http://b.example/x"))
    outcome = await search("a", "all")
    assert urls(outcome) == ["https://www.b.example/x/", "https://a.example/", "https://c.example/"]
    assert outcome.results[0].sources == ("tavily", "searxng")
    assert outcome.results[0].votes == (("tavily", 2, 1 / 62), ("searxng", 2, 1 / 62))


async def test_rows_come_before_the_slowest_backend_answers(engine, services, two):
    gate = threading.Event()
    services.serve("tavily", links("https://slow.example/").but(gate=gate))
    counts = []
    async for outcome in stream(engine, "a", "all"):
        if outcome.results:
            counts.append(len(outcome.results))
            gate.set()
    assert (counts[0], counts[-1]) == (4, 5)


@pytest.mark.parametrize(
    "other",
    [
        "https://a.example/P",
        "https://a.example/p?id=2",
        "https://a.example:8/p",
        "https://m.a.example/p",
        "https://a.example/p#b",
    ],
)
def test_links_that_differ_in_more_are_two_results(other):
    assert identity(other) != identity("https://a.example/p")


@given(st.lists(st.text("ab=%20+/?", max_size=6).map("k{}".format), min_size=1), st.integers(0, 9))
def test_stripping_trackers_changes_nothing_else(fields, place):
    tracked = [*fields[:place], "utm_medium=x", *fields[place:], "gclid=1"]
    clean, dirty = (f"https://a.example/?{'&'.join(each)}#utm_a=1" for each in (fields, tracked))
    assert strip_trackers(dirty) == strip_trackers(clean) == clean


async def test_duckduckgos_next_page_replays_its_form(search, engine, services):
    services.serve("ddg-html", lambda seen: "results-page-2" if "s" in seen.fields else "results")
    first = await search()
    second = await next_page(engine, first)
    form = {"q": "asyncio cancel a task", "s": "5", "dc": "7", "vqd": "4-fixture", "kl": "wt-wt"}
    assert services.seen[-1].fields == form
    assert urls(second) == [
        *urls(first),
        "https://second.example.org/scopes",
        "https://second.example.org/signals",
    ]
    assert (first.has_more, second.has_more) == (True, False)
    assert len(await engine.history.find()) == 1


async def test_paging_skips_no_row_that_the_top_up_held_back(search, engine, services):
    def wikipedia(seen):
        start = int(seen.fields.get("sroffset", 0))
        hits = [{"title": f"T{n}"} for n in range(start, start + 10)]
        return as_json({"query": {"search": hits}, "continue": {"sroffset": start + 10}})

    services.serve("ddg-html", "empty")
    services.serve("wikipedia", wikipedia)
    first = await search()
    second = await next_page(engine, first)
    assert len(first.results) == 5
    assert [result.title for result in second.results] == [f"T{n}" for n in range(20)]


async def test_a_failed_page_keeps_the_rows_and_can_be_tried_again(search, engine, services):
    first = await search()
    services.serve("ddg-html", "http_error")
    failed = await next_page(engine, first)
    assert (failed.status, urls(failed), failed.has_more) == ("degraded", urls(first), True)
    services.serve("ddg-html", "results-page-2")
    again = await next_page(engine, failed)
    assert (again.status, len(again.results)) == ("ok", 7)


async def test_a_backend_that_repeats_itself_is_not_paged_further(search, engine, searxng):
    assert not (await next_page(engine, await search())).has_more


@pytest.mark.parametrize(
    ("text", "backend", "sent"),
    [
        ("!W cats", "wikipedia", "cats"),
        ("a !hn b", "hackernews", "a b"),
        ("css !important", "ddg-lite", "css !important"),
        ("!gh x", "stackexchange", "x"),
    ],
)
async def test_bangs_are_resolved_locally(search, engine, services, text, backend, sent):
    await engine.editor.change_entry("bangs", "!gh", "stackexchange")
    await search(text, "ddg-lite")
    assert [(seen.backend, seen.query) for seen in services.seen] == [(backend, sent)]


async def test_site_rules_hide_count_and_raise(search, engine, services, searxng):
    hosts = ("docs.spam.example", "notspam.example", "www.good.example")
    services.serve("searxng", links(*(f"https://{host}/" for host in hosts)))
    engine.settings_file.change(
        {"blocked-sites": "https://Spam.example/", "raised-sites": "good.example"}
    )
    outcome = await search()
    assert (urls(outcome), outcome.hidden) == (
        ["https://www.good.example/", "https://notspam.example/"],
        1,
    )


async def test_a_repeat_is_answered_from_the_cache_in_any_process(search, services, make_engine):
    first = await search("a", "ddg-html")
    second = await search("a", "ddg-html", on=make_engine())
    assert (second.results, second.attempts[0].cached, len(services.seen)) == (
        first.results,
        True,
        1,
    )
    assert not (await search("a", "ddg-html", fresh=True)).attempts[0].cached


async def test_the_cache_is_keyed_by_all_that_shapes_the_request(
    search, services, engine, tavily, setenv
):
    await search("a", "tavily")
    await search("a", "tavily", filters={"time": "day"})
    engine.settings_file.change({"user-agent": "Other/1"})
    await search("a", "tavily")
    setenv(TAVILY_API_KEY="tvly-other-key")
    await search("a", "tavily")
    assert len(services.seen) == 4


async def test_a_failure_is_never_cached(search, services, searxng):
    services.serve("searxng", fixture("searxng", "outage"))
    await search()
    services.serve("searxng", "results")
    assert (await search()).status == "ok"


async def test_suggestions_are_off_until_asked_for(engine, services):
    services.serve(
        "wikipedia", as_json(["ca", ["Cat"], [""], ["https://en.wikipedia.org/wiki/Cat"]])
    )
    assert (await engine.suggester.suggest(Query("ca")), services.seen) == ([], [])
    engine.settings_file.change({"suggestions": True})
    assert await engine.suggester.suggest(Query("ca")) == ["Cat"]


async def test_in_all_a_reference_result_counts_for_half_a_web_result(search, services):
    outcome = await search("a", "all")
    first = {
        vote.backend: vote.score
        for row in outcome.results
        for vote in row.votes
        if vote.position == 1
    }
    assert (first["ddg-html"], first["wikipedia"]) == (1 / 61, 0.5 / 61)
    assert outcome.results[-1].sources == ("wikipedia",)
