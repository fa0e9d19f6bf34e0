"""seekpane search"""

import argparse
import contextlib
import sys
from collections.abc import AsyncGenerator
from pathlib import Path

from app.cli.terminal import NOTHING_MATCHED, UNAVAILABLE, progress, warn
from engine.backends import BACKENDS, name_of
from engine.core import Engine
from engine.errors import UsageError
from engine.formats import FORMATS, plain, write_file
from engine.model import SAFE_LEVELS, TIMES, Outcome, Phase, Query, Status
from engine.search import bangs
from engine.search.asker import Options
from engine.search.paging import MOST_RESULTS, cut, wants_more

_EXIT = {Status.EMPTY: NOTHING_MATCHED, Status.UNAVAILABLE: UNAVAILABLE}


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("query", nargs="+", metavar="QUERY", help="put -- before a word that begins with -")
    add("--backend", default="auto", metavar="ID", help=f"auto, all, {', '.join(BACKENDS)}")
    add("-n", type=int, default=10, help=f"how many results; above 10 it pages, to {MOST_RESULTS}")
    add("--format", choices=FORMATS, default="text")
    add("--time", choices=TIMES, default="")
    add("--region", default="", help="such as us-en, uk-en or de-de")
    add("--safe", choices=SAFE_LEVELS, default="moderate")
    add("--fresh", action="store_true", help="ask again, although a reply is cached")
    add("--private", action="store_true", help="store no query, result or reply")
    add("--har", type=Path, metavar="FILE", help="also write the requests and replies there")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    query = Query(" ".join(arguments.query), arguments.time, arguments.region, arguments.safe)
    if not 1 <= arguments.n <= MOST_RESULTS:
        raise UsageError(f"-n must be from 1 to {MOST_RESULTS}.")
    if arguments.har and (arguments.har.is_dir() or not arguments.har.parent.is_dir()):
        raise UsageError(f"Cannot write {arguments.har}. Name a file in a folder that exists.")
    setup = await engine.setup()
    text, target = bangs.resolve(query.text, setup.settings.bangs)
    if target == bangs.PHONE:
        from app.cli import push

        return await push.send_query(engine, text, as_json=arguments.format == "json")
    options = Options(fresh=arguments.fresh, private=arguments.private)
    outcome = await _follow(engine.stream(query, arguments.backend, options, setup))
    while wants_more(outcome, arguments.n):
        outcome = await _follow(engine.more(outcome, options))
    code = show(cut(outcome, arguments.n), arguments.format)
    if arguments.har:
        _write_har(outcome, arguments.har)
    return code


def show(outcome: Outcome, form: str) -> int:
    nothing = outcome.status in _EXIT
    # Where a format has no place to say why it lists nothing, standard error does.
    if form in (("text", "csv") if nothing else ("csv", "citations")) and not outcome.results:
        answer = outcome.answer if form == "csv" else None
        for line in (*plain.lead(outcome), *plain.listing(answer, ())):
            print(line, file=sys.stderr)
    if not (nothing and form == "text"):
        sys.stdout.write(FORMATS[form](outcome))
        sys.stdout.flush()
    for note in plain.notes(outcome):
        warn(note)
    return _EXIT.get(outcome.status, 0)


async def _follow(stream: AsyncGenerator[Outcome, None]) -> Outcome:
    try:
        progress("Starting the search…")
        async with contextlib.aclosing(stream):
            async for outcome in stream:
                busy = (each for each in outcome.attempts if each.phase is not Phase.DONE)
                progress(", ".join(f"{name_of(each.backend)}: {each.phase}…" for each in busy))
        return outcome
    finally:
        progress("")


def _write_har(outcome: Outcome, path: Path) -> None:
    from engine.formats import har

    write_file(path, har.export(outcome.attempts).encode())
    warn(f"Wrote {path}. {har.PRIVACY}")
