"""seekpane phones"""

import argparse

from app.cli.terminal import UNAVAILABLE, warn
from engine.core import Engine
from engine.formats import structured
from engine.phone.phones import NO_PHONES


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    phone_list = await engine.fleet.refresh()
    if arguments.format == "json":
        phones = [phone.as_data() for phone in phone_list.phones]
        print(structured.document(phones=phones, problem=phone_list.problem or None), end="")
    else:
        for phone in phone_list.phones:
            print(phone.summary)
    if not phone_list.phones:
        warn(phone_list.problem or NO_PHONES)
    return UNAVAILABLE if phone_list.problem else 0
