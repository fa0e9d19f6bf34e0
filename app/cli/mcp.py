"""seekpane mcp"""

import argparse
import signal
from importlib.util import find_spec

from engine.base.errors import SeekpaneError
from engine.core import Engine


def declare(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "An MCP client starts this; see docs/mcp.md."


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    if find_spec("mcp") is None:
        raise SeekpaneError(
            "The MCP server is an optional extra, which this copy of Seekpane lacks. In a clone "
            'of its source, run: pipx install --force ".[mcp]"'
        )
    from app.mcp import build_server

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the SDK's reader of stdin cannot be cancelled
    engine.connections.switch(on=True)
    await build_server(engine).run_stdio_async()
    return 0
