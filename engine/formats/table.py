"""CSV for spreadsheets."""

import csv
import io
import re

from engine.formats.plain import lead
from engine.model.outcome import Outcome

COLUMNS = ("position", "title", "url", "snippet", "published", "sources", "note")
# Also after a semicolon, where a spreadsheet in much of Europe would start a new cell.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@＝＋－＠])")


def as_csv(outcome: Outcome) -> str:
    """Starts with a BOM, without which Excel does not read UTF-8."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(COLUMNS)
    note = " ".join(lead(outcome))  # a column, so that there is only one header row
    for position, each in enumerate(outcome.results, 1):
        title, snippet = (_FORMULA.sub(r"\1'", text) for text in (each.title, each.snippet))
        url = _FORMULA.sub(lambda _: "%3B", each.url)
        sources = " ".join(each.sources)
        row = (position, title, url, snippet, each.published, sources, _FORMULA.sub(r"\1'", note))
        writer.writerow(row)
    return "\ufeff" + out.getvalue()
