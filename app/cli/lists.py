"""seekpane lists"""

import argparse
from pathlib import Path

from app.cli.terminal import warn
from engine.base.text import clean
from engine.core import Engine


def declare(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument(
        "--import",
        dest="file",
        type=Path,
        metavar="FILE",
        help="Kagi's bangs.json, a uBlacklist list or a Goggle",
    )
    group.add_argument("--remove", metavar="NAME")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    if arguments.file:
        print((await engine.import_list(arguments.file)).message)
    elif arguments.remove:
        engine.lists.remove(arguments.remove)
        warn("The list is removed.")
    elif sizes := engine.lists.sizes():
        print("\n".join(f"{count:9,}  {clean(name)}" for name, count in sizes.items()))
    else:
        warn("No list has been imported.")
    return 0
