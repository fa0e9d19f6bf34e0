"""The bookmarks file that every browser imports and exports. Its folders are our tags."""

import re
import time
from collections.abc import Iterable
from html import escape
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from engine.base.errors import UsageError
from engine.base.files import read_file
from engine.base.links import LONGEST_LINK, is_web_link
from engine.base.text import UNSAFE, clean, shorten
from engine.model.saved import SavedPage

LARGEST_FILE = 50_000_000  # they hold each site's icon
DEEPEST = 30  # folders; deeper ones add no tag
# Browsers mark the folders that they make themselves, whose names say nothing about a page.
_OWN_FOLDERS = {"personal_toolbar_folder", "unfiled_bookmarks_folder"}
_HEAD = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
<DL><p>
"""


class Bookmarks(NamedTuple):
    entries: list[SavedPage]
    skipped: int  # those that are not http or https links


def read_bookmarks(path: Path) -> Bookmarks:
    """Blocks."""
    text = html_to_unicode("", read_file(path, LARGEST_FILE, "Export fewer bookmarks."))[1]
    if not re.search(r"(?i)NETSCAPE-Bookmark-file|<DT>\s*<(A|H3)\b", text[:100_000]):
        raise UsageError(
            f"{clean(path.name)} is not a bookmarks file. In your browser, export the "
            "bookmarks as HTML."
        )
    parser = _Parser()
    parser.feed(text)
    parser.close()
    entries = [
        each for each in parser.entries if len(each.url) <= LONGEST_LINK and is_web_link(each.url)
    ]
    tidied = [
        e._replace(title=shorten(clean(e.title), 300) or e.url, note=UNSAFE.sub("", e.note).strip())
        for e in entries
    ]
    return Bookmarks(tidied, len(parser.entries) - len(entries))


def write_bookmarks(entries: Iterable[SavedPage]) -> bytes:
    """A page's tags become folders inside each other, so that an import gives the same tags."""
    lines: list[str] = []
    opened: tuple[str, ...] = ()
    for each in sorted(entries, key=lambda entry: (entry.tags, entry.id)):
        while opened != each.tags[: len(opened)]:
            lines.append("</DL><p>")
            opened = opened[:-1]
        lines += [f"<DT><H3>{escape(tag)}</H3>\n<DL><p>" for tag in each.tags[len(opened) :]]
        opened = each.tags
        lines.append(
            f'<DT><A HREF="{escape(each.url)}" ADD_DATE="{int(each.time)}">{escape(each.title)}</A>'
        )
        lines += [f"<DD>{escape(each.note)}"] * bool(each.note)
    lines += ["</DL><p>"] * (len(opened) + 1)
    return (_HEAD + "\n".join(lines) + "\n").encode(errors="replace")


class _Parser(HTMLParser):
    """The format leaves most tags open, so it is read as a stream and not as a tree."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[SavedPage] = []
        self._folders: list[str] = []
        self._folder = ""  # the name of the one that the next list opens
        self._reading = ""  # what the text that comes now is: folder, title or note
        self._after_link = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "h3":
            self._folder, self._after_link = "", False
            self._reading = "" if _OWN_FOLDERS & set(given) else "folder"
        elif tag == "dl":
            self._folders.append(clean(self._folder))
            self._folder = self._reading = ""
        elif tag == "a":
            tags = filter(
                None, map(clean, (*self._folders[:DEEPEST], *given.get("tags", "").split(",")))
            )
            added = _time(given.get("add_date", ""))
            self.entries.append(
                SavedPage(given.get("href", "").strip(), "", tuple(tags), time=added)
            )
            self._reading, self._after_link = "title", True
        elif tag in ("dd", "dt", "hr"):
            self._reading = "note" if tag == "dd" and self._after_link else ""

    def handle_endtag(self, tag: str) -> None:
        if tag == "dl" and self._folders:
            self._folders.pop()
        if tag in ("dl", "a", "h3"):
            self._reading = ""

    def handle_data(self, data: str) -> None:
        if self._reading == "folder":
            self._folder += data
        elif self._reading:
            last = self.entries[-1]
            self.entries[-1] = (
                last._replace(title=last.title + data)
                if self._reading == "title"
                else last._replace(note=last.note + data)
            )


def _time(written: str) -> float:
    """Most write seconds, and some milliseconds or microseconds."""
    seconds = int(written[:10]) if re.fullmatch("[0-9]{9,17}", written) else 0
    return seconds if 0 < seconds < 2**32 else time.time()
