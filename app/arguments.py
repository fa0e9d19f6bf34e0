"""What the command line and the window's commands share in reading their arguments."""

import argparse
from typing import Any

WINDOW_COMMANDS = {
    "window": "open the window, on a search if one is given",
    "toggle": "show the window, or hide it if it has the focus",
}


class Parser(argparse.ArgumentParser):
    """Refuses an option that is given two values, of which argparse would keep only the last.

    An option that can be obeyed each time is declared with `action="append"`.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for name in (None, "store"):
            self.register("action", name, _StoreOnce)


class _StoreOnce(argparse.Action):
    _given_in: argparse.Namespace | None = None

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        is_repeated = option_string and self._given_in is namespace
        if is_repeated and values != getattr(namespace, self.dest):
            raise argparse.ArgumentError(
                self, "was given more than once. Give one value, or run the command once for each"
            )
        self._given_in = namespace
        setattr(namespace, self.dest, values)


def parse_intermixed(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """Lets options stand between the words of a query.

    In that mode argparse forgets that "--" ends the options. So each word after it is marked with
    a NUL, which no real argument can hold, and the mark is taken off afterwards.
    """

    def unmarked(value: object) -> object:
        if isinstance(value, list):
            return list(map(unmarked, value))
        return value.removeprefix("\0") if isinstance(value, str) else value

    at = words.index("--") if "--" in words else len(words)
    parsed = parser.parse_intermixed_args(words[:at] + [f"\0{each}" for each in words[at + 1 :]])
    return argparse.Namespace(**{name: unmarked(value) for name, value in vars(parsed).items()})
