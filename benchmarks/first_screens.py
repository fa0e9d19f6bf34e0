"""How soon a quote, a long page and a long PDF are on the screen, and the memory afterwards."""

import asyncio
import os
import time
from statistics import median

from benchmarks.figure import Figure, Stall
from benchmarks.launch import BARE_WINDOW
from benchmarks.probes import Stalls, note_paints, resident_mb, type_slowly, until
from benchmarks.window import RUNS
from engine.config.settings_file import SettingsFile
from tests.support import pdfs
from tests.support.pages import HTML, PROSE, corpus_pages, page_reply
from tests.support.services import CORPUS, Reply, links

QUESTION, AWAY = "how many granite blocks were in the harbour wall", 0.1
IDLE_SECONDS = 120


def _serve_answers(rig):
    changes = {"read-private-addresses": True, "pictures": "none"}
    SettingsFile(rig.home / "settings.toml").change(changes)
    found = links(*(f"{rig.services.url}/page/{number}" for number in range(5)))
    rig.services.serve("searxng", found.but(delay=AWAY))
    rig.services.serve("page", page_reply(PROSE * 20, delay=AWAY))
    return {"SEARXNG_URL": f"{rig.services.url}/searxng"}


def first_quote(rig):
    variables = _serve_answers(rig)
    runs = [rig.play_afresh(f"{__name__}:ask", **variables) for _ in range(RUNS + 2)]
    took, stalls = zip(*runs, strict=True)
    yield Figure("Enter to the first quote, against its two round trips", median(took), 1.5, 200)
    yield Stall("answering", stalls)


async def ask(space):
    """In a new window, with no worker: a question is typed, then Enter and Ctrl+E."""
    quotes = space.answers.quotes
    painted = note_paints(quotes, lambda: quotes.cards)
    await asyncio.sleep(1)
    await type_slowly(space, QUESTION, seconds=2)
    with Stalls() as stalls:
        began = time.monotonic()
        space.frame.bar.query.searched.emit()
        await until(lambda: space.tab.expects_pages or space.tab.has_pages)
        space.find_quotes()
        await until(lambda: painted and not space.tab.quoting.busy)
    return (painted[0] - began) * 1000, stalls.longest


def long_documents(rig):
    _serve_answers(rig)
    documents = {"a PDF of 300 pages": Reply(pdfs.book(300))}
    if CORPUS.exists():
        longest, _ = max(corpus_pages(), key=lambda each: len(each[1]))
        documents["the corpus's longest page"] = Reply(longest.body, headers=HTML)
    for name, reply in documents.items():
        rig.services.serve("page", reply.but(delay=AWAY))
        delays, stalls = [], []
        for _ in range(RUNS):
            painted, stall = rig.play_afresh(f"{__name__}:read", PAGE=f"{rig.services.url}/page")
            delays.append((painted - rig.services.finished_at) * 1000)
            stalls.append(stall)
        yield Figure(f"reply to the first painted screen of {name}", median(delays), 500)
        yield Stall(f"reading {name}", stalls)


async def read(space):
    """In a new window, with no worker: the link is typed, and read."""
    await asyncio.sleep(1)
    await type_slowly(space, os.environ["PAGE"], seconds=1)
    with Stalls() as stalls:
        space.frame.bar.query.searched.emit()
        await until(lambda: space.reading.is_open)
        pane = space.reading.pane
        painted = note_paints(pane.article.viewport(), lambda: pane.article.map.runs)
        await until(lambda: painted and pane.page and not pane.article.loading)
    assert pane.page.is_article and not pane.page.partial
    return painted[0], stalls.longest


def idle_after_reading(rig):
    variables = _serve_answers(rig)
    rig.services.serve("paper", Reply(pdfs.book(20)))
    bare = rig.desktop.start(*BARE_WINDOW, SEEKPANE_HOME="none")
    window = rig.begin(f"{__name__}:read_and_rest", PAGE=f"{rig.services.url}/paper", **variables)
    assert window.stdout.readline() == "resting\n", window.stderr.read()
    time.sleep(IDLE_SECONDS)
    ours = sum(map(resident_mb, rig.processes()))
    what = "memory of all its processes two minutes after a PDF and an answer, against the same"
    yield Figure(what, ours, 2.8, resident_mb(bare.pid), "MB")


async def read_and_rest(space):
    await read(space)
    await ask(space)
    print("resting", flush=True)
    await asyncio.Event().wait()
