"""The MCP server: three tools over the same engine, keys, pace, rests and cache as the window."""

import functools
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import Annotated, Any, Literal, ParamSpec

from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from engine import __version__
from engine.backends import BACKENDS
from engine.core import Engine, last
from engine.errors import SeekpaneError
from engine.formats import plain, structured
from engine.model import Query, Status
from engine.phone.fleet import Fleet
from engine.phone.push import Fate
from engine.phone.roster import NO_PHONES
from engine.phone.targets import search_target
from engine.search.asker import Options
from engine.search.paging import MOST_RESULTS, cut, wants_more

P = ParamSpec("P")
Tool = Callable[P, Awaitable[CallToolResult]]

_OUT_OF_HISTORY = Options(history=False)


def build_server(seekpane: Engine) -> MCPServer:
    server = MCPServer("seekpane", version=__version__, log_level="WARNING")  # INFO has the URLs
    fleet = Fleet(seekpane)

    @server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True))
    @_errors_as_results
    async def search(
        query: str,
        max_results: Annotated[int, Field(ge=1, le=MOST_RESULTS)] = 5,
        backend: Annotated[str, Field(description=f"auto, all, {', '.join(BACKENDS)}")] = "auto",
        time: Literal["day", "week", "month", "year"] | None = None,
        detail: Literal["compact", "full"] = "compact",
    ) -> CallToolResult:
        """Search the web, and get titles, links and snippets. Use it whenever you need to find
        something: it needs no browser and costs few tokens. A blocked or failed search is an
        error, so "Nothing matched" can be trusted. detail="full" leaves titles and snippets whole.
        """
        outcome = await last(seekpane.stream(Query(query, time or ""), backend, _OUT_OF_HISTORY))
        while wants_more(outcome, max_results):
            outcome = await last(seekpane.more(outcome, _OUT_OF_HISTORY))
        outcome = cut(outcome, max_results)
        if detail == "compact":
            outcome = plain.compacted(outcome)
        failed = outcome.status is Status.UNAVAILABLE
        return _result(plain.numbered(outcome), structured.outcome_data(outcome), failed=failed)

    @server.tool(annotations=ToolAnnotations(read_only_hint=False, destructive_hint=False))
    @_errors_as_results
    async def phone_search(
        device: Annotated[str, Field(description="An id, serial or nickname from list_phones")],
        query: str,
        engine: Annotated[str, Field(description="google, ddg, bing or brave")] = "google",
    ) -> CallToolResult:
        """Show a search page in the browser of an attached Android phone. It returns no results,
        only what happened on the phone. Use it when the page should be seen there; to read
        results yourself, use `search`.
        """
        names = [device] if device.strip() else []
        [delivery] = await fleet.push_named(names, search_target(query, engine))
        failed = delivery.outcome is not Fate.OPENED
        return _result(delivery.message, asdict(delivery), failed=failed)

    @server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    @_errors_as_results
    async def list_phones() -> CallToolResult:
        """List the attached Android phones and their state. Use it before `phone_search`."""
        roster = await fleet.refresh()
        text = "\n".join(phone.summary for phone in roster.phones) or roster.problem or NO_PHONES
        data = {"phones": [phone.as_data() for phone in roster.phones]}
        return _result(text, data, failed=bool(roster.problem))

    return server


def _result(text: str, data: dict[str, Any] | None, *, failed: bool) -> CallToolResult:
    content = TextContent(type="text", text=text.strip())
    return CallToolResult(content=[content], structured_content=data, is_error=failed)


def _errors_as_results(tool: Tool[P]) -> Tool[P]:
    @functools.wraps(tool)
    async def guarded(*args: P.args, **kwargs: P.kwargs) -> CallToolResult:
        try:
            return await tool(*args, **kwargs)
        except SeekpaneError as error:
            return _result(str(error), None, failed=True)

    return guarded
