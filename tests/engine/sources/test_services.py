"""What the JSON services are sent, and what is particular to each one's reply."""

import time

import pytest

from engine.config.snapshot import Config
from engine.model.query import Query
from engine.net.exchange import Exchange
from engine.sources.builtin import wikipedia
from tests.support.services import as_json, fixture

FILTERS = {"time": "month", "region": "de-de", "safe": "strict"}


@pytest.fixture(autouse=True)
def keys(setenv):
    setenv(TAVILY_API_KEY=' "tvly-pasted-key"\n', BRAVE_API_KEY="brave-key-0001")


@pytest.mark.parametrize(
    ("backend", "fields", "headers", "ignored"),
    [
        (
            "tavily",
            {"time_range": "month", "country": "germany", "include_answer": True},
            {"Authorization": "Bearer tvly-pasted-key"},
            (),
        ),
        (
            "tavily-keyless",
            {},
            {"X-Tavily-Access-Mode": "keyless", "Authorization": None},
            (),
        ),
        (
            "brave",
            {"freshness": "pm", "country": "DE", "safesearch": "strict"},
            {"X-Subscription-Token": "brave-key-0001"},
            (),
        ),
        ("wikipedia", {"list": "search"}, {}, ("time", "safe search")),
        ("ddg-instant", {"no_redirect": "1"}, {}, ("time", "region", "safe search")),
        ("stackexchange", {"site": "stackoverflow"}, {}, ("region", "safe search")),
        ("hackernews", {"tags": "story"}, {}, ("region", "safe search")),
    ],
)
async def test_filters_are_translated_or_owned_up_to(
    search, services, backend, fields, headers, ignored
):
    outcome = await search("a & b", backend, filters=FILTERS)
    [seen] = services.seen
    assert seen.query == "a & b"
    assert seen.fields.items() >= fields.items()
    assert {name: seen.headers[name] for name in headers} == headers
    assert outcome.attempts[0].ignored == ignored


async def test_a_region_that_a_service_does_not_know_is_left_out(search, services):
    outcome = await search("a", "brave", filters={"region": "vn-en"})
    assert services.seen[0].fields["country"] == "ALL"
    assert outcome.attempts[0].caveat == "ignores the region filter"


async def test_a_time_filter_becomes_a_start_date(search, services):
    for backend in ("stackexchange", "hackernews"):
        await search("a", backend, filters={"time": "day"})
    start = int(services.seen[0].fields["fromdate"])
    assert 86400 <= time.time() - start < 86400 + 3700
    assert services.seen[1].fields["numericFilters"].startswith("created_at_i>")


@pytest.mark.parametrize(
    ("region", "host"),
    [
        ("", "en"),
        ("wt-wt", "en"),
        ("uk-en", "en"),
        ("ua-uk", "uk"),
        ("jp-jp", "ja"),
        ("tw-tzh", "zh"),
    ],
)
def test_a_region_is_mapped_to_a_wikipedia_language(region, host):
    request = wikipedia.request(Query("a", region=region), Config())
    reading = wikipedia.read(Exchange(request, 200, (), fixture("wikipedia", "results").body))
    assert request.url.startswith(f"https://{host}.wikipedia.org/w/api.php?")
    assert reading.results[-1].url == f"https://{host}.wikipedia.org/wiki/C%2B%2B_%26_what%3F"


async def test_only_wikipedia_is_told_the_contact(engine, search, services):
    engine.settings_file.change({"wikipedia-contact": "me@example.org"})
    await search("a", "all")
    told = {
        seen.backend for seen in services.seen if "me@example.org" in seen.headers["User-Agent"]
    }
    assert told == {"wikipedia"}


async def test_tavilys_markdown_becomes_a_snippet(search):
    result = (await search("a", "tavily")).results[2]
    assert (
        result.snippet
        == "Shutdown On a signal, cancel each task and gather them. … Then close the loop."
    )
    assert result.url == "https://ops.example.org/graceful-shutdown"


async def test_instant_answers_nested_topics_are_kept_and_marked(search, services):
    services.serve("ddg-instant", "results")
    outcome = await search("a", "ddg-instant")
    assert [(each.title, each.related) for each in outcome.results] == [
        ("Coroutine", True),
        ("Futures", True),
    ]
    assert outcome.answer.source == "ddg-instant"


async def test_a_text_post_links_to_its_discussion(search):
    post = (await search("a", "hackernews")).results[1]
    assert (post.url, post.snippet) == (
        "https://news.ycombinator.com/item?id=2",
        "7 points · I'm stuck. Help.",
    )


MONTH_USED = {"X-RateLimit-Remaining": "1, 0", "X-RateLimit-Reset": "1, 500"}


@pytest.mark.parametrize(
    ("backend", "reply", "seconds"),
    [
        ("stackexchange", fixture("stackexchange", "rate_limited"), 120),
        ("stackexchange", as_json({"items": [], "backoff": 40}), 40),
        ("brave", fixture("brave", "rate_limited").but(headers=MONTH_USED), 500),
        ("brave", fixture("brave", "results").but(headers=MONTH_USED), 500),
        (
            "hackernews",
            fixture("hackernews", "rate_limited").but(headers={"Retry-After": "77"}),
            77,
        ),
        ("tavily-keyless", fixture("tavily-keyless", "rate_limited"), 90),
        ("tavily", fixture("tavily", "quota"), 3600),
    ],
)
async def test_each_services_back_off_signal_is_obeyed(search, services, backend, reply, seconds):
    services.serve(backend, reply)
    before = time.time()
    until = (await search("one", backend)).attempts[0].rest_until
    assert before + seconds <= until <= time.time() + seconds
    assert (await search("two", backend)).attempts[0].verdict == "resting"
    assert len(services.seen) == 1
