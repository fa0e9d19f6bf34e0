"""seekpane history"""

import argparse
from datetime import datetime

from app.cli.search import show
from app.cli.terminal import iso_time, listed_id, warn
from engine.base.errors import UsageError
from engine.base.text import clean, counted
from engine.core import Engine
from engine.formats import FORMATS, structured
from engine.search.past import LISTED


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="WORDS", help="looked for in queries and result titles")
    add("--format", choices=FORMATS, default="text", help="a list is text or json")
    add("-n", type=int, default=LISTED, help=f"how many to list at most ({LISTED} unless given)")
    add("--open", type=listed_id, metavar="ID", help="print that search's results, offline")
    add("--delete", type=listed_id, metavar="ID", help="delete that search")
    add("--clear", action="store_true", help="delete all history, and the cache")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    if sum(map(bool, (arguments.words, arguments.open, arguments.delete, arguments.clear))) > 1:
        raise UsageError("Give only one of WORDS, --open, --delete and --clear.")
    if arguments.open:
        return show(await engine.history.reopen(arguments.open), arguments.format)
    if arguments.delete or arguments.clear:
        await engine.history.forget(arguments.delete)
        warn("History and the cache are cleared." if arguments.clear else "The search is deleted.")
        return 0
    if arguments.format not in ("text", "json"):
        raise UsageError("A list of searches is text or json. Other formats go with --open.")
    if not 0 < arguments.n < 10**9:
        raise UsageError("-n must be 1 or more.")
    found = await engine.history.find(" ".join(arguments.words), arguments.n + 1)
    if more := len(found) > arguments.n:
        del found[arguments.n :]
        warn(f"Only the latest {arguments.n:,} are listed. Add words, or give a larger -n.")
    if arguments.format == "json":
        searches = [
            {
                "id": each.id,
                "query": each.query,
                "time": iso_time(each.time),
                "status": each.status,
                "count": each.results,
            }
            for each in found
        ]
        print(structured.document(searches=searches, more=more), end="")
        return 0
    for each in found:
        time = datetime.fromtimestamp(each.time)
        count = counted(each.results, "result")
        print(
            f"{each.id:5}  {time:%Y-%m-%d %H:%M}  {each.status:11} {count:11} {clean(each.query)}"
        )
    if not found:
        warn("No past search matches." if arguments.words else "History is empty.")
    return 0
