"""The newer services, news and images, and whom Auto asks."""

import json
import time

import pytest

from engine.base.errors import UsageError
from engine.base.hosts import is_private_link
from tests.support.searching import classify_file
from tests.support.services import BACKENDS, CORPUS, HANG, Reply, Services, as_json, links

MORE = CORPUS / "more"
MANIFEST = (
    json.loads((MORE / "manifest.json").read_text("utf-8")) if MORE.exists() else [{"file": ""}]
)
NEWCOMERS = {"keenable", "exa-keyless", "parallel-keyless"}


@pytest.mark.parametrize(
    "entry", [e for e in MANIFEST if "ntfy" not in e["file"]], ids=lambda e: e["file"]
)
def test_captured_reply_gets_its_verdict_and_count(corpus, entry):
    backend = entry["backend"] if entry["backend"] in BACKENDS else entry["backend"].split("-")[0]
    named = "" if entry["verdict"] == "results" else backend  # the others must be recognised
    [attempt] = classify_file(MORE / entry["file"], named, entry["status"]).attempts
    results = attempt.reading.results
    assert (attempt.backend, attempt.verdict, len(results)) == (
        backend,
        entry["verdict"],
        entry["count"],
    )
    assert attempt.reading.evidence in (MORE / entry["file"]).read_bytes().decode()
    assert all(each.title != each.url for each in results)
    if results and "images" in (entry["backend"].split("-")[-1], *BACKENDS[backend].types[:1]):
        assert all(each.image for each in results)
    if results and entry["backend"].endswith("news"):
        assert all(each.publisher and "bing.com" not in each.url for each in results)


@pytest.mark.parametrize("working", sorted(NEWCOMERS))
async def test_with_duckduckgo_and_tavily_refusing_any_one_other_gives_results(
    search, services, working
):
    services.serve("ddg-html", "challenge")
    for backend in ("tavily-keyless", *NEWCOMERS - {working}):
        services.serve(backend, "rate_limited")
    outcome = await search()
    assert (outcome.status, outcome.web_searched) == ("degraded", True)
    assert {each.sources for each in outcome.results} == {(working,)}


async def test_the_last_service_gets_its_turn_when_all_before_it_hang(
    search, services, make_engine, tavily
):
    for backend in ("tavily", "ddg-html", "keenable", "exa-keyless"):
        services.serve(backend, HANG)
    outcome = await search(on=make_engine(last_start=0.8, whole=8))
    assert outcome.results[0].sources == ("parallel-keyless",)


def walked(services):
    return [
        each.backend for each in services.seen if not BACKENDS.lookup(each.backend).is_reference
    ]


@pytest.fixture
def all_fail(services):
    for backend in BACKENDS:
        services.serve(backend, Reply(status=500))


async def test_the_order_of_auto(search, services, engine, all_fail, setenv):
    await search()
    assert walked(services) == [
        "ddg-html",
        "tavily-keyless",
        "keenable",
        "exa-keyless",
        "parallel-keyless",
    ]
    services.seen.clear()
    setenv(EXA_API_KEY="exa-key-0001")
    await engine.editor.change({"auto-order": "mwmbl, exa-keyless, ddg-html"})
    await search()
    assert walked(services) == ["exa", "mwmbl", "ddg-html"]


@pytest.mark.parametrize("plan", ["auto", "all"])
@pytest.mark.parametrize("careful", ["ddg-html", "ddg-lite", "tavily-keyless", "own server"])
async def test_an_upgrade_sends_no_careful_users_query_to_someone_new(
    search, services, engine, all_fail, setenv, cli, plan, careful
):
    if careful == "own server":
        setenv(SEARXNG_URL=f"{services.url}/searxng")
    else:
        engine.settings_file.path.parent.mkdir(exist_ok=True)
        engine.settings_file.path.write_text(f'backends-off = ["{careful}"]')
    await search("a", plan)
    assert services.seen and not services.backends_asked() & NEWCOMERS
    await search("a", "keenable")
    assert "keenable" in services.backends_asked()


async def test_a_careful_user_can_list_a_new_service(search, services, engine):
    engine.settings_file.change({"backends-off": "ddg-html", "auto-order": "keenable"})
    assert (await search()).results[0].sources == ("keenable",)


async def test_related_topics_do_not_flood_all(search, services):
    topics = [{"FirstURL": f"https://t.example/{n}", "Text": f"T{n}"} for n in range(95)]
    services.serve("ddg-instant", as_json({"RelatedTopics": topics}))
    assert sum(each.related for each in (await search("a", "all")).results) == 3
    assert len((await search("a", "ddg-instant")).results) == 95


def test_a_spelling_correction_is_offered(cli, services, searxng):
    services.serve("searxng", links("https://a.example/", corrections=["asyncio"]))
    assert "Did you mean “asyncio”?" in cli("search", "asynco").stderr
    assert cli("search", "asynco", "--format", "json").json["did_you_mean"] == "asyncio"


def test_news_says_what_would_give_a_source_and_bing_waits_for_consent(cli, services):
    for flags in ((), ("--backend", "bing-news")):
        done = cli("search", "a", "--type", "news", *flags)
        assert (done.returncode, services.seen) == (3, [])
        assert (
            "non-commercial" in done.stderr and "config set accepted-terms bing-news" in done.stderr
        )
    cli("config", "set", "accepted-terms", "bing-news")
    [first, *_] = cli("search", "a", "--type", "news", "--format", "json").json["results"]
    assert (first["url"], first["publisher"], first["published"], first["image"]) == (
        "https://coast.example.org/tidal",
        "The Coast Courier",
        "2026-11-16",
        None,
    )


async def test_each_service_is_asked_for_the_type_in_its_own_way(
    search, services, searxng, tavily, setenv
):
    setenv(
        BRAVE_API_KEY="brave-key-0001", SEEKPANE_ENDPOINT_BRAVE=f"{services.url}/brave/web/search"
    )
    services.serve("searxng", "results-news")
    outcome = await search("a", "all", filters={"type": "news"})
    asked = {each.backend: each for each in services.seen}
    assert (asked["searxng"].fields["categories"], asked["tavily"].fields["topic"]) == (
        "news",
        "news",
    )
    assert (len(asked), asked["brave"].path.partition("?")[0]) == (3, "/brave/news/search")
    [tidal] = (each for each in outcome.results if "tidal" in each.url)
    assert round((time.time() - tidal.published_at) / 3600) == 5
    with pytest.raises(UsageError, match="Wikipedia has no news"):
        await search("a", "wikipedia", filters={"type": "news"})


def test_images_have_their_licence_and_reopen_with_it(cli):
    found = cli("search", "a", "--type", "images", "--format", "json").json["results"]
    assert found[0]["image"] == {
        "url": "https://photos.example.org/1.jpg",
        "thumbnail": "https://photos.example.org/1-small.jpg",
        "width": 1200,
        "height": 800,
        "license": "CC BY-SA 4.0",
        "attribution": "Harbour 1, CC BY-SA 4.0.",
    }
    assert cli("history", "--open", "1", "--format", "json").json["results"] == found


async def test_a_thumbnail_comes_from_no_private_address_but_the_users_own_server(
    search, engine, services, searxng, home
):
    with Services() as other:
        paths = (
            f"{services.url}/small",
            f"{other.url}/small",
            f"{services.url}/away",
            f"{services.url}/huge",
        )
        rows = [
            {"url": "https://a.example/", "img_src": each, "category": "images"} for each in paths
        ]
        services.serve("searxng", as_json({"results": rows}))
        services.serve("small", Reply(b"PICTURE"))
        services.serve("away", Reply(status=302, headers={"Location": f"{other.url}/small"}))
        services.serve("huge", Reply(bytes(2_000_001)))
        outcome = await search(filters={"type": "images"})
        pictures = [await engine.thumbnails.fetch(each, outcome) for each in outcome.results]
    assert (pictures, other.seen) == ([b"PICTURE", b"", b"", b""], [])
    assert not any(b"PICTURE" in each.read_bytes() for each in home.iterdir())


PRIVATE = """localhost a.localhost 127.1 2130706433 0x7f.0.0.1 0177.0.0.1 0.0.0.0 10.1.2.3 nas
169.254.1.1 100.64.0.1 [::1] [fe80::1] [fd00::1] [::ffff:10.0.0.1] printer.local LOCALHOST.
１２７.０.０.１ [64:ff9b::7f00:1] [2002:7f00:1::] public.example@127.0.0.1""".split()
PUBLIC = "example.org 93.184.216.34 [2606:4700::1] 127.0.0.1.example.org localhost@a.org".split()


@pytest.mark.parametrize("host", PRIVATE + PUBLIC)
def test_which_links_are_private(host):
    assert is_private_link(f"http://{host}:8080/a") == (host in PRIVATE)


async def test_githubs_limit_is_not_a_block(search, services):
    reset = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": int(time.time()) + 40}
    services.serve("github", Reply(b"{}", 403, reset))
    [attempt] = (await search("!gh a")).attempts
    assert attempt.verdict == "rate_limited" and 30 < attempt.rest_until - time.time() < 41
