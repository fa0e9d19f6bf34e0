"""CSV for spreadsheets."""

import csv
import io
import re

from engine.base.text import clean
from engine.formats.plain import lead, listing, notes
from engine.model.outcome import Outcome, Status

COLUMNS = ("position", "title", "url", "snippet", "published", "sources", "note")
# Also after a semicolon, where a spreadsheet in much of Europe would start a new cell.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@＝＋－＠])")


def as_csv(outcome: Outcome) -> str:
    """Starts with a BOM, without which Excel does not read UTF-8.

    What is not a result goes in the `note` column, so that there is only one header row. With no
    result to stand beside, an answer or a failure has a row to itself.
    """
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(COLUMNS)
    every_note = lead(outcome)
    first_note = [*every_note, *listing(outcome.answer, (), outcome.names), *notes(outcome)]
    for position, each in enumerate(outcome.results, 1):
        note = _cell(" ".join(every_note if position > 1 else first_note))
        url = _FORMULA.sub(lambda _: "%3B", each.url)
        details = (_cell(each.snippet), each.published, " ".join(each.sources))
        writer.writerow((position, _cell(each.title), url, *details, note))
    if not outcome.results and (outcome.answer or outcome.status is not Status.EMPTY):
        writer.writerow((*[""] * (len(COLUMNS) - 1), _cell(" ".join(first_note))))
    return "\ufeff" + out.getvalue()


def _cell(text: str) -> str:
    return _FORMULA.sub(r"\1'", clean(text))
