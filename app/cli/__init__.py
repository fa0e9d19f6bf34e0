"""The command line. A command is a module with `declare(parser)` and `run(arguments, engine)`."""

import argparse
import asyncio
import errno
import io
import os
import sys
from collections.abc import Awaitable, Callable
from importlib import import_module

from app.arguments import WINDOW_COMMANDS, Parser, parse_intermixed
from app.cli.terminal import UNAVAILABLE, WRONG_USAGE, warn
from engine import __version__
from engine.base.errors import SeekpaneError, UsageError
from engine.base.threads import DaemonExecutor
from engine.core import Engine

COMMANDS = {
    "search": "search the web",
    "ask": "quote what pages say to a question",
    "read": "print the text of pages, or say what stands in the way",
    "model": "install or remove the local model that ranks quotes",
    "sources": "list every source and its state",
    "lists": "import lists of bangs and of sites",
    "classify": "give the verdict on saved replies, offline",
    "diff": "tell what changed between two saved replies",
    "replay": "send a curl line once, and give the verdict on its reply",
    "phones": "list the phones that a link can be sent to",
    "push": "open a search, a link or a list of links on phones, or send text",
    "tabs": "list the tabs that are open on a phone",
    "screenshot": "save a picture of each phone's screen",
    "config": "show and change settings",
    "history": "find, reopen and delete past searches",
    "recall": "find a page that you read or saved by any of its words, offline",
    "saved": "find, add, import and export saved pages",
    "notes": "find, add, delete and export highlights and notes",
    "backup": "write all that Seekpane keeps to one file, with no secret",
    "restore": "merge a backup into what is here",
    "doctor": "check the set-up, with one live search for each backend",
    "mcp": "serve AI agents over standard input and output",
}
INTERRUPTED, PIPE_CLOSED, TERMINATED = 130, 141, 143  # as a shell reports these signals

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
    except asyncio.CancelledError:
        return TERMINATED
    except Exception as error:  # Python's own exit code would be 1, which means "nothing matched"
        _discard_output()
        if _is_closed_pipe(error):
            return PIPE_CLOSED
        _report(error)
        return UNAVAILABLE
    return code


def _is_closed_pipe(error: Exception) -> bool:
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None and error.winerror is None  # from a plain write
    return isinstance(error, BrokenPipeError)


def _discard_output() -> None:
    """Send standard output to the null device, so that Python's flush at exit does not fail too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _report(error: Exception) -> None:
    from app.fault import describe

    if isinstance(error, OSError) and error.strerror:
        warn(f"Cannot use {error.filename or 'the output'}: {error.strerror}.")
    else:
        warn("Seekpane met an error of its own. Please report these details.")
        print(describe(error), file=sys.stderr)


def _parse(argv: list[str]) -> tuple[Command, argparse.Namespace]:
    # The window's commands are only listed here. `app.main` runs them, without the engine.
    commands = COMMANDS | WINDOW_COMMANDS
    listing = "\n".join(f"  {name:12}{about}" for name, about in commands.items())
    parser = argparse.ArgumentParser(
        prog="seekpane",
        usage="seekpane [--private | --version | COMMAND ...]",
        description="With no command, opens the window; with --private, in private mode.",
        epilog=f"commands:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"seekpane {__version__}")
    parser.add_argument("command", choices=commands, metavar="COMMAND", help="one of those below")
    name = parser.parse_args(argv[:1]).command
    module = import_module(f"app.cli.{name}")  # only this one, for a quick start
    parser = Parser(prog=f"seekpane {name}", description=COMMANDS[name])
    module.declare(parser)
    return module.run, parse_intermixed(parser, argv[1:])


async def _serve(command: Command, arguments: argparse.Namespace) -> int:
    asyncio.get_running_loop().set_default_executor(DaemonExecutor())
    engine = Engine()
    try:
        engine.catalog.refresh()
        code = await command(arguments, engine)
        await engine.history.finish()
        return code
    finally:
        for notice in engine.database.take_notices():
            warn(notice)
        engine.close()
