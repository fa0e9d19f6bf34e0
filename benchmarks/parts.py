"""The engine's parts by themselves: the reader, pushes and history."""

import asyncio
import contextlib
import itertools
import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial

from benchmarks.figure import Figure, in_turns, milliseconds
from benchmarks.words import look_ups, made_up_text
from engine.core import Engine
from engine.model.query import Query
from engine.net.exchange import Exchange, Request
from engine.phone.adb import android
from engine.phone.courier import PushOptions
from engine.phone.link_run import LinkRun
from engine.phone.targets import link_target
from engine.store import history
from tests.support import samples, shop
from tests.support.chromium import Chromium
from tests.support.phone import CHROME, DEVTOOLS
from tests.support.services import BACKENDS, CORPUS, FIXTURES

LINK = link_target("https://example.org/?a=1&b=2")


def reader(rig):
    from ddgs.engines.duckduckgo import Duckduckgo

    if CORPUS.exists():
        entries = json.loads((CORPUS / "manifest.json").read_text())
        files = [
            CORPUS / each["file"]
            for each in entries
            if (each["backend"], each["verdict"]) == ("ddg-html", "results")
        ]
    else:
        print("There is no corpus here, so the fixtures stand in for it.", file=sys.stderr)
        files = list(FIXTURES.glob("ddg-html/results*"))
    pages, peer = [each.read_bytes() for each in files], Duckduckgo()

    def ours():
        for page in pages:
            assert BACKENDS["ddg-html"].read(Exchange(Request("GET", ""), 200, (), page)).results

    def theirs():
        for page in pages:
            peer.post_extract_results(peer.extract_results(page.decode()))

    mine, floor = in_turns(30, lambda: milliseconds(ours), lambda: milliseconds(theirs))
    yield Figure(
        f"reading {len(pages)} DuckDuckGo pages, against the parser of `ddgs`", mine, 0.75, floor
    )


def pushes(rig):
    phones = [rig.adb.attach() for _ in range(10)]
    runner, engine = rig.enter_context(asyncio.Runner()), Engine()
    listed = runner.run(engine.fleet.everything())

    async def push(some):
        """Up to the end of the last `am start`."""
        began, ends = time.perf_counter(), []
        await asyncio.gather(
            *(
                engine.courier.push(
                    listed.with_id(p.serial), LINK, None, lambda _: ends.append(time.perf_counter())
                )
                for p in some
            )
        )
        assert len(ends) == len(some)
        return (max(ends) - began) * 1000

    def bare():
        command = ["adb", "-s", phones[0].address, "shell", android.start_command(LINK.url, CHROME)]
        return milliseconds(lambda: subprocess.run(command, check=True, capture_output=True))

    def one():
        return runner.run(push(phones[:1]))

    ours, floor = in_turns(40, one, bare)
    yield Figure("a repeated push, against `adb shell am start`", ours, 1, floor)
    for phone in phones:
        phone.start_delay = 0.3
    ten, single = in_turns(7, lambda: runner.run(push(phones)), one)
    yield Figure("a push to ten phones, against one", ten, 1.5, single)

    async def shoot(some):
        began = time.perf_counter()
        await asyncio.gather(*(engine.courier.screenshot(listed.with_id(p.serial)) for p in some))
        return (time.perf_counter() - began) * 1000

    for phone in phones:
        phone.start_delay, phone.screen = 0.8, samples.noisy_png()
    ten, single = in_turns(
        3, lambda: runner.run(shoot(phones)), lambda: runner.run(shoot(phones[:1]))
    )
    yield Figure("screenshots of ten phones, against one", ten, 1.5, single)


def link_lists(rig):
    """Each page takes half a second to come. The phones' browsers all share this machine."""
    rig.services.serve("shop", shop.page("Cart", delay=0.5))
    for _ in range(5):
        browser = Chromium(rig.folder, rig.services.server_port)
        rig.callback(browser.close)
        tab = browser.load("http://a.example/shop/start")
        open_link = partial(lambda b, t, link: b.call(t, "Page.navigate", url=link), browser, tab)
        rig.adb.attach(browsers={DEVTOOLS: browser}, on_link=open_link, start_delay=0.1)
    runner, engine = rig.enter_context(asyncio.Runner()), Engine()
    phones = runner.run(engine.fleet.everything()).phones
    links = [link_target(f"http://a.example/shop/{number}") for number in range(10)]

    def run(some):
        test = LinkRun(some, links)
        took = milliseconds(lambda: runner.run(test.run(engine.courier, PushOptions(check=True))))
        assert test.summary == f"{10 * len(some)} loaded", test.summary
        return took

    five, one = in_turns(2, lambda: run(phones), lambda: run(phones[:1]))
    yield Figure("ten links checked on five phones, against one", five, 1.3, one)


def long_history(rig):
    runner, engine = rig.enter_context(asyncio.Runner()), Engine()
    rig.callback(engine.close)
    outcome = replace(runner.run(engine.search(Query("seed"), "ddg-html")), history_id=None)
    words, phrase = made_up_text()

    def fill(db):
        for _ in range(100_000):
            rows = tuple(replace(outcome.results[0], title=phrase(6)) for _ in range(10))
            made = replace(outcome, query=Query(phrase(3)), results=rows, attempts=())
            history.insert(db, made, time.time())

    def find(text):
        return lambda: milliseconds(lambda: runner.run(engine.history.find(text)))

    def start(home):
        began = time.monotonic()
        return (rig.play("benchmarks.scenes:ready", SEEKPANE_HOME=str(home)) - began) * 1000

    runner.run(engine.database.write(fill))
    slowest = max(in_turns(5, *map(find, look_ups(words))))
    yield Figure("slowest of 8 look-ups in 100,000 past searches", slowest, 50)
    # Many rounds: with only nine, two like starts differ by more than the limit.
    full, none = in_turns(45, lambda: start(rig.home), lambda: start(rig.folder / "empty"))
    yield Figure("launch to a listed history of 100,000, against none", full, 1.1, none)


def long_lists(rig):
    bangs = [
        {"t": f"b{n}", "s": "A", "u": f"https://b{n}.example/?q={{{{{{s}}}}}}"}
        for n in range(13_000)
    ]
    (rig.folder / "bangs.json").write_text(json.dumps(bangs))
    (rig.folder / "sites.txt").write_text(
        "".join(f"*://*.s{n}.example/*\n" for n in range(100_000))
    )
    runner, numbers = rig.enter_context(asyncio.Runner()), itertools.count()
    environments = [os.environ | {"SEEKPANE_HOME": str(rig.folder / each)} for each in "ab"]
    for name in ("bangs.json", "sites.txt"):
        runner.run(Engine(environments[0]).import_list(rig.folder / name))

    def search(env):
        """With a new engine, as on the command line, so that the lists must be opened too."""
        with contextlib.closing(Engine(env)) as engine:
            query = Query(f"!unknown {next(numbers)}")
            return milliseconds(lambda: runner.run(engine.search(query, "tavily-keyless")))

    full, none = in_turns(40, *(partial(search, each) for each in environments))
    yield Figure("what 13,000 bangs and 100,000 site rules add to a search", full - none, 10)
