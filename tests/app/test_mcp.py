"""Through the SDK's real client, over stdio."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

from app import cli as command_line
from tests.support.services import SEEKPANE


def connect():
    return Client(StdioServerParameters(command=SEEKPANE, args=["mcp"], env=dict(os.environ)))


async def test_the_tools_and_their_descriptions():
    async with connect() as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    assert {name: list(tool.input_schema["properties"]) for name, tool in tools.items()} == {
        "search": ["query", "max_results", "backend", "time", "detail", "type", "passages"],
        "read_page": ["url", "part", "everything"],
        "ask": ["question", "urls"],
        "phone_search": ["device", "query", "engine"],
        "list_phones": [],
    }
    assert tools["search"].annotations.read_only_hint
    assert "needs no browser" in tools["search"].description
    assert "returns no results" in tools["phone_search"].description


async def test_search_is_truthful_shares_the_cache_and_stays_out_of_history(
    services, engine, search
):
    async with connect() as client:
        compact = await client.call_tool("search", {"query": "a", "max_results": 2})
        full = await client.call_tool("search", {"query": "a", "detail": "full"})
        services.serve("wikipedia", "rate_limited")
        failed = await client.call_tool("search", {"query": "a", "backend": "wikipedia"})
        wrong = await client.call_tool("search", {"query": " "})
    assert "2. Why your asyncio task will no…" in compact.content[0].text
    assert len(compact.structured_content["results"]) == 2
    assert full.structured_content["results"][1]["title"] == "Why your asyncio task will not cancel"
    assert [each.is_error for each in (compact, full, failed, wrong)] == [False, False, True, True]
    assert failed.content[0].text.startswith("Search unavailable. Wikipedia: Too many requests")
    assert "query is empty" in wrong.content[0].text
    assert await engine.history.find() == []
    assert (await search("a")).attempts[0].cached


async def test_calls_that_arrive_together_are_paced_and_the_late_ones_move_on(services):
    async with connect() as client:
        results = await asyncio.gather(
            *(client.call_tool("search", {"query": f"q{n}"}) for n in range(6))
        )
    assert not any(each.is_error for each in results)
    assert 2 <= len(services.asked("ddg-html")) <= 4
    assert len(services.asked("ddg-html") + services.asked("tavily-keyless")) == 6


async def test_phone_tools(adb):
    phone = adb.attach()
    async with connect() as client:
        listed = await client.call_tool("list_phones", {})
        sent = await client.call_tool(
            "phone_search", {"device": "SIM1", "query": "cats", "engine": "ddg"}
        )
        absent = await client.call_tool("phone_search", {"device": "other", "query": "cats"})
    assert listed.structured_content["phones"][0]["id"] == "SIM1"
    assert (sent.content[0].text, sent.is_error) == ("Opened Chrome → ddg search for: cats", False)
    assert (absent.is_error, len(phone.starts)) == (True, 1)


def test_without_the_extra_it_says_how_to_add_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert command_line.run(["mcp"]) == 3
    assert '".[mcp]"' in capsys.readouterr().err


async def test_searches_share_a_connection(services):
    async with connect() as client:
        for query in "ab":
            await client.call_tool("search", {"query": query, "backend": "wikipedia"})
    assert len(services.seen) == 2 and services.accepted == 1
