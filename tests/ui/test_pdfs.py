"""PDFs in the window: the drawn pages, scans, passwords, files and Stop."""

import asyncio

import pytest

from engine.reader.judge import judge
from tests.support import pdfs
from tests.support.services import Reply


@pytest.fixture
def drop(user, tmp_path):
    def dropped(data):
        (path := tmp_path / "download").write_bytes(data)
        user.space.frame.file_dropped.emit(str(path))
        pane = user.space.reading.pane
        user.wait(lambda: pane.page and not pane.article.loading)
        return pane

    return dropped


def test_one_key_shows_the_found_words_on_their_drawn_page_and_goes_back(user, drop):
    pane = drop(pdfs.paper())
    sheets = pane.views.pages.sheets
    assert pane.article.find_words("cormorant")
    user.press("Alt+D")
    user.wait(lambda: sheets.marks and any(each.page == 4 for each in sheets.tiles))
    assert (sheets.marks[0].page, sheets.page, sheets.hasFocus()) == (4, 4, True)
    assert {each.page for each in sheets.tiles}.isdisjoint({2, 3})
    user.press("Ctrl+F")
    pane.views.finder.words.setText("lifeboat")
    user.wait(lambda: sheets.marks and sheets.marks[0].page == 2)
    user.press("Alt+D")
    assert pane.article.isVisible() and pane.article.hasFocus()


def test_a_scan_opens_as_drawn_pages_that_are_drawn_anew_for_each_zoom(user, drop):
    pane = drop(pdfs.scan())
    sheets = pane.views.pages.sheets
    width = user.wait(lambda: max((each.page_width for each in sheets.tiles), default=0))
    assert sheets.isVisible() and "no text layer" in pane.views.caution
    sheets.zoom_by(4)
    user.wait(lambda: any(each.page_width > 2 * width for each in sheets.tiles))
    user.press("End")
    assert sheets.page == 2


def test_the_window_asks_for_a_password_until_it_is_right(user, drop):
    pane = drop(pdfs.paper(password=pdfs.PASSWORD))
    user.wait(lambda: hasattr(pane.focusWidget(), "echoMode"))
    pane.focusWidget().setText("wrong")
    user.press("Return")
    user.wait(
        lambda: "wrong" in pane.views.notice.text.text() and hasattr(pane.focusWidget(), "echoMode")
    )
    pane.focusWidget().setText(pdfs.PASSWORD)
    user.press("Return")
    user.wait(lambda: pane.page.is_article)
    user.press("Alt+D")
    user.wait(lambda: pane.views.pages.sheets.tiles)


def test_a_long_download_shows_progress_and_can_be_stopped(user, services):
    services.serve("page", Reply(pdfs.paper(on_page=" " * 10**5), breaks="stall"))
    running = set(user.space.context.tasks)
    user.space.reading.read_typed(f"{services.url}/page")
    pane = user.space.reading.pane
    user.wait(lambda: "of 0.4 MB" in pane.views.notice.text.text())
    user.click("Stop", pane.views.notice)
    assert "Stopped" in pane.views.notice.text.text()
    user.wait(lambda: user.space.context.tasks <= running)


def test_a_long_pdf_shows_its_opening_which_is_never_kept_and_then_keeps_the_place(
    user, services, monkeypatch
):
    services.serve("page", Reply(pdfs.book(31)))
    pane, worker, go_on = user.space.reading.pane, user.engine.worker, asyncio.Event()
    run = worker.run

    async def hold_the_whole(job, *arguments, **options):
        if job is judge and not arguments[-1].opening:
            await go_on.wait()
        return await run(job, *arguments, **options)

    monkeypatch.setattr(worker, "run", hold_the_whole)
    user.space.reading.read_typed(f"{services.url}/page")
    article = pane.article
    user.wait(lambda: article.blocks and not article.loading)
    assert article.blocks[-1].page == 5 and "Reading the rest" in pane.views.caution
    article.verticalScrollBar().setValue(900)
    reached = article.place.block
    article.setFocus()
    user.press("S", "H")
    assert user.told("still being read") and not user.result_of(user.engine.library.recall("wall"))
    go_on.set()
    user.wait(lambda: pane.page and not article.loading)
    assert (pane.page.partial, article.blocks[-1].page) == (False, 31)
    assert article.place.block == reached > 0 and not pane.views.caution


def test_the_place_that_is_kept_for_a_tab_follows_its_drawn_page(user, drop):
    pane = drop(pdfs.paper())
    user.press("Alt+D")
    user.wait(lambda: pane.views.pages.sheets.tiles)
    pane.views.pages.show_at(4)
    user.wait(lambda: pane.views.pages.sheets.page == 4)
    block = pane.page.blocks[pane.open_page.place.block]
    assert block.page + len(block.page_turns) == 4


@pytest.mark.parametrize(("make", "said"), [(pdfs.paper, "Not found"), (pdfs.scan, "has no text")])
def test_find_in_the_drawn_pages_says_why_it_finds_nothing(user, drop, make, said):
    pane = drop(make())
    if pane.views.shows_text:
        user.press("Alt+D")
    user.press("Ctrl+F")
    user.type("czq")
    assert said in pane.views.finder.said.text()
