"""The halves of the window's benchmarks that run inside it."""

import asyncio
import os
import time
from pathlib import Path

from benchmarks.probes import (
    Stalls,
    note_first_rows,
    press_enter,
    resident_mb,
    search,
    until,
)
from engine.model.query import Query
from engine.phone.targets import link_target
from ui.shell.navigation import Navigation
from ui.shell.pages import PageId


async def ready(space):
    space.pages.go_to(PageId.HISTORY)
    await until(lambda: space.history.model.items or space.history.notice.isVisible())
    return time.monotonic()


async def first_rows(space):
    painted = note_first_rows()
    for number in range(15):
        await asyncio.sleep(0.2)
        await search(space, f"!sx query {number}")
    return painted


async def first_of_all(space):
    painted, delays = note_first_rows(), []
    for text in (f"query {number}" for number in range(15)):
        await asyncio.sleep(0.5)
        began = await press_enter(space, f"!all {text}")
        await until(lambda text=text: text in painted)
        delays.append((painted[text] - began) * 1000)
        space.tab.cancel()
    return delays


async def stalls(space):
    await until(lambda: space.phones.model.items)
    await asyncio.sleep(1)
    with Stalls() as searching:
        await search(space, "!sx first")
        await asyncio.sleep(0.2)
    with Stalls() as pushing:
        space.phones.sending.send(link_target("example.org"), to=space.phones.model.items[:1])
        await until(lambda: any(space.phones.model.news.values()))
        await asyncio.sleep(0.3)
    assert not space.phones.sending.failed
    space.pages.go_to(PageId.PHONES)
    await asyncio.sleep(0.3)
    with Stalls() as shooting:
        space.phones.shots.take()
        await until(lambda: not space.phones.shots.taking.busy)
    assert len(space.phones.shots.taken) == 10
    await search(space, "!sx many")
    while len(space.pane.view.rows.results) < 1000:
        space.tab.more()
        await until(lambda: not space.tab.busy)
    await asyncio.sleep(1)
    bar = space.pane.view.verticalScrollBar()
    with Stalls() as scrolling:
        while bar.value() < bar.maximum():
            bar.setValue(bar.value() + bar.pageStep())
            await asyncio.sleep(0.01)
    return searching.longest, pushing.longest, shooting.longest, scrolling.longest


async def large_body(space):
    await search(space, "!sx large")
    space.inspector.inspect(space.tab.outcome.attempts[0])
    await asyncio.sleep(0.5)
    details = space.inspector.panel.details
    with Stalls() as loading:
        details.turn_to("raw")
        await until(lambda: len(details.raw.body.text) > 2e6 and not details.raw.body.loading)
        details.raw.words.setText("the-end")
        details.raw.words.returnPressed.emit()
        await asyncio.sleep(0.3)
    assert details.raw.body.marked
    return loading.longest


async def workbench(space):
    space.pages.go_to(PageId.INSPECT)
    panel, selecting, comparing = space.inspector.panel, [], []
    details = panel.details
    for first, second, expression in (
        ("ddg-html", "ddg-lite", "div.line > a"),
        ("searxng", "searxng", "filler[*].key"),
    ):
        for number, backend in enumerate((first, second)):
            details.turn_to("verdict")
            space.tab.start(Query(f"large {number}"), backend)
            await until(lambda: not space.tab.busy)
        await asyncio.sleep(0.5)
        assert len(details.reply.exchange.body) > 2e6
        with Stalls() as stalls:
            details.try_selector(expression[0])
            for character in expression[1:]:
                details.selector.expression.insert(character)
                await asyncio.sleep(0.12)
            await until(lambda: details.selector.matches and not details.raw.body.loading)
        selecting.append(stalls.longest)
        details.selector.expression.clear()
        with Stalls() as stalls:
            details.comparison.present(
                panel.entries.chosen, details.reply, panel.entries.entries[-2]
            )
            await until(lambda: details.comparison.changes)
        comparing.append(stalls.longest)
    return max(selecting), max(comparing)


async def large_har(space):
    space.pages.go_to(PageId.INSPECT)
    await asyncio.sleep(1)
    with Stalls() as stalls:
        space.inspector.classify(Path(os.environ["HAR"]))
        await until(lambda: space.inspector.panel.entries.entries)
        await asyncio.sleep(0.3)
    return stalls.longest


async def many_searches(space):
    space.findChild(Navigation).toggle_inspector()
    for number in range(1, 1001):
        await search(space, f"!sx query {number}")
        if number == 100:
            early = resident_mb()
    return resident_mb() - early
