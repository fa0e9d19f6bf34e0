"""Suggested selectors, and the program that uses them."""

import subprocess
import sys

import pytest

from engine.base.errors import UsageError
from engine.formats.python_program import as_python
from engine.sources.css import RowSelectors
from engine.workbench.scraping import scrape, suggest_selectors
from tests.support import redesigns
from tests.support.proxy import Proxy
from tests.support.redesigns import redesigned
from tests.support.searching import classify_file
from tests.support.secrets import LEAK, PASSWORD, plant
from tests.support.services import BACKENDS, Reply, fixture


def run(program):
    command = [sys.executable, "-X", "utf8", "-c", program]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)


def program_for(attempt, selectors=None):
    exchange = attempt.exchanges[-1]
    field = scrape(exchange.text, selectors).redirect_field if selectors else ""
    return as_python(exchange, BACKENDS[attempt.backend], selectors, field)


def test_suggestions_find_the_rows_of_each_captured_page_even_renamed(corpus):
    checked = 0
    for path in sorted(corpus.glob("ddg-*/*.html")):
        [attempt] = classify_file(path, path.parent.name).attempts
        if len(attempt.reading.results) < 3:
            continue
        text = attempt.exchanges[-1].text
        for page in (text, redesigned(text, 1, redesigns.rename)):
            selectors = suggest_selectors(page)
            found = {each.snippet[:40] for each in scrape(page, selectors).rows}
            assert {each.snippet[:40] for each in attempt.reading.results} <= found, path.name
            assert max(map(len, selectors)) < 70 and "nth-" not in selectors.list
        checked += 1
    assert checked >= 20


@pytest.mark.parametrize(
    ("text", "said"),
    [("<p>Hello", "nothing like a list"), ("{}", "JSON"), ("<p>" * 50_001, "tags")],
    ids=range(3),
)
def test_a_reply_with_no_rows_to_suggest_says_why(text, said):
    with pytest.raises(UsageError, match=said):
        suggest_selectors(text)


@pytest.mark.parametrize("backend", ["ddg-html", "ddg-lite"])
async def test_the_program_sends_the_same_request_and_prints_the_rows(search, services, backend):
    page = redesigned(fixture(backend, "results").body.decode(), 1, redesigns.rename)
    services.serve(backend, Reply(page.encode(), headers={"Set-Cookie": "id=PLANTED-cookie"}))
    [attempt] = (await search('café "it\'s" \\ {x} & tea', backend)).attempts
    selectors = suggest_selectors(page)
    program = program_for(attempt, selectors)
    done = run(program)
    rows = scrape(page, selectors).rows
    assert done.stdout == "".join("\n".join(each) + "\n\n" for each in rows)
    assert rows[0].url == attempt.reading.results[0].url and "shop" not in done.stdout
    ours, its = services.seen
    assert (its.path, its.body) == (ours.path, ours.body)
    assert its.headers["User-Agent"] == ours.headers["User-Agent"]
    assert len(program.splitlines()) < 55 and "PLANTED" not in program
    for failure in (fixture(backend, "challenge"), fixture(backend, "challenge").but(status=200)):
        services.serve(backend, failure)
        done = run(program)
        assert (done.returncode, done.stdout) == (1, "") and "Traceback" not in done.stderr


async def test_the_program_finds_what_the_window_showed_for_any_selector(search, services):
    services.serve("ddg-html", "results")
    [attempt] = (await search("x", "ddg-html")).attempts
    selectors = RowSelectors(
        ".web-result", "h9, h2 ::text", "h2", "a:contains('cancel')::attr(class)"
    )
    rows = scrape(attempt.exchanges[-1].text, selectors).rows
    printed = run(program_for(attempt, selectors)).stdout
    assert rows[0].title in printed and rows[0].url in printed and "result__" in printed


@pytest.mark.parametrize("backend", ["tavily", "brave", "searxng"])
async def test_secrets_come_from_variables(make_engine, search, services, setenv, backend):
    with Proxy(services.server_port) as proxy:
        plant(services, proxy, setenv)
        [attempt] = (await search("x", backend, on=make_engine())).attempts
        program = program_for(attempt)
        assert not LEAK.findall(program) and "[hidden]" not in program
        setenv(SEARXNG_LOGIN=f"ann:{PASSWORD}")
        done = run(program)
    assert "results" in done.stdout, done.stderr
    ours, its = services.seen
    for name in ("Authorization", "X-Subscription-Token"):
        assert its.headers[name] == ours.headers[name]
    assert ("ALL_PROXY" in program) == attempt.exchanges[-1].proxied


@pytest.mark.parametrize("in_header", [False, True])
async def test_the_program_reads_a_page_in_its_own_charset(search, services, in_header):
    meta, kind = ("", "; charset=latin1") if in_header else ("<meta charset=latin1>", "")
    body = f"{meta}<li><a href=/a>Café</a>".encode("latin-1")
    services.serve("ddg-html", Reply(body, headers={"Content-Type": f"text/html{kind}"}))
    [attempt] = (await search("tea", "ddg-html")).attempts
    assert run(program_for(attempt, RowSelectors("li", "a", "a", ""))).stdout.startswith("Café\n")


def test_the_link_to_a_rows_category_is_not_taken_for_its_own():
    rows = (
        f"<div class=hit><a class=in href=/c/{n}>Home and garden</a>"
        f"<a class=name href=/p/{n}>A teapot of blue stoneware, model {n}</a>"
        f"<p>It holds {n} cups, pours well and keeps the tea warm.</p></div>"
        for n in range(5)
    )
    page = f"<main>{''.join(rows)}</main>"
    assert [e.url for e in scrape(page, suggest_selectors(page)).rows] == [
        f"/p/{n}" for n in range(5)
    ]
