"""seekpane classify"""

import argparse
from collections.abc import Sequence

from app.cli.replies import Classified, declare_backend_and_format, read_input, show
from app.cli.terminal import WRONG_USAGE, warn
from engine.base.errors import UsageError
from engine.core import Engine
from engine.diagnosis.classify import LARGEST_FILE, SAVE_LESS, classify_bytes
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
    declare_backend_and_format(parser)


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    if arguments.status is not None and not 100 <= arguments.status <= 599:
        raise UsageError("--status must be an HTTP status, from 100 to 599.")
    found: list[Classified] = []
    code = 0
    for file in arguments.files:  # one bad file does not cost the others
        try:
            name, data = read_input(file, LARGEST_FILE, SAVE_LESS)
            imported = classify_bytes(
                name, data, engine.catalog, arguments.backend, arguments.status
            )
        except UsageError as error:
            warn(str(error))
            code = WRONG_USAGE
            continue
        found += [Classified(file, attempt) for attempt in imported.attempts]
        if imported.note:
            warn(f"{file}: {imported.note}")
    if arguments.select is not None:
        found = _with_matches(found, arguments.select)
    show(found, arguments.format)
    return code


def _with_matches(found: Sequence[Classified], expression: str) -> list[Classified]:
    """Applies a selector to each reply. A HAR mixes HTML and JSON, so one fit is enough."""
    selected, problems = [], []
    for each in found:
        text = each.attempt.exchanges[-1].text if each.attempt.exchanges else ""
        try:
            matches = select(text, expression).matches
        except UsageError as error:
            problems.append(f"{each.file}: {error}")
            matches = []
        selected.append(each._replace(matches=matches))
    if problems and len(problems) == len(found):
        raise UsageError(problems[0])
    for problem in dict.fromkeys(problems):
        warn(problem)
    return selected
