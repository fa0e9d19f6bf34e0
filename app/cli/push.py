"""seekpane push"""

import argparse
from collections.abc import Sequence
from dataclasses import asdict

from app.cli.terminal import UNAVAILABLE
from engine.base.errors import UsageError
from engine.base.text import clean
from engine.core import Engine
from engine.formats import structured
from engine.phone.targets import Target, link_target, typed_target


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("query", nargs="*", metavar="QUERY")
    add("--url", help="an http or https link, in place of a query")
    add("--device", action="append", default=[], metavar="PHONE", help="id, serial or nickname")
    add("--all", action="store_true", help="every attached phone")
    add("--engine", help="google, ddg, bing or brave")
    add("--format", choices=("text", "json"), default="text")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    if arguments.url is not None and arguments.query:
        raise UsageError("Give a query or --url, not both.")
    if arguments.all and arguments.device:
        raise UsageError("Give --device or --all, not both.")
    if arguments.url is None:
        name = arguments.engine or (await engine.config.settings()).phone_engine
        target = typed_target(" ".join(arguments.query), name)
    else:
        target = link_target(arguments.url)
    as_json = arguments.format == "json"
    return await _send(engine, target, arguments.device, everyone=arguments.all, as_json=as_json)


async def send_query(engine: Engine, text: str, *, as_json: bool) -> int:
    target = typed_target(text, (await engine.config.settings()).phone_engine)
    return await _send(engine, target, [], everyone=False, as_json=as_json)


async def _send(
    engine: Engine, target: Target, names: Sequence[str], *, everyone: bool, as_json: bool
) -> int:
    deliveries = await engine.fleet.push_named(names, target, everyone=everyone)
    if as_json:
        print(structured.document(deliveries=list(map(asdict, deliveries))), end="")
    else:
        for each in deliveries:
            print(clean(f"{each.id}: {each.message}" if len(deliveries) > 1 else each.message))
    return 0 if all(each.succeeded for each in deliveries) else UNAVAILABLE
