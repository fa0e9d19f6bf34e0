"""`seekpane read`, `search --passages`, and the same over MCP."""

import os
import subprocess
import sys

from mcp import Client, StdioServerParameters

from tests.support.pages import PROSE, html, page_reply
from tests.support.services import SEEKPANE, links

WALL = page_reply("<script>_cf_chl_opt={}</script>", status=403)
FIELDS = (
    "url final_url verdict rule message title byline published markdown text partial http_status "
    "cached next_url page_count"
)


def test_read_prints_articles_and_names_walls(cli, services, tmp_path):
    services.serve("page", page_reply())
    services.serve("wall", WALL)
    file = tmp_path / "saved.html"
    file.write_text(html())
    done = cli("read", f"{services.url}/page")
    assert (done.returncode, done.stdout[:30]) == (0, "# Harbour reopens\n\nThe harbour")
    done = cli("read", f"{services.url}/wall")
    assert (done.returncode, done.stdout, "A bot check" in done.stderr) == (3, "", True)
    done = cli("read", file, f"{services.url}/wall", "--format", "json")
    assert [each["verdict"] for each in done.json["pages"]] == ["article", "challenge"]
    assert (done.returncode, list(done.json["pages"][0])) == (3, FIELDS.split())
    assert cli("read", tmp_path / "absent.html").returncode == 2


def test_search_with_passages(cli, services):
    services.serve("page", page_reply())
    services.serve("wall", WALL)
    services.serve("tavily-keyless", links(f"{services.url}/page", f"{services.url}/wall"))
    cli("config", "set", "read-private-addresses", "true")
    search = ("search", "granite", "--backend", "tavily-keyless", "--private")
    first, _ = cli(*search, "--format", "json").json["results"]
    assert (first["passage"], first["page"], services.asked("page")) == (None, None, [])
    first, second = cli(*search, "--passages", "--format", "json").json["results"]
    assert first["passage"].startswith("Engineers replaced")
    assert (second["passage"], second["page"]["verdict"]) == (None, "challenge")
    text = cli(*search, "--passages").stdout
    assert "Passage: Engineers" in text
    assert "No passage (bot check)" in text
    assert len(services.asked("page")) == 2  # a private search cached nothing


def test_a_search_does_not_import_the_extractor():
    command = [sys.executable, "-X", "importtime", "-m", "app.main", "search", "a"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert [each for each in ("lxml", "engine.reader") if each in imported] == []


async def test_read_page_over_mcp(cli, services, tmp_path):
    services.serve("page", page_reply(PROSE * 70 + "<p>That is the end of the story.</p>"))
    services.serve("wall", WALL)
    url, file = f"{services.url}/page", tmp_path / "saved.html"
    services.serve("tavily-keyless", links(url))
    file.write_text(html())
    server = StdioServerParameters(command=SEEKPANE, args=["mcp"], env=dict(os.environ))
    async with Client(server) as client:

        async def read(url, **more):
            result = await client.call_tool("read_page", {"url": str(url), **more})
            return result.is_error, result.content[0].text

        for link in (url, file, file.as_uri()):
            assert (await read(link))[0]
        assert services.seen == []
        cli("config", "set", "read-private-addresses", "true")
        first, last, beyond = [await read(url, part=n) for n in (1, 2, 3)]
        wall = await read(f"{services.url}/wall")
        asked = {"query": "granite", "backend": "tavily-keyless", "passages": True}
        found = await client.call_tool("search", asked)
    assert [each[0] for each in (first, last, beyond, wall)] == [False, False, True, True]
    assert first[1].startswith("Part 1 of 2.")
    assert last[1].endswith("end of the story.")
    assert wall[1].startswith("Not read (challenge).")
    assert "Passage: Engineers" in found.content[0].text
