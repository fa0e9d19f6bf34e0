"""What a setting is, and how its value is read from the file or from typed text."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from engine.base.errors import FieldError, UsageError

_SWITCH = {"true": True, "on": True, "yes": True, "1": True}
_SWITCH |= {"false": False, "off": False, "no": False, "0": False}


class Setting(NamedTuple):
    key: str
    default: Any  # its type is the setting's type
    page: str = ""  # the id of its page in Settings; "" if it is changed elsewhere in the window
    label: str = ""  # "" for what Seekpane keeps for itself, which users do not see
    about: str = ""
    # Tidies a text, each item of a list or each value of a table, or raises a UsageError.
    check: Callable[[str], str] = str
    check_name: Callable[[str], str] = str  # the same, for the names in a table
    is_path: bool = False

    @property
    def attribute(self) -> str:
        return self.key.replace("-", "_")

    def parse(self, value: object) -> Any:
        """A value from the file, or the text that a person typed for it."""
        try:
            return self._parse(value)
        except UsageError as error:
            raise FieldError(self.key, f": {error}") from None

    def show(self, value: object) -> str:
        """A value as the text that `parse` reads back."""
        if isinstance(value, Mapping):
            return ", ".join(f"{name}={target}" for name, target in value.items())
        if isinstance(value, tuple):
            return ", ".join(value)
        return str(value).lower() if isinstance(value, bool) else str(value)

    def _parse(self, value: object) -> Any:
        if isinstance(self.default, bool):
            if (switch := _SWITCH.get(str(value).strip().lower())) is None:
                raise UsageError("Write true or false.")
            return switch
        if isinstance(self.default, int):
            digits = str(value).strip()
            if not (digits.isdecimal() and len(digits) <= 5):
                raise UsageError("Write a whole number from 0 to 99999.")
            return int(digits)
        if isinstance(self.default, str):
            return self.check(_text(value)) or self.default
        if isinstance(self.default, tuple):
            items = value if isinstance(value, list | tuple) else _items(value)
            words = (word for item in items for word in _links_in(_text(item)))
            return tuple(dict.fromkeys(map(self.check, words)))
        if not isinstance(value, Mapping):
            if not all("=" in item for item in _items(value)):
                raise UsageError("Write name=value pairs with commas between them.")
            value = dict(item.split("=", 1) for item in _items(value))
        return {self.check_name(_text(k)): self.check(_text(v)) for k, v in value.items()}


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise UsageError("Write text in quotes.")
    if any("\ud800" <= character <= "\udfff" for character in value):
        raise UsageError("That is not UTF-8. Save the file as UTF-8, or check your terminal.")
    return value.strip()


def _links_in(item: str) -> list[str]:
    """Splits links that were pasted on one line. Other text with a space stays one item."""
    return item.split() if all("." in word for word in item.split()) else [item]


def _items(value: object) -> list[str]:
    """Split at line breaks and commas. A comma inside a link's path or query is part of it."""
    items: list[str] = []
    for line in _text(value).split("\n"):
        for number, part in enumerate(line.split(",")):
            if (
                number
                and "/" in items[-1]
                and not re.match(r"\s|$|[\w*-]+(\.\w|\s*=\s*\w)|\w+://", part)
            ):
                items[-1] += f",{part}"
            else:
                items.append(part)
    return [item for item in items if item.strip()]
