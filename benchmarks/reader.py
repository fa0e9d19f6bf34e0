"""The page reader: how well and how fast it extracts, and passages from five pages at once."""

import asyncio
import itertools
import os
import subprocess
import sys
import time
from dataclasses import replace
from statistics import median

from benchmarks.figure import Figure, Stall, in_turns, milliseconds
from benchmarks.words import look_ups, made_up_text
from engine.core import Engine
from engine.model.page import Block, BlockKind, Span
from engine.model.result import Result
from tests.support.pages import HTML, PROSE, corpus_pages, exchange_of, f1, html, page_reply
from tests.support.services import CORPUS, SEEKPANE, Reply


def extraction(rig):
    from readability import Document

    from engine.reader.judge import judge

    if not CORPUS.exists():
        print("There is no corpus here, so extraction is not measured.", file=sys.stderr)
        return
    exchanges, true_texts = zip(*corpus_pages(), strict=True)

    def ours():
        return [judge(each.request.url, each) for each in exchanges]

    def bare():
        return [Document(each.text).summary() for each in exchanges]

    pages = ours()
    score = f1(zip(true_texts, (each.text for each in pages), strict=True))
    yield Figure(f"100% less the F1 of {score:.3f} on the corpus", 100 - 100 * score, 4, unit="%")
    walls = sum(not each.is_article for each in pages)
    yield Figure("pages of the corpus that are not an article", walls, 0, unit="pages")
    mine, floor = in_turns(3, lambda: milliseconds(ours), lambda: milliseconds(bare))
    yield Figure(f"reading {len(pages)} pages, against readability-lxml alone", mine, 0.86, floor)


def passages(rig):
    subprocess.run([SEEKPANE, "config", "set", "read-private-addresses", "true"], check=True)
    runner, engine, numbers = rig.enter_context(asyncio.Runner()), Engine(), itertools.count()
    rig.callback(engine.close)
    rig.services.serve("page", page_reply(PROSE * 40, delay=0.4))

    def read(count):
        results = [Result("", f"{rig.services.url}/page/{next(numbers)}") for _ in range(count)]
        assert all(
            each.passage for each in runner.run(engine.answerer.with_passages("quay", results))
        )

    five, one = in_turns(
        5, lambda: milliseconds(lambda: read(5)), lambda: milliseconds(lambda: read(1))
    )
    yield Figure("passages from five pages of 400 ms, against one", five, 1.5, one)


def painted(rig):
    from readability import Document

    if not CORPUS.exists():
        print("There is no corpus here, so painting a page is not measured.", file=sys.stderr)
        return
    exchanges, sent = [each for each, _ in corpus_pages()], {}

    def reply(seen):
        number = int(seen.path.rpartition("/")[2])
        sent[number] = time.monotonic()
        return Reply(exchanges[number].body, headers=HTML)

    rig.services.serve("page", reply)
    seen = rig.play(
        "benchmarks.reader:read_each", PAGES=f"{rig.services.url}/page", COUNT=str(len(exchanges))
    )
    Document(exchanges[0].text).summary()
    bare = [milliseconds(lambda each=each: Document(each.text).summary()) for each in exchanges]
    over = [(at - sent[n]) * 1000 - 1.5 * bare[n] for n, at in enumerate(seen["painted"])]
    yield Figure(
        "reply to painted text, less 1.5× the bare extractor: median page", median(over), 50
    )
    yield Figure("the same, for the worst page", max(over), 50)
    yield Stall(f"reading each of {len(exchanges)} pages", seen["stalls"])


async def read_each(space):
    """Runs in the window. The first page also loads the reader, as it does for a user."""
    from benchmarks.probes import Stalls, until
    from ui.reader.article import Article

    # The pages' pictures are on their real sites.
    space.context.engine.settings_file.change({"pictures": "none"})
    times, paint = {}, Article.paintEvent

    def paint_and_note(self, event):
        paint(self, event)
        if page := space.reading.pane.page:
            times.setdefault(page.url, time.monotonic())

    Article.paintEvent = paint_and_note
    await asyncio.sleep(1)
    longest = []
    for url in (f"{os.environ['PAGES']}/{n}" for n in range(int(os.environ["COUNT"]))):
        with Stalls() as stalls:
            space.reading.read_typed(url)
            await until(lambda url=url: url in times and not space.reading.pane.article.loading)
        longest.append(stalls.longest)
    return {"painted": list(times.values()), "stalls": longest}


def saved(rig):
    from engine.reader.judge import judge

    runner, engine = rig.enter_context(asyncio.Runner()), Engine()
    rig.callback(engine.close)
    words, phrase = made_up_text()
    page = judge("https://example.org/", exchange_of(html()))

    async def fill():
        for number in range(10_000):
            blocks = (Block(BlockKind.PARAGRAPH, (Span(phrase(1000)),)),)
            await engine.library.save(replace(page, url=f"{page.url}{number}", blocks=blocks))

    def find(text):
        return lambda: milliseconds(lambda: runner.run(engine.library.find(text, 300)))

    runner.run(fill())
    assert runner.run(engine.library.find(words[500], 1))
    slowest = max(in_turns(5, *map(find, look_ups(words))))
    yield Figure("slowest of 8 look-ups in 10,000 saved pages of 1,000 words", slowest, 50)
