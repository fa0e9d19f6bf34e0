"""DuckDuckGo's pages after a redesign: read by structure, said to be a guess, and never made up."""

import json
import re

import pytest

from engine.model.reading import BY_STRUCTURE
from engine.net.exchange import Exchange, Request
from engine.sources.builtin.duckduckgo import HTML
from tests.support import redesigns
from tests.support.redesigns import redesigned
from tests.support.searching import verdicts
from tests.support.services import CORPUS, FIXTURES, Reply, fixture

MANIFEST = json.loads((CORPUS / "manifest.json").read_text("utf-8")) if CORPUS.exists() else []
CAPTURED = [each for each in MANIFEST if each["backend"] in ("ddg-html", "ddg-lite")]
SEEDS = range(6)
PAGE = fixture("ddg-html", "results").body.decode()


def read(text):
    return HTML.read(Exchange(Request("GET", ""), 200, (), text.encode()))


def rows(reading):
    return [(each.url, each.title, each.snippet) for each in reading.results]


def links(count, text="Some words about this page, enough for a snippet."):
    return "".join(
        f'<li><a href="https://site{n}.example/">Page {n}</a><p>{text}</p></li>'
        for n in range(count)
    )


def test_nearly_all_captured_pages_give_exactly_their_rows_and_none_an_ad(corpus):
    exact = []
    for entry in (each for each in CAPTURED if each["verdict"] == "results"):
        text = (corpus / entry["file"]).read_text("utf-8")
        wanted = rows(read(text))
        for seed in SEEDS:
            reading = read(redesigned(text, seed))
            assert reading.verdict != "empty"
            assert {each.url for each in reading.results} <= {url for url, _, _ in wanted}
            assert not reading.results or (reading.rule == BY_STRUCTURE and reading.cut_off)
            exact.append(rows(reading) == wanted)
    assert len(exact) > 100 and sum(exact) >= 0.95 * len(exact)


def test_no_captured_page_without_results_gains_any(corpus):
    for entry in (e for e in CAPTURED if e["verdict"] != "results" and "2015" not in e["file"]):
        text = (corpus / entry["file"]).read_text("utf-8")
        for seed in SEEDS if "<body" in text else ():
            reading = read(redesigned(text, seed))
            assert not reading.results, entry["file"]
            assert reading.verdict != "empty" or entry["verdict"] == "empty"


def test_a_real_layout_of_2015_is_read(corpus):
    [path] = corpus.rglob("old-layout-2015.html")
    reading = read(path.read_text("utf-8"))
    assert reading.rule == BY_STRUCTURE and len(reading.results) == 30
    assert all(each.snippet for each in reading.results)


@pytest.mark.parametrize("backend", ["ddg-html", "ddg-lite"])
@pytest.mark.parametrize("seed", SEEDS)
def test_our_own_pages_keep_their_links_and_lose_their_ads(backend, seed):
    text = fixture(backend, "results").body.decode()
    reading = read(redesigned(text, seed))
    assert [each.url for each in reading.results] == [each.url for each in read(text).results]
    assert "has changed" in reading.warning


@pytest.mark.parametrize("name", ["challenge", "blocked", "empty"])
@pytest.mark.parametrize("backend", ["ddg-html", "ddg-lite"])
def test_a_refusal_or_an_empty_page_with_a_list_of_links_has_no_results(backend, name):
    [path] = (FIXTURES / backend).glob(f"{name}.*")
    for extra in (f"<ul>{links(6)}</ul>", f"<footer><ul>{links(6)}</ul></footer>"):
        text = f"<title>asyncio at DuckDuckGo</title>{path.read_text('utf-8')}{extra}"
        assert not any(read(redesigned(text, seed)).results for seed in SEEDS)


@pytest.mark.parametrize(
    "body",
    ['<input type="password"><ul>{}</ul>', "<footer><ul>{}</ul></footer>", "<nav>{}</nav>"],
)
def test_a_sign_in_page_and_a_footer_are_no_results_even_if_they_name_the_query(body):
    listed = links(6, "All about asyncio, in enough words for a snippet.")
    title = "<title>asyncio at DuckDuckGo</title>"
    assert read(f"{title}<ul>{listed}</ul>").results
    assert read(title + body.format(listed)).verdict == "unreadable"


def test_a_page_with_results_is_not_empty_for_a_notice_that_keeps_its_class():
    text = redesigned(PAGE, 1).replace("</body>", '<p class="no-results__message">x</p></body>')
    assert rows(read(text)) and "no-results__message" in text


def test_snippets_that_lose_their_class_are_found_again():
    reading = read(PAGE.replace("result__snippet", "r-text"))
    assert reading.rule == BY_STRUCTURE and rows(reading) == rows(read(PAGE))


def test_a_redesigned_page_that_is_cut_off_gives_only_whole_rows():
    text = redesigned(PAGE, 1, redesigns.rename)
    whole = rows(read(text))
    for end in range(text.index("<body") + 10, text.index("</body"), 53):
        reading = read(text[:end])
        assert reading.verdict != "empty" and rows(reading) == whole[: len(reading.results)]


async def test_the_search_is_degraded_and_auto_still_asks_one_that_answers_plainly(
    search, services
):
    for backend in ("ddg-html", "ddg-lite"):
        page = redesigned(fixture(backend, "results").body.decode(), 1)
        services.serve(backend, Reply(page.encode()))
    alone = await search("asyncio", "ddg-html")
    assert alone.status == "degraded" and alone.results and "has changed" in alone.message
    outcome = await search("asyncio cancel")
    plain = set(verdicts(outcome)) - {"ddg-html", "ddg-lite", "ddg-instant", "wikipedia"}
    assert outcome.status == "degraded" and [verdicts(outcome)[each] for each in plain] == [
        "results"
    ]


def test_a_short_title_that_every_row_has_is_still_the_title():
    listed = re.sub(r"Page [0-9]", "Home", links(6, "All about asyncio, in enough words for it."))
    reading = read(f"<title>asyncio at DuckDuckGo</title><ul>{listed}</ul>")
    assert [each.title for each in reading.results] == ["Home"] * 6
