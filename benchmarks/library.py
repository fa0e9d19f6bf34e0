"""Recall in a large library."""

import asyncio
import os
import time

from benchmarks.figure import Figure, in_turns, milliseconds
from benchmarks.launch import to_first_paint
from benchmarks.words import look_ups, made_up_text
from engine.core import Engine
from engine.model.page import USUAL
from tests.support.articles import article
from tests.support.services import SEEKPANE

PAGES = int(os.environ.get("LIBRARY_PAGES", "20000"))


def recall(rig):
    runner, engine = rig.enter_context(asyncio.Runner()), Engine()
    rig.callback(engine.close)
    library, (words, phrase) = engine.library, made_up_text()

    def page(number):
        paragraphs = [f"{phrase(60)}." for _ in range(25)]
        return article(paragraphs, f"https://site{number % 500}.example/{number}", phrase(6))

    async def fill():
        size = 0
        for each in map(page, range(PAGES)):
            assert await library.remember(each, USUAL, private=lambda: False)
            size += len(each.text.encode())
        return size

    def slowest(method):
        def timed(text):
            return lambda: milliseconds(lambda: runner.run(method(text)))

        return max(in_turns(5, *map(timed, look_ups(words))))

    async def forget(number):
        began = time.perf_counter()
        assert (await library.forget_page(f"https://site{number % 500}.example/{number}")).pages
        return (time.perf_counter() - began) * 1000

    text_size = runner.run(fill())
    assert runner.run(library.recall(words[500]))
    size = sum(each.stat().st_size for each in rig.home.glob("seekpane.db*"))
    pages = f"{PAGES:,} pages of 1,500 words"
    yield Figure(f"slowest of 8 recalls in {pages}", slowest(library.recall), 50)
    yield Figure("the same, for good matches to a search", slowest(library.good_matches), 50)
    yield Figure("their store, against their text", size / 1e6, 1.5, text_size / 1e6, "MB")
    forgetting = max(runner.run(forget(number)) for number in (0, PAGES // 2, PAGES - 1))
    yield Figure("forgetting one of them", forgetting, 1000)
    engine.close()
    empty = {
        name: value.replace(str(rig.home), f"{rig.home}-empty")
        for name, value in os.environ.items()
        if str(rig.home) in value
    }
    full, bare = in_turns(
        15,
        lambda: to_first_paint(rig.desktop, SEEKPANE),
        lambda: to_first_paint(rig.desktop, SEEKPANE, **empty),
    )
    yield Figure("launch with them, against launch with none", full, 1.1, bare)
