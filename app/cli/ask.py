"""seekpane ask"""

import argparse
import sys

from app.cli.read import source_named
from app.cli.terminal import NOTHING_MATCHED, UNAVAILABLE, progress, progress_line, warn
from engine.answers.answerer import MOST_PAGES, File, Link
from engine.asking.backends import SearchOptions
from engine.base.errors import UsageError
from engine.core import Engine
from engine.formats import findings as formats
from engine.formats import structured
from engine.model.findings import AnswerStatus, Findings
from engine.model.page import PageVerdict
from engine.model.query import Query

_EXIT = {
    AnswerStatus.ANSWERED: 0,
    AnswerStatus.NO_ANSWER: NOTHING_MATCHED,
    AnswerStatus.UNAVAILABLE: UNAVAILABLE,
}


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("question", nargs="+", metavar="QUESTION")
    add(
        "--from",
        action="append",
        default=[],
        dest="sources",
        metavar="URL|FILE",
        help="read this, and search nothing; may be repeated",
    )
    add("--backend", metavar="ID", help="whom to search; auto by default")
    add("--private", action="store_true", help="store nothing")
    add("--format", choices=("text", "markdown", "json"), default="text")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    with progress_line():
        findings = await _find(arguments, engine)
    if arguments.format == "json":
        sys.stdout.write(structured.document(**formats.findings_data(findings)))
    else:
        sys.stdout.write(
            (formats.text if arguments.format == "text" else formats.markdown)(findings)
        )
    sys.stdout.flush()
    for page in findings.pages:
        if page.verdict is not PageVerdict.ARTICLE:
            warn(f"{page.url}: {page.verdict}. {page.message}")
    return _EXIT[findings.status]


async def _find(arguments: argparse.Namespace, engine: Engine) -> Findings:
    query, names = Query(" ".join(arguments.question)), list(dict.fromkeys(arguments.sources))
    if not names:
        search, config = await engine.searcher.resolve(query, arguments.backend or "auto")
        progress("Searching…")
        options = SearchOptions(private=arguments.private)
        outcome = await engine.searcher.collect(search, options, config, wanted=5)
        progress("Reading the first pages…")
        return await engine.answerer.answer_search(outcome, lambda: arguments.private)
    if arguments.backend:
        raise UsageError("With --from nothing is searched, so leave out --backend.")
    if len(names) > MOST_PAGES:
        raise UsageError(f"Give --from at most {MOST_PAGES} times.")
    sources = [
        Link(source, typed=True) if isinstance(source, str) else File(name, source)
        for name, source in zip(names, map(source_named, names), strict=True)
    ]
    progress("Reading…")
    return await engine.answerer.answer(query.text, sources, lambda: arguments.private)
