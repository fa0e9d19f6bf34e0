"""seekpane saved"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from app.cli.terminal import UNAVAILABLE, listed_id, warn
from engine.base.errors import SeekpaneError, TracesRemain, UsageError
from engine.base.links import is_web_link
from engine.base.text import clean, dotted
from engine.base.typed_links import with_scheme
from engine.core import Engine
from engine.formats import page as page_format
from engine.formats import structured
from engine.formats.times import iso_time
from engine.library import Library
from engine.model.saved import SavedPage


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="WORDS", help="looked for in the text, title, tags and note")
    add("--add", metavar="URL", help="save a page; exits with 3 if its text was not saved")
    add("--replace", action="store_true", help="with --add: even if the saved text seems better")
    add("--open", type=listed_id, metavar="ID", help="print its saved text, offline")
    add("--delete", type=listed_id, metavar="ID")
    add("--import", dest="source", type=Path, metavar="FILE", help="bookmarks, as HTML or CSV")
    add("--export", dest="target", type=Path, metavar="FILE")
    add("--format", choices=("text", "json"), default="text")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    library, code, found = engine.library, 0, list[SavedPage]()
    wishes = (arguments.add, arguments.open, arguments.delete, arguments.source, arguments.target)
    if sum(each is not None for each in wishes) + bool(arguments.words) > 1:
        raise UsageError("Give only one of WORDS, --add, --open, --delete, --import and --export.")
    if arguments.replace and arguments.add is None:
        raise UsageError("--replace goes with --add.")
    if arguments.open:
        return await _open(library, arguments.open)
    if arguments.add is not None:
        if not is_web_link(link := with_scheme(arguments.add.strip())):
            raise UsageError("--add takes an http or https link.")
        is_saved = await library.by_link(link) is not None
        page = await engine.reader.read(link, typed=True, fresh=is_saved)
        saved, said, has_new_text = await library.save(page, replace=arguments.replace)
        found, code = [saved], 0 if has_new_text else UNAVAILABLE
        can_replace = page.is_article and not has_new_text
        warn(f"{said} To take the new copy anyway, add --replace." if can_replace else said)
    elif arguments.delete:
        await _delete(engine, arguments.delete)
    elif arguments.source:
        warn(await library.import_file(arguments.source))
    elif arguments.target:
        warn(await library.export_file(arguments.target))
    elif not (found := await library.find(" ".join(arguments.words))):
        warn("No saved page matches." if arguments.words else "Nothing is saved yet.")
    _print(found, arguments.format)
    return code


async def _delete(engine: Engine, saved: int) -> None:
    """The command line has no Undo, so it shows the highlights that go with the page."""
    notes = await engine.notes.of_saved(saved)
    gone = await engine.library.delete(saved)
    for each in notes:
        warn(dotted(f"Its highlight is deleted too: “{each.quote}”", each.note))
    if gone.traces:
        raise TracesRemain(gone.traces)
    warn("The page is deleted.")


async def _open(library: Library, saved: int) -> int:
    if not (page := await library.page(saved)):
        raise SeekpaneError(
            "Only its link is saved. Use `seekpane saved --add URL` to keep its text."
        )
    print(page_format.markdown(page), end="")
    if page.partial:
        warn(page.message)
    return 0


def _print(found: Sequence[SavedPage], form: str) -> None:
    if form == "json":
        saved = [each._asdict() | {"time": iso_time(each.time)} for each in found]
        print(structured.document(saved=saved), end="")
        return
    for each in found:
        details = dotted(each.url, ", ".join(each.tags), "" if each.offline else "link only")
        print(f"{each.id:5}  {clean(each.title)}\n       {clean(details)}")
