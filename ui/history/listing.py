"""Which searches and pages History lists, and in what order."""

from enum import Enum

from engine.core import Engine
from engine.search.past import LISTED
from ui.history.rows import Entry

BEST_PAGES = 50
SEARCHES_ABOVE_PAGES = 5


class Kinds(Enum):
    ALL = "All"
    SEARCHES = "Searches"
    PAGES = "Pages"


async def list_history(engine: Engine, words: str, kinds: Kinds) -> tuple[list[Entry], str]:
    """Returns the rows, and a sentence about what is left out."""
    searches = [] if kinds is Kinds.PAGES else await engine.history.find(words, LISTED + 1)
    if kinds is Kinds.SEARCHES:
        pages = []
    elif words:
        pages = await engine.library.recall(words, BEST_PAGES + 1, only_read=True)
    else:
        pages = await engine.library.pages_read(LISTED + 1)
    if words and pages:
        left_out = []
        if len(searches) > SEARCHES_ABOVE_PAGES:
            left_out.append("More searches match: choose Searches to see them.")
        if len(pages) > BEST_PAGES:
            left_out.append(f"Only the best {BEST_PAGES} pages are listed. Add a word.")
        return [*searches[:SEARCHES_ABOVE_PAGES], *pages[:BEST_PAGES]], " ".join(left_out)
    found: list[Entry] = [*searches, *pages]
    found.sort(key=lambda each: each.time, reverse=True)
    hint = f"Only the latest {LISTED} are listed. Type to find others."
    return found[:LISTED], hint if len(found) > LISTED else ""
