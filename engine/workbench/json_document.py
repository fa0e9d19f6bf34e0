"""A JSON reply that can be asked with JMESPath, and that knows where each value stands in its text.

JMESPath hands back the very objects that it was given, so a value is found again by its identity.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from engine.base.errors import UsageError
from engine.base.json_paths import compile_path
from engine.workbench.matches import Match, Part

# Python shares its small numbers and short texts, so each gets a copy of its own. JMESPath knows a
# type by its name.
_UNSHARED = {kind: type(kind.__name__, (kind,), {"__slots__": ()}) for kind in (int, str)}
_DECODER = json.JSONDecoder()
_MARK = re.compile(r"\s*(\S)\s*")


class JsonDocument:
    language = "JMESPath"

    def __init__(self, text: str, start: int) -> None:
        self._places: dict[int, range] = {}
        self._values: list[object] = []  # so that no identity is given out again
        try:
            self._data, _ = self._scan(text, start)
        except (ValueError, RecursionError):
            raise UsageError(
                "The reply is JSON that is cut short or damaged. Use Find in its raw text."
            ) from None

    def find(self, expression: str) -> Sequence[object]:
        """Each item of a list is a match."""
        found = compile_path(expression, strict=True)(self._data)
        return found if isinstance(found, list) else [] if found is None else [found]

    def describe(self, value: object) -> Match:
        markup = json.dumps(value, ensure_ascii=False)
        text = str(value) if isinstance(value, str) else markup
        return Match(text, markup, self._places.get(id(value), range(0)))

    def selector_at(self, offset: int) -> str:
        """The path to the value at a place in the text, and to its like in the other rows."""
        path, value = "", self._data
        while isinstance(value, dict | list):
            steps = value.items() if isinstance(value, dict) else ((None, each) for each in value)
            # A place on a key belongs to the value after it.
            later = (e for e in steps if offset < self._places.get(id(e[1]), range(0)).stop)
            if offset <= self._places[id(value)].start or not (step := next(later, None)):
                break
            key, value = step
            path += "[]" if key is None else f".{_step(key)}"
        return path.lstrip(".")

    def parts(self) -> Iterator[Part]:
        waiting = [("", self._data)]
        while waiting:
            path, value = waiting.pop()
            if isinstance(value, list):
                waiting += ((f"{path}[]", each) for each in value)
            elif isinstance(value, dict):
                for key, each in value.items():
                    below = f"{path}.{_step(key)}".lstrip(".")
                    yield Part("JSON key", below, type(each).__name__)
                    waiting.append((below, each))

    def _scan(self, text: str, at: int) -> tuple[object, int]:
        """Returns the value that begins here, and where it ends."""
        value: Any
        if text.startswith(("{", "["), at):
            value, end = self._scan_members(text, at)
        else:
            value, end = _DECODER.raw_decode(text, at)
            if value is None or isinstance(value, bool):
                return value, end
            if type(value) is int or (type(value) is str and not value[1:]):
                value = _UNSHARED[type(value)](value)
        self._places[id(value)] = range(at, end)
        self._values.append(value)
        return value, end

    def _scan_members(self, text: str, at: int) -> tuple[object, int]:
        is_object, keys, values = text[at] == "{", [], []
        mark, at = _mark(text, at, "{[")
        closing = "}" if is_object else "]"
        if text.startswith(closing, at):
            return {} if is_object else [], at + 1
        while mark != closing:
            if is_object:
                key, at = _DECODER.raw_decode(text, at)
                if not isinstance(key, str):
                    raise ValueError("a key is not text")
                keys.append(key)
                _, at = _mark(text, at, ":")
            value, end = self._scan(text, at)
            values.append(value)
            mark, at = _mark(text, end, f",{closing}")
        members = dict(zip(keys, values, strict=True)) if is_object else values
        return members, text.index(mark, end) + 1


def _mark(text: str, at: int, wanted: str) -> tuple[str, int]:
    """Returns the next mark, and where the text goes on after it."""
    if not (found := _MARK.match(text, at)) or found[1] not in wanted:
        raise ValueError(f"one of {wanted} is missing")
    return found[1], found.end()


def _step(key: str) -> str:
    """A key as JMESPath writes it. One that is a number is an item's id, and stands for any."""
    if re.fullmatch("-?[0-9]+", key):
        return "*"
    return key if re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", key) else json.dumps(key)
