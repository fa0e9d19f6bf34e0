"""The errands of a user who keeps things: tabs, PDFs, answers, highlights, backups and lists."""

import asyncio
import os

from benchmarks.probes import start, until
from engine.base.errors import SeekpaneError
from engine.core import Engine
from tests.support import pdfs
from ui.tabs.places import PageWish

ANSWER = "four hundred granite blocks"


class Keeper:
    """The worker may be killed under any errand. That must be told, and must lose nothing."""

    def __init__(self, space, counts, faults):
        self.space, self.engine, self.home_tab = space, space.context.engine, space.tab
        self.counts, self.faults, self.notes = counts, faults, set()
        self.base = os.environ["PAGES"].removesuffix("/page")
        self.backup = self.engine.folders.database.with_name("soak.backup")
        self.errands = {41: self.tabs, 53: self.pdf, 59: self.answer, 67: self.highlight}
        self.errands |= {251: self.link_list, 997: self.back_up}
        names = ("tabs with a wrong page", "PDFs called whole", "wrong quotes", "notes lost")
        faults.update(dict.fromkeys(names, 0))

    async def read(self, link):
        await until(lambda: not self.space.tab.busy)
        pane = self.space.reading.pane
        self.space.reading.read_typed(link)
        await until(lambda: pane.page and pane.page.url == link and not pane.article.loading)
        return pane.page

    async def tabs(self, number):
        tabs, pane = self.space.tabs, self.space.reading.pane
        links = [f"{self.base}/harbour/{number}-{each}" for each in range(3)]
        opened = [tabs.open_behind(PageWish(each, typed=True)) for each in links]
        for tab, link in zip(opened, links, strict=True):
            tabs.switch_to(tab)
            await until(lambda: pane.page)
            self.faults["tabs with a wrong page"] += pane.page.url != link
        tabs.close(opened[0])
        tabs.reopen_closed()
        for tab in opened:
            tabs.close(tab)
        tabs.switch_to(self.home_tab)
        self.counts["tabs"] += len(opened)

    async def pdf(self, number):
        page = await self.read(f"{self.base}/page/{number}/paper.pdf")
        self.counts[f"PDFs {page.verdict}"] += 1
        self.faults["PDFs called whole"] += page.is_article and pdfs.CROSSING not in page.text

    async def answer(self, number):
        # As an operator, the number is no part of the question, which the pages would lack.
        start(self.space, f"!wiki granite blocks inurl:q{number}x")
        await until(lambda: not self.space.tab.busy)
        self.space.find_quotes()
        await until(lambda: not self.space.tab.quoting.busy)
        if findings := self.space.tab.quoting.findings:
            self.counts[f"answers {findings.status}"] += 1
            quoted = " ".join(each.text for each in findings.excerpts)
            is_wrong = findings.status != "unavailable" and ANSWER not in quoted
            self.faults["wrong quotes"] += is_wrong

    async def highlight(self, number):
        if (page := await self.read(f"{self.base}/harbour/{number}")).is_article:
            try:
                await self.engine.notes.add_words(page, ANSWER, f"note {number}")
            except SeekpaneError:
                self.counts["highlights refused"] += 1
            else:
                self.notes.add(f"note {number}")
                self.counts["highlights"] += 1
                self.space.context.saved_changed.emit()

    async def link_list(self, number):
        names = ("cart", "missing", "help")
        self.space.test_links("\n".join(f"http://a.example/shop/{e}?n={number}" for e in names))
        test = self.space.phones_page.list_test
        before = test.run
        test.start.click()
        await until(lambda: test.run is not before)
        await asyncio.sleep(1)
        if number % 2:
            test.stop.click()
        await until(test.start.isEnabled)
        self.space.phones_page.views.setCurrentIndex(0)
        for cell in test.run.cells:
            self.counts[f"listed links {cell.standing.value}"] += 1

    async def back_up(self, number):
        await self.engine.backup.write(self.backup)
        self.counts["backups"] += 1

    async def check_nothing_is_lost(self):
        """Here, and in a new home that has only the backup."""
        await self.back_up(0)
        restored = Engine(os.environ | {"SEEKPANE_HOME": f"{self.backup}-home"})
        await restored.backup.restore(self.backup)
        for engine in (self.engine, restored):
            kept = {each.note.note for each in await engine.notes.find()}
            self.faults["notes lost"] += len(self.notes - kept)
        restored.close()
