"""Outcomes and replies as text, for people and for programs."""

from collections.abc import Callable

from engine.formats import plain, structured, table
from engine.model.outcome import Outcome

FORMATS: dict[str, Callable[[Outcome], str]] = {
    "text": plain.text,
    "json": structured.as_json,
    "compact": plain.compact,
    "citations": structured.citations,
    "markdown": plain.markdown,
    "csv": table.as_csv,
}
