"""Searches and serves the manuals that are installed, so that the lab can ask real questions."""

import functools
import re
import sqlite3
import threading
from pathlib import Path
from urllib.parse import unquote, urlsplit

from selectolax.lexbor import LexborHTMLParser

from tests.support.services import Reply, as_json

MANUALS = {
    "python": Path("/usr/share/doc/python3.11/html"),
    "sqlite": Path("/usr/share/doc/sqlite3"),
    "postgresql": Path("/usr/share/doc/postgresql-doc-15/html"),
}
_LISTS = re.compile(r"index|contents|toc|crossref|requirements|changes|release|whatsnew|matrix")
_LOCK = threading.Lock()


def search(seen):
    """The best five pages as Tavily's reply. Other services find nothing. None with no manual."""
    if not any(each.is_dir() for each in MANUALS.values()):
        return None
    if seen.backend != "tavily-keyless":
        return "empty"
    words = " OR ".join(f'"{e}"' for e in re.findall(r"\w+", seen.query.lower()) if e != "docs")
    with _LOCK:
        found = _index().execute(
            "SELECT path, title, snippet(pages, 2, '', '', '…', 30) FROM pages "
            "WHERE pages MATCH ? ORDER BY bm25(pages, 3, 6, 1) LIMIT 5",
            [words or '""'],
        )
        base = f"http://{seen.headers['Host']}/manuals"
        rows = [{"url": f"{base}/{p}", "title": title, "content": text} for p, title, text in found]
    return as_json({"results": rows})


def page(seen):
    if path := _files().get(unquote(urlsplit(seen.path).path).removeprefix("/manuals/")):
        return Reply(path.read_bytes(), headers={"Content-Type": "text/html; charset=utf-8"})
    return Reply(b"Not found", 404)


@functools.cache
def _files():
    return {
        f"{name}/{path.relative_to(folder).as_posix()}": path
        for name, folder in MANUALS.items()
        for path in folder.rglob("*.html")
    }


@functools.cache
def _index():
    index = sqlite3.connect(":memory:", check_same_thread=False)
    index.execute("CREATE VIRTUAL TABLE pages USING fts5(path, title, text, tokenize=porter)")
    for name, path in _files().items():
        if not _LISTS.search(name.replace("createindex", "")):
            tree = LexborHTMLParser(path.read_bytes())
            tree.strip_tags(["script", "style"])
            title = tree.css_first("title")
            row = (name, title.text() if title else name, tree.body.text(separator=" "))
            index.execute("INSERT INTO pages VALUES (?, ?, ?)", row)
    return index
