from urllib.request import urlopen

import pytest

from engine.base.addresses import parse_server
from engine.base.errors import UsageError
from tests.support.searching import next_page
from tests.support.services import BACKENDS, Reply, links


@pytest.mark.parametrize(
    ("typed", "base", "login"),
    [
        ("  https://s.example/ \n", "https://s.example", ("", "")),
        ("s.example/searx/search", "https://s.example/searx", ("", "")),
        ("HTTPS://S.example/search/?q=a@b", "https://s.example", ("", "")),
        ("localhost:8080/some/path/", "http://localhost:8080/some/path", ("", "")),
        ("[::1]:8080", "http://[::1]:8080", ("", "")),
        ("ann:p%40ss@192.168.1.5", "http://192.168.1.5", ("ann", "p@ss")),
        ("https://ann:a@b/c#d@s.example/x", "https://s.example/x", ("ann", "a@b/c#d")),
    ],
)
def test_an_address_as_people_paste_it(typed, base, login):
    assert parse_server(typed) == (base, *login)


@pytest.mark.parametrize(
    "typed", ["", "ftp://a", "https://", "a:hunter2@b:port", "two words", "http:/a"]
)
def test_a_wrong_address_is_refused_without_being_quoted(typed):
    with pytest.raises(UsageError, match="SearXNG address") as error:
        BACKENDS["searxng"].needs.tidy(typed)
    assert "hunter2" not in str(error.value)


async def test_the_real_searx_gives_results_pages_empty_and_outage(searx, setenv, search, engine):
    setenv(SEARXNG_URL=searx.removeprefix("http://") + "/search")
    outcome = await search("café & co")
    assert (outcome.status, outcome.results[0].title) == ("ok", "About café & co")
    assert outcome.results[0].snippet == "Café 日本語"
    longer = await next_page(engine, outcome)
    assert (longer.results[:3], len(longer.results)) == (outcome.results, 6)
    assert (await search("nothing")).status == "empty"
    assert (await search("allfail")).attempts[0].verdict == "outage"


@pytest.mark.parametrize(
    ("text", "verdict"), [("cats", "results"), ("nothing", "empty"), ("allfail", "outage")]
)
async def test_the_real_searxs_html_reads_like_its_json(
    searx, services, searxng, search, text, verdict
):
    def json_off(seen):
        if "format" in seen.fields:
            return "blocked"
        with urlopen(f"{searx}/search?{seen.path.partition('?')[2]}") as page:
            return Reply(page.read())

    services.serve("searxng", json_off)
    assert (await search(text)).attempts[0].verdict == verdict


async def test_json_being_off_is_worked_around_remembered_and_explained(
    services, searxng, search, make_engine
):
    services.serve("searxng", lambda seen: "blocked" if "format" in seen.fields else "results-html")
    first = await search("one")
    assert (first.status, len(first.attempts[0].exchanges)) == ("ok", 2)
    second = await search("two", on=make_engine())
    assert ["format" in seen.fields for seen in services.seen] == [True, False, False]
    assert "Add `json` to `search.formats`" in second.attempts[0].reading.message
    assert (await search("one")).attempts[0].cached
    services.serve("searxng", "results")
    assert "JSON" not in (await make_engine().doctor.try_secret(BACKENDS["searxng"].needs)).text


async def test_a_403_on_the_html_page_too_is_a_block(services, searxng, search):
    services.serve("searxng", "blocked")
    [attempt] = (await search()).attempts
    assert (attempt.verdict, attempt.reading.rule) == ("blocked", "status-403")


async def test_the_request_passes_the_limiter_and_keeps_the_path(services, setenv, search):
    setenv(SEARXNG_URL=services.url.replace("//", "//ann:pass@") + "/searxng/deep/")
    await search(filters={"region": "uk-en", "safe": "strict", "time": "day"})
    [seen] = services.seen
    assert seen.path.startswith("/searxng/deep/search?")
    assert (
        seen.fields.items() >= {"language": "en-GB", "safesearch": "2", "time_range": "day"}.items()
    )
    assert (seen.headers["Accept-Language"], seen.headers["Authorization"]) == (
        "en-GB,en;q=0.9",
        "Basic YW5uOnBhc3M=",
    )


@pytest.mark.parametrize(
    ("location", "verdict", "requests"),
    [
        ("/searxng/", "rate_limited", 1),
        ("/searxng/moved?q=a", "results", 2),
        ("http://localhost:1/searxng/moved?q=a", "http_error", 1),
        ("/searxng/search?q=again", "http_error", 5),
    ],
)
async def test_redirects(services, searxng, search, location, verdict, requests):
    moved = Reply(status=302, headers={"Location": location})
    services.serve("searxng", lambda seen: "results" if "moved" in seen.path else moved)
    assert (await search()).attempts[0].verdict == verdict
    assert len(services.seen) == requests


async def test_an_infobox_is_an_answer_and_text_stays_text(services, searxng, search):
    box = {"infobox": "V", "content": "vector<int> grows.", "urls": [{"url": "https://b.example/"}]}
    services.serve("searxng", links("https://a.example/", infoboxes=[box]))
    outcome = await search()
    assert [result.url for result in outcome.results] == ["https://a.example/"]
    assert (outcome.answer.text, outcome.answer.url) == ("vector<int> grows.", "https://b.example/")


@pytest.mark.parametrize(
    "answered", [{"infoboxes": [{"content": "A cat."}]}, {"answers": ["A cat."]}]
)
async def test_an_answer_does_not_hide_that_the_engines_failed(services, searxng, search, answered):
    failed = [["google", "CAPTCHA"]]
    services.serve("searxng", links(unresponsive_engines=failed, **answered))
    outcome = await search()
    assert (outcome.attempts[0].verdict, outcome.status) == ("outage", "degraded")
    assert outcome.answer.text == "A cat."
    assert "google (CAPTCHA)" in outcome.message

    services.serve("searxng", links("https://a.example/", unresponsive_engines=failed, **answered))
    attempt = (await search()).attempts[0]
    assert (attempt.verdict, attempt.cached) == ("results", False)
    assert "google (CAPTCHA)" in attempt.reading.warning
