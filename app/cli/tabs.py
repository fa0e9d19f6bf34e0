"""seekpane tabs"""

import argparse
import asyncio

from app.cli.push import check_phones, declare_phones
from app.cli.terminal import UNAVAILABLE, warn
from engine.base.text import clean
from engine.core import Engine
from engine.formats import structured
from engine.phone.phones import NO_PHONES


def declare(parser: argparse.ArgumentParser) -> None:
    declare_phones(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.epilog = "Nothing is stored. Exits with 3 if any phone's browser cannot be asked."


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    check_phones(arguments)
    phones = await engine.courier.choose(arguments.device, everyone=arguments.all)
    found = await asyncio.gather(*map(engine.courier.tabs, phones))
    tabs = [tab for each in found for tab in each.tabs]
    problem = " ".join(each.problem for each in found if each.problem)
    if not phones:
        problem = engine.fleet.phone_list.problem or NO_PHONES
    if arguments.format == "json":
        listed = [each._asdict() for each in tabs]
        print(structured.document(tabs=listed, problem=problem or None), end="")
    else:
        for each in tabs:
            title = f"{each.id}: {each.title}" if phones[1:] else each.title
            print(f"{clean(title)}\n  {clean(each.url)}")
    if problem or not tabs:
        warn(problem or "The browser has no tab open.")
    return UNAVAILABLE if problem else 0
