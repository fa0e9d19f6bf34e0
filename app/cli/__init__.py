"""The command line. A command is a module with `declare(parser)` and `run(arguments, engine)`."""

import argparse
import asyncio
import io
import os
import sys
from collections.abc import Awaitable, Callable
from importlib import import_module

from app.cli.terminal import UNAVAILABLE, WRONG_USAGE, warn
from engine import __version__
from engine.core import Engine
from engine.errors import SeekpaneError, UsageError
from engine.threads import DaemonExecutor

COMMANDS = {
    "search": "search the web",
    "classify": "give the verdict on saved replies, offline",
    "phones": "list attached Android phones",
    "push": "open a search or a link on a phone",
    "config": "show and change settings",
    "history": "find, reopen and delete past searches",
    "doctor": "check the set-up, with one live search for each backend",
    "mcp": "serve AI agents over standard input and output",
}
INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports SIGINT and SIGPIPE

Command = Callable[[argparse.Namespace, Engine], Awaitable[int]]


def run(argv: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        command, arguments = _parse(argv)
        code = asyncio.run(_serve(command, arguments))
        sys.stdout.flush()
    except SeekpaneError as error:
        warn(str(error))
        return WRONG_USAGE if isinstance(error, UsageError) else UNAVAILABLE
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        return PIPE_CLOSED
    return code


def _parse(argv: list[str]) -> tuple[Command, argparse.Namespace]:
    listing = "\n".join(f"  {name:10}{about}" for name, about in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="seekpane",
        usage="seekpane [--private | --version | COMMAND ...]",
        description="With no command, opens the window; with --private, in private mode.",
        epilog=f"commands:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"seekpane {__version__}")
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of those below")
    name = parser.parse_args(argv[:1]).command
    module = import_module(f"app.cli.{name}")  # only this one, for a quick start
    parser = argparse.ArgumentParser(prog=f"seekpane {name}", description=COMMANDS[name])
    module.declare(parser)
    # Intermixed, so that options may stand between the words of a query; but that loses "--".
    parse = parser.parse_args if "--" in argv else parser.parse_intermixed_args
    return module.run, parse(argv[1:])


async def _serve(command: Command, arguments: argparse.Namespace) -> int:
    asyncio.get_running_loop().set_default_executor(DaemonExecutor())
    engine = Engine()
    try:
        return await command(arguments, engine)
    finally:
        for notice in engine.database.take_notices():
            warn(notice)
        engine.close()
