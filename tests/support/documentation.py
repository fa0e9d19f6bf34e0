"""Searches and serves the manuals that are installed, so that the lab can ask real questions."""

import functools
import html
import re
import sqlite3
import threading
from pathlib import Path
from urllib.parse import unquote, urlsplit

from selectolax.lexbor import LexborHTMLParser

from tests.support.samples import ddg_page
from tests.support.services import ROOT, Reply, as_json

MANUALS = {
    "python": Path("/usr/share/doc/python3.11/html"),
    "sqlite": Path("/usr/share/doc/sqlite3"),
    "postgresql": Path("/usr/share/doc/postgresql-doc-15/html"),
}
# A bang is no part of the question, as the word "docs" is.
SOURCE = """
name = "Installed manuals"
url = "URL/manual-search?q={query}"
bang = "manuals"
[rows]
list = "results"
title = "title"
url = "url"
snippet = "content"
"""
_LISTS = re.compile(r"index|contents|toc|crossref|requirements|changes|release|whatsnew|matrix")
_COMMON = "docs how what why when do does i is are a an the of in to".split()
_LOCK = threading.Lock()


def search(seen):
    """The best five pages from DuckDuckGo, Tavily or `!manuals`. None with no manual."""
    if not any(each.is_dir() for each in MANUALS.values()):
        return None
    if seen.backend not in ("ddg-html", "tavily-keyless", "manual-search"):
        return "empty"
    typed = re.findall(r"\w+", seen.query.lower())
    manual = next((each for each in typed if each in MANUALS), "")
    words = " OR ".join(f'"{each}"' for each in typed if each not in (*_COMMON, manual))
    with _LOCK:
        found = _index().execute(
            "SELECT path, title, snippet(pages, 2, '', '', '…', 30) FROM pages "
            "WHERE pages MATCH ? AND path LIKE ? ORDER BY bm25(pages, 3, 6, 1) LIMIT 5",
            [words or '""', f"{manual}%"],
        )
        base = f"http://{seen.headers['Host']}/manuals"
        rows = [{"url": f"{base}/{p}", "title": title, "content": text} for p, title, text in found]
    if seen.backend == "ddg-html":
        texts = [(html.escape(each["title"]), html.escape(each["content"])) for each in rows]
        return ddg_page([each["url"] for each in rows], texts)
    return as_json({"results": rows})


def prepare():
    """Indexes the manuals the first time, which would take too long during a search."""
    with _LOCK:
        _index()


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
    (ROOT / "build").mkdir(exist_ok=True)
    index = sqlite3.connect(ROOT / f"build/manuals-{len(_files())}.db", check_same_thread=False)
    index.execute(
        "CREATE VIRTUAL TABLE IF NOT EXISTS pages USING fts5(path, title, text, tokenize=porter)"
    )
    if index.execute("SELECT 1 FROM pages LIMIT 1").fetchone():
        return index
    for name, path in _files().items():
        if not _LISTS.search(name.replace("createindex", "")):
            tree = LexborHTMLParser(path.read_bytes())
            tree.strip_tags(["script", "style"])
            title = tree.css_first("title")
            row = (name, title.text() if title else name, tree.body.text(separator=" "))
            index.execute("INSERT INTO pages VALUES (?, ?, ?)", row)
    index.commit()
    return index
