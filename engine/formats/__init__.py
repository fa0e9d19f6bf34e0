"""Outcomes and replies as text, for people and for programs."""

from collections.abc import Callable
from pathlib import Path

from engine.errors import SeekpaneError
from engine.formats import plain, structured, table
from engine.model import Outcome

FORMATS: dict[str, Callable[[Outcome], str]] = {
    "text": plain.text,
    "json": structured.as_json,
    "compact": plain.compact,
    "citations": structured.citations,
    "markdown": plain.markdown,
    "csv": table.as_csv,
}


def write_file(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise SeekpaneError(
            f"Cannot write {path}: {error.strerror}. Choose another file."
        ) from None
