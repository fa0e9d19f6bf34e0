"""seekpane phones"""

import argparse
import asyncio
import contextlib

from app.cli.terminal import UNAVAILABLE, warn
from engine.base.errors import StoreError
from engine.base.text import dotted
from engine.core import Engine
from engine.formats import structured
from engine.phone.phones import NO_PHONES, Phone, Way


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--remove-reverse",
        action="store_true",
        help="remove the mappings that `push --reverse` made",
    )
    add("--format", choices=("text", "json"), default="text")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    listed = await engine.fleet.everything()
    mapped = await asyncio.gather(
        *(_mappings(engine, each, remove=arguments.remove_reverse) for each in listed.phones)
    )
    pairs = list(zip(listed.phones, mapped, strict=True))
    if arguments.format == "json":
        phones = [{**phone.as_data(), "reversed": ports} for phone, ports in pairs]
        print(structured.document(phones=phones, problem=listed.problem or None), end="")
    else:
        for phone, ports in pairs:
            print(dotted(phone.summary, *(f"reaches localhost:{port}" for port in ports)))
    if listed.problem or not listed.phones:
        warn(listed.problem or NO_PHONES)
    return UNAVAILABLE if listed.problem and not listed.phones else 0


async def _mappings(engine: Engine, phone: Phone, *, remove: bool) -> list[int]:
    if not (phone.ready and phone.way is Way.ADB):
        return []
    reversing, session = engine.courier.reversing, engine.fleet.session(phone)
    for port in await reversing.remove(session, phone.id) if remove else ():
        warn(f"{phone.name} no longer reaches localhost:{port}.")
    with contextlib.suppress(StoreError):  # the database leaves a notice of it
        return await reversing.ours(session, phone.id)
    return []
