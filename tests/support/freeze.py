"""Has the installed Seekpane write everything that it stores, from the project's own fixtures.

Run this once at each release: `.venv/bin/python -m tests.support.freeze`. It fills
fixtures/released/VERSION, which later versions are tested against and must never change.
"""

import asyncio
import contextlib
import gzip
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from engine import __version__
from tests.support import pdfs, surface
from tests.support.desktop import Desktop
from tests.support.pages import page_reply
from tests.support.phone import AdbServer
from tests.support.services import FIXTURES, SEEKPANE, Reply, Services, is_users_own, sealed_env

SETTINGS = {
    "history-days": "36500",
    "backends-off": "brave",
    "blocked-sites": "spam.example",
    "raised-sites": "good.example",
    "bangs.wiki": "wikipedia",
    "user-agent": "Frozen/1",
    "wikipedia-contact": "someone@example.org",
    "phone-engine": "ddg",
    "play-store": "false",
    "phone-nicknames.SIM1": "Café kiosk",
    "phone-browsers.SIM1": "firefox",
}
SOURCE = """name = "Work"
url = "https://wiki.example/search?q={query}"
format = "html"
rows = {list = ".hit", title = "h3", url = "a::attr(href)", empty = ".nothing"}
"""
LIBRARY = ("saved", "notes", "recall granite")
FILES = (
    "settings.toml",
    "window.ini",
    "tabs.json",
    "search.har",
    "backup.seekpane",
    "sources/work.toml",
)


def seekpane(*arguments, stdin=""):
    command = [SEEKPANE, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8").stdout


def as_json(*arguments):
    return json.loads(seekpane(*arguments, "--format", "json"))


def use_the_command_line(services, home):
    home.mkdir()
    (home / "settings.toml").write_text("# My own comment\n")
    for key, value in SETTINGS.items():
        seekpane("config", "set", key, value)
    seekpane("config", "unset", "bangs.hn")
    services.serve("ddg-html", lambda seen: "results-page-2" if "s" in seen.fields else "results")
    seekpane("search", "everything 語 🦀", "--backend", "all", "--har", home / "search.har")
    seekpane("search", "two pages", "--backend", "ddg-html", "-n", 20, "--time", "week")
    seekpane("search", "!so a bang", "--region", "de-de")
    services.serve("hackernews", "empty")
    seekpane("search", "nothing at all", "--backend", "hackernews")
    services.serve("ddg-html", "challenge")
    seekpane("search", "a fallback")
    seekpane("search", "resting", "--backend", "ddg-lite")
    seekpane("config", "set", "searxng-url", stdin="search.example.org")


def fill_the_library(services, home):
    services.serve("page", page_reply())
    services.serve("paper", Reply(pdfs.paper()))
    page = f"{services.url}/page"
    seekpane("read", f"{services.url}/paper")
    seekpane("saved", "--add", page)
    seekpane("notes", "--add", page, "--quote", "four hundred granite blocks", "--note", "Wow 語")
    (home / "sources").mkdir()
    (home / "sources/work.toml").write_text(SOURCE)
    seekpane("backup", home / "backup.seekpane")


def use_the_window(folder):
    with (
        contextlib.closing(AdbServer(folder)) as adb,
        contextlib.closing(Desktop(folder)) as desktop,
    ):
        os.environ.update(adb.env)
        adb.attach()
        app = desktop.launch()
        time.sleep(3)
        desktop.run("xdotool", "getactivewindow", "windowsize", "--sync", "780", "590")
        desktop.search("in a tab")
        desktop.press("ctrl+t")
        desktop.search("in a second tab")
        desktop.press("alt+v", "t", "d", "ctrl+p", "space")  # the dark theme, and a ticked phone
        desktop.quit(app)


def main():
    target = FIXTURES / "released" / __version__
    target.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder, Services() as services:
        home = Path(folder) / "home"
        for variable in filter(is_users_own, list(os.environ)):
            del os.environ[variable]
        os.environ.update(sealed_env(home, services))
        use_the_command_line(services, home)
        fill_the_library(services, home)
        written_at = time.time()
        use_the_window(folder)
        os.chdir(home)
        searches = as_json("history")["searches"]
        expected = {
            "written_at": written_at,
            "searches": searches,
            "opened": [as_json("history", "--open", each["id"]) for each in searches],
            "settings": seekpane("config", "list").splitlines(),
            "har": as_json("classify", "search.har"),
            "library": {each: as_json(*each.split()) for each in LIBRARY},
        }
        offered = asyncio.run(surface.describe())
        for name, data in (("expected", expected), ("surface", offered)):
            (target / f"{name}.json").write_text(json.dumps(data, indent=1) + "\n")
        (target / "sources").mkdir()
        for name in FILES:
            (target / name).write_bytes((home / name).read_bytes())
        database = gzip.compress((home / "seekpane.db").read_bytes(), mtime=0)
        (target / "seekpane.db.gz").write_bytes(database)


if __name__ == "__main__":
    main()
