"""Own sources that answer with a web page."""

import subprocess
import sys

import pytest

from tests.support.services import Reply
from tests.support.sites import NOTHING, SIGN_IN, SOURCE, WALL, hits, page

MENU = hits("site map")  # links that fit the CSS, and are not about the query
UNFRAMED = {"Content-Length": None}


@pytest.fixture
def declare(home, services):
    def write(text=SOURCE):
        (home / "sources").mkdir(parents=True, exist_ok=True)
        (home / "sources/club.toml").write_text(text.replace("URL", services.url))

    return write


@pytest.fixture
def read(declare, services, search):
    async def run(reply, source=SOURCE, query="harbour"):
        declare(source)
        services.serve("club", reply)
        [attempt] = (await search(query, "club")).attempts
        return attempt

    return run


def until(reply, text, **changes):
    return reply.but(body=reply.body[: reply.body.index(text.encode())], **changes)


@pytest.mark.parametrize(("head", "folder"), [("", "/club"), ('<base href="/w/">', "/w")])
async def test_rows_are_plain_text_with_whole_links(read, services, head, folder):
    first = (await read(page(hits(), head))).reading.results[0]
    assert (first.title, first.url, first.snippet, first.published) == (
        "Note 0 on the harbour",
        f"{services.url}{folder}/pages/0",
        "What the members wrote in week 0, with <b> in it.",
        "2024-05-01",
    )


PAGES = {
    "rows win": (page(hits() + NOTHING), "results"),
    "empty": (page(NOTHING), "nothing matched"),
    "notice as a row": (page(f'<div class="hit">{NOTHING}</div>'), "nothing matched"),
    "hidden notice": (page(f"<div hidden>{NOTHING}</div>"), "unreadable reply"),
    "redesigned": (page(hits().replace("hit", "card")), "unreadable reply"),
    "no body": (Reply(), "unreadable reply"),
    "no links": (page(hits().replace("href", "x") + NOTHING), "unreadable reply"),
    "error status": (page(NOTHING, status=500), "service error"),
    "wall": (page(WALL), "bot check"),
    "wall and notice": (page(WALL + NOTHING), "bot check"),
    "wall and menu": (page(WALL + MENU), "bot check"),
    "captcha of another form": (page(hits() + WALL), "results"),
    "sign-in and notice": (page(SIGN_IN + NOTHING), "unreadable reply"),
    "sign-in and menu": (page(SIGN_IN + MENU), "unreadable reply"),
    "sign-in by title": (page(MENU, "<title>Sign in - Club</title>"), "unreadable reply"),
    "sign-in and rows": (page(SIGN_IN + hits()), "incomplete"),
    "login box": (page(f"<aside>{SIGN_IN}</aside>{NOTHING}"), "nothing matched"),
    "cut after notice": (until(page(NOTHING), "</main>"), "no connection"),
    "cut in script": (until(page(f"{NOTHING}<script>go()"), "()"), "no connection"),
    "cut in rows": (until(page(hits()), "Note 3"), "cut off"),
    "cut with no length": (until(page(hits()), "</body>", headers=UNFRAMED), "cut off"),
    "end tags left out": (until(page(hits()), "</body>"), "results"),
    "titles gone": (page(hits().replace("h3", "h4")), "partly read"),
    "snippets gone": (page(hits().replace('"text"', '"x"')), "partly read"),
    "links gone": (page(hits().replace("href", "x", 2)), "partly read"),
    "one snippet": (page(hits().replace('"text"', '"x"', 3)), "results"),
}


@pytest.mark.parametrize("name", PAGES)
async def test_each_page_gets_its_verdict(read, name):
    reply, verdict = PAGES[name]
    assert (await read(reply)).words == verdict


async def test_half_a_row_is_left_out(read):
    assert len((await read(until(page(hits()), "Note 3"))).reading.results) == 3


async def test_with_no_empty_element_declared_it_is_never_empty(read):
    attempt = await read(page(NOTHING), SOURCE.replace('empty = ".none"', ""))
    assert attempt.verdict == "unreadable" and "does not name" in attempt.reading.cause


async def test_a_search_for_log_in_is_no_sign_in_page(read):
    reply = page(hits("log in"), "<title>Log in - Search</title>")
    assert (await read(reply, query="log in")).words == "results"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('".hit"', '".hit["', "`rows.list`: “.hit[” is not a CSS selector"),
        ("a::attr(href)", "a::attr()", "`rows.url`: "),
        ('".none"', '"p:contains("', "`rows.empty`: "),
        ('"h3::text"', '""', "`rows.title` is empty"),
        ('"html"', '"json"', '`rows.empty` is only for format = "html"'),
        (SOURCE[SOURCE.index("[rows]") :], "", "needs a [rows] table"),
    ],
)
def test_a_faulty_field_is_named_when_the_file_loads(engine, declare, old, new, said):
    declare(SOURCE.replace(old, new))
    assert said in engine.own_sources.load(())[1]["club"].problem


def test_a_search_elsewhere_loads_no_reader_of_sites(declare):
    declare()
    command = [sys.executable, "-X", "importtime", "-m", "app.main", "search", "!w a"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "engine.sources.css" in imports and "engine.sources.sites" not in imports
