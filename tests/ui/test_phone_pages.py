"""Pages on phones in the window: whether one loaded, a list of them, tabs, text and scrcpy."""

import os
import threading

import pytest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.support import samples, shop
from tests.support.pages import page_reply
from tests.support.phone import DEVTOOLS
from tests.support.services import free_port
from ui.phones import wall
from ui.shell.pages import PageId

SHOP = "http://a.example/shop"


@pytest.fixture
def phone(adb, chromium):
    return adb.attach(browsers={DEVTOOLS: chromium()}, screen=samples.png(1, 120, 200))


def phones_page(user, count=1):
    user.wait(lambda: sum(each.ready for each in user.space.phones.model.items) == count)
    user.space.pages.go_to(PageId.PHONES)
    return user.space.phones_page


def paste_list(user, page, *names):
    QApplication.clipboard().setText("".join(f"{SHOP}/{each}\n" for each in names))
    page.link.setFocus()
    user.press("Ctrl+V")
    return page.list_test


def test_the_card_says_opened_at_once_and_then_what_became_of_the_page(phone, user, services):
    page, gate = phones_page(user), threading.Event()
    services.serve("shop", shop.page("Cart", gate=gate))
    user.space.phones.sending.send_link(f"{SHOP}/cart")
    user.wait(lambda: "Opened Chrome" in user.reads(page))
    assert "Loaded" not in user.reads(page)
    gate.set()
    user.wait(lambda: "Loaded: Cart" in user.reads(page))
    user.space.phones.sending.send_link(f"http://a.example:{free_port()}/")
    user.wait(lambda: "Failed: no such host" in user.reads(page))
    assert user.space.phones.sending.summary[1] == "bad"


def test_a_long_title_keeps_to_its_own_line_of_the_card(phone, user, monkeypatch):
    page, written = phones_page(user), []
    user.space.phones.sending.send_link(f"{SHOP}/x?title={'Cart' * 20}")
    user.wait(lambda: "Loaded: Cart" in user.reads(page))
    monkeypatch.setattr(
        wall, "write", lambda _, area, text, *rest: written.append((area.y(), text))
    )
    page.view.grab()
    (top, title), (below, rest) = written[-2:]
    assert title == f"Loaded: {'Cart' * 20}" and rest.startswith("Opened Chrome") and below > top


def test_a_pasted_list_gives_a_grid_and_a_report(phone, adb, user, tmp_path):
    adb.attach(handlers=(), model="Kiosk")
    page = phones_page(user, 2)
    test = paste_list(user, page, "cart", "missing")
    assert not page.link.text() and test.links.hasFocus()
    user.press("Ctrl+Return")
    assert "Tick the phones" in test.said.text()
    user.click("Tick all")
    test.links.appendPlainText("oops")
    user.click("Run")
    assert "“oops”" in test.said.text() and not phone.starts
    test.links.undo()
    user.click("Run with a report…")
    dialog = user.dialog("Where to put the report's folder")
    (tmp_path / "out").mkdir()
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "out"))
    dialog.accept()
    user.activate()
    user.told("1 loaded, 3 failed")
    at = test.grid.table.headers.index("Pixel 8")
    assert [each.cells[at] for each in test.grid.table.rows] == ["Loaded: Cart", "Failed: HTTP 404"]
    assert test.grid.table.headers[0] == "a.example/shop"
    assert [each.cells[0] for each in test.grid.table.rows] == ["1. /cart", "2. /missing"]
    [folder] = (tmp_path / "out").iterdir()
    assert sorted(each.suffix for each in folder.iterdir()) == [".html", ".png", ".png", ".xml"]
    assert "Open the report" in user.buttons()


def test_a_link_or_a_list_is_pasted_as_soon_as_the_page_opens(adb, user):
    adb.attach()
    page = phones_page(user)
    for links, box in ((1, page.link.text), (2, page.list_test.links.toPlainText)):
        page.enter()
        QApplication.clipboard().setText(f"{SHOP}/cart\n" * links)
        user.press("Ctrl+V")
        assert box().split() == [f"{SHOP}/cart"] * links


@pytest.mark.parametrize("by_key", [False, True])
def test_stop_counts_the_rest_as_not_sent(phone, user, services, by_key):
    test = paste_list(user, phones_page(user), "silent", "cart")
    user.space.context.tell("The list has ended: 2 loaded.", "warn")
    user.click("Run")
    user.wait(lambda: test.grid and test.grid.table.rows[0].cells[1] == "Opened")
    user.press("Escape") if by_key else user.click("Stop")
    user.wait(lambda: test.said.text() == "1 not confirmed, 1 not sent")
    assert len(phone.starts) == 1 and user.buttons()["Run"].isEnabled()
    assert "2 loaded" not in user.reads(user.space.footer)


def test_selected_results_become_a_list_that_goes_with_a_private_tab(user):
    user.press("Ctrl+Shift+P")
    user.search()
    user.select(0)
    user.press("Shift+Down")
    wanted = user.urls[:2]
    user.menu("Phone", "Test results on phones")
    links = user.space.phones_page.list_test.links
    assert links.isVisible() and links.toPlainText().split() == wanted
    user.press("Ctrl+Shift+P")
    assert not links.toPlainText() and not links.document().isUndoAvailable()


def test_a_phones_tab_is_read_here_and_a_selection_goes_back_as_text(phone, user, services):
    services.serve("page", page_reply())
    phone.browsers[DEVTOOLS].load(f"{services.url}/page")
    phones_page(user)
    user.menu("Phone", "Tabs on this phone")
    dialog = user.dialog("Tabs on Pixel 8")
    user.wait(lambda: "2 tabs" in dialog.said.text())
    user.press("Return")
    user.activate()
    article = user.space.reading.pane.article
    user.wait(lambda: article.page and article.map.runs)
    article.setFocus()
    user.press("S", "P")
    user.told("Opened the share sheet")
    assert phone.texts == [article.textCursor().selectedText()] != [""]


@pytest.mark.skipif(os.name == "nt", reason="the stand-in is a shell script")
def test_mirror_is_offered_with_scrcpy_and_its_failure_is_told(adb, launch, tmp_path, setenv):
    phone, scrcpy = adb.attach(), tmp_path / "scrcpy"
    setenv(PATH=f"{tmp_path}:{os.environ['PATH']}")
    user = launch()
    phones_page(user)
    desk = user.space.phones
    assert not desk.mirror.isVisible()
    scrcpy.write_text('#!/bin/sh\necho "ERROR: no video from $2" >&2; exit 1')
    scrcpy.chmod(0o755)
    desk.select(desk.selected)
    user.wait(desk.mirror.isVisible)
    desk.mirror.trigger()
    user.told(f"no video from {phone.address}")


def test_with_no_phone_the_page_shows_four_ways_and_the_rest_gives_phones_no_room(adb, user):
    send = user.space.send
    assert user.space.footer.isHidden() and send.sizeHint().width() < 50
    shown = user.reads(phones_page(user, 0))
    assert all(each in shown for each in ("USB", "Wi-Fi", "KDE Connect", "ntfy"))
    adb.attach()
    user.wait(user.space.footer.isVisible)
    assert send.sizeHint().width() > 100


def test_down_goes_to_the_card_below(adb, user):
    for _ in range(4):
        adb.attach()
    user.window.resize(800, 600)
    wall = phones_page(user, 4).view
    user.wait(lambda: wall.model().rowCount() == 4)
    wall.setFocus()
    wall.choose(0)
    user.press("Down")
    assert wall.currentIndex().row() == 3
