"""What the services really send, and what they really do with what they are sent."""

import ast
import copy
import json

import pytest

from engine.diagnosis.classify import classify_bytes
from engine.formats import har
from engine.model.query import Query
from engine.net.exchange import Exchange, Request
from engine.sources.markdown import markdown_snippet
from tests.support.searching import next_page, verdicts
from tests.support.services import BACKENDS, ROOT, Reply, as_json, fixture

UNFRAMED = {"Content-Length": None}


@pytest.mark.parametrize(
    ("backend", "name"),
    [("ddg-html", "results"), ("ddg-lite", "results"), ("searxng", "results-html")],
)
async def test_a_page_that_is_cut_off_keeps_whole_rows_says_so_and_is_not_cached(
    search, services, searxng, backend, name
):
    page = fixture(backend, name).body
    services.serve(backend, Reply(page))
    whole = (await search("whole", backend)).results
    services.serve(backend, Reply(page[: page.rindex(b"</a>") - 3], headers=UNFRAMED))
    outcome = await search("cut", backend)
    assert (outcome.status, outcome.results) == ("degraded", whole[:-1])
    assert "cut off" in outcome.message
    assert not (await search("cut", backend)).attempts[0].cached


@pytest.mark.parametrize("backend", ["ddg-html", "ddg-lite", "searxng"])
def test_no_cut_of_a_captured_page_passes_for_a_whole_one(corpus, backend):
    manifest = json.loads((corpus / "manifest.json").read_text("utf-8"))
    files = [e["file"] for e in manifest if (e["backend"], e["verdict"]) == (backend, "results")]
    pages = [page for each in files if b"</html>" in (page := (corpus / each).read_bytes())]
    assert pages
    for page in pages:
        whole = BACKENDS[backend].read(Exchange(Request("GET", ""), 200, (), page)).results
        for end in range(500, page.index(b"</body>"), 1499):
            reading = BACKENDS[backend].read(Exchange(Request("GET", ""), 200, (), page[:end]))
            assert reading.cut_off or reading.verdict.failed
            assert reading.results == whole[: len(reading.results)]


@pytest.mark.parametrize(
    "text",
    [
        "2**10 and 3**4",
        "def f(*args, **kwargs): g(**kwargs)",
        "handlers[name](event)",
        "> 5 mg is toxic",
        "- 5 degrees",
        "x = a ** b ** c",
        "# comment",
        "echo `date` and `**raw**`",
        "rows[...] = 0",
        "__init__ and a_b_c",
    ],
)
def test_a_snippet_keeps_characters_that_may_mean_something(text):
    assert markdown_snippet(text) == text


def test_a_snippet_loses_what_can_only_be_markdown():
    text = "## Title\n\nSee **the docs** at [Wiki](https://a.example/x_(y)).\n![logo](/a.png)\n|---|---|"
    assert markdown_snippet(text) == "Title See the docs at Wiki."


@pytest.mark.parametrize(
    ("meta", "headers"),
    [
        ('<meta charset="windows-1252">', {}),
        ("", {"Content-Type": "text/html; charset=ISO-8859-1"}),
    ],
)
async def test_a_pages_declared_charset_is_obeyed_live_and_in_a_har(
    search, services, tmp_path, meta, headers
):
    page = meta + fixture("ddg-html", "results").body.decode().replace("Cancelling", "Café “au”")
    services.serve("ddg-html", Reply(page.encode("cp1252", "replace"), headers=headers))
    outcome = await search("a", "ddg-html")
    assert outcome.results[0].title == "Café “au” tasks in asyncio"
    exported = json.loads(har.export(outcome.attempts))
    as_browsers_write_it = copy.deepcopy(exported)
    as_browsers_write_it["log"]["entries"][0]["response"]["content"] = {"text": page}
    for each in (exported, as_browsers_write_it):
        [attempt] = classify_bytes("a.har", json.dumps(each).encode(), BACKENDS).attempts
        assert attempt.reading.results[0] == outcome.results[0]


async def test_after_a_429_for_json_searxngs_page_is_asked_for(search, services, searxng):
    services.serve(
        "searxng",
        lambda seen: (
            Reply(b"Too Many Requests", 429) if "format" in seen.fields else "results-html"
        ),
    )
    [attempt] = (await search("one")).attempts
    assert attempt.verdict == "results"
    assert "pass_ip" in attempt.reading.warning and "switched off" not in attempt.reading.warning
    await search("two")
    assert ["format" in seen.fields for seen in services.seen] == [True, False, False]


@pytest.mark.parametrize(
    ("locale", "region", "header", "kl", "brave"),
    [
        ("de_AT.UTF-8", "", "de-AT,de;q=0.9", "at-de", ("ALL", "de")),
        ("ja_JP.UTF-8", "", "ja-JP,ja;q=0.9", "jp-jp", ("ALL", "jp")),
        ("en_DK.UTF-8", "", "en-DK,en;q=0.9", "wt-wt", ("ALL", "en")),
        ("C", "", "en", "wt-wt", ("ALL", "en")),
        ("de_DE", "wt-wt", "de-DE,de;q=0.9", "wt-wt", ("ALL", "de")),
        ("de_DE", "br-pt", "pt-BR,pt;q=0.9", "br-pt", ("BR", "pt-br")),
    ],
)
async def test_services_are_asked_in_the_users_language(
    search, services, searxng, setenv, locale, region, header, kl, brave
):
    setenv(LC_ALL=locale, BRAVE_API_KEY="brave-key-0001")
    for backend in ("searxng", "ddg-html", "brave"):
        await search("a", backend, filters={"region": region})
    to_searxng, to_ddg, to_brave = services.seen
    assert (to_searxng.headers["Accept-Language"], to_ddg.headers["Accept-Language"]) == (
        header,
        header,
    )
    assert to_ddg.fields["kl"] == kl
    assert (to_brave.fields["country"], to_brave.fields["search_lang"]) == brave


async def test_the_real_searx_searches_for_words_that_look_like_its_commands(search, searx, setenv):
    setenv(SEARXNG_URL=searx)
    assert (await search("css :is under <500")).results[0].title.startswith('About css ":is" under')
    warned = (await search("!n cats")).attempts[0].reading.warning
    assert "took “!n” for a command" in warned


def test_safe_search_is_sent_to_searxng_only_when_chosen(cli, services, searxng):
    for flags in ((), ("--safe", "moderate"), ("--safe", "off")):
        cli("search", "a", *flags)
    assert [seen.fields.get("safesearch") for seen in services.seen] == [None, "1", "0"]


async def test_a_later_page_with_no_rows_and_a_failed_engine_can_be_asked_for_again(
    search, engine, services, searxng
):
    first = await search()
    services.serve("searxng", "outage")
    second = await next_page(engine, first)
    assert (second.status, second.attempts[-1].verdict) == ("degraded", "outage")
    assert second.results and second.has_more


@pytest.mark.parametrize("text", ["cats", "!!w cats"])
async def test_a_redirect_is_blamed_on_a_bang_only_if_there_is_one(search, services, searxng, text):
    services.serve("searxng", Reply(status=302, headers={"Location": "https://other.example/x"}))
    assert ("begins with !" in (await search(text)).message) == ("!" in text)


async def test_a_proof_of_work_page_is_a_challenge(search, services, searxng):
    services.serve("searxng", Reply(b'<div id="urls"></div><form id="captcha-js-form"></form>'))
    assert verdicts(await search()) == {"searxng": "challenge"}


async def test_tavily_without_a_key_is_never_said_to_have_a_wrong_one(search, services):
    services.serve("tavily-keyless", fixture("tavily", "auth"))
    message = (await search("a", "tavily-keyless")).attempts[0].reading.message
    assert "would not search without a key" in message and "Check" not in message
    services.serve("tavily-keyless", "rate_limited")
    assert "about 30 searches" in (await search("a", "tavily-keyless", try_now=True)).message


async def test_tavily_is_asked_for_dates_and_safe_search(search, services):
    row = {"url": "https://a.example/", "published_date": "Mon, 14 Sep 2026 08:00:00 GMT"}
    services.serve("tavily-keyless", as_json({"results": [row]}))
    outcome = await search("a", "tavily-keyless", filters={"safe": "strict"})
    assert outcome.results[0].published == "2026-09-14"
    assert (
        services.seen[0].fields.items()
        >= {"safe_search": True, "include_published_date": True}.items()
    )


async def test_suggestions_leave_wikipedia_enough_for_searches_and_never_rest_it(
    search, engine, services
):
    engine.settings_file.change({"suggestions": True})
    services.serve("wikipedia", as_json(["a", [], [], []]))
    for number in range(9):
        await engine.suggester.suggest(Query(f"a{number}"))
    assert len(services.seen) == 4
    services.serve(
        "wikipedia", lambda seen: "rate_limited" if "search" in seen.fields else "results"
    )
    engine.settings_file.change({"wikipedia-contact": "me@example.org"})
    await engine.suggester.suggest(Query("b"))
    assert (len(services.seen), (await search("a", "wikipedia")).status) == (5, "ok")


async def test_braves_one_request_a_second_allows_paging(search, engine, services, setenv):
    setenv(BRAVE_API_KEY="brave-key-0001")
    limit = {
        "X-RateLimit-Limit": "1, 2000",
        "X-RateLimit-Remaining": "0, 9",
        "X-RateLimit-Reset": "1, 99",
    }

    def page(seen):
        rows = [{"url": f"https://a.example/{seen.fields.get('offset')}"}]
        return as_json(
            {"web": {"results": rows}, "query": {"more_results_available": True}}, headers=limit
        )

    services.serve("brave", page)
    second = await next_page(engine, await search("a", "brave"))
    assert (second.status, len(second.results)) == ("ok", 2)
    assert services.seen[1].at - services.seen[0].at >= 1


@pytest.mark.parametrize(("page", "more"), [(24, True), (25, False)])
def test_stack_exchange_stops_at_page_25(page, more):
    body = json.dumps({"items": [{"link": "https://a.example/"}], "has_more": True}).encode()
    reading = BACKENDS["stackexchange"].read(
        Exchange(Request("GET", f"x?page={page}"), 200, (), body)
    )
    assert bool(reading.next_page) == more


def test_a_rest_that_ends_tomorrow_says_so_and_try_now_ends_it(cli, services):
    services.serve("wikipedia", Reply(status=429, headers={"Retry-After": 86400}))
    cli("search", "!w", "a")
    services.serve("wikipedia", "results")
    said = cli("search", "!w", "a").stderr
    assert "until tomorrow at" in said and "--try-now" in said
    assert cli("search", "!w", "a", "--try-now").returncode == 0


def test_no_remedy_in_the_engine_sends_a_command_line_user_to_the_window():
    for path in (ROOT / "engine").rglob("*.py"):
        if path.name != "remedies.py":
            texts = (
                n.value
                for n in ast.walk(ast.parse(path.read_bytes()))
                if isinstance(n, ast.Constant)
            )
            assert not [each for each in texts if " in Settings" in str(each)], path
