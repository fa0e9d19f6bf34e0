"""Which words are quoted for a question, and when none are."""

import asyncio
import contextlib
import threading
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.answers import answerer
from engine.answers.answerer import Link
from engine.answers.choosing import choose
from engine.answers.terms import reads_as_question
from engine.model.page import Block, BlockKind, Span
from engine.reader.judge import judge
from tests.support.pages import PROSE, exchange_of, html, page_reply
from tests.support.services import HANG

MANUAL = (
    f"<h2>About</h2>{PROSE}<h2>Caching</h2><dl><dt>lru_cache(maxsize=128)</dt><dd><p>Keeps recent "
    "results. The default size suits most functions.</p></dd></dl><h2>Stopping</h2><p>To cancel a "
    "pump, close its valve:</p><pre>pump.valve.close()\n  wait()</pre><h2>Tides</h2><table><tr>"
    "<th>Port<th>Highest tide<tr><td>Dover<td>6.8 m<tr><td>Bristol<td>13.1 m</table>"
    "<h2>Elsewhere</h2><p>Le café ouvre à midi, tous les jours.</p><p>新的港口在星期一开放了。</p>"
)


def page(body, url="https://example.org/manual"):
    return judge(url, exchange_of(html(f"<main>{body}</main>", "A manual"), url=url))


@pytest.mark.parametrize(
    ("question", "start", "heading"),
    [
        ("how were the granite blocks replaced?", "Engineers replaced four", "About"),
        ("lru_cache default size", "lru_cache(maxsize=128)\nKeeps recent", "Caching"),
        ("How do I stop a pump?", "To cancel a pump, close its valve:\npump.valve", "Stopping"),
        ("highest tide in Bristol", "Bristol\t13.1 m", "Tides"),
        ("Quand est-ce que le cafe ouvre ?", "Le café", "Elsewhere"),
        ("港口什么时候开放", "新的港口", "Elsewhere"),
        ('"FISHERMEN" (quay* site:example.org', "The harbour", "About"),
    ],
)
def test_a_quote_has_what_gives_it_its_sense(question, start, heading):
    best = choose(question, [page(MANUAL)]).excerpts[0]
    assert (best.text[: len(start)], best.sources[0].heading) == (start, heading)


def test_a_row_has_its_header_and_code_stays_code():
    row, code = (choose(q, [page(MANUAL)]).excerpts[0] for q in ("Dover tide", "cancel a pump"))
    assert [each.text for each in row.blocks] == ["Port\tHighest tide\nDover\t6.8 m"]
    assert (code.blocks[-1].kind, code.blocks[-1].text) == ("code", "pump.valve.close()\n  wait()")


@pytest.mark.parametrize(
    "question", ["Who designed the zeppelin?", "What do lighthouse keepers earn in winter?", "++"]
)
def test_a_page_that_does_not_answer_is_not_quoted(question):
    assert choose(question, [page(MANUAL)]).excerpts == ()


def test_the_same_sentence_on_two_sites_is_one_quote_with_two_sources():
    pages = [page(PROSE, f"https://{site}.example/") for site in "ab"]
    [only] = choose("granite blocks", pages).excerpts
    assert [each.url for each in only.sources] == ["https://a.example/", "https://b.example/"]


@given(
    st.lists(st.sampled_from(["tide", " ", "word " * 40, ". ", "\n", "x" * 330, "\xa0", "潮。"]))
)
def test_a_quote_is_short_and_word_for_word(parts):
    text = "".join(["The tide ", *parts])
    whole = replace(page(PROSE), blocks=(Block(BlockKind.PARAGRAPH, (Span(text),)),))
    excerpts = choose("tide", [whole]).excerpts
    assert excerpts
    for each in excerpts:
        place = each.sources[0].quote
        assert each.text == text[place.start : place.end] == each.blocks[0].text
        assert len(each.text) <= 320


def test_what_reads_as_a_question():
    typed = ("how do tides work", "tides?", "tide tables", "the who", "wie wird Ebbe berechnet")
    assert list(map(reads_as_question, typed)) == [True, True, False, False, True]


async def test_a_slow_page_holds_up_no_quote(engine, services):
    gate = threading.Event()
    services.serve("slow", page_reply("<p>Nothing of the kind.</p>", gate=gate))
    services.serve("page", page_reply())
    links = [Link(f"{services.url}/{name}", typed=True) for name in ("slow", "page")]
    seen = []
    async for findings in engine.answerer.ask("granite blocks", links):
        seen.append((findings.status, findings.tally))
        gate.set()
    assert seen == [("answered", "1 of 2 pages read"), ("answered", "2 of 2 pages read")]


async def test_reading_ends_in_time_and_closing_cancels(engine, services, monkeypatch):
    engine.settings_file.change({"read-private-addresses": True})
    services.serve("slow", HANG)
    services.serve("page", page_reply())
    links, before = [Link(f"{services.url}/{n}") for n in ("slow", "page")], asyncio.all_tasks()
    async with contextlib.aclosing(engine.answerer.ask("quay", links)) as snapshots:
        await anext(snapshots)
    assert asyncio.all_tasks() == before
    monkeypatch.setattr(answerer, "PAGE_SECONDS", 0.1)
    late = await engine.answerer.answer("quay", links[:1])
    assert (late.status, late.tally) == ("unavailable", "0 of 1 page read; 1 timed out")


def test_a_long_row_does_not_win_by_holding_every_word():
    row = f"<tr><td>backup<td>{'It can create a file, and then an index of it. ' * 15}No locking."
    table = f"<table><tr><th>Function<th>Use{row}</table>"
    body = f"{table}{PROSE}<p>Add CONCURRENTLY to create an index while others go on writing.</p>"
    assert "CONCURRENTLY" in choose("create an index", [page(body)]).excerpts[0].text


def test_the_default_of_a_neighbouring_option_is_not_given():
    options = (
        "<dl><dt>max_boats (integer)</dt><dd><p>Sets how many may moor at once. It is 100 by "
        "default.</p></dd><dt>reserved_berths (integer)</dt><dd><p>The default value is three "
        "boats. The value must be less than max_boats.</p></dd></dl>"
    )
    best = choose("what is the default value of max_boats", [page(PROSE + options)]).excerpts[0]
    assert "100" in best.text


def test_a_passage_that_lacks_the_telling_word_is_no_answer():
    about = "<p>An asyncio task runs in the loop, and each asyncio task takes its turn.</p>" * 3
    assert not choose("how to cancel an asyncio task", [page(about + PROSE)]).excerpts
    assert choose("how does an asyncio task run", [page(about + PROSE)]).excerpts


def test_a_sentence_that_is_cut_says_so():
    clauses = "and the boats went out again, " * 15
    long = f"<p>In the spring, {clauses}the zebra crossed the quay, {clauses}as before.</p>"
    [first, *_] = choose("zebra quay", [page(long + PROSE)]).excerpts
    assert first.shown_text == f"… {first.text} …" == first.shown_blocks[0].text
