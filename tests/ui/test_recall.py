"""Recall in the window: matches above the results, pages in History, forgetting, and backups."""

import time
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from engine.model.page import Block, BlockKind, Picture
from engine.model.saved import Recalled
from tests.support.articles import article, prose
from tests.support.library import add_note, quotes, read, stored
from tests.support.services import BACKENDS, HANG, Reply
from ui.common.page_rows import day_words
from ui.recall.first_notice import TOLD, WORDS
from ui.recall.matches import Matches

SENTENCE = "Steep <b>oolong</b> leaves for three minutes."


def tea(url="https://tea.example/a", title="Brewing", seed=1):
    return article([*prose(seed, 40), SENTENCE, *prose(seed + 50, 40)], url, title)


@pytest.fixture
def matches(user):
    user.result_of(read(user.engine, tea()))
    return user.window.findChild(Matches)


def listed(user):
    return [getattr(e, "title", None) or e.query for e in user.space.history.model.items]


def open_history(user, *expected):
    user.press("Ctrl+H")
    user.wait(lambda: listed(user) == list(expected))


def is_at_the_match(user, reader):
    return user.wait(lambda: reader.isVisible() and 30 < reader.article.place.block <= 40)


def top_of(user, widget):
    return widget.mapTo(user.window, QPoint()).y()


def test_a_match_shows_while_the_web_is_asked_and_opens_with_no_request(user, matches, services):
    for backend in BACKENDS:
        services.serve(backend, HANG)
    user.start("steep oolong")
    user.wait(matches.isVisible)
    assert user.space.tab.busy and "You read this today: Brewing" in user.reads()
    assert SENTENCE in user.reads()
    user.press("Down", "Return")
    assert is_at_the_match(user, user.space.reading.pane)
    assert user.told("copy that was kept today")
    user.press("Esc", "Esc")  # the first takes the marks off the words
    assert matches.hasFocus()


def test_an_unavailable_search_has_matches_and_is_still_unavailable(user, matches, services):
    for backend in BACKENDS:
        services.serve(backend, Reply(breaks="reset"))
    user.search("steep oolong")
    user.wait(matches.isVisible)
    assert user.pane.notice.isVisible() and "unavailable" in user.pane.notice.title.text()


def test_only_three_matches_show_and_the_arrows_pass_through_them(user, matches):
    for number in range(2, 6):
        user.result_of(read(user.engine, tea(f"https://tea.example/{number}", seed=number)))
    user.search("steep oolong")
    user.wait(matches.isVisible)
    assert len(matches.rows.items) == 3
    user.press("Down")
    assert user.pane.view.hasFocus()
    user.press("Up")
    assert matches.hasFocus() and matches.currentIndex().row() == 2
    user.press("Up", "Up", "Up")
    assert user.bar.query.hasFocus()
    user.search("asyncio")
    assert not matches.isVisible()


@pytest.mark.parametrize("holder", ["selection", "pointer"])
def test_late_matches_do_not_move_the_row_being_read(user, holder):
    user.search("steep oolong")
    view, matches = user.pane.view, user.window.findChild(Matches)
    if holder == "selection":
        user.select(1)
    else:
        QTest.mouseMove(view.viewport(), view.visualRect(view.rows.index(1)).center())
        user.wait(lambda: view.held)
    before = top_of(user, view), view.visualRect(view.rows.index(1))
    user.result_of(read(user.engine, tea()))
    user.context.settings_changed.emit()
    user.wait(matches.isVisible)
    user.qtbot.wait(30)
    assert (top_of(user, view), view.visualRect(view.rows.index(1))) == before
    QTest.mouseMove(user.bar.query)


def test_history_finds_a_page_by_a_word_from_its_middle_and_opens_there(user, matches, services):
    user.search("asyncio")
    open_history(user, "asyncio", "Brewing")
    services.seen.clear()
    user.type("oolo")
    user.wait(lambda: listed(user) == ["Brewing"])
    assert SENTENCE in user.reads() and "Today · tea.example" in user.reads()
    user.press("Return")
    assert is_at_the_match(user, user.space.reading.pane)
    user.press("Esc", "Esc")  # the first takes the marks off the words
    assert user.space.history.view.hasFocus() and not services.seen


def test_a_kept_copy_does_not_fetch_its_pictures(user, services):
    user.engine.settings_file.change({"read-private-addresses": True})
    page = tea(f"{services.url}/page/tea")
    figure = Block(BlockKind.FIGURE, picture=Picture(f"{services.url}/picture/pot.png", "A pot"))
    user.result_of(read(user.engine, replace(page, blocks=(figure, *page.blocks))))
    open_history(user, "Brewing")
    user.press("Return")
    shown = user.wait(lambda: user.space.reading.pane.article.pictures)
    assert [each.icon for each in shown.values()] == ["image-down"] and not services.seen


def test_a_tab_comes_back_with_its_matches_above_its_selected_row(user, matches):
    user.search("steep oolong")
    user.wait(matches.isVisible)
    user.select(1)
    user.press("Ctrl+T")
    assert not matches.isVisible()
    user.press("Ctrl+Tab")
    assert matches.isVisible() and user.pane.has_matches_above and user.pane.view.selected


def test_a_forgotten_page_leaves_every_list_and_the_disk_until_undo(user, matches, home):
    user.search("steep oolong")
    user.wait(matches.isVisible)
    open_history(user, "steep oolong", "Brewing")
    user.press("Down", "Down", "Del")
    user.told("Forgot “Brewing”")
    user.wait(lambda: listed(user) == ["steep oolong"] and matches.isHidden())
    assert b"Brewing" not in stored(home)
    user.click("Undo")
    user.wait(lambda: listed(user) == ["steep oolong", "Brewing"] and not matches.isHidden())


def test_a_site_and_a_search_are_forgotten_and_undone_in_order(user, matches):
    user.result_of(read(user.engine, tea("https://other.example/", "Other", 2)))
    user.result_of(read(user.engine, tea("https://www.tea.example/b", "Second", 3)))
    user.search("asyncio")
    open_history(user, "asyncio", "Second", "Other", "Brewing")
    user.press("Down", "Del")
    user.wait(lambda: listed(user) == ["Second", "Other", "Brewing"])
    user.press("Shift+Del")
    assert user.told("Forgot 2 pages of tea.example")
    user.wait(lambda: listed(user) == ["Other"])
    user.press("Ctrl+Z", "Ctrl+Z")
    user.wait(lambda: listed(user) == ["asyncio", "Second", "Other", "Brewing"])
    user.click("Pages")
    user.wait(lambda: all(isinstance(e, Recalled) for e in user.space.history.model.items))


def test_clearing_history_says_that_pages_go_and_ends_undo(user, matches, home):
    user.result_of(read(user.engine, tea("https://other.example/", "Other", 2)))
    open_history(user, "Other", "Brewing")
    user.press("Down", "Del")
    user.told("Forgot")
    user.menu("Search", "Clear history")
    dialog = user.dialog("Clear history")
    assert "every page that you have read" in user.reads(dialog)
    user.click("Clear history", dialog)
    user.told("History is cleared")
    user.menu("Edit", "Undo")
    assert user.told("nothing to undo") and b"Brewing" not in stored(home)


def test_saved_shows_the_match_and_opens_there(user):
    user.result_of(user.engine.library.save(tea()))
    user.press("Ctrl+J")
    user.type("oolong")
    user.wait(lambda: SENTENCE in user.reads() and "tea.example · today" in user.reads())
    user.press("Return")
    assert is_at_the_match(user, user.space.saved.reader)


def test_undoing_a_deleted_saved_page_brings_back_its_highlights(user):
    saved = user.result_of(user.engine.library.save(tea())).saved
    user.result_of(add_note(user.engine, saved.id))
    user.press("Ctrl+J")
    user.wait(lambda: user.space.saved.list.model.items)
    user.press("Down", "Del")
    user.told("with 1 highlight")
    user.click("Undo")
    assert user.told("is back") and user.result_of(quotes(user.engine)) == ["a quote"]


def test_users_are_told_once_that_pages_are_remembered(launch):
    user = launch()
    user.click("Change this")
    assert user.dialog("Settings").fields["remember-pages"].isVisible()
    user.quit()
    user = launch()
    user.result_of(user.engine.config.settings())
    assert WORDS not in user.reads()


def test_that_notice_never_takes_the_place_of_a_failure(user):
    user.wait(lambda: user.context.memory.text(TOLD))
    user.context.memory.keep(TOLD, "")
    user.context.complain("The disk is full.")
    before = set(user.context.tasks)
    user.context.visit("https://tea.example/a")
    user.wait(lambda: not user.context.tasks - before)
    assert user.told() == "The disk is full."
    user.space.footer.clear()
    user.context.visit("https://tea.example/b")
    assert user.told("are remembered")


def test_settings_ask_before_deleting_the_pages_and_offer_a_picker_for_pictures(user, matches):
    user.space.open_settings("pictures")
    dialog = user.dialog("Settings")
    dialog.fields["pictures"].editor.choose("none")
    dialog.fields["remember-pages"].editor.setChecked(False)
    user.click("Save", dialog)
    caution = user.dialog("Delete and save")
    assert "pages that you have read" in user.reads(caution)
    assert user.result_of(user.engine.library.recall("oolong"))
    user.click("Delete and save", caution)
    user.wait(lambda: user.result_of(user.engine.config.settings()).pictures == "none")
    assert not user.result_of(user.engine.library.recall("oolong"))


def test_a_restore_refreshes_the_open_list_and_a_damaged_file_is_refused(user, matches, tmp_path):
    path = tmp_path / "mine.seekpane"
    user.space.backup.back_up(path)
    user.told("Wrote mine.seekpane")
    user.result_of(user.engine.history.forget())
    user.press("Ctrl+H")
    user.wait(user.space.history.notice.isVisible)
    (tmp_path / "cut.seekpane").write_bytes(path.read_bytes()[:-40])
    user.space.backup.restore(tmp_path / "cut.seekpane")
    assert user.told("damaged") and not listed(user)
    user.space.backup.restore(path)
    assert user.told("Restored 1 ")
    user.wait(lambda: listed(user) == ["Brewing"])


def test_what_a_restore_leaves_out_waits_in_a_dialog_and_is_not_green(user, matches, tmp_path):
    path = tmp_path / "mine.seekpane"
    user.space.backup.back_up(path)
    user.told("Wrote mine.seekpane")
    assert user.space.footer.label.property("tone") == "good"
    user.result_of(user.engine.history.forget())
    user.engine.settings_file.change({"remember-pages": False})
    user.space.backup.restore(path)
    assert "Left out 1 item of history" in user.reads(user.dialog("Restore"))
    assert user.space.footer.label.property("tone") != "good"


def test_a_day_is_worded_with_its_year_only_if_that_is_another():
    assert day_words(time.time(), "on ") == "today"
    assert day_words(time.mktime((2020, 5, 3, 12, 0, 0, 0, 0, -1)), "on ") == "on 3 May 2020"
    assert day_words(1e18) == ""


def test_when_search_is_unavailable_any_page_with_the_words_is_shown(user, matches, services):
    user.search("steep")
    assert not matches.isVisible()
    for backend in BACKENDS:
        services.serve(backend, Reply(status=500))
    user.search("!ddg Steep")
    assert user.wait(lambda: matches.isVisible() and matches.rows.items)[0].title == "Brewing"
