"""Takes the manual's screenshots in the lab. `scripts/screenshots` runs this.

With `--all FOLDER` it takes every page and state instead, to look at after a change.
"""

import argparse
import asyncio
import itertools
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QApplication

from app.desktop import garbage
from app.desktop.event_loop import EventLoop
from app.desktop.running import _wind_down as wind_down
from app.desktop.running import build_workspace
from engine.base.threads import DaemonExecutor
from engine.core import Engine
from engine.model.page import Block, BlockKind, Span
from engine.reader.ruling import article
from tests.support import lab, samples
from tests.support.services import BACKENDS, ROOT, fixture
from ui.kit import theme
from ui.shell.navigation import Navigation
from ui.shell.pages import PageId
from ui.shell.window import Window

MANUAL = {"showcase": "screenshot", "images": "images"}
SCENES = {}


def scene(function):
    SCENES[function.__name__] = function
    return function


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.02)


async def search(space, text, kind="web"):
    await space.context.engine.asker.end_rest(space.context.engine.catalog["ddg-html"])
    space.pickers.show_type(kind)
    space.search_for(text)
    await until(lambda: not space.tab.busy)


async def read(space, row=0):
    space.pane.view.choose(row)
    space.reading.read(space.pane.view.selected[0])
    await until(lambda: space.reading.pane.page)


async def highlight(space, words, *, with_note=False):
    text = space.reading.pane.views.text
    await until(lambda: not text.article.loading)
    text.article.setTextCursor(text.article.document().find(words))
    text.highlights.add(with_note=with_note)
    await until(lambda: any(e.note.quote == words for e in text.highlights.rows.notes.items))


@scene
async def first_run(space):
    await until(lambda: space.phones.model.items)


@scene
async def results(space):
    await search(space, "asyncio cancel a task")
    space.context.visit(space.tab.outcome.results[1].url)


@scene
async def scripts(space):
    await search(space, "scripts")


@scene
async def fallback(space):
    await search(space, "asyncio cancel challenge")
    space.frame.bar.query.setText("asyncio cancel a task")
    space.frame.bar.query.left.emit()


@scene
async def news(space):
    await search(space, "harbour", "news")


@scene
async def images(space):
    await search(space, "harbour", "images")
    await until(lambda: all(map(space.pane.pictures.of, space.pane.view.in_view)))


@scene
async def empty(space):
    await search(space, "empty")


@scene
async def unavailable(space):
    await search(space, "network")


@scene
async def bangs(space):
    await search(space, "!wiki holidays")
    space.frame.bar.query.setText("!")
    space.frame.bar.query.textEdited.emit("!")


@scene
async def palette(space):
    space.open_palette()


@scene
async def history(space):
    space.pages.go_to(PageId.HISTORY)


@scene
async def phones(space):
    await first_run(space)
    space.phones.model.ticked.update(each.id for each in space.phones.model.items)
    space.phones.sending.send_link("https://example.org/cart")
    space.pages.go_to(PageId.PHONES)
    await until(lambda: space.phones_page.log.sends)


@scene
async def wall(space):
    await phones(space)
    space.phones.shots.take()
    await until(lambda: len(space.phones.shots.taken) == 3)


@scene
async def ntfy(space):
    space.phones.by_ntfy.trigger()


@scene
async def quotes(space):
    await search(space, "!wiki cancel a task")
    space.tab.find_quotes()
    await until(lambda: not space.tab.quoting.busy)


@scene
async def reader(space, row=0):
    await search(space, "read cancel a task")
    await read(space, row)


@scene
async def showcase(space):
    for text in ("tidal power in harbours", "python task groups"):
        await search(space, text)
        space.tabs.open_new(private=False)
    await search(space, samples.SHOWCASE)
    await read(space)
    await highlight(space, "should let that error pass once it has cleaned up")
    space.reading.pane.article.unmark()
    space.footer.clear()


@scene
async def formulas(space):
    await search(space, "oscillator")
    await read(space)


@scene
async def pdf(space, row=0):
    await search(space, "pdf")
    await read(space, row)


@scene
async def pdf_drawn(space):
    await pdf(space)
    space.reading.pane.toggle_pages()


@scene
async def pdf_locked(space):
    await pdf(space, 2)


@scene
async def reader_scripts(space):
    paragraphs = (Block(BlockKind.PARAGRAPH, (Span(text),)) for _, text in samples.SCRIPTS[1:3])
    page = article("https://zh.example/1", "extracted", list(paragraphs), samples.SCRIPTS[1][0])
    space.pages.turn_to(PageId.SEARCH)
    space.search_page.host(space.reading.pane)
    space.reading.pane.show_saved(page)
    for words in ("任务会在下一个 await 处收到异常", "استدعِ الدالة cancel ثم انتظر"):
        await highlight(space, words)


@scene
async def note(space):
    await reader(space)
    await highlight(space, "Cancellation is a request", with_note=True)
    space.reading.pane.views.text.highlights.editor.box.setPlainText("取消只是请求。 الإلغاء طلب.")


@scene
async def notes(space):
    await note(space)
    space.reading.pane.views.text.highlights.editor.finish()
    space.pages.go_to(PageId.NOTES)
    await until(lambda: space.notes.list.view.notes.items)


@scene
async def recall(space):
    await reader(space)
    await search(space, "coroutine deadline")


@scene
async def bot_check(space):
    await reader(space, 1)


@scene
async def saved(space):
    for row in (2, 0):
        await reader(space, row)
        space.reading.pane.sharing.save()
    await asyncio.sleep(0.3)
    space.pages.go_to(PageId.SAVED)


@scene
async def inspector(space):
    for text in ("asyncio cancel", "task groups", "asyncio challenge"):
        await search(space, text)
    space.pages.go_to(PageId.INSPECT)


@scene
async def compare(space):
    await inspector(space)
    good = fixture("ddg-html", "results").body.decode()
    QApplication.clipboard().setText(good.replace("result__snippet", "r-text"))
    space.inspector.paste.trigger()
    await until(lambda: space.inspector.panel.entries.chosen.origin == "clipboard")
    space.inspector.panel.details.turn_to("compare")


@scene
async def selector(space):
    await compare(space)
    space.inspector.panel.details.try_selector(".r-text")


@scene
async def editor(space):
    await inspector(space)
    panel = space.inspector.panel
    panel.edit(panel.attempt.exchanges[-1].request, "ddg-html")


@scene
async def inspector_beside(space):
    await search(space, "asyncio cancel a task")
    space.findChild(Navigation).toggle_inspector()


@scene
async def settings(space):
    space.open_settings()


@scene
async def settings_sources(space):
    space.open_settings("sources")


async def shoot(space, names, looks):
    for name in names:
        await SCENES[name](space)
        for path, (size, colours) in looks(name).items():
            space.frame.set_theme(colours)
            if space.frame.size().toTuple() != size:
                space.frame.resize(*size)
            await asyncio.sleep(0.25)
            (QApplication.activeModalWidget() or space.frame).grab().save(str(path))
        if dialog := QApplication.activeModalWidget():
            dialog.close()
            space.frame.activateWindow()
        for _ in range(3):
            space.findChild(Navigation).escape()
        for tab in [each for each in space.tabs.all if each is not space.tab]:
            space.tabs.close(tab)
        space.footer.clear()
    await asyncio.sleep(0.25)  # work that closing a dialog starts must begin before the loop ends


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--all", type=Path, metavar="FOLDER")
    parser.add_argument("--sizes", default="800x600,1280x800,1920x1080")
    parser.add_argument("--themes", default="light,dark")
    parser.add_argument("--zoom", type=float, default=1, choices=theme.ZOOMS)
    parser.add_argument("scenes", nargs="*")
    given = parser.parse_args()
    sizes = (
        [tuple(map(int, each.split("x"))) for each in given.sizes.split(",")]
        if given.all
        else [(1240, 720)]
    )

    def looks(name):
        if not given.all:
            return {ROOT / f"docs/{MANUAL[name]}.png": (sizes[0], "light")}
        given.all.mkdir(exist_ok=True)
        pairs = itertools.product(sizes, given.themes.split(","))
        return {
            given.all / f"{name}-{size[0]}-{colours}.png": (size, colours)
            for size, colours in pairs
        }

    with lab.laboratory(wall=bool(given.all)) as variables:
        server = variables["SEEKPANE_ENDPOINT_SEARXNG"].removesuffix("/searxng")
        lab.enter(variables | {"HTTP_PROXY": server, "NO_PROXY": "127.0.0.1"})
        garbage.hold()
        app = QApplication(["seekpane", "-style", "fusion", "-platform", "offscreen"])
        engine = Engine(backends=[replace(each, pace=0) for each in BACKENDS.values()])
        window = Window(engine.folders.window)
        window.zoom_by(theme.ZOOMS.index(given.zoom) - theme.ZOOMS.index(1))
        window.resize(*sizes[0])
        window.show()
        with EventLoop(app) as loop:
            asyncio.set_event_loop(loop)
            loop.set_default_executor(DaemonExecutor())
            space = build_workspace(window, engine)
            loop.run_until_complete(
                shoot(space, given.scenes or (SCENES if given.all else MANUAL), looks)
            )
            space.context.closing.emit()
            loop.run_until_complete(wind_down())
        engine.close()


if __name__ == "__main__":
    main()
