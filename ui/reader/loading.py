"""Fetches a page or reads a file for the reader, and shows how that is going."""

import time
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from engine.base.links import site_of
from engine.base.threads import in_thread
from engine.formats.page_file import reply_in
from engine.model.page import Page, ReadOptions
from ui.context import Context, Latest
from ui.kit.notice import Notice
from ui.reader.remembering import Visit
from ui.reader.walls import kept_copy
from ui.tabs.places import PageWish


class Loading(QObject):
    fetched = Signal(object, object)  # a readable Page, and its Visit
    failed = Signal(object, object)  # a Page that is not, and a KeptCopy or None
    cut_short = Signal(object)  # a KeptCopy that is whole, where the page no longer is
    begun = Signal(object)  # the first pages of a long PDF
    read = Signal(object)  # a Page from a file
    reread = Signal(object)  # a Page from the bytes of the open one
    unlocked = Signal(object, str)  # a PDF's Page, and the password that was tried

    def __init__(self, context: Context, notice: Notice) -> None:
        super().__init__(notice)
        self._context, self._notice, self._work = context, notice, Latest(context)
        self._reader = context.engine.reader

    def cancel(self) -> None:
        self._work.cancel()

    def read_again(self, page: Page, options: ReadOptions) -> None:
        async def read() -> None:
            self.reread.emit(await self._reader.read_again(page, options))

        self._work.run(read())

    def unlock(self, locked: Page, password: str) -> None:
        async def read() -> None:
            options = ReadOptions(locked.everything, password)
            self.unlocked.emit(await self._reader.read_again(locked, options), password)

        self._work.run(read())

    def start(self, wanted: PageWish, *, fresh: bool = False) -> None:
        context, notice = self._context, self._notice
        visit = Visit(context.privacy(), time.time())
        name = wanted.title or site_of(wanted.url)
        waiting = f"Fetching it from {site_of(wanted.url)}…"

        # A place that is wanted may lie beyond the first pages.
        opening = None if wanted.quote or "#page=" in wanted.url else self.begun.emit

        def show_article(page: Page) -> None:
            if page.is_readable:
                self.fetched.emit(page, visit)
                context.visit(wanted.url)

        def show_progress(words: str) -> None:
            if notice.text.text() == waiting:
                notice.present("loader", name, words, [("Stop", stop)])
            notice.text.say(words)

        def stop() -> None:
            self.cancel()
            again = ("Try again", lambda: self.start(wanted, fresh=fresh))
            notice.present("circle-stop", name, "Stopped. Nothing of it is kept.", [again])

        async def load_file() -> None:
            show_progress("Reading the file…")
            reply = await in_thread(reply_in, Path(wanted.url))
            self.read.emit(await self._reader.read_saved(wanted.url, reply, opening=opening))

        async def load() -> None:
            page = await self._reader.read(
                wanted.url,
                typed=wanted.typed,
                allow_private=wanted.anyway,
                private=visit.private,
                fresh=fresh,
                report=show_article,
                progress=show_progress,
                opening=opening,
            )
            if not page.is_readable:
                self.failed.emit(page, await kept_copy(context, wanted.url))
            elif page.partial:
                copy = await kept_copy(context, wanted.url)
                if copy and not copy.page.partial:
                    self.cut_short.emit(copy)

        notice.present("loader", name, waiting)
        self._work.run(
            load_file() if wanted.is_file else load(),
            lambda why: notice.present(
                "circle-alert", "The page was not fetched", why, failed=True
            ),
        )
