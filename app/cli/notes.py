"""seekpane notes"""

import argparse
import contextlib
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from app.cli.terminal import listed_id, warn
from engine.base.errors import SeekpaneError, UsageError
from engine.base.links import is_web_link
from engine.base.messages import Message
from engine.base.text import clean, dotted
from engine.base.typed_links import with_scheme
from engine.core import Engine
from engine.formats import structured
from engine.formats.recalled import note_data
from engine.model.note import PlacedNote
from engine.notes.markdown import EARLIER
from engine.notes.notebook import Added, NotOnPage


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="WORDS", help="looked for in the quote, note, title and tags")
    add("--add", metavar="URL", help="highlight the words of --quote, and save the page")
    add("--quote", metavar="TEXT", help="exits with 2 if they are not on the page")
    add("--note", metavar="TEXT")
    add("--delete", type=listed_id, metavar="ID")
    add("--export", type=Path, metavar="FOLDER", help="a Markdown file for each page")
    add("--format", choices=("text", "json"), default="text")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    found = list[PlacedNote]()
    wishes = (arguments.add, arguments.delete, arguments.export)
    if sum(each is not None for each in wishes) + bool(arguments.words) > 1:
        raise UsageError("Give only one of WORDS, --add, --delete and --export.")
    if arguments.add is not None:
        placed, said, _ = await _add(engine, arguments.add, arguments.quote, arguments.note or "")
        found = [placed]
        warn(said)
    elif arguments.quote is not None or arguments.note is not None:
        raise UsageError("--quote and --note go with --add URL.")
    elif arguments.delete:
        deleted = await engine.notes.delete(arguments.delete)
        if deleted.traces:
            raise SeekpaneError(deleted.traces)
        warn("The highlight is deleted. Its page stays saved.")
    elif arguments.export:
        warn(await engine.notes.export(arguments.export))
    elif not (found := await engine.notes.find(" ".join(arguments.words))):
        warn("No note matches." if arguments.words else "Nothing is highlighted yet.")
    if arguments.format == "json":
        print(structured.document(notes=[note_data(each.note) for each in found]), end="")
        if earlier := [str(each.note.id) for each in found if each.is_from_earlier_version]:
            warn(f"These notes are {EARLIER}: {', '.join(earlier)}.")
    else:
        _print(found)
    return 0


async def _add(engine: Engine, url: str, quote: str | None, note: str) -> Added:
    """The saved text is tried first, so that it works offline, and then the page as it is now."""
    if not is_web_link(link := with_scheme(url.strip())):
        raise UsageError("--add takes an http or https link.")
    if not (quote and quote.strip()):
        raise UsageError("--add needs --quote, with the words to highlight.")
    if saved := await engine.library.readable_copy(link):
        with contextlib.suppress(NotOnPage):
            return await engine.notes.add_words(saved, quote, note)
    page = await engine.reader.read(link, typed=True, fresh=bool(saved))
    if not (page.is_article or saved):
        raise SeekpaneError(Message("Nothing was highlighted.", page.message))
    return await engine.notes.add_words(page if page.is_article else saved or page, quote, note)


def _print(found: Sequence[PlacedNote]) -> None:
    for _, of_page in groupby(found, key=lambda each: each.note.url):
        notes = list(of_page)
        first = notes[0].note
        print(clean(first.title), clean(dotted(first.url, ", ".join(first.tags))), sep="\n")
        for placed in notes:
            note = placed.note
            lines = [f"> {each}" for each in placed.words.splitlines()] + note.note.splitlines()
            lines += [] if placed.parts else [f"({EARLIER})"]
            print(f"{note.id:5}  " + "\n       ".join(map(clean, lines)))
        print()
