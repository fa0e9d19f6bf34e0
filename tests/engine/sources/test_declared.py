"""The user's own sources."""

import pytest

from tests.support.searching import verdicts
from tests.support.services import Reply, as_json

WIKI = """
name = "Wiki"
url = "URL/wiki/api?q={query}&page={page}&key={secret}"
bang = "wiki"
[headers]
X-Pass = "Token {secret}"
[rows]
list = "hits"
title = "doc.title"
url = "doc.path"
snippet = "summary"
"""
KEY = "PLANTED-wiki/key"


@pytest.fixture
def declare(home, services, setenv):
    def hits(seen):
        doc = {"title": "Holidays", "path": f"/pages/{seen.fields['page']}"}
        return as_json({"hits": [{"doc": doc, "summary": f"You sent {seen.fields['key']}"}]})

    def write(text=WIKI, name="wiki", encoding="utf-8"):
        (home / "sources").mkdir(parents=True, exist_ok=True)
        (home / "sources" / f"{name}.toml").write_bytes(
            text.replace("URL", services.url).encode(encoding)
        )

    setenv(WIKI_API_KEY=KEY)
    services.serve("wiki", hits)
    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_is_searched_paged_and_masked(cli, declare, services, tmp_path, encoding):
    declare(encoding=encoding)
    done = cli(
        "search", "!wiki", "a&b c", "-n", "12", "--format", "json", "--har", tmp_path / "a.har"
    )
    assert [each["url"] for each in done.json["results"]] == [
        f"{services.url}/pages/{n}" for n in range(1, 13)
    ]
    assert (services.seen[0].query, services.seen[0].headers["X-Pass"]) == ("a&b c", f"Token {KEY}")
    assert "PLANTED" not in done.stdout + (tmp_path / "a.har").read_text("utf-8")


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ({"hits": []}, "empty"),
        ({}, "unreadable"),
        ({"hits": None}, "unreadable"),
        ({"hits": [{"a": 1}]}, "unreadable"),
    ],
)
async def test_it_is_empty_only_if_its_list_exists_and_is_empty(
    search, declare, services, reply, verdict
):
    declare()
    services.serve("wiki", as_json(reply))
    assert verdicts(await search("a", "wiki")) == {"wiki": verdict}


async def test_a_list_that_is_emptied_by_a_wrong_path_is_not_empty(search, declare, services):
    declare(WIKI.replace('list = "hits"', 'list = "hits[].gone"'))
    assert verdicts(await search("a", "wiki")) == {"wiki": "unreadable"}


async def test_a_feed_needs_no_rows(search, declare, services):
    declare('name = "Blog"\nurl = "URL/blog?s={query}"\nformat = "feed"', "blog")
    item = (
        "<item><title>A &lt; B</title><link>/a</link><description>&lt;p&gt;Hi</description></item>"
    )
    services.serve("blog", Reply(f"<rss><channel>{item}</channel></rss>".encode()))
    [result] = (await search("a", "blog")).results
    assert (result.title, result.url, result.snippet) == ("A < B", f"{services.url}/a", "Hi")
    services.serve("blog", Reply(b"<html><body/></html>"))
    assert verdicts(await search("b", "blog")) == {"blog": "unreadable"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('name = "Wiki"', "name = Wiki", "line 2"),
        ("snippet", "snipet", "unknown field `snipet`"),
        ("{query}", "{q}", "holds {q}"),
        ("doc.title", "doc..title", "`rows.title` is not valid JMESPath"),
        ("URL", "file://x", "must begin with http"),
        ('title = "doc.title"\n', "", "missing required field `title`"),
    ],
)
def test_a_faulty_file_is_named_and_stops_nothing_else(cli, declare, services, old, new, cause):
    declare(WIKI.replace(old, new))
    refused = cli("search", "!wiki", "salaries")
    assert (refused.returncode, services.seen) == (2, [])
    assert "wiki.toml" in refused.stderr and cause in refused.stderr
    assert cli("search", "a").returncode == 0


def test_sources_lists_each_with_its_state(cli, declare, services):
    declare()
    declare("", "broken")
    declare(WIKI, "tavily")
    services.serve("ddg-html", "challenge")
    cli("search", "a")
    cli("config", "set", "backends-off", "mdn")
    states = {
        (each["id"], each["state"]) for each in cli("sources", "--format", "json").json["sources"]
    }
    assert states >= {
        ("wiki", "ready"),
        ("broken", "faulty"),
        ("tavily", "faulty"),
        ("tavily", "needs_key"),
    }
    assert states >= {("ddg-html", "resting"), ("mdn", "off"), ("bing-news", "needs_terms")}


async def test_in_auto_its_rows_count_and_its_empty_does_not_speak_for_the_web(
    search, declare, services, engine
):
    declare()
    await search("unlisted")
    assert "wiki" not in services.backends_asked()
    await engine.editor.change({"auto-order": "wiki, ddg-html"})
    found = await search("one")
    assert (found.status, found.reference_only, found.results[0].sources) == (
        "ok",
        False,
        ("wiki",),
    )
    services.serve("wiki", as_json({"hits": []}))
    assert (await search("two")).results[0].sources == ("ddg-html",)


def test_its_searches_reopen_after_the_file_is_removed(cli, declare, home):
    declare()
    cli("search", "!wiki", "a")
    (home / "sources/wiki.toml").unlink()
    assert "[Wiki]" in cli("history", "--open", "1").stdout
