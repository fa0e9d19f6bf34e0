"""A message: a cause, and remedies that the command line and the window each word their own way."""

from collections.abc import Callable
from typing import NamedTuple, Self


class Remedy(NamedTuple):
    """A next step. `remedies.py` makes them all."""

    command_line: str
    window: str
    action: str = ""  # a `remedies.Action`, if a button can take the step
    setting: str = ""  # the key of the setting that it concerns


class Message(str):
    """Plain sentences and remedies, in order. As a string it is the command line's wording.

    An f-string keeps only that wording, so join messages with `Message(first, second)`.
    """

    parts: tuple[str | Remedy, ...]

    def __new__(cls, *given: str | Remedy) -> Self:
        parts = tuple(part for each in given for part in parts_of(each) if part)
        worded = (each if isinstance(each, str) else each.command_line for each in parts)
        message = super().__new__(cls, " ".join(worded))
        message.parts = parts
        return message

    def __str__(self) -> str:
        """Returns itself, so that `str(error)` keeps an error's remedies."""
        return self


def parts_of(message: str | Remedy) -> tuple[str | Remedy, ...]:
    return message.parts if isinstance(message, Message) else (message,)


def cause_of(message: str) -> str:
    return " ".join(each for each in parts_of(message) if isinstance(each, str))


def remedies_of(message: str) -> list[Remedy]:
    return [each for each in parts_of(message) if isinstance(each, Remedy)]


def in_window(message: str) -> str:
    """The window's wording, which names no flag or command."""
    worded = (each if isinstance(each, str) else each.window for each in parts_of(message))
    return " ".join(filter(None, worded))


def with_cause(message: str, change: Callable[[str], str]) -> Message:
    """Applies `change` to the plain sentences, which may quote others, and keeps the remedies."""
    return Message(*(change(each) if isinstance(each, str) else each for each in parts_of(message)))
