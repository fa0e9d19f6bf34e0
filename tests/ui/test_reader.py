"""Reading and saving, in the window."""

import asyncio
import gc

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor, QTextFrame
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.model.page import Block, BlockKind, Page, PageVerdict, Span
from engine.model.quote import Quote
from engine.model.saved import SavedPage
from engine.store.cache import Cache
from tests.support import samples
from tests.support.pages import PROSE, page_reply
from tests.support.services import Reply
from ui.reader.article import Article
from ui.tabs.places import TextPlace


@pytest.fixture
def reader(user, services, searxng):
    """After a search whose pages are on loopback, which the user allows."""
    services.serve("searxng", samples.readable)
    services.serve("page", samples.page)
    user.engine.settings_file.change({"read-private-addresses": True})
    user.search("cancel a task")
    return user.space.reading.pane


def read(user, reader, *keys):
    user.press(*keys)
    return user.wait(lambda: not reader.article.loading and reader.page)


def test_showing_page_after_page_keeps_nothing_of_their_frames(user, reader):
    def frames():
        return sum(type(each) is QTextFrame for each in gc.get_objects())

    page, before = read(user, reader, "Down", "Space"), frames()
    for _ in range(20):
        reader.views.text.present(page)
    assert frames() <= before


def test_a_page_is_fetched_only_when_asked_and_its_code_keeps_every_space(
    user, reader, services, qtbot
):
    user.press("Down", "Down", "Up")
    qtbot.wait(400)
    assert not services.asked("page")
    read(user, reader, "Space")
    assert "The docs team · 14 Sep 2026 · 1 min read" in reader.article.toPlainText()
    user.wait(lambda: reader.article._buttons)
    QTest.mouseClick(
        reader.article.viewport(),
        Qt.MouseButton.LeftButton,
        pos=reader.article._buttons[0][0].center(),
    )
    assert "get())\n\n    finally:\n        await   flush()" in user.clipboard
    user.press("Ctrl+Shift+C")
    assert user.clipboard.startswith("# Cancelling tasks in asyncio")


def test_a_page_is_shown_logged_and_visited_without_waiting_for_the_cache(
    user, reader, monkeypatch
):
    monkeypatch.setattr(Cache, "put", lambda *_: asyncio.Event().wait())
    page = read(user, reader, "Down", "Space")
    assert page.is_article
    user.wait(lambda: user.result_of(user.engine.history.visited(user.urls)) == {user.urls[0]})
    assert user.engine.log.entries[-1].subject is page


def test_a_bot_check_is_called_one_and_offers_the_browser(user, reader, browser):
    read(user, reader, "Down", "Down", "Right")
    assert "A bot check stands in front" in user.reads(reader) and not reader.article.isVisible()
    user.click("Open in the browser", reader.views.notice)
    assert browser == user.urls[1:2]
    user.click("Why? See the evidence")
    assert "cf-mitigated" in user.reads(user.space.inspector)


def test_a_private_address_is_refused_until_the_user_insists(user, reader, services):
    user.engine.settings_file.change({"read-private-addresses": None})
    assert (read(user, reader, "Down", "Space").verdict, services.asked("page")) == ("refused", [])
    user.click("Read it anyway")
    user.wait(lambda: reader.page and reader.page.is_article)


def test_links_open_in_the_reader_with_back_and_find_goes_round(user, reader):
    read(user, reader, "Down", "Space")
    user.press("Ctrl+F")
    user.type("awaitABLE")
    user.press("Return")
    assert (reader.article.textCursor().selectedText(), reader.views.finder.said.text()) == (
        "awaitable",
        "1 match",
    )
    user.press("Esc")
    reader.article.moveCursor(QTextCursor.MoveOperation.Start)
    user.press("Tab", "Return")
    user.wait(lambda: reader.page and reader.page.title == samples.PAGES[2])
    user.press("Alt+Left")
    assert reader.page.title == samples.PAGES[0]


def test_in_a_narrow_window_the_reader_replaces_the_list_and_escape_returns(user, reader):
    user.window.resize(800, 600)
    read(user, reader, "Down", "Space")
    assert not user.pane.isVisible()
    user.press("Esc", "Esc")  # the first takes the marks off the query's words
    assert QApplication.focusWidget() is user.pane.view


def test_preview_reads_as_the_selection_moves_and_keeps_the_keyboard(user, reader):
    user.engine.settings_file.change({"preview": True})
    assert read(user, reader, "Down", "Down", "Down").title == samples.PAGES[2]
    assert QApplication.focusWidget() is user.pane.view


def test_a_page_is_saved_tagged_found_and_read_with_the_servers_stopped(user, reader, services):
    user.press("Down", "Ctrl+D")
    assert user.told("Saved to read offline")
    services.serve("page", Reply(breaks="reset"))
    user.press("Ctrl+J")
    user.type("socket")
    saved = user.space.saved
    user.wait(lambda: saved.list.model.items)
    user.press("Return")
    user.wait(lambda: "await   flush()" in saved.reader.article.toPlainText())
    saved.list.tags.setFocus()
    user.type("python, later")
    user.press("Return")
    user.wait(lambda: "#python #later" in user.reads())
    saved.list.view.setFocus()
    user.press("Del")
    user.click("Undo")
    assert user.wait(lambda: user.result_of(user.engine.library.find("later socket")))[0].offline


def test_private_mode_stores_nothing_of_a_page(user, reader, home):
    user.press("Ctrl+Shift+P")
    read(user, reader, "Down", "Space")
    cached = user.result_of(
        user.engine.database.read(lambda db: db.execute("SELECT count(*) FROM cache").fetchone())
    )
    assert (cached, user.result_of(user.engine.history.visited(user.urls))) == ((1,), set())


@pytest.mark.parametrize("before", ["", "Other words. " * 2000], ids=["short", "long"])
def test_just_the_passage_is_highlighted_wherever_typesetting_pauses(qtbot, monkeypatch, before):
    monkeypatch.setattr("ui.reader.column.STEP_SECONDS", -1)
    texts = ["First."] * 5 + [f"{before}The passage.", "Later.", "Last."]
    blocks = tuple(Block(BlockKind.PARAGRAPH, (Span(each),)) for each in texts)
    article = Article()
    qtbot.addWidget(article)
    article.present(Page("https://example.org/", PageVerdict.ARTICLE, "", "", blocks=blocks))
    article.show_quote(Quote("The passage.").find_in(blocks), TextPlace())
    qtbot.waitUntil(lambda: not article.loading)
    assert [each.cursor.selectedText() for each in article.extraSelections()] == ["The passage."]


@pytest.mark.parametrize(
    "block",
    [
        Block(
            BlockKind.PARAGRAPH,
            (Span("😀 5 kg, "), Span("then 5\xa0kg", True), Span(" more.")),
            marker="1.",
        ),
        Block(BlockKind.PARAGRAPH, (Span("word " * 3000 + "then 5\xa0kg more"),)),
        Block(BlockKind.CODE, (Span("line\n\n" * 70 + "x" * 7000 + "\nthen 5\xa0kg more"),)),
        Block(
            BlockKind.TABLE, rows=(((Span("a"),), ()),) * 50 + (((), (Span("then 5\xa0kg more"),)),)
        ),
    ],
    ids=lambda block: block.kind,
)
def test_a_quote_is_highlighted_in_any_kind_of_block(qtbot, block):
    article = Article()
    qtbot.addWidget(article)
    article.present(Page("https://example.org/", PageVerdict.ARTICLE, "", "", blocks=(block,)))
    article.show_quote(Quote("then 5 kg more").find_in([block]))
    qtbot.waitUntil(lambda: not article.loading)
    assert article.extraSelections()[0].cursor.selectedText() == "then 5\xa0kg more"


def test_markup_in_a_page_stays_text_and_loads_no_file(qtbot):
    text = '<img src="file:///etc/passwd"> ![x](/etc/passwd) List<T> after'
    article = Article()
    qtbot.addWidget(article)
    article.present(
        Page(
            "https://a.example/",
            PageVerdict.ARTICLE,
            "",
            "",
            title=text,
            blocks=(Block(BlockKind.PARAGRAPH, (Span(text),)),),
        )
    )
    assert article.toPlainText().count(text) == 2 and "<img" not in article.toHtml()


@pytest.fixture
def saved_list(user, reader):
    """The Saved page, with its one page chosen."""
    user.press("Down", "Ctrl+D")
    assert "“Cancelling tasks" in user.told("Saved to read offline")
    user.press("Ctrl+J")
    listed = user.space.saved.list
    user.wait(lambda: listed.model.items)
    user.press("Down")
    return listed


def labels(user):
    return [(each.tags, each.note) for each in user.result_of(user.engine.library.find())]


def test_editing_the_note_keeps_the_tags_and_the_other_way_round(user, saved_list):
    for box, typed, expected in (
        (saved_list.tags, "py", (("py",), "")),
        (saved_list.note, "a note", (("py",), "a note")),
        (saved_list.tags, ", async", (("py", "async"), "a note")),
    ):
        box.setFocus()
        box.end(False)
        user.type(typed)
        user.press("Return")
        user.wait(lambda expected=expected: labels(user) == [expected])


def test_undoing_a_deletion_brings_back_a_note_that_was_still_being_typed(user, saved_list):
    saved_list.note.setFocus()
    user.type("half a thought")
    user.click("Delete")
    user.told("deleted")
    user.wait(lambda: not saved_list.model.items)
    user.press("Ctrl+Z")
    assert user.wait(lambda: labels(user)) == [((), "half a thought")]


def test_a_saved_page_says_so_beside_the_list_and_in_the_reader(user, reader):
    user.press("Down")
    user.wait(lambda: "Save" in user.buttons())
    user.press("Ctrl+D")
    user.wait(lambda: "Saved" in user.buttons(user.space.result_tools))
    user.press("Down")
    user.wait(lambda: "Save" in user.buttons(user.space.result_tools))
    read(user, reader, "Up", "Space")
    user.wait(lambda: "Saved" in user.buttons(reader))


def test_several_deleted_pages_come_back_each_in_its_place(user):
    pages = [SavedPage(f"https://a.example/{n}", f"Page {n}", (f"tag{n}",)) for n in range(3)]
    user.result_of(user.engine.library.add_links(pages))
    before = user.result_of(user.engine.library.find())
    user.press("Ctrl+J")
    listed = user.space.saved.list
    for left in (3, 2):
        user.wait(lambda left=left: len(listed.model.items) == left)
        listed.view.setFocus()
        listed.view.choose(left - 1)
        user.press("Del")
    user.wait(lambda: len(listed.model.items) == 1)
    user.press("Ctrl+Z", "Ctrl+Z")
    user.wait(lambda: listed.model.items == before)


def test_deleting_a_saved_page_chooses_its_neighbour_and_undo_chooses_it_again(user):
    pages = [SavedPage(f"https://a.example/{n}", f"Page {n}") for n in range(3)]
    user.result_of(user.engine.library.add_links(pages))
    user.press("Ctrl+J")
    listed = user.space.saved.list
    top, middle, bottom = user.wait(lambda: listed.model.items)
    listed.view.setFocus()
    listed.view.choose(1)
    for key, count, chosen in (
        ("Del", 2, bottom),
        ("Del", 1, top),
        ("Ctrl+Z", 2, bottom),
        ("Ctrl+Z", 3, middle),
    ):
        user.press(key)
        user.wait(lambda count=count: len(listed.model.items) == count)
        assert listed.view.chosen == chosen
    delete, deletions = listed.view.actions()[-1], []
    delete.triggered.connect(lambda: deletions.append(1))
    for is_held in (False, True, True):
        QTest.simulateEvent(
            listed.view, True, Qt.Key.Key_Delete, Qt.KeyboardModifier.NoModifier, "", is_held
        )
    assert deletions == [1]


def test_everything_and_the_next_page_are_one_key_away(user, reader, services):
    def page(seen):
        more = "" if seen.path.endswith("2") else "<a rel=next href=/page/2>Next</a>"
        return page_reply(f"<nav><a href=/>Tide tables</a></nav><p>2<sup>n</sup></p>{PROSE}{more}")

    services.serve("page", page)
    read(user, reader, "Down", "Space")
    assert "goes on" in reader.views.caution and "Tide tables" not in reader.article.toPlainText()
    user.press("Alt+A")
    user.wait(lambda: "Tide tables" in reader.article.toPlainText())
    assert len(services.asked("page")) == 1
    user.press("Alt+N")
    user.wait(lambda: reader.page and reader.page.url.endswith("/page/2"))
    assert "goes on" not in user.reads(reader) and not reader.views.caution
