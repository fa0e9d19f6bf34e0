"""seekpane backup"""

import argparse
from pathlib import Path

from app.cli.terminal import progress_line, warn
from engine.core import Engine


def declare(parser: argparse.ArgumentParser) -> None:
    about = "history, pages, notes, settings, sources and lists; no secret"
    parser.add_argument("file", type=Path, metavar="FILE", help=about)


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    with progress_line("Working…"):
        said = await engine.backup.write(arguments.file)
    warn(said)
    return 0
