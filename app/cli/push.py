"""seekpane push"""

import argparse
from collections.abc import Sequence
from dataclasses import asdict

from app.cli.terminal import UNAVAILABLE, warn
from engine.base.errors import UsageError
from engine.base.text import clean
from engine.core import Engine
from engine.formats import structured
from engine.phone.courier import PushOptions
from engine.phone.delivery import Delivery, summary
from engine.phone.targets import app_target, link_target, typed_target


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("query", nargs="*", metavar="QUERY")
    add("--url", help="an http or https link, in place of a query")
    add("--app-link", metavar="LINK", help="such as shop://cart/1; no browser is tried")
    declare_phones(parser)
    add("--engine", help="google, ddg, bing or brave")
    add("--check", action="store_true", help="then say what is on the screen")
    add("--reverse", action="store_true", help="let the phone reach a link to localhost")
    add("--private", action="store_true", help="keep it out of the log of sends")
    add("--format", choices=("text", "json"), default="text")


def declare_phones(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--device",
        action="append",
        default=[],
        metavar="PHONE",
        help="an id or a name from `phones`",
    )
    add("--all", action="store_true", help="every phone that is attached for debugging")


def check_phones(arguments: argparse.Namespace) -> None:
    if arguments.all and arguments.device:
        raise UsageError("Give --device or --all, not both.")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    if [arguments.query or None, arguments.url, arguments.app_link].count(None) < 2:
        raise UsageError("Give only one of a query, --url and --app-link.")
    check_phones(arguments)
    if arguments.app_link is not None:
        target = app_target(arguments.app_link)
    elif arguments.url is not None:
        target = link_target(arguments.url)
    else:
        name = arguments.engine or (await engine.config.settings()).phone_engine
        target = typed_target(" ".join(arguments.query), name)
    if arguments.reverse and not target.local_port:
        raise UsageError("--reverse is for a link to localhost, such as --url localhost:8000.")
    options = PushOptions(arguments.check, arguments.reverse, lambda: not arguments.private)
    deliveries = await engine.courier.push_named(
        arguments.device, target, options, everyone=arguments.all
    )
    return _show(deliveries, as_json=arguments.format == "json")


async def send_query(engine: Engine, text: str, *, as_json: bool, private: bool) -> int:
    target = typed_target(text, (await engine.config.settings()).phone_engine)
    options = PushOptions(remember=lambda: not private)
    return _show(await engine.courier.push_named([], target, options), as_json=as_json)


def _show(deliveries: Sequence[Delivery], *, as_json: bool) -> int:
    succeeded = all(each.succeeded for each in deliveries)
    if len(deliveries) > 1 and not succeeded:
        warn(summary(deliveries))
    if as_json:
        print(structured.document(deliveries=list(map(asdict, deliveries))), end="")
    else:
        for each in deliveries:
            print(clean(f"{each.id}: {each.message}" if len(deliveries) > 1 else each.message))
    return 0 if succeeded else UNAVAILABLE
