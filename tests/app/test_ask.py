"""`seekpane ask`, and the same over MCP."""

import os

from mcp import Client, StdioServerParameters

from tests.support.pages import html, page_reply
from tests.support.services import SEEKPANE, Reply, links

WALL = page_reply("<script>_cf_chl_opt={}</script>", status=403)
SEARCH = ("--backend", "tavily-keyless")


def test_it_quotes_says_no_or_says_that_nothing_was_read(cli, services, tmp_path):
    (file := tmp_path / "saved.html").write_text(html())
    services.serve("wall", WALL)
    wall = ("--from", f"{services.url}/wall")
    done = cli("ask", "granite", "blocks", "--from", file, *wall, "--format", "json")
    [quote] = done.json["quotes"]
    assert (done.returncode, done.json["status"], done.json["method"]) == (0, "answered", "words")
    assert quote["text"].startswith("Engineers") and ":~:text=Engineers" in quote["link"]
    assert [each["verdict"] for each in done.json["pages"]] == ["article", "challenge"]
    done = cli("ask", "who built the zeppelin", "--from", file, *wall)
    assert (done.returncode, done.stdout.splitlines()[::2]) == (
        1,
        ["No clear answer in the page that was read.", "1 of 2 pages read; 1 bot check."],
    )
    done = cli("ask", "granite", *wall)
    assert (done.returncode, "No clear answer" in done.stdout) == (3, False)
    assert cli("ask", "granite", "--from", tmp_path / "absent.html").returncode == 2
    assert {each.backend for each in services.seen} == {"wall"}


def test_it_reads_five_results_and_keeps_nothing_in_private(cli, services):
    services.serve("page", page_reply())
    services.serve("tavily-keyless", links(*(f"{services.url}/page/{n}" for n in range(7))))
    cli("config", "set", "read-private-addresses", "true")
    for _ in range(2):
        done = cli("ask", "granite", *SEARCH, "--private", "--format", "markdown")
    assert done.stdout.startswith("> Engineers replaced") and done.stdout.count("\n— [") == 5
    assert len(services.asked("page")) == 10
    assert cli("history", "--format", "json").json["searches"] == []


def test_a_failed_search_is_not_called_no_answer(cli, services):
    services.serve("tavily-keyless", Reply(status=500))
    done = cli("ask", "granite", *SEARCH, "--format", "json")
    assert (done.returncode, done.json["status"]) == (3, "unavailable")
    services.serve("wikipedia", "empty")
    assert cli("ask", "granite", "--backend", "wikipedia").returncode == 1


async def test_ask_over_mcp_reads_no_file_and_no_private_address(cli, services, tmp_path):
    services.serve("page", page_reply())
    (file := tmp_path / "saved.html").write_text(html())
    asked = {"question": "granite blocks", "urls": [f"{services.url}/page", str(file)]}
    server = StdioServerParameters(command=SEEKPANE, args=["mcp"], env=dict(os.environ))
    async with Client(server) as client:
        assert (await client.call_tool("ask", asked)).is_error and not services.seen
        cli("config", "set", "read-private-addresses", "true")
        found = await client.call_tool("ask", asked)
    assert found.content[0].text.startswith("> Engineers replaced")
    assert [each["verdict"] for each in found.structured_content["pages"]] == [
        "article",
        "unsupported",
    ]
