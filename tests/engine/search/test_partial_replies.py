"""A reply that could be read only in part makes a search `degraded`, and Auto asks on."""

import json
import re

import pytest

from engine.formats import FORMATS
from engine.net.exchange import Exchange, Request
from tests.support.searching import verdicts
from tests.support.services import BACKENDS, Reply, as_json, fixture, links


def damaged(backend, old, name="results"):
    body = fixture(backend, name).body
    assert old.encode() in body
    if backend.startswith("ddg"):  # under a new name, they would be found by structure
        return Reply(re.sub(rf"(?s)<(a|td) class=.{old}.*?</\1>".encode(), b"", body))
    return Reply(body.replace(old.encode(), b"renamed"))


def read(backend, body):
    return BACKENDS[backend].read(Exchange(Request("GET", ""), 200, (), body))


@pytest.mark.parametrize(
    ("backend", "name", "old"),
    [
        ("ddg-html", "results", "result__snippet"),
        ("ddg-lite", "results", "result-snippet"),
        ("searxng", "results", "content"),
        ("searxng", "results-html", "content"),
        ("tavily", "results", "content"),
        ("tavily", "results", "title"),
        ("brave", "results", "description"),
        ("wikipedia", "results", "snippet"),
        ("parallel-keyless", "results", "excerpts"),
        ("marginalia", "results", "description"),
        ("mdn", "results", "summary"),
        ("mwmbl", "results", "extract"),
        ("arxiv", "results", "summary"),
    ],
)
def test_a_part_that_is_gone_from_every_row_is_noticed(backend, name, old):
    assert not read(backend, fixture(backend, name).body).cut_off
    reading = read(backend, damaged(backend, old, name).body)
    assert (reading.verdict, reading.rule, reading.cut_off) == ("results", "partly-read", True)


@pytest.mark.parametrize("backend", ["ddg-html", "ddg-lite"])
@pytest.mark.parametrize(("count", "kept"), [(2, 8), (8, 2)])
def test_lost_links_in_a_captured_page_are_noticed(corpus, backend, count, kept):
    body = (corpus / backend / "uddg-rust-2026.html").read_bytes()
    for row in read(backend, body).rows[:count]:
        link = row.raw_url.partition("&")[0].encode() + b"&"
        body = body.replace(link, link.replace(b"uddg=", b"to="))
    reading = read(backend, body)
    assert (len(reading.results), reading.rule) == (kept, "partly-read")


@pytest.mark.parametrize(
    ("backend", "mark"), [("ddg-html", b"result__a"), ("ddg-lite", b"result-link")]
)
def test_a_row_whose_link_is_not_found_is_noticed_without_the_pages_count(backend, mark):
    front, _, back = fixture(backend, "results").body.replace(b'"dc"', b'"x"').rpartition(mark)
    reading = read(backend, front + b"renamed" + back)
    assert (reading.rule, len(reading.results)) == ("by-structure", 5)


def test_results_on_duckduckgos_own_site_are_no_loss():
    rows = "".join(
        f'<div class="result"><a class="result__a" href="{link}">A</a>'
        '<a class="result__snippet">B</a></div>'
        for link in ("https://a.example/", *(f"https://duckduckgo.com/{n}" for n in range(4)))
    )
    assert not read("ddg-html", f'<div id="links">{rows}</div>'.encode()).cut_off


def test_most_links_lost_from_json_are_noticed():
    body = links("https://a.example/", None, None).body
    assert "2 of 3 rows have no usable link" in read("tavily", body).warning


async def test_auto_asks_lite_and_says_why(search, services):
    services.serve("ddg-html", damaged("ddg-html", "result__snippet"))
    outcome = await search()
    assert (outcome.status, verdicts(outcome)["ddg-lite"]) == ("degraded", "results")
    assert all(each.snippet for each in outcome.results)
    assert "ddg-html (partly read)" in FORMATS["compact"](outcome)
    assert "no snippet" in json.loads(FORMATS["json"](outcome))["warnings"][0]


async def test_auto_goes_on_to_another_service_whose_whole_rows_come_first(search, services):
    services.serve("ddg-html", damaged("ddg-html", "result__snippet"))
    services.serve("ddg-lite", damaged("ddg-lite", "result-snippet"))
    services.serve("tavily-keyless", links("https://whole.example/"))
    outcome = await search()
    assert (outcome.status, outcome.results[0].url) == ("degraded", "https://whole.example/")
    assert len(outcome.results) > 1


async def test_it_is_asked_anew_next_time_and_history_remembers_it(search, services, engine):
    whole = json.loads(fixture("github", "results").body)
    services.serve("github", as_json(whole | {"incomplete_results": True}))
    first = await search("a", "github")
    services.serve("github", "results")
    assert (first.status, (await search("a", "github")).status) == ("degraded", "ok")
    assert first.attempts[0].words == "incomplete"
    services.serve("ddg-html", damaged("ddg-html", "result__snippet"))
    past = await engine.history.reopen((await search("b", "ddg-html")).history_id)
    assert (past.status, past.attempts[0].words) == ("degraded", "partly read")


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("plan", ["auto", "all"])
async def test_every_format_says_that_the_web_had_nothing(search, services, engine, plan, form):
    for backend in ("ddg-html", "tavily-keyless", "keenable", "exa-keyless", "parallel-keyless"):
        services.serve(backend, "empty")
    outcome = await search("a", plan)
    for each in (outcome, await engine.history.reopen(outcome.history_id)):
        assert each.results and each.web_empty
        assert "Nothing matched on the web" in FORMATS[form](each)


async def test_the_web_is_not_called_empty_if_it_had_a_row_or_was_not_asked(search, services):
    services.serve("ddg-html", "results-anomaly")
    for outcome in (await search("a"), await search("a", "wikipedia")):
        assert not outcome.web_empty and "Nothing matched" not in outcome.message


def test_doctor_does_not_pass_a_partly_read_backend(cli, services):
    services.serve("ddg-html", damaged("ddg-html", "result__snippet"))
    [line] = [each for each in cli("doctor").stdout.splitlines() if "read only in part" in each]
    assert "DuckDuckGo" in line and not line.startswith("ok")
