import csv
import html
import io
import json
import os
import re
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from engine.base.text import clean
from engine.formats import FORMATS, plain
from engine.formats.curl import as_curl
from engine.model.result import Result
from tests.conftest import need
from tests.support.services import BACKENDS, Reply, as_json, links


@pytest.fixture
def hostile(services, searxng):
    def serve(title, content=""):
        row = {"title": title, "url": "https://a.example/" + "long/" * 40, "content": content}
        services.serve("searxng", as_json({"results": [row]}))

    return serve


async def test_compact_cuts_words_but_never_a_link(search, hostile):
    hostile("t" * 31, "s" * 126)
    lines = plain.compact(await search()).splitlines()
    assert lines == [f"1. {'t' * 29}…", "https://a.example/" + "long/" * 40, "s" * 124 + "…"]


async def test_compact_has_the_answer_first_and_a_failure_in_one_line(search, services):
    services.serve("ddg-html", "challenge")
    lines = plain.compact(await search()).splitlines()
    assert (lines[0][:19], lines[-1]) == ("Answer: Call cancel", "Failed: ddg-html (bot check)")


async def test_citations(search, services):
    data = json.loads(FORMATS["citations"](await search("cats", "wikipedia")))
    results = data["data"].pop("results")
    assert data == {"successful": True, "data": {"_ui_type": "professional-web"}}
    assert results["answer"] == "Search results for 'cats'"
    row = {"title": "Coroutine", "snippet": "A fixture article about Coroutine."}
    url = "https://en.wikipedia.org/wiki/Coroutine"
    assert results["citations"][2] == {**row, "url": url, "source": "Wikipedia"}
    assert results["organic_results"][2] == {**row, "link": url, "position": 3}
    services.serve("ddg-html", "challenge")
    failed = json.loads(FORMATS["citations"](await search("cats", "ddg-html")))
    assert (failed["successful"], "bot check" in failed["error"]) == (False, True)


@pytest.mark.parametrize("form", FORMATS)
async def test_every_format_says_first_that_the_web_was_not_searched(
    newcomers_down, search, services, form
):
    services.serve("ddg-html", "challenge")
    services.serve("tavily-keyless", "rate_limited")
    text = FORMATS[form](await search())
    assert text.index("Web search unavailable; reference results only") < text.index("Coroutine")


@pytest.mark.parametrize("form", FORMATS)
async def test_no_format_lets_a_service_steer_the_terminal(search, hostile, form):
    hostile("a\x1b[2J\x9b\u202eb\ud800", "c\r\x07d")
    assert not re.search("[\x1b\x9b\x07\u202e\ud800]", FORMATS[form](await search()))


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1", "@SUM(1)", "a;=1", "\t=1"])
async def test_csv_has_one_header_row_and_no_formula(search, hostile, title):
    hostile(title, 'é, "quoted"')
    text = FORMATS["csv"](await search())
    [row] = csv.DictReader(io.StringIO(text.encode().decode("utf-8-sig")))
    assert (row["position"], row["snippet"], row["title"].replace("'", "")) == (
        "1",
        'é, "quoted"',
        title.strip(),
    )
    assert not re.search(r"[,;]\"?[=+\-@]", text)


SIGNS = st.text('[]()<>*_`\\!&;#-1. a"', min_size=1, max_size=12).map(clean).filter(bool)


async def test_any_words_stay_words_in_markdown(search):
    outcome = replace(await search(), answer=None)

    @given(title=SIGNS, snippet=SIGNS, tail=st.text("()<>&amp;_", max_size=8))
    def check(title, snippet, tail):
        url = f"https://a.example/{tail}"
        page = MarkdownIt().render(
            plain.markdown(replace(outcome, results=(Result(title, url, snippet),)))
        )
        found = re.search(r'<li><a href="(.*)">([^<]*)</a> ·\s*<br />\n([^<]*)</li>', page)
        link = url.replace("<", "%3C").replace(">", "%3E")
        assert tuple(map(html.unescape, found.groups())) == (link, title, snippet)

    check()


@pytest.mark.parametrize("backend", ["tavily", "brave", "searxng", "ddg-html"])
async def test_the_curl_line_makes_the_same_request(search, services, setenv, tavily, backend):
    need("curl", "sh")
    address = services.url.replace("//", "//ann:s3cr3t-pw@") + "/searxng"
    setenv(BRAVE_API_KEY="brave-key-0001", SEARXNG_URL=address, SEARXNG_LOGIN="ann:s3cr3t-pw")
    outcome = await search('it\'s "$(x)" `y` @z [1-3] é!', backend)
    line = as_curl(outcome.attempts[0].exchanges[0], BACKENDS[outcome.attempts[0].backend])
    assert not re.search("key-0001|s3cr3t", line)
    subprocess.run(["sh", "-c", line], env=os.environ, check=True, capture_output=True)
    ours, curls = ((s.method, s.path, dict(s.headers), s.body) for s in services.seen)
    assert ours == curls


async def test_csv_holds_the_answer_and_says_when_a_search_was_unavailable(search, services):
    def rows(outcome):
        return list(csv.DictReader(io.StringIO(FORMATS["csv"](outcome).removeprefix("\ufeff"))))

    services.serve("tavily-keyless", links("https://a.example/", answer="Forty-two"))
    assert "Forty-two" in rows(await search("a", "tavily-keyless"))[0]["note"]
    services.serve("tavily-keyless", Reply(status=500))
    [row] = rows(await search("b", "tavily-keyless"))
    assert (row["url"], row["note"].startswith("Search unavailable")) == ("", True)
