"""What every tool has: annotations, an output schema, strict arguments, and errors as results."""

import contextlib
import functools
from collections.abc import Awaitable, Callable
from typing import Any, ParamSpec

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import CallToolResult, InputRequiredResult, TextContent, ToolAnnotations
from mcp.types import Tool as ListedTool

from app.mcp.schemas import Schema
from engine import __version__
from engine.base.errors import SeekpaneError
from engine.base.text import clean, shorten
from engine.core import Engine

P = ParamSpec("P")
Tool = Callable[P, Awaitable[CallToolResult]]


class Server(MCPServer):
    def __init__(self, seekpane: Engine, instructions: str) -> None:
        # The log's INFO level has URLs.
        super().__init__(
            "seekpane", instructions=instructions, version=__version__, log_level="WARNING"
        )
        self._seekpane = seekpane
        self._outputs: dict[str, Schema] = {}
        self._only_with: dict[str, str] = {}  # by tool: the setting without which it is not listed

    def offer(
        self,
        title: str,
        output: Schema,
        *,
        acts: bool = False,
        is_local: bool = False,
        only_with: str = "",
    ) -> Callable[[Tool[P]], None]:
        """Adds a tool. One that `acts` changes something, and one that `is_local` asks no site."""
        hints = ToolAnnotations(
            title=title,
            read_only_hint=not acts,
            destructive_hint=False,
            idempotent_hint=not acts,
            open_world_hint=not is_local,
        )

        def add(tool: Tool[P]) -> None:
            @functools.wraps(tool)
            async def guarded(*args: P.args, **kwargs: P.kwargs) -> CallToolResult:
                try:
                    return await tool(*args, **kwargs)
                except SeekpaneError as error:
                    return result(str(error), None, failed=True)

            self._outputs[tool.__name__], self._only_with[tool.__name__] = output, only_with
            self.add_tool(guarded, title=title, annotations=hints)

        return add

    async def is_on(self, setting: str) -> bool:
        with contextlib.suppress(SeekpaneError):  # unreadable settings give no leave
            return bool(getattr(await self._seekpane.config.settings(), setting.replace("-", "_")))
        return False

    async def list_tools(self) -> list[ListedTool]:
        tools = []
        for tool in await super().list_tools():
            if not (setting := self._only_with[tool.name]) or await self.is_on(setting):
                tool.input_schema = {**tool.input_schema, "additionalProperties": False}
                tool.output_schema = self._outputs[tool.name]
                tools.append(tool)
        return tools

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        """Refuses an unknown argument, which the SDK drops: a bad filter would seem to hold."""
        if (setting := self._only_with.get(name)) and not await self.is_on(setting):
            return switched_off(name, setting)
        known = {each.name: each.input_schema["properties"] for each in await self.list_tools()}
        if name in known and (unknown := [each for each in arguments if each not in known[name]]):
            named = ", ".join(f"“{shorten(clean(each), 40)}”" for each in unknown)
            takes = ", ".join(known[name]) or "none"
            problem = f"{name} has no argument {named}, so nothing was done. It takes: {takes}."
            return result(problem, None, failed=True)
        return await super().call_tool(name, arguments, context)


def result(text: str, data: dict[str, Any] | None, *, failed: bool) -> CallToolResult:
    content = TextContent(type="text", text=text.strip())
    return CallToolResult(content=[content], structured_content=data, is_error=failed)


def switched_off(tool: str, setting: str) -> CallToolResult:
    return result(f"The user has not turned on {setting}, so {tool} is off.", None, failed=True)
