"""Ten times the page, the PDF, the library and the list of links: the time, and the memory."""

import asyncio
import os
import tracemalloc
from functools import partial

from benchmarks.figure import Figure, in_turns, milliseconds
from benchmarks.words import look_ups, made_up_text
from engine.core import Engine
from engine.model.page import USUAL
from engine.phone.courier import PushOptions
from engine.phone.link_list import read_links
from engine.phone.link_run import LinkRun
from engine.phone.report.junit import as_junit
from engine.phone.report.page import as_html
from engine.reader.judge import judge
from tests.support import pdfs
from tests.support.articles import article
from tests.support.pages import PROSE, exchange_of, html


def ten_times(rig):
    runner = rig.enter_context(asyncio.Runner())
    rig.adb.attach()
    for what, size, prepare in (
        ("reading a page of {:,} blocks", 2000, _page),
        ("reading a PDF of {:,} pages", 30, _pdf),
        ("8 recalls in {:,} pages", 500, partial(_library, rig, runner)),
        ("sending and reporting {:,} links", 30, partial(_links, rig, runner)),
    ):
        works = prepare(size * 10), prepare(size)
        large, small = in_turns(3, *(partial(milliseconds, each) for each in works))
        yield Figure(f"{what.format(size * 10)}, against a tenth", large, 12, small)
        large, small = map(_peak_kb, works)
        yield Figure("the same, in memory", large, 12, small, "KB")


def _peak_kb(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1000


def _page(blocks):
    body = f"<div class=markdown-body>{PROSE[:200]}</div>" * blocks
    return partial(judge, "", exchange_of(html(body)))


def _pdf(pages):
    return partial(judge, "https://example.org/a.pdf", exchange_of(pdfs.book(pages), headers={}))


def _library(rig, runner, pages):
    engine = Engine(os.environ | {"SEEKPANE_HOME": str(rig.folder / f"library-{pages}")})
    rig.callback(engine.close)
    words, phrase = made_up_text()
    for number in range(pages):
        page = article([f"{phrase(60)}." for _ in range(10)], f"https://a.example/{number}")
        assert runner.run(engine.library.remember(page, USUAL, private=lambda: False))
    return lambda: [runner.run(engine.library.recall(each)) for each in look_ups(words)]


def _links(rig, runner, count):
    engine, text = Engine(), "".join(f"https://a.example/{n}\n" for n in range(count))
    rig.callback(engine.close)

    def work():
        run = LinkRun(runner.run(engine.courier.choose([])), read_links(text))
        runner.run(run.run(engine.courier, PushOptions()))
        assert run.summary == f"{count} opened"
        return as_html(run, 10), as_junit(run)

    return work
