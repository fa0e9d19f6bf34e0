"""seekpane backup"""

import argparse
from pathlib import Path

from app.cli.terminal import progress, warn
from engine.core import Engine


def declare(parser: argparse.ArgumentParser) -> None:
    about = "history, pages, notes, settings, sources and lists; no secret"
    parser.add_argument("file", type=Path, metavar="FILE", help=about)


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    try:
        progress("Working…")
        said = await engine.backup.write(arguments.file)
    finally:
        progress("")
    warn(said)
    return 0
