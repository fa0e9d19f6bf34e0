"""seekpane push"""

import argparse
import asyncio
import signal
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from app.cli.terminal import UNAVAILABLE, progress, read_input, warn
from engine.base.errors import UsageError
from engine.base.links import without_login
from engine.base.text import clean, counted, decode
from engine.base.threads import in_thread
from engine.core import Engine
from engine.formats import structured
from engine.phone.courier import PushOptions
from engine.phone.delivery import Delivery, summary
from engine.phone.link_list import LARGEST_LIST, read_links
from engine.phone.link_run import LinkRun
from engine.phone.page_load import LONGEST_WAIT, WAIT, LoadState
from engine.phone.phones import GONE, NO_PHONES, described
from engine.phone.report.folder import PAGE, holds_report, run_with_report
from engine.phone.targets import Target, app_target, link_target, text_target, typed_target


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("query", nargs="*", metavar="QUERY")
    add("--url", help="an http or https link, in place of a query")
    add("--urls", metavar="FILE", help="a link a line, or a CSV; - for standard input")
    add("--text", help="text for the share sheet, in place of a link")
    add("--app-link", metavar="LINK", help="such as shop://cart/1; no browser is tried")
    declare_phones(parser)
    add("--engine", help="google, ddg, bing or brave")
    add("--check", action="store_true", help="then say whether the page loaded")
    add("--wait", type=float, metavar="SECONDS", help=f"how long a page may take ({WAIT})")
    add("--require-loaded", action="store_true", help="exit 3 unless every page loaded")
    add("--report", type=Path, metavar="DIR", help="write index.html, junit.xml and screenshots")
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
    try:
        return await _push(arguments, engine)
    except UsageError:
        if arguments.report and await in_thread(holds_report, arguments.report):
            warn(f"The report in {arguments.report} is from an earlier run.")
        raise


async def _push(arguments: argparse.Namespace, engine: Engine) -> int:
    targets, options = await _targets(arguments, engine), _options(arguments)
    if options.reverse and not any(each.local_port for each in targets):
        raise UsageError("--reverse is for a link to localhost, such as --url localhost:8000.")
    as_json = arguments.format == "json"
    if arguments.urls is None and arguments.report is None:
        deliveries = await engine.courier.push_named(
            arguments.device, targets[0], options, everyone=arguments.all
        )
        code = _show(deliveries, as_json=as_json)
    else:
        deliveries = await _run_list(arguments, engine, targets, options)
        code = 0 if all(each.succeeded for each in deliveries) else UNAVAILABLE
    unloaded = sum(each.load_state is not LoadState.LOADED for each in deliveries)
    if arguments.require_loaded and unloaded:
        warn(f"Not shown to have loaded: {unloaded} of {counted(len(deliveries), 'page')}.")
        return UNAVAILABLE
    return code


async def _targets(arguments: argparse.Namespace, engine: Engine) -> list[Target]:
    given = (arguments.url, arguments.urls, arguments.app_link, arguments.text)
    if sum(each is not None for each in (arguments.query or None, *given)) > 1:
        raise UsageError("Give only one of a query, --url, --urls, --app-link and --text.")
    if arguments.urls is not None:
        name, data = read_input(arguments.urls, LARGEST_LIST, "Split it.")
        return read_links(decode(data), name)
    if arguments.text is not None:
        return [text_target(arguments.text)]
    if arguments.app_link is not None:
        return [app_target(arguments.app_link)]
    if arguments.url is not None:
        return [link_target(arguments.url)]
    name = arguments.engine or (await engine.config.settings()).phone_engine
    return [typed_target(" ".join(arguments.query), name)]


def _options(arguments: argparse.Namespace) -> PushOptions:
    check_phones(arguments)
    wait = WAIT if arguments.wait is None else arguments.wait
    if not 0 < wait <= LONGEST_WAIT:
        raise UsageError(f"--wait takes seconds, above 0 and up to {LONGEST_WAIT}.")
    wants_page = arguments.require_loaded or arguments.report is not None
    if wants_page and arguments.text is not None:
        raise UsageError("--require-loaded and --report are for links. A text has no page.")
    check = arguments.check or wants_page or arguments.wait is not None
    return PushOptions(check, arguments.reverse, lambda: not arguments.private, wait)


async def _run_list(
    arguments: argparse.Namespace, engine: Engine, targets: Sequence[Target], options: PushOptions
) -> list[Delivery]:
    """Ctrl+C or SIGTERM stops it. What was done by then is still printed and reported."""
    if sys.platform != "win32" and (task := asyncio.current_task()):
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    await engine.fleet.identified()  # a report gives each phone's version
    phones = await engine.courier.choose(arguments.device, everyone=arguments.all)
    if not phones:
        warn(engine.fleet.phone_list.problem or NO_PHONES)
    link_run = LinkRun(phones or [described("", "No phone", GONE)], targets)
    link_run.changed = lambda _: progress(link_run.summary) if sys.stderr.isatty() else None
    try:
        if arguments.report is None:
            await link_run.run(engine.courier, options)
        else:
            await run_with_report(link_run, engine.courier, options, arguments.report)
            warn(f"The report is {arguments.report / PAGE}")
    finally:
        progress("")
        if deliveries := [each.delivery for each in link_run.cells if each.delivery]:
            _print(deliveries, as_json=arguments.format == "json")
            warn(f"{link_run.summary}.")
    return deliveries


async def send_query(engine: Engine, text: str, *, as_json: bool, private: bool) -> int:
    target = typed_target(text, (await engine.config.settings()).phone_engine)
    options = PushOptions(remember=lambda: not private)
    return _show(await engine.courier.push_named([], target, options), as_json=as_json)


def _show(deliveries: Sequence[Delivery], *, as_json: bool) -> int:
    succeeded = all(each.succeeded for each in deliveries)
    if len(deliveries) > 1 and not succeeded:
        warn(summary(deliveries))
    _print(deliveries, as_json=as_json)
    return 0 if succeeded else UNAVAILABLE


def _print(deliveries: Sequence[Delivery], *, as_json: bool) -> None:
    if as_json:
        listed = [asdict(each) | {"url": without_login(each.url)} for each in deliveries]
        print(structured.document(deliveries=listed), end="")
    else:
        for each in deliveries:
            print(clean(f"{each.id}: {each.full_message}" if deliveries[1:] else each.full_message))
