"""seekpane classify"""

import argparse
from collections.abc import Iterator, Sequence

from app.cli.replies import Classified, Suggestion, declare_backend_and_format, show
from app.cli.terminal import NOT_AS_EXPECTED, WRONG_USAGE, read_input, warn
from engine.base.errors import UsageError
from engine.base.text import counted
from engine.core import Engine
from engine.diagnosis.classify import (
    LARGEST_FILE,
    SAVE_LESS,
    Imported,
    UnknownBackend,
    classify_bytes,
    of_another_site,
)
from engine.model.reading import Verdict
from engine.workbench.scraping import scrape, suggest_selectors
from engine.workbench.selecting import select


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        metavar="FILE",
        help="a body, `curl -i` output, a saved page or a HAR; - for standard input",
    )
    add("--status", type=int, help="the HTTP status of a bare body (200 unless given)")
    add("--select", metavar="EXPR", help="list what this finds: CSS in HTML, JMESPath in JSON")
    add("--at-least", type=int, metavar="N", help="exit 1 if --select finds fewer in any reply")
    add(
        "--expect",
        choices=[each.value for each in Verdict],
        metavar="VERDICT",
        help="exit 1 if any reply has another verdict",
    )
    add("--suggest", action="store_true", help="suggest CSS for the rows of an HTML reply")
    declare_backend_and_format(parser)


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    if arguments.status is not None and not 100 <= arguments.status <= 599:
        raise UsageError("--status must be an HTTP status, from 100 to 599.")
    if arguments.at_least is not None and (arguments.select is None or arguments.at_least < 0):
        raise UsageError("--at-least takes a count, and needs --select to say what is counted.")
    found: list[Classified] = []
    code = 0
    for file in arguments.files:  # one bad file does not cost the others
        try:
            imported = _classify(file, arguments, engine)
        except UsageError as error:
            warn(str(error))
            code = WRONG_USAGE
            continue
        found += [Classified(file, attempt) for attempt in imported.attempts]
        if imported.note:
            warn(f"{file}: {imported.note}")
    if arguments.select is not None:
        found = _with_matches(found, arguments.select)
    if arguments.suggest:
        found = [_with_selectors(each) for each in found]
    show(found, arguments.format)
    for miss in _misses(found, arguments.expect, arguments.at_least or 0):
        warn(miss)
        code = code or NOT_AS_EXPECTED
    return code


def _classify(file: str, arguments: argparse.Namespace, engine: Engine) -> Imported:
    name, data = read_input(file, LARGEST_FILE, SAVE_LESS)
    try:
        return classify_bytes(name, data, engine.catalog, arguments.backend, arguments.status)
    except UnknownBackend:
        if arguments.select is None and not arguments.suggest:
            raise
        return of_another_site(name, data, arguments.status)


def _with_matches(found: Sequence[Classified], expression: str) -> list[Classified]:
    """Applies a selector to each reply. A HAR mixes HTML and JSON, so one fit is enough."""
    selected, problems = [], []
    for each in found:
        try:
            matches = select(each.text, expression).matches
        except UsageError as error:
            problems.append(f"{each.file}: {error}")
            matches = []
        selected.append(each._replace(matches=matches))
    if problems and len(problems) == len(found):
        raise UsageError(problems[0])
    for problem in dict.fromkeys(problems):
        warn(problem)
    return selected


def _with_selectors(found: Classified) -> Classified:
    query = found.attempt.query
    try:
        selectors = suggest_selectors(found.text, query.text if query else "")
    except UsageError as error:
        warn(f"{found.file}: No selectors. {error}")
        return found._replace(suggestion=Suggestion(None, []))
    return found._replace(suggestion=Suggestion(selectors, scrape(found.text, selectors).rows))


def _misses(found: Sequence[Classified], verdict: str | None, fewest: int) -> Iterator[str]:
    for each in found:
        if verdict and each.attempt.verdict != verdict:
            yield f"{each.file}: the verdict is {each.attempt.verdict}, not {verdict}."
        if (count := len(each.matches or ())) < fewest:
            has = counted(count, "match", "matches")
            yield f"{each.file}: the selector has {has}, fewer than {fewest}."
