"""Recalled pages as text and as JSON, for the command line and for agents."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from engine.base.text import clean, dotted
from engine.model.saved import Recalled


def page_data(page: Recalled) -> dict[str, Any]:
    return {
        "url": page.url,
        "title": page.title,
        "time": _local(page).isoformat(timespec="seconds"),
        "saved": page.saved,
        "excerpt": page.excerpt,
    }


def text(pages: Sequence[Recalled]) -> str:
    return "\n\n".join(_entry(number, page) for number, page in enumerate(pages, 1))


def only_the_best(count: int) -> str:
    return f"Only the best {count} pages are listed. Add words to find others."


def _entry(number: int, page: Recalled) -> str:
    day = f"{_local(page):%Y-%m-%d}"
    marks = (f"read {day}", "saved" if page.saved else "") if page.read else (f"saved {day}",)
    lines = (f"{number}. {page.title}", dotted(page.url, *marks), page.excerpt)
    return "\n   ".join(filter(None, map(clean, lines)))


def _local(page: Recalled) -> datetime:
    return datetime.fromtimestamp(page.time, UTC).astimezone()
