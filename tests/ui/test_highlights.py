"""Highlights and notes, in the window."""

import asyncio
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.base.errors import StoreError
from engine.model.quote import Quote
from tests.support import pdfs, samples
from tests.support.pages import PROSE, page_reply
from tests.support.services import Reply

FIRST = (
    "The harbour reopened on Monday, after a winter of repairs to the sea wall, and the first "
    "boats were out before dawn."
)
MORE = (
    "<pre>def tide():\n    return 'high'</pre>"
    "<table><tr><th>Port</th><th>Depth</th></tr><tr><td>😀 Newlyn</td><td>seven fathoms</td></tr>"
    "<tr><td>Looe</td><td>two</td></tr></table>"
)


@pytest.fixture
def reader(user, services, searxng):
    services.serve("searxng", samples.readable)
    services.serve("page", page_reply(f"<article>{PROSE}{MORE}</article>"))
    user.engine.settings_file.change({"read-private-addresses": True})
    user.search("zebra")
    reader = user.space.reading.pane
    user.press("Down", "Space")
    user.wait(lambda: reader.page and not reader.article.loading)
    return reader


def notes(user):
    return [(e.note.quote, e.note.note) for e in user.result_of(user.engine.notes.find())]


def select(reader, first, last=None):
    document = reader.article.document()
    cursor = document.find(first)
    cursor.setPosition(cursor.selectionStart())
    cursor.setPosition(document.find(last or first).position(), QTextCursor.MoveMode.KeepAnchor)
    reader.article.setTextCursor(cursor)


def point_of(reader, words):
    cursor = reader.article.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 1)
    return reader.article.cursorRect(cursor).center()


def is_marked(reader, words):
    reader.article.viewport().repaint()
    return reader.article.highlight_at(point_of(reader, words)) is not None


def highlight(user, reader, first, last=None):
    select(reader, first, last)
    user.press("H")
    user.wait(lambda: is_marked(reader, first))


def test_a_sentence_is_highlighted_noted_deleted_and_brought_back_by_keys_alone(user, reader):
    user.press("S", "N")
    assert "Saved to read offline" in user.told("Highlighted")
    user.type("One")
    user.press("Return")
    user.type("two")
    user.wait(lambda: notes(user) == [(FIRST, "One\ntwo")])  # with the editor still open
    user.press("Esc")
    assert QApplication.focusWidget() is reader.article
    user.press("L", "Del")
    user.told("deleted")
    user.wait(lambda: not is_marked(reader, "winter"))
    assert notes(user) == []
    user.press("Ctrl+Z")
    user.wait(lambda: is_marked(reader, "winter"))
    assert notes(user) == [(FIRST, "One\ntwo")]


def test_the_caret_selects_words(user, reader):
    user.press("S", "F7", "Left", "Ctrl+Shift+Right", "Ctrl+Shift+Right", "H")
    assert user.wait(lambda: notes(user)) == [("The harbour", "")]


@pytest.mark.parametrize(
    ("first", "last", "outside"),
    [
        ("better lit", "Engineers", "granite"),
        ("return", "high", "tide()"),
        ("Newlyn", "Newlyn", "seven"),
        ("stronger", "tide()", "return"),
    ],
)
def test_just_the_selection_is_marked_in_any_block(user, reader, first, last, outside):
    highlight(user, reader, first, last)
    assert is_marked(reader, last) and not is_marked(reader, outside)


def test_a_pdf_is_highlighted_and_its_quotation_names_the_page(user, reader, services):
    services.serve("page", samples.page)
    user.space.reading.read_typed(f"{user.urls[0]}/{next(iter(pdfs.SAMPLES))}.pdf")
    user.wait(lambda: reader.page and reader.page.page_count and not reader.article.loading)
    user.press("S", "Q")
    user.told("quotation")
    assert "#page=1" in user.clipboard
    user.press("H")
    [(quote, _)] = user.wait(lambda: notes(user))
    user.wait(lambda: is_marked(reader, quote[:30]))


def test_a_click_edits_the_note_which_is_kept_when_the_reader_closes(user, reader):
    highlight(user, reader, "granite blocks")
    QTest.mouseClick(
        reader.article.viewport(), Qt.MouseButton.LeftButton, pos=point_of(reader, "granite")
    )
    user.type("Which quarry?")
    reader.closed.emit()
    user.wait(lambda: notes(user) == [("granite blocks", "Which quarry?")])


def test_a_note_that_is_opened_again_at_once_has_what_was_typed(user, reader):
    highlight(user, reader, "granite blocks")
    editor, stale = (
        reader.views.text.highlights.editor,
        reader.views.text.highlights.rows.notes.items[0].note,
    )
    editor.edit(stale)
    user.type("One")
    user.press("Esc")
    user.wait(lambda: notes(user) == [("granite blocks", "One")])
    editor.edit(stale)
    assert editor.box.toPlainText() == "One"


def test_a_highlight_that_the_page_has_lost_is_listed_as_from_an_earlier_version(
    user, reader, services
):
    highlight(user, reader, "granite blocks")
    highlight(user, reader, "new quay")
    services.serve("page", page_reply(f"<p>New words.</p>{PROSE.replace('granite', 'stone')}"))
    reader.fetch_again()
    user.wait(lambda: "2 highlights · 1 from an earlier version" in user.reads(reader))
    assert is_marked(reader, "quay") and not is_marked(reader, "blocks")
    user.press("L")
    assert "“granite blocks”\nFrom an earlier version" in user.reads(reader)


def test_a_private_tab_says_that_the_highlight_is_kept(user, reader):
    user.press("Ctrl+Shift+P")
    reader.take_keyboard()
    user.wait(lambda: not reader.article.loading)
    user.press("S", "H")
    assert "kept although private" in user.told("Highlighted")


def test_quotation_and_citation_are_in_the_menu_and_on_keys(user, reader):
    user.press("Q")
    user.told("Select some text")
    select(reader, "granite blocks")
    user.press("Q")
    user.told("as a quotation")
    assert user.clipboard.startswith("> granite blocks\n") and "#:~:text=granite" in user.clipboard
    user.press("Alt+C")
    assert user.clipboard.startswith("@misc{") and "Harbour reopens" in user.clipboard
    at = point_of(reader, "granite")
    reader.article.contextMenuEvent(QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
    menu = QApplication.activePopupWidget()
    items = {each.text().replace("&", "").partition("\t")[0] for each in menu.actions()}
    menu.close()
    assert {"Highlight", "Copy as a quotation", "Copy citation"} <= items


def test_notes_are_found_opened_with_no_request_and_exported(user, reader, services, tmp_path):
    highlight(user, reader, "granite blocks")
    highlight(user, reader, "new quay")
    services.serve("page", Reply(breaks="reset"))
    asked = len(services.asked("page"))
    user.press("Ctrl+Shift+H")
    page = user.space.notes
    user.wait(lambda: "2 highlights in 1 page" in user.reads(page))
    user.type("GRANITE")
    user.wait(lambda: "1 highlight in" in user.reads(page))
    user.press("Down", "N")
    user.type("Cornish")
    user.press("Ctrl+Return", "Return")
    user.wait(lambda: page.reader.article.hasFocus() and is_marked(page.reader, "granite"))
    assert page.reader.article.extraSelections()[0].cursor.selectedText() == "granite blocks"
    assert len(services.asked("page")) == asked
    user.wait(lambda: ("granite blocks", "Cornish") in notes(user))
    page.list.export(tmp_path / "vault")
    user.told("Wrote 1 file")
    assert "Cornish" in next((tmp_path / "vault").iterdir()).read_text("utf-8")


def test_notes_are_narrowed_to_a_tag(user, reader):
    highlight(user, reader, "granite blocks")
    user.press("Left", "Down", "Space")
    user.wait(lambda: reader.page and reader.page.url == user.urls[1])
    user.wait(lambda: not reader.article.loading)
    highlight(user, reader, "new quay")
    saved = user.result_of(user.engine.library.by_link(user.urls[0]))
    user.result_of(user.engine.library.label(saved.id, ["stone"], None))
    user.press("Ctrl+Shift+H")
    listed = user.space.notes.list
    user.wait(lambda: len(listed.view.notes.items) == 2)
    listed.tag.setFocus()
    user.press("Down")
    user.wait(lambda: [e.note.quote for e in listed.view.notes.items] == ["granite blocks"])


def test_deleting_in_notes_moves_on_and_a_narrow_window_keeps_the_list(user, reader):
    highlight(user, reader, "new quay")
    highlight(user, reader, "granite blocks")
    user.press("Ctrl+Shift+H")
    page = user.space.notes
    user.wait(lambda: len(page.list.view.notes.items) == 2)
    user.press("Down", "Del")
    user.wait(lambda: len(page.list.view.notes.items) == 1 and page.reader.isVisible())
    assert page.list.view.chosen.note.quote == "granite blocks"
    user.window.resize(800, 600)
    user.wait(lambda: not page.reader.isVisible())
    user.press("Ctrl+Z")
    user.wait(lambda: len(page.list.view.notes.items) == 2)


def two_pages_in_notes(user, reader):
    highlight(user, reader, "granite blocks")
    saved = user.result_of(user.engine.library.by_link(user.urls[0]))
    user.result_of(user.engine.library.label(saved.id, ["stone"], "from the quarry"))
    user.press("Left", "Down", "Space")
    user.wait(lambda: reader.page and reader.page.url == user.urls[1])
    user.wait(lambda: not reader.article.loading)
    highlight(user, reader, "new quay")
    highlight(user, reader, "first boats")
    user.press("Ctrl+Shift+H")
    user.wait(lambda: len(user.space.notes.list.view.notes.items) == 3)
    return user.space.notes


@pytest.mark.parametrize("words", ["#stone", "quarry"])
def test_filtering_notes_never_leaves_another_pages_text_beside_the_choice(user, reader, words):
    page = two_pages_in_notes(user, reader)
    user.press("Down", "Down")
    user.wait(lambda: page.reader.page and page.reader.page.url == user.urls[1])
    user.press("Ctrl+Shift+H")
    page.list.words.insert(words)
    user.wait(lambda: [e.note.quote for e in page.list.view.notes.items] == ["granite blocks"])
    user.press("Down")
    user.wait(lambda: page.reader.page and page.reader.page.url == user.urls[0])


def test_deleting_a_tags_last_note_chooses_no_other_and_undo_gives_the_keys_back(user, reader):
    listed = two_pages_in_notes(user, reader).list
    listed.tag.setFocus()
    user.press("Down")
    user.wait(lambda: len(listed.view.notes.items) == 1)
    listed.view.setFocus()
    user.press("Del")
    user.wait(lambda: "No note matches" in user.reads(listed))
    user.press("Ctrl+Z")
    user.wait(lambda: listed.view.hasFocus() and listed.view.chosen.note.quote == "granite blocks")


@pytest.mark.parametrize("keys", ["Ctrl+J", "Ctrl+Shift+H"])
def test_undo_works_from_a_find_box_that_has_nothing_to_undo(user, reader, keys):
    highlight(user, reader, "granite blocks")
    user.press(keys)
    listed = (user.space.saved if keys == "Ctrl+J" else user.space.notes).list
    user.wait(listed.view.model().rowCount)
    user.press("Down", "Del")
    user.told("is deleted")
    user.press("Ctrl+H", keys)
    assert listed.words.hasFocus()
    user.press("Ctrl+Z")
    user.told("is back")


def test_the_export_has_the_pages_own_note(user, reader, tmp_path):
    two_pages_in_notes(user, reader).list.export(tmp_path / "vault")
    user.told("Wrote 2 files")
    texts = [each.read_text("utf-8") for each in (tmp_path / "vault").iterdir()]
    assert sum("\n\nfrom the quarry\n\n> granite" in each for each in texts) == 1


def test_the_first_sentence_selected_begins_in_view(user, reader):
    article = reader.article
    user.space.frame.resize(800, 400)
    user.wait(lambda: article.verticalScrollBar().maximum() > 100)
    second_line = article.document().find("dawn")
    article.verticalScrollBar().setValue(
        article.verticalScrollBar().value() + article.cursorRect(second_line).top()
    )
    user.press("S", "H")
    [(quote, _)] = user.wait(lambda: notes(user))
    assert quote != FIRST


def test_keys_take_the_tinted_quote_when_nothing_is_selected(user, reader):
    reader.show_quote(Quote.at(reader.page.blocks, 0, 4, 20))
    user.press("Q")
    user.told("Copied")
    assert user.clipboard.startswith("> harbour reopened\n")
    reader.article.deselect()
    user.press("N")
    user.told("Highlighted")
    user.type("Mine")
    user.wait(lambda: notes(user) == [("harbour reopened", "Mine")])


def test_a_tinted_quote_that_is_out_of_view_is_not_taken(user, reader, services):
    services.serve("page", page_reply(f"<article>{PROSE * 20}</article>"))
    user.press("Left", "Down", "Space")
    user.wait(lambda: reader.page and len(reader.page.blocks) > 20 and not reader.article.loading)
    reader.show_quote(Quote.at(reader.page.blocks, 0, 4, 20))
    user.press("End", "H")
    assert user.told("Select some text first")


@pytest.mark.parametrize(("partial", "tone"), [(False, "good"), (True, "warn")])
def test_highlighting_warns_if_it_saved_only_part_of_the_page(user, reader, partial, tone):
    reader.show_saved(replace(reader.page, partial=partial))
    user.wait(lambda: not reader.article.loading)
    user.press("S", "H")
    user.told("Highlighted")
    assert user.space.footer.label.property("tone") == tone


def test_the_palette_runs_the_readers_actions_and_exports_the_notes(user, reader):
    def run(words):
        user.press("Ctrl+K")
        user.type(words)
        user.press("Return")

    run("copy citation")
    assert user.clipboard.startswith("@misc")
    run("select a sentence")
    run("highlight")
    user.wait(lambda: notes(user) == [(FIRST, "")])
    run("export notes")
    user.dialog("Export the notes to a folder").reject()


def test_the_list_of_keys_has_the_readers_before_any_page_is_read(user):
    user.press("F1")
    sheet = user.reads(user.dialog("Keyboard shortcuts"))
    assert "Highlight with a note, Reader, N" in sheet


@pytest.mark.parametrize("ending", [(), ("Esc",)])
def test_a_note_that_is_typed_before_its_highlight_is_stored_is_whole(user, reader, ending):
    select(reader, "The harbour reopened")
    add, stored = user.engine.notes.add, asyncio.Event()

    async def slowly(*arguments):
        await stored.wait()
        return await add(*arguments)

    user.engine.notes.add = slowly
    user.press("N")
    user.type("should check")
    user.press(*ending)
    stored.set()
    user.wait(lambda: notes(user) == [("The harbour reopened", "should check")])
    assert reader.views.text.highlights.editor.box.toPlainText() == (
        "" if ending else "should check"
    )


def test_the_menus_undo_takes_the_latest_deletion_and_not_an_older_site_rule(user, reader):
    select(reader, "The harbour reopened")
    user.press("H")
    [placed] = user.wait(lambda: reader.views.text.highlights.rows.notes.items)
    user.space.on_result.rules.block(user.space.tab.outcome.results[0])
    user.told("Blocked")
    reader.views.text.highlights.editor.delete(placed.note)
    user.told("is deleted")
    user.menu("Edit", "Undo")
    assert user.wait(lambda: notes(user)) and user.engine.settings_file.load().blocked_sites


def test_tab_goes_to_a_link_in_view(user, reader, services):
    linked = "".join(
        f"<p>Boat {n} went <a href=/{n}>out to sea</a> that day.</p>{PROSE}" for n in range(30)
    )
    services.serve("long", page_reply(f"<article>{linked}</article>"))
    user.space.reading.read_typed(f"{services.url}/long")
    user.wait(lambda: reader.page and "Boat 29" in reader.page.text and not reader.article.loading)
    bar = reader.article.verticalScrollBar()
    bar.setValue(middle := bar.maximum() // 2)
    user.press("Tab")
    assert reader.article.selection.excerpt()[0].text == "out to sea" and bar.value() >= middle - 20


def test_a_fragment_makes_no_second_saved_page(user, reader):
    user.press("Ctrl+D")
    user.told("Saved")
    user.space.reading.read_typed(f"{reader.page.url}#part")
    user.wait(lambda: reader.page and reader.page.url.endswith("#part"))
    with user.qtbot.waitSignal(user.context.saved_changed):
        user.press("Ctrl+D")
    assert user.result_of(user.engine.library.count()) == 1


def test_a_note_whose_highlight_cannot_be_stored_says_so_and_stays_open(user, reader):
    async def fail(*_):
        raise StoreError("The disk is full.")

    select(reader, "The harbour reopened")
    user.engine.notes.add = fail
    user.press("N")
    editor = reader.views.text.highlights.editor
    assert user.told("The disk is full") and "This note is not stored" in user.reads(editor)
    assert not editor.box.placeholderText()


def test_a_note_that_cannot_be_stored_says_so_until_it_is(user, reader):
    async def fail(*_):
        raise StoreError("The disk is full.")

    select(reader, "The harbour reopened")
    user.press("N")
    user.told("Highlighted")
    change, user.engine.notes.change = user.engine.notes.change, fail
    user.type("a")
    user.wait(lambda: "This note is not stored" in user.reads(reader))
    user.engine.notes.change = change
    user.type("b")
    user.wait(lambda: "not stored" not in user.reads(reader))
    assert notes(user) == [("The harbour reopened", "ab")]


def test_a_highlight_made_under_show_everything_is_not_called_out_of_date(user, reader, services):
    menu = "<nav><a href=/a>Tide tables for the whole coast</a></nav>"
    services.serve("page", page_reply(f"{menu}<article>{PROSE}{MORE}</article>"))
    reader.fetch_again()
    user.wait(lambda: reader.page)
    for is_whole, words in ((True, "Tide tables"), (False, "new quay")):
        reader.toggle_everything()
        user.wait(lambda is_whole=is_whole: reader.page.everything == is_whole)
        user.wait(lambda: not reader.article.loading)
        highlight(user, reader, words)
    user.wait(lambda: "2 highlights" in user.reads(reader))
    user.press("L")
    assert "only Show everything shows" in user.reads(reader) and "earlier" not in user.reads()
    assert all(each.parts for each in user.result_of(user.engine.notes.find()))
