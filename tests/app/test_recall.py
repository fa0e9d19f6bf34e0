"""`seekpane recall`, forgetting on the command line, and recall over MCP."""

import os
from datetime import datetime

import pytest
from mcp import Client, StdioServerParameters

from tests.support.articles import prose, served
from tests.support.pages import html
from tests.support.services import SEEKPANE

TEXT = [*prose(1, 5), "The kettle sang for the oolong, and then it was quiet again.", *prose(2, 5)]


@pytest.fixture
def url(services):
    services.serve("page", served(TEXT))
    return f"{services.url}/page"


def connect():
    return Client(StdioServerParameters(command=SEEKPANE, args=["mcp"], env=dict(os.environ)))


def test_a_page_that_was_read_is_recalled_with_no_request_until_it_is_forgotten(cli, services, url):
    cli("read", url)
    done = cli("recall", "oolong", "kettle", "--format", "json")
    [page] = done.json["pages"]
    assert (done.returncode, list(done.json)) == (0, ["schema", "pages"])
    assert datetime.fromisoformat(page.pop("time")).tzinfo
    assert page == {"url": url, "title": "A title", "saved": False, "excerpt": TEXT[5]}
    assert TEXT[5] in cli("recall", "oolong").stdout
    assert len(services.asked("page")) == 1
    assert "Forgot 1 page." in cli("history", "--forget-page", url).stderr
    assert cli("history", "--forget-site", "127.0.0.1").returncode == 1
    done = cli("recall", "oolong", "--format", "json")
    assert (done.returncode, done.json) == (1, {"schema": 1, "pages": []})


async def test_files_private_reads_and_an_agents_reads_are_not_kept(cli, engine, url, tmp_path):
    (file := tmp_path / "saved.html").write_text(html())
    cli("config", "set", "read-private-addresses", "true")
    assert cli("read", file).returncode == cli("read", url, "--private").returncode == 0
    async with connect() as client:
        assert not (await client.call_tool("read_page", {"url": url})).is_error
        await client.call_tool("ask", {"question": "what sang?", "urls": [url]})
    assert await engine.library.pages_read() == []


async def test_agents_recall_only_while_the_setting_is_on(cli, url):
    cli("read", url)
    cli("notes", "--add", url, "--quote", "The kettle sang", "--note", "Try a gaiwan")
    async with connect() as client:

        async def has_tool():
            return "recall" in [each.name for each in (await client.list_tools()).tools]

        assert not await has_tool()
        cli("config", "set", "agents-read-library", "true")
        assert await has_tool()
        page = await client.call_tool("recall", {"query": "oolong"})
        note = await client.call_tool("recall", {"query": "gaiwan"})
        cli("config", "set", "agents-read-library", "false")
        refused = await client.call_tool("recall", {"query": "oolong"})
    assert [each["url"] for each in page.structured_content["pages"]] == [url]
    assert [each["note"] for each in note.structured_content["notes"]] == ["Try a gaiwan"]
    assert "Try a gaiwan" in note.content[0].text
    assert refused.is_error and "kettle" not in refused.content[0].text
