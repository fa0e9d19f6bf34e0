"""seekpane search"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from app.cli.terminal import NOTHING_MATCHED, UNAVAILABLE, progress, progress_line, warn
from engine.asking.backends import SearchOptions
from engine.base.errors import UsageError
from engine.base.files import write_file
from engine.config.settings import PHONE
from engine.core import Engine
from engine.formats import FORMATS, plain
from engine.model.outcome import Outcome, Phase, Status
from engine.model.query import SAFE_LEVELS, TIMES, TYPES, Query
from engine.search.searcher import MOST_RESULTS

_EXIT = {Status.EMPTY: NOTHING_MATCHED, Status.UNAVAILABLE: UNAVAILABLE}


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("query", nargs="+", metavar="QUERY", help="put -- before a word that begins with -")
    add("--backend", default="auto", metavar="ID", help="auto, all, or one from `seekpane sources`")
    add("-n", type=int, default=10, help=f"how many results; above 10 it pages, to {MOST_RESULTS}")
    add("--type", choices=TYPES, default="web")
    add("--format", choices=FORMATS, default="text")
    add("--time", choices=TIMES, default="")
    add("--region", default="", help="such as uk-en or de-de; wt-wt for all; else the system's")
    add("--safe", choices=SAFE_LEVELS, help="unless given, each service's own level")
    add("--passages", action="store_true", help="read the first five pages, and quote each")
    add("--fresh", action="store_true", help="ask again, although a reply is cached")
    add("--try-now", action="store_true", help="ask a backend although it is resting")
    add("--private", action="store_true", help="store no query, result or reply")
    add("--har", type=Path, metavar="FILE", help="also write the requests and replies there")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    text, safe = " ".join(arguments.query), arguments.safe
    query = Query(
        text,
        arguments.time,
        arguments.region,
        safe or "moderate",
        safe_chosen=bool(safe),
        type=arguments.type,
    )
    if not 1 <= arguments.n <= MOST_RESULTS:
        raise UsageError(f"-n must be from 1 to {MOST_RESULTS}.")
    if arguments.passages and arguments.format in ("csv", "citations"):
        raise UsageError(f"{arguments.format} has no place for passages. Use another --format.")
    if arguments.har and (arguments.har.is_dir() or not arguments.har.parent.is_dir()):
        raise UsageError(f"Cannot write {arguments.har}. Name a file in a folder that exists.")
    search, config = await engine.searcher.resolve(
        query, arguments.backend, links=arguments.format == "text"
    )
    if search.link:
        print(search.link)
        return 0
    if search.plan == PHONE:
        from app.cli import push

        return await push.send_query(
            engine, search.query.text, as_json=arguments.format == "json", private=arguments.private
        )
    options = SearchOptions(
        fresh=arguments.fresh, private=arguments.private, try_now=arguments.try_now
    )
    with progress_line("Starting the search…"):
        outcome = await engine.searcher.collect(
            search, options, config, wanted=arguments.n, watch=_show_progress
        )
        if arguments.passages:
            progress("Reading the first pages…")
            results = await engine.answerer.with_passages(
                outcome.query.text, outcome.results, private=lambda: arguments.private
            )
            outcome = replace(outcome, results=results)
    code = show(outcome, arguments.format)
    if arguments.har:
        _write_har(outcome, arguments.har)
    return code


def show(outcome: Outcome, form: str) -> int:
    nothing = outcome.status in _EXIT
    # Where a format has no place to say why it lists nothing, standard error does.
    if form in (("text", "csv") if nothing else ("csv", "citations")) and not outcome.results:
        answer = outcome.answer if form == "csv" else None
        for line in (*plain.lead(outcome), *plain.listing(answer, (), outcome.names)):
            print(line, file=sys.stderr)
    if not (nothing and form == "text"):
        sys.stdout.write(FORMATS[form](outcome))
    elif outcome.answer:
        print(*plain.listing(outcome.answer, (), outcome.names))
    sys.stdout.flush()
    for note in plain.notes(outcome):
        warn(note)
    return _EXIT.get(outcome.status, 0)


def _show_progress(outcome: Outcome) -> None:
    busy = (each for each in outcome.attempts if each.phase is not Phase.DONE)
    progress(", ".join(f"{each.name}: {each.phase}…" for each in busy))


def _write_har(outcome: Outcome, path: Path) -> None:
    from engine.formats import har

    write_file(path, har.export(outcome.attempts).encode())
    warn(f"Wrote {path}. {har.PRIVACY}")
