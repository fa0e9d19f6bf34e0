"""The arguments of `seekpane window` and `seekpane toggle`."""

from typing import NoReturn

from app.arguments import WINDOW_COMMANDS, Parser, parse_intermixed
from app.desktop.instance import Wish
from engine.base.errors import UsageError

LONGEST_QUERY = 100_000  # characters, as in the query box


class _Parser(Parser):
    def error(self, message: str) -> NoReturn:
        # argparse would print this, and Windows' windowed program has nowhere to print.
        raise UsageError(f"{message}. See `{self.prog} --help`.")


def parse(arguments: list[str]) -> Wish:
    command, *words = ["window", *arguments] if arguments in ([], ["--private"]) else arguments
    parser = _Parser(f"seekpane {command}", None, WINDOW_COMMANDS[command], allow_abbrev=False)
    if command == "toggle":
        parser.parse_args(words)
        return Wish(toggle=True)
    parser.add_argument("query", nargs="*", metavar="QUERY", help="what to search for")
    parser.add_argument("--private", action="store_true", help="switch private mode on first")
    parsed = parse_intermixed(parser, words)
    query = " ".join(parsed.query).strip()
    if len(query) > LONGEST_QUERY:
        raise UsageError("The query is too long for the window. Shorten it.")
    return Wish(private=parsed.private, query=query)
