"""Recalled pages and notes as text and as JSON, for the command line and for agents."""

from collections.abc import Sequence
from typing import Any

from engine.base.text import clean, dotted
from engine.formats.times import iso_time, local_time
from engine.model.note import Note
from engine.model.saved import Recalled


def page_data(page: Recalled) -> dict[str, Any]:
    return {
        "url": page.url,
        "title": page.title,
        "time": iso_time(page.time),
        "saved": page.saved,
        "excerpt": page.excerpt,
    }


def note_data(note: Note) -> dict[str, Any]:
    return {
        "id": note.id,
        "url": note.url,
        "title": note.title,
        "quote": note.quote,
        "note": note.note,
        "link": note.link,
        "time": iso_time(note.time),
    }


def note_text(note: Note) -> str:
    mine = f"The user's note: {note.note}" if note.note else ""
    lines = (f"Highlighted in {note.title}", note.link, f"“{note.quote}”", mine)
    return "\n   ".join(filter(None, map(clean, lines)))


def text(pages: Sequence[Recalled]) -> str:
    return "\n\n".join(_entry(number, page) for number, page in enumerate(pages, 1))


def only_the_best(count: int) -> str:
    return f"Only the first {count} are listed. Add words to find others."


def _entry(number: int, page: Recalled) -> str:
    day = f"{local_time(page.time):%Y-%m-%d}"
    marks = (f"read {day}", "saved" if page.saved else "") if page.read else (f"saved {day}",)
    lines = (f"{number}. {page.title}", dotted(page.url, *marks), page.excerpt)
    return "\n   ".join(filter(None, map(clean, lines)))
