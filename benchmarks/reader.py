"""The page reader: how well and how fast it extracts, and passages from five pages at once."""

import asyncio
import itertools
import subprocess
import sys
import threading
import time

from benchmarks.figure import Figure, in_turns, milliseconds
from engine.core import Engine
from engine.model.result import Result
from tests.support.pages import PROSE, corpus_pages, f1, page_reply
from tests.support.services import CORPUS, SEEKPANE


def extraction(rig):
    from readability import Document

    from engine.reader.judge import judge

    if not CORPUS.exists():
        print("There is no corpus here, so extraction is not measured.", file=sys.stderr)
        return
    exchanges, true_texts = zip(*corpus_pages(), strict=True)

    def ours():
        return [judge(each.request.url, [each]) for each in exchanges]

    def bare():
        return [Document(each.text).summary() for each in exchanges]

    pages = ours()
    score = f1(zip(true_texts, (each.text for each in pages), strict=True))
    yield Figure(f"100% less the F1 of {score:.3f} on the corpus", 100 - 100 * score, 4, unit="%")
    walls = sum(not each.is_article for each in pages)
    yield Figure("pages of the corpus that are not an article", walls, 0, unit="pages")
    mine, floor = in_turns(3, lambda: milliseconds(ours), lambda: milliseconds(bare))
    yield Figure(f"reading {len(pages)} pages, against readability-lxml alone", mine, 1.4, floor)
    yield Figure("longest wait of another thread meanwhile", _longest_wait(ours), 50)


def _longest_wait(work):
    worker, longest = threading.Thread(target=work), 0
    worker.start()
    while worker.is_alive():
        longest = max(longest, milliseconds(lambda: time.sleep(0.001)))
    return longest


def passages(rig):
    subprocess.run([SEEKPANE, "config", "set", "read-private-addresses", "true"], check=True)
    runner, engine, numbers = rig.enter_context(asyncio.Runner()), Engine(), itertools.count()
    rig.callback(engine.close)
    rig.services.serve("page", page_reply(PROSE * 40, delay=0.4))

    def read(count):
        results = [Result("", f"{rig.services.url}/page/{next(numbers)}") for _ in range(count)]
        assert all(
            each.passage for each in runner.run(engine.reader.with_passages("quay", results))
        )

    five, one = in_turns(
        5, lambda: milliseconds(lambda: read(5)), lambda: milliseconds(lambda: read(1))
    )
    yield Figure("passages from five pages of 400 ms, against one", five, 1.5, one)
