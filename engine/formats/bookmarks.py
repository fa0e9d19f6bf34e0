"""The bookmarks file that every browser imports and exports. Its folders are our tags.

Pocket's and Instapaper's HTML exports are read too: they are lists of links under headings.
"""

import re
from collections.abc import Iterable
from html import escape
from html.entities import html5
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from engine.base.errors import UsageError
from engine.base.files import read_file
from engine.base.links import LONGEST_LINK, is_web_link
from engine.base.text import UNSAFE, clean, shorten
from engine.formats.bookmark_tables import STATES, added_time, table_entries
from engine.model.saved import SavedPage

LARGEST_FILE = 50_000_000  # bytes; browsers embed each site's icon
DEEPEST = 30  # folders; deeper ones add no tag
# Browsers mark the folders that they make themselves, whose names say nothing about a page.
_OWN_FOLDERS = {"personal_toolbar_folder", "unfiled_bookmarks_folder"}
_BROWSERS = re.compile(r"(?i)NETSCAPE-Bookmark-file|<DT>\s*<(A|H3)\b")
_READING_LISTS = re.compile(r"(?i)<title>\s*(Pocket|Instapaper):? Export|<a\s[^<>]*\btime_added=")
# Many exporters escape nothing, so an ampersand or a bracket may be plain text.
_AMPERSAND = re.compile(r"&(?!#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};)(\w{1,32};)?")
_PLAIN_BRACKET = re.compile(r"(?i)<(?!/?(?:a|d[ltd]|h[13r]|p|br|li|[uo]l|body|html)[\s/>])")
_HEAD = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
<DL><p>
"""


class Bookmarks(NamedTuple):
    entries: list[SavedPage]
    skipped: int  # those that are not http or https links
    is_cut: bool  # the file stops inside a list


def read_bookmarks(path: Path) -> Bookmarks:
    """Reads a bookmarks file. Blocks."""
    text = html_to_unicode("", read_file(path, LARGEST_FILE, "Export fewer bookmarks."))[1]
    name, start, is_cut = clean(path.name), text[:100_000], False
    if (found := table_entries(name, text)) is None:
        if not (_BROWSERS.search(start) or _READING_LISTS.search(start)):
            raise UsageError(
                f"{name} is not a bookmarks file. In your browser, export the bookmarks as HTML. "
                "A CSV file needs the columns url and title."
            )
        parser = _Parser()
        parser.feed(_escaped(text))
        parser.close()
        found, is_cut = parser.entries, parser.is_inside_list
    entries = [each for each in found if len(each.url) <= LONGEST_LINK and is_web_link(each.url)]
    tidied = [
        e._replace(title=shorten(clean(e.title), 300) or e.url, note=_tidy_note(e.note))
        for e in entries
    ]
    return Bookmarks(tidied, len(found) - len(entries), is_cut)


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
        if each.note:
            lines.append(f"<DD>{escape(each.note)}")
    lines += ["</DL><p>"] * (len(opened) + 1)
    return (_HEAD + "\n".join(lines) + "\n").encode(errors="replace")


def _escaped(text: str) -> str:
    """Only a whole entity counts as one: Python's parser would read `&region=` as `®ion=`."""
    text = _AMPERSAND.sub(lambda found: found[0] if found[1] in html5 else escape(found[0]), text)
    return _PLAIN_BRACKET.sub("&lt;", re.sub(r"(?s)<!--.{0,2000}?-->", "", text))


def _tidy_note(note: str) -> str:
    return UNSAFE.sub("", note).replace("\r\n", "\n").strip()


class _Parser(HTMLParser):
    """The format leaves most tags open, so it is read as a stream and not as a tree."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[SavedPage] = []
        self._folders: list[str] = []  # one for each list that is open
        self._folder = ""  # the name of the one that the next list opens
        self._reading = ""  # what the text that comes now is: folder, title or note
        self._after_link = False
        self._is_title = False  # the last heading is an H1, which in a browser's file is no folder

    @property
    def is_inside_list(self) -> bool:
        return bool(self._folders)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag in ("h1", "h3"):
            self._folder, self._after_link, self._is_title = "", False, tag == "h1"
            self._reading = "" if _OWN_FOLDERS & set(given) else "folder"
        elif tag == "dl":
            self._open_list("" if self._is_title else self._folder)
        elif tag in ("ul", "ol"):
            self._open_list("" if clean(self._folder) in STATES else self._folder)
        elif tag in ("br", "p") and self._reading == "note":
            self.handle_data("\n")
        elif tag == "a":
            tags = filter(
                None, map(clean, (*self._folders[:DEEPEST], *given.get("tags", "").split(",")))
            )
            added = added_time(given.get("add_date") or given.get("time_added", ""))
            self.entries.append(
                SavedPage(given.get("href", "").strip(), "", tuple(tags), time=added)
            )
            self._reading, self._after_link = "title", True
        elif tag in ("dd", "dt", "hr", "li"):
            self._reading = "note" if tag == "dd" and self._after_link else ""

    def handle_endtag(self, tag: str) -> None:
        if tag in ("dl", "ul", "ol") and self._folders:
            self._folders.pop()
        if tag in ("dl", "ul", "ol", "a", "h1", "h3"):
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

    def _open_list(self, folder: str) -> None:
        self._folders.append(clean(folder))
        self._folder = self._reading = ""
