"""What the reader keeps of a page, and how it comes back."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.model.quote import Quote
from tests.support import pdfs, samples
from tests.support.pages import page_reply
from tests.support.services import Reply

LONG = "<p>See <a href=/page/9>the ninth page</a> of this long report on the tides.</p>" + "".join(
    f"<p>Paragraph {n} tells of the harbour, its boats and the long sea wall.</p>"
    for n in range(120)
)


@pytest.fixture
def reader(user, services, searxng):
    services.serve("searxng", samples.readable)
    services.serve("page", page_reply(LONG))
    user.engine.settings_file.change({"read-private-addresses": True})
    user.search("zebra")
    user.lasting = set(user.context.tasks)  # such as watching for phones
    return user.space.reading.pane


def read(user, reader, *keys):
    user.press(*keys)
    return user.wait(lambda: not reader.article.loading and reader.page)


def remembered(user):
    user.wait(lambda: user.context.tasks <= user.lasting)
    return [each.url for each in user.result_of(user.engine.library.pages_read())]


def test_a_page_opens_where_it_was_left_at_any_width(user, reader):
    url = read(user, reader, "Down", "Space").url
    assert remembered(user) == [url]
    user.press("PgDown", "PgDown")
    block = reader.article.place.block
    assert block > 5
    user.wait(lambda: user.result_of(user.engine.library.position(url)).block == block)
    user.press("Esc")
    user.window.resize(800, 600)
    read(user, reader, "Space")
    user.wait(lambda: reader.article.place.block == block)


def test_a_preview_is_remembered_only_once_it_is_entered(user, reader):
    user.engine.settings_file.change({"preview": True})
    url = read(user, reader, "Down").url
    assert remembered(user) == []
    user.press("Space")
    assert remembered(user) == [url]


def test_a_private_tab_keeps_neither_a_page_nor_a_place(user, reader, qtbot):
    url = read(user, reader, "Down", "Space").url
    assert remembered(user) == [url]
    user.press("Ctrl+Shift+P")
    reader.take_keyboard()
    read(user, reader, "End")
    qtbot.wait(60)
    read(user, reader, "Left", "Down", "Space")
    assert remembered(user) == [url]
    assert user.result_of(user.engine.library.position(url)) == (0, 0)


def test_a_page_that_has_gone_offers_its_copy_which_keeps_its_date(user, reader, services):
    url = read(user, reader, "Down", "Space").url
    remembered(user)
    then = 1_777_809_600
    user.result_of(
        user.engine.database.write(lambda db: db.execute("UPDATE pages SET kept = ?", (then,)))
    )
    services.serve("page", Reply(b"Gone", 404))
    reader.fetch_again()
    user.wait(lambda: "There is no such page" in user.reads(reader))
    user.click("Read the copy of 3 May 2026")
    assert "you read on 3 May 2026" in reader.views.caution
    assert "the ninth page" in reader.article.toPlainText()
    remembered(user)
    assert user.result_of(user.engine.library.kept_copy(url)).time == then


def test_a_file_and_a_locked_pdf_are_not_remembered(user, reader, services, tmp_path):
    (path := tmp_path / "paper.pdf").write_bytes(pdfs.paper())
    user.space.reading.read_file(path)
    assert read(user, reader).is_article
    locked = pdfs.paper(password=pdfs.PASSWORD)
    services.serve("page", Reply(locked, headers={"Content-Type": "application/pdf"}))
    user.space.reading.read_typed(user.urls[0])
    user.wait(lambda: hasattr(reader.focusWidget(), "echoMode"))
    reader.focusWidget().setText(pdfs.PASSWORD)
    user.press("Return")
    user.wait(lambda: reader.page.is_article)
    user.press("PgDown")
    assert remembered(user) == []


def test_a_kept_page_opens_at_the_match(user, reader):
    page = read(user, reader, "Down", "Space")
    reader.show_saved(page, "", Quote("Paragraph 80"))
    user.wait(lambda: 76 < reader.article.place.block <= 81)


@pytest.mark.parametrize(
    ("button", "held"),
    [
        (Qt.MouseButton.MiddleButton, Qt.KeyboardModifier.NoModifier),
        (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier),
    ],
)
def test_a_middle_or_control_click_asks_for_a_tab(user, reader, browser, button, held):
    read(user, reader, "Down", "Space")
    asked, cursor = [], reader.article.document().find("nin")
    reader.views.text.opened_in_tab.connect(asked.append)
    at = reader.article.cursorRect(cursor).center()
    QTest.mouseClick(reader.article.viewport(), button, held, at)
    assert [each.rpartition("/")[2] for each in asked] == ["9"] and not browser
