"""What classify, diff and replay share: two options, and printing readings."""

import argparse
from collections.abc import Sequence
from typing import NamedTuple

from engine.base.text import clean, counted, shorten
from engine.formats import plain, structured
from engine.model.outcome import Attempt
from engine.sources.css import RowSelectors
from engine.workbench.matches import Match
from engine.workbench.scraping import ScrapedRow


class Suggestion(NamedTuple):
    selectors: RowSelectors | None
    rows: list[ScrapedRow]  # what they find


class Classified(NamedTuple):
    file: str
    attempt: Attempt
    matches: list[Match] | None = None  # None when no selector was given
    suggestion: Suggestion | None = None  # None when none was asked for

    @property
    def text(self) -> str:
        return self.attempt.exchanges[-1].text if self.attempt.exchanges else ""


def declare_backend_and_format(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--backend", default="", metavar="ID", help="where a reply does not show whose it is")
    add("--format", choices=("text", "json"), default="text")


def show(found: Sequence[Classified], form: str) -> None:
    if form == "json":
        print(structured.document(readings=list(map(_data, found))), end="")
    elif found:
        print("\n\n".join(map(_describe, found)))


def _data(found: Classified) -> dict[str, object]:
    data = {"file": found.file, **structured.reading_data(found.attempt)}
    if found.matches is not None:
        data["matches"] = [{"text": each.text, "markup": each.markup} for each in found.matches]
    if found.suggestion:
        selectors = found.suggestion.selectors
        data["selectors"] = selectors._asdict() if selectors else None
    return data


def _describe(found: Classified) -> str:
    file, attempt, matches, suggestion = found
    reading = attempt.reading
    lines = [
        f"{clean(file)}: {reading.verdict} ({attempt.backend.strip('()')}, rule {reading.rule})",
        reading.message,
        f"Evidence: {shorten(clean(reading.evidence), 200)}" if reading.evidence else "",
        *plain.listing(reading.answer, reading.results, {attempt.backend: attempt.name}),
        *(
            f"Dropped ({row.dropped}): {shorten(row.url, 120)}"
            for row in reading.rows
            if row.dropped
        ),
    ]
    if matches is not None:
        lines.append(f"The selector has {counted(len(matches), 'match', 'matches')}.")
        texts = (shorten(clean(each.text) or clean(each.markup), 200) for each in matches)
        lines += (f"{number:>4}. {text}" for number, text in enumerate(texts, 1))
    if suggestion and suggestion.selectors:
        lines += _suggested(suggestion.selectors, suggestion.rows)
    return "\n".join(filter(None, lines))


def _suggested(selectors: RowSelectors, rows: Sequence[ScrapedRow]) -> list[str]:
    lines = [
        "Suggested selectors:",
        f"  list     {clean(selectors.list)}  ({counted(len(rows), 'row')})",
    ]
    for name in ScrapedRow._fields:
        values = [value for each in rows if (value := getattr(each, name))]
        finds = f"  (in {len(values)}, such as “{shorten(clean(values[0]), 60)}”)" if values else ""
        lines.append(f"  {name:<8} {clean(getattr(selectors, name)) or 'none'}{finds}")
    return lines
