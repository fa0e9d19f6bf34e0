"""seekpane history"""

import argparse
from datetime import datetime

from app.cli.search import show
from app.cli.terminal import NOTHING_MATCHED, listed_id, warn
from engine.base.errors import TracesRemain, UsageError
from engine.base.links import is_web_link
from engine.base.text import clean, counted
from engine.base.typed_links import with_scheme
from engine.core import Engine
from engine.formats import FORMATS, structured
from engine.formats.times import iso_time
from engine.search.past import LISTED
from engine.store.forgetting import Forgotten


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="WORDS", help="looked for in queries and result titles")
    add("--format", choices=FORMATS, default="text", help="a list is text or json")
    add("-n", type=int, default=LISTED, help=f"how many to list at most ({LISTED} unless given)")
    add("--open", type=listed_id, metavar="ID", help="print that search's results, offline")
    add("--delete", type=listed_id, metavar="ID", help="delete that search")
    add("--forget-page", metavar="URL", help="delete the text that was kept from reading it")
    add("--forget-site", metavar="SITE", help="the same for each page of a site, as example.com")
    add("--clear", action="store_true", help="delete all searches and pages read, and the cache")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    places = (arguments.forget_page, arguments.forget_site)
    wishes = (arguments.words, arguments.open, arguments.delete, arguments.clear)
    if sum(map(bool, wishes)) + sum(each is not None for each in places) > 1:
        raise UsageError(
            "Give only one of WORDS, --open, --delete, --forget-page, --forget-site and --clear."
        )
    if arguments.forget_page is not None:
        if not is_web_link(link := with_scheme(arguments.forget_page.strip())):
            raise UsageError("--forget-page takes an http or https link.")
        return _report(await engine.library.forget_page(link))
    if arguments.forget_site is not None:
        return _report(await engine.library.forget_site(arguments.forget_site))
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


def _report(gone: Forgotten) -> int:
    if not gone.pages:
        warn("No page that you read is there, so nothing was forgotten.")
        return NOTHING_MATCHED
    warn(f"Forgot {counted(len(gone.pages), 'page')}.")
    if gone.saved:
        warn(f"Saved still has {gone.saved:,} of them. Use `seekpane saved --delete ID` there.")
    if gone.traces:
        raise TracesRemain(gone.traces)
    return 0
