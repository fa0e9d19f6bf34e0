"""A reply that says that it failed or is incomplete is never `empty`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.net.exchange import Exchange, Request
from engine.sources.declaration import parse_declaration
from engine.sources.declared import declared_backend
from tests.support.services import BACKENDS, FIXTURES, fixture

WIKI = """
name = "Wiki"
url = "https://wiki.example/?q={query}&p={page}"
[rows]
list = "hits"
title = "title"
url = "url"
snippet = "doc.summary"
"""
FEED = 'name = "Feed"\nurl = "https://wiki.example/?q={query}"\nformat = "feed"'
HIT = {"title": "A", "url": "https://a.example/"}
JSON_BACKENDS = [each.parent.name for each in sorted(FIXTURES.glob("*/empty.200.json"))]
JSON_BACKENDS.remove("mwmbl")  # its reply is a bare list, which can say nothing


def read(reply, backend=WIKI, asked="?q=a&p=1", status=200):
    body = reply if isinstance(reply, str) else json.dumps(reply)
    reader = BACKENDS.get(backend) or declared_backend("wiki", parse_declaration(backend))
    request = Request("GET", f"https://wiki.example/{asked}")
    return reader.read(Exchange(request, status, (), body.encode()))


@pytest.mark.parametrize(
    "said",
    [
        {"error": "index is being rebuilt"},
        {"errors": [{"message": "shard down"}]},
        {"error": {"code": 503}},
        {"errorMessage": "oops"},
        {"success": False},
        {"status": "error"},
        {"meta": {"status": 500}},
        {"timed_out": True},
        {"incomplete_results": True},
        {"responseHeader": {"partialResults": True}},
        {"_shards": {"total": 5, "failed": 2}},
        {"message": "Search is temporarily unavailable"},
        {"warnings": {"search": {"warnings": "The search timed out."}}},
        {"total": 12},
        {"metadata": {"total": {"value": 12}}},
        {"has_more": True},
    ],
    ids=str,
)
@pytest.mark.parametrize("backend", [WIKI, *JSON_BACKENDS], ids=["own", *JSON_BACKENDS])
def test_no_rows_beside_a_sign_of_failure_is_a_failure(backend, said):
    empty = {"hits": []} if backend == WIKI else json.loads(fixture(backend, "empty").body)
    assert read(empty, backend).verdict == "empty"
    reading = read(empty | said, backend)
    assert reading.verdict.failed and reading.remedy


@pytest.mark.parametrize(
    "said",
    [
        {"error": None, "errors": [], "success": True, "status": "ok", "code": 200},
        {"error": {"code": 0, "message": ""}},
        {"timed_out": False, "timeout": 30, "total": 0},
        {"_shards": {"total": 5, "successful": 5, "failed": 0}},
        {"processingTimingsMS": {"total": 3}, "stats": {"total": 9000}},
        {"facets": {"error": 4}, "filters": {"status": "failed"}},
        {"message": "No results for service unavailable", "query": "service unavailable"},
        {"count": 10},
    ],
    ids=str,
)
def test_a_sound_reply_with_no_rows_is_still_empty(said):
    asked = "?q=service%20unavailable&p=1&count=10"
    assert read({"hits": [], **said}, asked=asked).verdict == "empty"


def test_the_services_own_words_are_passed_on():
    reading = read({"error": "index is being rebuilt", "hits": []})
    assert "index is being rebuilt" in reading.cause and reading.evidence.startswith('"error"')


def test_a_total_promises_no_rows_past_the_last_page_or_behind_a_filter():
    assert read({"hits": [], "total": 10}, asked="?q=a&p=2").verdict == "empty"
    assert read({"results": [], "result_count": 20}, "openverse", "?page=2").verdict == "empty"
    filtered = WIKI.replace('"hits"', '"hits[?public]"')
    assert read({"hits": [HIT], "total": 1}, filtered).verdict == "empty"


def test_a_search_that_was_only_accepted_is_not_empty():
    assert read({"hits": []}, status=202).verdict == "outage"


def test_rows_beside_a_sign_of_failure_are_kept_and_marked():
    reading = read({"hits": [HIT], "timed_out": True})
    assert (len(reading.results), reading.cut_off, reading.rule) == (1, True, "incomplete")
    assert not read({"hits": [HIT | {"error": "a row's own"}], "total": 90}).cut_off


@pytest.mark.parametrize("backend", [FEED, "bing-news"], ids=["own", "bing-news"])
@pytest.mark.parametrize(
    ("head", "verdict"),
    [
        ("<title>Error reports</title><totalResults>0</totalResults>", "empty"),
        ("<totalResults>7</totalResults>", "outage"),
        ("<title>Error: no index</title>", "outage"),
        ("<description>Search failed, try again later</description>", "outage"),
        ('<error code="100"/>', "http_error"),
    ],
)
def test_an_error_feed_is_not_empty(backend, head, verdict):
    assert read(f"<rss><channel>{head}</channel></rss>", backend).verdict == verdict


def test_a_failure_inside_a_tools_text_is_found():
    text = json.dumps({"results": [], "error": "upstream down"})
    assert read({"result": {"content": [{"text": text}]}}, "parallel-keyless").verdict.failed


def test_a_later_page_whose_engines_failed_is_not_the_end_of_the_results():
    reply = fixture("searxng", "outage").body.decode()
    assert read(reply, "searxng", "?pageno=2&format=json").verdict == "outage"


NAMES = st.sampled_from(["error", "total", "status", "warnings", "meta", "failed", "value", "("])
VALUES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters())


@given(st.dictionaries(NAMES, VALUES | st.lists(VALUES) | st.dictionaries(NAMES, VALUES)))
def test_no_value_of_a_known_field_makes_the_check_raise(said):
    assert read({"hits": [], **said}).message.encode()


@pytest.mark.parametrize(("name", "bad"), [("truncated", True), ("exhaustiveNbHits", False)])
def test_a_search_that_stopped_early_is_a_failure_only_if_it_has_no_rows(name, bad):
    assert read({"hits": [], name: bad}).verdict == "outage"
    assert read({"hits": [], name: not bad}).verdict == "empty"
    assert not read({"hits": [HIT], name: bad}).cut_off
