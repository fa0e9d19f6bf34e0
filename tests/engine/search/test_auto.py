import asyncio
import contextlib
import threading

import pytest

from engine.base.errors import SettingsError, UsageError
from engine.formats import plain
from engine.model.outcome import Phase
from tests.support.proxy import Proxy
from tests.support.searching import next_page, stream, verdicts
from tests.support.services import HANG, fixture, free_port, links

THREE = links(*(f"https://{name}.example/" for name in "abc"))


async def test_with_nothing_set_up_duckduckgo_and_instant_answer_are_asked(search, services):
    outcome = await search()
    assert (outcome.status, outcome.web_searched, len(outcome.results)) == ("ok", True, 5)
    assert services.backends_asked() == {"ddg-html", "ddg-instant"}


async def test_a_challenge_is_named_and_the_fallback_answers(search, services):
    services.serve("ddg-html", "challenge")
    outcome = await search()
    assert verdicts(outcome) == {
        "ddg-html": "challenge",
        "ddg-instant": "empty",
        "tavily-keyless": "results",
    }
    assert (outcome.status, outcome.results[0].sources) == ("degraded", ("tavily-keyless",))
    assert "bot check" in outcome.message


async def test_lite_is_asked_when_html_is_unreadable_or_off(search, services, engine):
    services.serve("ddg-html", "unreadable")
    assert verdicts(await search("one"))["ddg-lite"] == "results"
    engine.settings_file.change({"backends-off": "ddg-html, ddg-instant"})
    assert verdicts(await search("two")) == {"ddg-lite": "results"}


async def test_empty_ends_the_walk_and_is_topped_up(search, services):
    services.serve("ddg-html", "empty")
    outcome = await search("one")
    assert (outcome.status, outcome.web_searched, len(outcome.results)) == ("ok", True, 5)
    services.serve("wikipedia", "empty")
    assert (await search("two")).status == "empty"
    assert not services.asked("tavily-keyless")


async def test_an_answer_without_links_does_not_end_the_walk(search, services, tavily):
    services.serve("tavily", links(answer="Forty-two"))
    outcome = await search()
    assert (outcome.answer.text, outcome.results[0].sources) == ("Forty-two", ("ddg-html",))
    assert not services.asked("ddg-instant")


async def test_reference_results_alone_are_not_passed_off_as_a_web_search(
    newcomers_down, search, services
):
    services.serve("ddg-html", "blocked")
    services.serve("tavily-keyless", "rate_limited")
    outcome = await search()
    assert (outcome.status, outcome.web_searched) == ("degraded", False)
    assert outcome.message.startswith("Web search unavailable; reference results only")
    assert "TAVILY_API_KEY" in outcome.message


async def test_an_empty_encyclopedia_does_not_make_a_blocked_search_empty(
    newcomers_down, search, services
):
    services.serve("ddg-html", "challenge")
    services.serve("tavily-keyless", "rate_limited")
    services.serve("wikipedia", "empty")
    outcome = await search()
    assert outcome.status == "unavailable"
    for words in ("Search unavailable", "bot check", "hourly cap", "TAVILY_API_KEY", "SEARXNG_URL"):
        assert words in outcome.message


@pytest.mark.parametrize(
    ("backend", "status"), [("wikipedia", "empty"), ("ddg-instant", "unavailable")]
)
async def test_a_picked_backend_is_asked_alone(search, services, backend, status):
    services.serve(backend, "empty")
    assert (await search("a", backend)).status == status
    assert services.backends_asked() == {backend}


async def test_a_failed_instant_answer_does_not_degrade_a_search(search, services):
    services.serve("ddg-instant", HANG.but(delay=0, status=500))
    assert (await search()).status == "ok"


async def test_when_no_host_can_be_reached_the_computer_seems_offline(search, services, setenv):
    setenv(**dict.fromkeys(services.env, f"http://127.0.0.1:{free_port()}/"))
    assert (await search()).message.startswith(
        "Search unavailable: this computer seems to be offline"
    )


async def test_a_searxng_user_is_kept_private_unless_they_say_otherwise(
    search, services, searxng, engine
):
    services.serve("searxng", "outage")
    outcome = await search("one")
    assert (outcome.status, outcome.public_withheld) == ("unavailable", True)
    assert services.backends_asked() == {"searxng"}
    assert (await search("two", public=True)).status == "degraded"
    engine.settings_file.change({"public-fallback": True})
    assert (await search("three")).status == "degraded"


async def test_keyless_mode_is_unused_once_a_key_is_set(search, services, tavily):
    services.serve("tavily", "auth")
    services.serve("ddg-html", "blocked")
    assert "tavily-keyless" not in verdicts(await search())


async def test_a_backend_that_is_off_is_never_contacted(search, services, engine):
    engine.settings_file.change({"backends-off": list(engine.catalog)})
    for plan in ("auto", "all", "wikipedia"):
        assert (await search("a", plan)).status == "unavailable"
    assert not services.seen


async def test_a_backend_that_always_hangs_is_named_and_rests_by_the_third_search(
    search, services, tavily, make_engine
):
    services.serve("tavily", HANG)
    outcomes = [await search(text, on=make_engine(hedge=0.3)) for text in "abc"]
    assert [verdicts(each)["tavily"] for each in outcomes] == ["timeout", "timeout", "resting"]
    assert {each.status for each in outcomes} == {"degraded"}
    assert "Tavily: It did not answer" in outcomes[0].message


async def test_a_later_empty_does_not_cancel_an_earlier_backend(services, tavily, make_engine):
    gate, engine = threading.Event(), make_engine(hedge=0)
    # No third backend is on, so none can come between these two, however slow either is.
    others = [each for each in engine.catalog if each not in ("tavily", "ddg-html")]
    engine.settings_file.change({"backends-off": others})
    services.serve("tavily", THREE.but(gate=gate))
    services.serve("ddg-html", "empty")
    async for outcome in stream(engine, "a"):
        if verdicts(outcome).get("ddg-html") == "empty":
            gate.set()
    assert verdicts(outcome) == {"tavily": "results", "ddg-html": "empty"}


async def test_the_whole_search_has_a_deadline_and_still_tops_up(search, services, make_engine):
    services.serve("ddg-html", HANG)
    outcome = await search(on=make_engine(top_up_at=0.1, whole=1.5))
    assert verdicts(outcome) == {
        "ddg-html": "timeout",
        "ddg-instant": "empty",
        "wikipedia": "results",
    }


async def test_a_hung_instant_answer_is_not_waited_for(search, services, make_engine):
    services.serve("ddg-instant", HANG)
    assert verdicts(await search(on=make_engine(straggler=0.05)))["ddg-instant"] == "timeout"


async def test_a_query_too_long_for_one_backend_skips_it_uncut(search, services):
    outcome = await search("x" * 500)
    assert verdicts(outcome)["ddg-html"] == "skipped"
    assert [seen.query for seen in services.seen] == ["x" * 500]


@pytest.mark.parametrize(
    ("text", "plan"),
    [(" \n", "auto"), ("x" * 8001, "auto"), ("a", "bing"), ("!w", "auto"), ("\udce9", "auto")],
    ids=range(5),
)
async def test_wrong_usage_sends_nothing(search, services, text, plan):
    with pytest.raises(UsageError):
        await search(text, plan)
    assert not services.seen


async def test_damaged_settings_send_nothing(search, services, home):
    home.mkdir()
    (home / "settings.toml").write_text('history-days = 3\nproxy = "socks5://a\n')
    with pytest.raises(SettingsError, match="line 2"):
        await search()
    assert not services.seen


async def test_a_fault_in_one_reader_does_not_end_the_search(search, make_engine):
    broken = make_engine(changes={"ddg-html": {"read_reply": lambda _: 1 / 0}})
    assert verdicts(await search(on=broken))["ddg-lite"] == "results"


async def test_closing_a_stream_leaves_no_task(engine, services):
    services.serve("ddg-html", HANG)
    async with contextlib.aclosing(stream(engine, "a")) as snapshots:
        async for _ in snapshots:
            if services.seen:
                break
    assert asyncio.all_tasks() == {asyncio.current_task()}
    assert engine.log.entries[-1].subject.reading.rule == "cancelled"


async def test_a_block_rests_both_pages_in_every_process_until_try_now(
    search, services, make_engine
):
    services.serve("ddg-html", "challenge")
    await search("one", "ddg-html")
    other = make_engine()
    assert verdicts(await search("two", "ddg-lite", on=other)) == {"ddg-lite": "resting"}
    await other.asker.end_rest(other.catalog["ddg-html"])
    assert verdicts(await search("two", "ddg-lite")) == {"ddg-lite": "results"}


async def test_a_changed_key_ends_a_rest(search, services, tavily, setenv):
    services.serve(
        "tavily", lambda seen: "results" if "new" in seen.headers["Authorization"] else "quota"
    )
    await search("a", "tavily")
    setenv(TAVILY_API_KEY="tvly-new-key")
    assert (await search("a", "tavily")).status == "ok"


async def test_a_search_waits_its_turn_and_gives_up_in_time(search, services, make_engine):
    await search("one", "ddg-html", on=make_engine(pace=1))
    waiting = stream(make_engine(pace=1), "two", "ddg-lite")
    assert Phase.WAITING in [each.attempts[0].phase async for each in waiting]
    outcome = await search("three", on=make_engine(pace=60))
    assert verdicts(outcome).items() >= {"ddg-html": "skipped", "tavily-keyless": "results"}.items()


async def test_a_rest_that_begins_during_the_wait_is_obeyed(search, services, make_engine):
    services.serve("ddg-html", fixture("ddg-html", "challenge").but(delay=0.1))
    both = (search(text, "ddg-html", on=make_engine(pace=1.5)) for text in "ab")
    found = sorted(each.attempts[0].verdict for each in await asyncio.gather(*both))
    assert found == ["challenge", "resting"]


async def test_a_search_that_waits_its_turn_takes_what_was_cached_meanwhile(
    search, make_engine, services
):
    engine = make_engine(pace=1)
    await asyncio.gather(*(search(plan="ddg-html", on=engine) for _ in range(3)))
    assert len(services.seen) == 1


async def test_a_next_page_that_got_no_turn_is_told(search, make_engine):
    engine = make_engine(pace=60, turn=0.1)
    outcome = await next_page(engine, await search(plan="ddg-html", on=engine))
    assert "next page was not fetched" in plain.compact(outcome)


@pytest.mark.parametrize("source", ["setting", "environment"])
async def test_a_changed_proxy_ends_a_rest(search, services, engine, setenv, source):
    services.serve("ddg-html", "challenge")
    await search("one", "ddg-html")
    services.serve("ddg-html", "results")
    with Proxy(services.server_port) as proxy:
        address = f"socks5://127.0.0.1:{proxy.port}"
        if source == "setting":
            engine.settings_file.change({"proxy": address})
        else:
            setenv(ALL_PROXY=address)
        assert verdicts(await search("two", "ddg-html")) == {"ddg-html": "results"}
