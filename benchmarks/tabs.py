"""Thirty tabs with a page each: their memory, and the time of a switch."""

import asyncio
import os
import time
from statistics import median

from benchmarks.figure import Figure
from benchmarks.launch import BARE_WINDOW, race
from tests.support.pages import HTML, PROSE, corpus_pages, page_reply
from tests.support.services import CORPUS, SEEKPANE, Reply

TABS = 30


def tabs(rig):
    if CORPUS.exists():
        replies = [Reply(each.body, headers=HTML) for each, _ in corpus_pages()]
    else:
        replies = [page_reply(PROSE * 40)] * TABS
    rig.services.serve("page", lambda seen: replies[int(seen.path.rpartition("/")[2])])
    seen = rig.play("benchmarks.tabs:open_and_switch", PAGES=f"{rig.services.url}/page")
    yield Figure(f"memory that {TABS} tabs with a page each add", seen["memory"], 60, unit="MB")
    yield Figure("switching between them: median", median(seen["switches"]), 50)
    yield Figure("the same, for the slowest tab", max(seen["switches"]), 50)
    ours, bare = race(rig.desktop, [SEEKPANE], BARE_WINDOW)
    yield Figure(f"launch with {TABS} tabs to bring back, against a bare window", ours, 1.6, bare)


async def open_and_switch(space):
    """Runs in the window."""
    from benchmarks.probes import own_memory_mb, search, until

    # The pages' pictures are on their real sites.
    space.context.engine.settings_file.change({"pictures": "none"})
    pane, with_one = space.reading.pane, 0
    for number in range(TABS):
        if number:
            space.tabs.open_new()
        await search(space, f"!w question {number}")
        space.reading.read_typed(f"{os.environ['PAGES']}/{number}")
        await until(lambda: pane.page and not pane.article.loading)
        bar = pane.article.verticalScrollBar()
        bar.setValue(bar.maximum() // 2)
        with_one = with_one or own_memory_mb()
    await asyncio.sleep(1)
    [step] = (each for each in space.frame.menus["File"].actions() if "Next tab" in each.text())
    switches = []
    for _ in range(TABS):
        began = time.perf_counter()
        step.trigger()
        await until(lambda: not pane.article.is_arriving)
        space.frame.repaint()
        switches.append((time.perf_counter() - began) * 1000)
        await until(lambda: not pane.article.loading)
        await asyncio.sleep(0.05)
    return {"memory": own_memory_mb() - with_one, "switches": switches}
