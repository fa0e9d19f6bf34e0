"""seekpane phones"""

import argparse

from app.cli.terminal import UNAVAILABLE, warn
from engine.core import Engine
from engine.formats import structured
from engine.phone.fleet import Fleet
from engine.phone.roster import NO_PHONES


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    roster = await Fleet(engine).refresh()
    if arguments.format == "json":
        phones = [phone.as_data() for phone in roster.phones]
        print(structured.document(phones=phones, problem=roster.problem or None), end="")
    else:
        for phone in roster.phones:
            print(phone.summary)
    if not roster.phones:
        warn(roster.problem or NO_PHONES)
    return UNAVAILABLE if roster.problem else 0
