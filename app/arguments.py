"""What the command line and the window's commands share in reading their arguments."""

import argparse

WINDOW_COMMANDS = {
    "window": "open the window, on a search if one is given",
    "toggle": "show the window, or hide it if it has the focus",
}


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
