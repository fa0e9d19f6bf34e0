"""Bookmarks as CSV, which is how Pocket, Instapaper and Raindrop export them."""

import contextlib
import csv
import io
import re
import time
from collections.abc import Iterator
from datetime import datetime

from engine.base.errors import UsageError
from engine.base.text import clean
from engine.model.saved import SavedPage

# These say whether a page was read or filed, and nothing about the page.
STATES = {"Unread", "Archive", "Read Archive", "Unsorted"}


def table_entries(name: str, text: str) -> list[SavedPage] | None:
    """None unless one of the first lines names the columns `url` and `title`."""
    lines = io.StringIO(text, newline="").readlines()
    for number, line in enumerate(lines[:10]):
        for delimiter in ",;\t":
            columns = [
                each.strip('" \r\n').lower().replace(" ", "_") for each in line.split(delimiter)
            ]
            if {"url", "title"} <= set(columns):
                rows = csv.reader(lines[number + 1 :], delimiter=delimiter, strict=True)
                try:
                    return list(_entries(columns, rows))
                except csv.Error as error:
                    where = f"line {number + 1 + rows.line_num} ({error})"
                    raise UsageError(f"{name} is damaged at {where}. Export it again.") from None
    return None


def added_time(written: str) -> float:
    """Reads a time: seconds, milliseconds, microseconds, or Raindrop's date."""
    seconds = 0.0
    if re.fullmatch("[0-9]{9,17}", written):
        seconds = int(written[:10])
    else:
        with contextlib.suppress(ValueError, OverflowError, OSError):
            seconds = datetime.fromisoformat(written).timestamp()
    return seconds if 0 < seconds < 2**32 else time.time()


def _entries(columns: list[str], rows: Iterator[list[str]]) -> Iterator[SavedPage]:
    for cells in rows:
        row = dict(zip(columns, map(str.strip, cells), strict=False))
        if not any(row.values()):
            continue
        folder = row.get("folder", "")
        # Pocket writes a|b, Raindrop a, b and Instapaper ["a","b"].
        tags = [each.strip('[]" ') for each in re.split("[|,]", row.get("tags", ""))]
        yield SavedPage(
            row.get("url", ""),
            row.get("title", ""),
            tuple(filter(None, map(clean, ["" if folder in STATES else folder, *tags]))),
            row.get("note") or row.get("selection", ""),
            added_time(row.get("time_added") or row.get("timestamp") or row.get("created", "")),
        )
