"""What an agent is told when its call, or the search, is not all that it seems."""

from tests.app.test_mcp import connect


async def test_an_unknown_argument_is_an_error_in_every_tool_and_nothing_is_sent(services):
    known = {"query": "a", "question": "a", "url": f"{services.url}/page", "device": "SIM1"}
    async with connect() as client:
        for tool in (await client.list_tools()).tools:
            needed = {name: known[name] for name in tool.input_schema.get("required", [])}
            result = await client.call_tool(tool.name, needed | {"time_range": "day"})
            assert result.is_error and "no argument “time_range”" in result.content[0].text
            assert tool.input_schema["additionalProperties"] is False
    assert not services.seen


async def test_a_topped_up_search_says_first_that_the_web_had_nothing(services):
    services.serve("ddg-html", "empty")
    async with connect() as client:
        result = await client.call_tool("search", {"query": "a"})
    assert result.content[0].text.startswith("Nothing matched on the web")
    assert result.structured_content["web_empty"] and result.structured_content["results"]


async def test_the_bang_of_a_faulty_source_is_an_error(services, home):
    (home / "sources").mkdir(parents=True)
    (home / "sources/office.toml").write_text("bang = “work”", "utf-8")
    async with connect() as client:
        result = await client.call_tool("search", {"query": "!work salary"})
    assert result.is_error and "office.toml" in result.content[0].text
    assert not services.seen
