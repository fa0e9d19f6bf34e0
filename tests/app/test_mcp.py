"""Through the SDK's real client, over stdio."""

import asyncio
import base64
import json
import os
import sys

from mcp import Client, StdioServerParameters

from app import cli as command_line
from tests.support import samples
from tests.support.phone import DEVTOOLS
from tests.support.services import SEEKPANE, Reply, links


def connect():
    return Client(StdioServerParameters(command=SEEKPANE, args=["mcp"], env=dict(os.environ)))


async def test_the_tools_and_their_descriptions():
    async with connect() as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        instructions = client.instructions
    assert {name: list(tool.input_schema["properties"]) for name, tool in tools.items()} == {
        "search": "query max_results backend time detail type passages site region".split(),
        "read_page": ["url", "part", "everything", "query"],
        "ask": ["question", "urls"],
        "phone_search": ["device", "query", "engine"],
        "phone_open": ["device", "url"],
        "phone_screenshot": ["device"],
        "list_phones": [],
    }
    assert all(each.output_schema["required"] and each.annotations.title for each in tools.values())
    assert not tools["phone_open"].annotations.read_only_hint and "read_page" in instructions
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


async def test_compact_structured_content_says_what_the_text_says_and_little_more(services):
    services.serve("ddg-html", "challenge")
    async with connect() as client:
        compact = await client.call_tool("search", {"query": "a"})
        full = await client.call_tool("search", {"query": "a", "detail": "full"})
        dated = await client.call_tool("search", {"query": "a", "backend": "hackernews"})
    text, data = compact.content[0].text, compact.structured_content
    assert data["status"] == "degraded" and data["warnings"] == ["Failed: ddg-html (bot check)"]
    assert text.endswith(data["warnings"][0]) and len(json.dumps(data)) < 1.3 * len(text)
    assert dated.structured_content["results"][0]["published"] in dated.content[0].text
    assert {"attempts", "message", "web_searched"} <= full.structured_content.keys()


async def test_search_by_site_and_region(services):
    services.serve("tavily-keyless", links("https://docs.a.example/1", "https://b.example/"))
    asked = {"query": "x", "backend": "tavily-keyless"}
    async with connect() as client:
        found = await client.call_tool("search", asked | {"site": "https://www.a.example/"})
        ignored = await client.call_tool("search", asked | {"site": "c.example"})
        await client.call_tool("search", {"query": "x", "backend": "ddg-html", "region": "de-de"})
        for wrong in ({"site": "two words"}, {"region": "mars"}):
            assert (await client.call_tool("search", asked | wrong)).is_error
    data = found.structured_content
    assert [each["url"] for each in data["results"]] == ["https://docs.a.example/1"]
    assert "Left out 1 result" in data["warnings"][0] and "site:a.example" in services.seen[0].query
    assert ignored.is_error and services.seen[-1].fields["kl"] == "de-de"


async def test_read_page_gives_the_parts_that_bear_on_a_query(services, engine):
    await engine.editor.change({"read-private-addresses": "true"})
    filler = "<p>Ordinary words fill this part of the manual, and say nothing at all.</p>" * 9
    wanted = (
        "<h2>Limits</h2><p>The kettle holds two litres of water, like so:</p><pre>fill(2)</pre>"
    )
    html = f"<title>Manual</title><article><h2>Start</h2>{filler}{wanted}<h2>End</h2>{filler}"
    services.serve("page", Reply(html.encode(), headers={"Content-Type": "text/html"}))
    asked = {"url": f"{services.url}/page"}
    async with connect() as client:
        found = await client.call_tool("read_page", asked | {"query": "kettle litres"})
        absent = await client.call_tool("read_page", asked | {"query": "zebra"})
    data = found.structured_content
    assert all(each in data["markdown"] for each in ("Limits", "two litres", "fill(2)"))
    assert "Ordinary" not in data["markdown"] and "only the parts" in data["message"]
    assert "only the parts" in found.content[0].text and "No part" in absent.content[0].text


async def test_a_page_on_a_phone_and_a_screenshot_only_with_leave(adb, chromium, engine):
    phone = adb.attach(browsers={DEVTOOLS: chromium()}, screen=samples.png(1, 120, 200))
    async with connect() as client:
        good, bad = [
            await client.call_tool("phone_open", {"device": "SIM1", "url": f"http://a.example/{e}"})
            for e in ("shop/cart", "shop/missing")
        ]
        refused = await client.call_tool("phone_screenshot", {"device": "SIM1"})
        assert refused.is_error and "agents-see-phones" in refused.content[0].text
        assert not any("screencap" in each for each in phone.commands)
        await engine.editor.change({"agents-see-phones": "true"})
        picture = await client.call_tool("phone_screenshot", {"device": "SIM1"})
    assert (good.structured_content["page"]["state"], good.is_error) == ("loaded", False)
    assert (bad.structured_content["page"]["state"], bad.is_error) == ("failed", True)
    assert base64.b64decode(picture.content[0].data) == phone.screen
