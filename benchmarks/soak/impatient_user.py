"""The month's half inside the window."""

import asyncio
import contextlib
import gc
import itertools
import os
import random
import re
import threading
import time
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLabel

from benchmarks.probes import own_memory_mb, start, until
from benchmarks.soak.keeper import Keeper
from ui.kit.notice import Notice
from ui.shell.navigation import Navigation
from ui.shell.pages import PageId

SEARCHES = int(os.environ["SOAK_SEARCHES"])


async def play(space):
    # To a file, so that the record of 20,000 searches is not counted as the window's growth.
    with (space.context.engine.folders.database.parent / "claims").open("w") as claims:
        return await ImpatientUser(space, claims).play()


class ImpatientUser:
    def __init__(self, space, claims):
        self.space, self.tab, self.engine = space, space.tab, space.context.engine
        self.chance, self.counts, self.claims = random.Random(1), Counter(), claims
        self.faults = Counter(dict.fromkeys(("stale rows", "walls shown", "searches lost"), 0))
        # The test clock: each look at it is 3 s later, so DuckDuckGo's pace is kept with no wait.
        self.engine._rests._clock = itertools.count(time.time(), 3).__next__
        self._push, self.engine.courier.push = self.engine.courier.push, self.push
        self.tab.changed.connect(self.check_rows)
        self.keeper = Keeper(space, self.counts, self.faults)

    async def play(self):
        self.space.phones.model.ticked = {"SIM1", "SIM2", "SIM3"}
        errands = {10: self.send, 23: self.read, 31: self.travel, 97: self.look, 199: self.shoot}
        errands |= self.keeper.errands
        stored = bytearray(2 * SEARCHES)  # by a search's id
        for number in range(1, SEARCHES + 1):
            if history_id := await self.search(f"q{number}x"):
                stored[history_id] = True
            for period, errand in errands.items():
                if number % period == 0:
                    await errand(number)
            if number % 150 == 0:
                self.space.findChild(Navigation).toggle_inspector()
            if number == min(2000, SEARCHES // 2):  # by then the bounded caches are full
                await self.keeper.back_up(number)  # SQLite keeps the first one's file for reuse
                early = await self.at_rest()
        late = await self.at_rest()
        await self.keeper.check_nothing_is_lost()
        for past in await self.engine.history.find("", len(stored)):
            stored[past.id] = False
        self.faults["searches lost"] = sum(stored)
        return {"counts": self.counts, "faults": self.faults, "early": early, "late": late}

    async def search(self, text):
        start(self.space, self.chance.choice(["", "!all ", "!sx ", "!ddg "]) + text)
        self.counts["searches"] += 1
        if (mood := self.chance.random()) < 0.4:
            await asyncio.sleep(self.chance.random() * 0.02)
            self.counts["cut short"] += self.tab.busy
            if mood < 0.2:
                self.tab.cancel()
            return None
        await until(lambda: not self.tab.busy)
        outcome = self.tab.outcome
        assert outcome.done and outcome.query.text == text
        assert bool(outcome.results) == (outcome.status in ("ok", "degraded"))
        self.counts[f"ended {outcome.status}"] += 1
        for attempt in outcome.attempts:
            self.counts[f"DuckDuckGo {attempt.verdict}"] += attempt.backend == "ddg-html"
            if attempt.verdict.answered:
                print(text, attempt.backend, attempt.verdict, file=self.claims)
        return outcome.history_id

    def check_rows(self):
        if self.space.tab is not self.tab:
            return
        query = self.space.frame.windowTitle().partition(" – ")[0].split()[-1]
        rows = self.space.pane.view.rows.results
        self.faults["stale rows"] += sum(query not in (e.url + e.title).lower() for e in rows)

    async def push(self, *arguments, **options):
        delivery = await self._push(*arguments, **options)
        self.counts[f"deliveries {delivery.outcome}"] += 1
        if delivery.outcome == "opened":
            print(delivery.id, delivery.url, file=self.claims)
        if delivery.load_state == "loaded":
            print("loaded", delivery.url, file=self.claims)
        return delivery

    async def send(self, number):
        self.space.phones.sending.send_link(f"https://example.org/pushed/{number}")
        self.counts["pushes"] += 1

    async def read(self, number):
        await until(lambda: not self.tab.busy)
        pane = self.space.reading.pane
        self.space.reading.read_typed(f"{os.environ['PAGES']}/{number}")
        await until(lambda: pane.page and not pane.article.loading)
        self.counts[f"pages {pane.page.verdict}"] += 1
        self.faults["walls shown"] += number % 5 == 1 and pane.page.is_article

    async def travel(self, number):
        for step in (self.tab.back,) * 3 + (self.tab.forward,) * 2:
            step()
            await asyncio.sleep(0.005)
        self.counts["steps back and forward"] += 5

    async def look(self, number):
        start(self.space, f"!ov q{number}x")
        await until(lambda: not self.tab.busy)
        await asyncio.sleep(0.2)
        rows = self.space.pane.view.rows.results
        self.counts["thumbnails"] += sum(bool(self.space.pane.pictures.of(e)) for e in rows)
        self.space.pickers.show_type("web")

    async def shoot(self, number):
        shots = self.space.phones.shots
        self.space.pages.go_to(PageId.PHONES)
        shots.take()
        await until(lambda: not shots.taking.busy)
        self.counts["screenshots"] += len(shots.taken)

    async def at_rest(self):
        """On the same screen each time. The least of many looks, since polling comes and goes."""
        await until(lambda: not self.tab.busy)
        self.space.pages.go_to(PageId.SEARCH)
        self.tab.forget(None)
        self.space.tabs.drop_closed([each for _, each in self.space.tabs.closed])
        self.space.phones_page.list_test.forget()
        await asyncio.sleep(31)  # Qt's threads that scale images hold a file until idle for 30 s
        self.engine.connections.drop()  # their number is capped, and varies from moment to moment
        while not self.engine.worker.pid:  # so that its pipes are open each time
            self.engine.worker.preload("json")
            await asyncio.sleep(0.2)
        self.space.footer.clear()
        for notice in self.space.frame.findChildren(Notice):
            if not notice.isVisible():  # it keeps the buttons of whichever failure came last
                notice.present("search", "")
        gc.collect()
        looks, files = [], []
        while len(looks) < 130:
            await asyncio.sleep(0.1)
            if len(self.engine.fleet.phone_list.phones) == 3:
                files.append(open_files())
                looks.append(
                    {
                        "tasks": len(asyncio.all_tasks()),
                        "threads": threading.active_count(),
                        "Qt objects": len(objects_in(self.space.frame)),
                        "memory, MB": own_memory_mb(),
                    }
                )
        least = {name: min(look[name] for look in looks) for name in looks[0]}
        # Not the least: after a restart of adb, its tracking socket is missing for a moment.
        usual = sorted(files, key=Counter.total)[len(files) // 2]
        objects = Counter(map(kind_and_owner, objects_in(self.space.frame)))
        return least | {"open files": usual.total(), "files": usual, "objects": objects}


def objects_in(window):
    """Less the five that a label makes for its text, once, when it first has something to say."""
    labels = window.findChildren(QLabel)
    controls = [each for label in labels for each in label.children() if type(each) is QObject]
    parts = {*controls, *(part for each in controls for part in each.findChildren(QObject))}
    return [each for each in window.findChildren(QObject) if each not in parts]


def kind_and_owner(each):
    return f"{type(each).__name__} of {type(each.parent()).__name__}"


def open_files():
    """How many are open of each file, and of each kind of socket or pipe."""
    names = Counter()
    for each in Path("/proc/self/fd").iterdir():
        with contextlib.suppress(OSError):
            names[re.sub(r":\[\d+\]", "", each.readlink().name)] += 1
    return names
