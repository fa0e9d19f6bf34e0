"""seekpane recall"""

import argparse

from app.cli.terminal import NOTHING_MATCHED, warn
from engine.base.errors import UsageError
from engine.base.text import clean
from engine.core import Engine
from engine.formats import recalled, structured
from engine.library.recall import RECALLED


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="+", metavar="WORDS", help="looked for in the pages that you read or saved")
    add("--format", choices=("text", "json"), default="text")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    if not (words := clean(" ".join(arguments.words))):
        raise UsageError("Give a word to look for.")
    found = await engine.library.recall(words, RECALLED + 1)
    if len(found) > RECALLED:
        del found[RECALLED:]
        warn(recalled.only_the_best(RECALLED))
    if arguments.format == "json":
        print(structured.document(pages=list(map(recalled.page_data, found))), end="")
    elif found:
        print(recalled.text(found))
    if not found:
        warn("No page that you read or saved matches.")
    return 0 if found else NOTHING_MATCHED
