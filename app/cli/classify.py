"""seekpane classify"""

import argparse
from pathlib import Path

from app.cli.terminal import WRONG_USAGE, warn
from engine.base.errors import UsageError
from engine.base.text import clean, shorten
from engine.core import Engine
from engine.diagnosis.classify import classify_file
from engine.formats import plain, structured
from engine.model.outcome import Attempt


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a body, `curl -i` output, a saved page or a HAR")
    add("--backend", default="", metavar="ID", help="where the file does not show whose it is")
    add("--status", type=int, help="the HTTP status of a bare body (200 unless given)")
    add("--format", choices=("text", "json"), default="text")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    if arguments.status is not None and not 100 <= arguments.status <= 599:
        raise UsageError("--status must be an HTTP status, from 100 to 599.")
    found: list[tuple[str, Attempt]] = []
    code = 0
    for file in arguments.files:  # one bad file does not cost the others
        try:
            imported = classify_file(
                Path(file), engine.catalog, arguments.backend, arguments.status
            )
        except UsageError as error:
            warn(str(error))
            code = WRONG_USAGE
            continue
        found += [(file, attempt) for attempt in imported.attempts]
        if imported.note:
            warn(f"{file}: {imported.note}")
    if arguments.format == "json":
        readings = [{"file": file, **structured.reading_data(each)} for file, each in found]
        print(structured.document(readings=readings), end="")
    elif found:
        print("\n\n".join(_describe(*each) for each in found))
    return code


def _describe(file: str, attempt: Attempt) -> str:
    reading = attempt.reading
    lines = [
        f"{clean(file)}: {reading.verdict} ({attempt.backend}, rule {reading.rule})",
        reading.message,
        f"Evidence: {shorten(clean(reading.evidence), 200)}" if reading.evidence else "",
        *plain.listing(reading.answer, reading.results, {attempt.backend: attempt.name}),
        *(
            f"Dropped ({row.dropped}): {shorten(row.url, 120)}"
            for row in reading.rows
            if row.dropped
        ),
    ]
    return "\n".join(filter(None, lines))
