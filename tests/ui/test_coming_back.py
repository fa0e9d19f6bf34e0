"""Back, Forward, F5 and Show everything keep the page, the place, the warning and the keyboard."""

import pytest
from PySide6.QtWidgets import QApplication, QPushButton

from tests.support import pdfs, samples
from tests.support.pages import page_reply
from tests.support.services import Reply

MENU = "".join(f"<li><a href=/menu/{n}>Menu item {n}</a>" for n in range(40))
TEXT = "".join(
    f"<p>Paragraph {n} tells of the harbour, its boats and the long sea wall.</p>"
    for n in range(120)
)
PAGE = page_reply(f"<nav><ul>{MENU}</ul></nav><article>{TEXT}</article>")
PDF = Reply(pdfs.paper(), headers={"Content-Type": "application/pdf"})
DOWN = Reply(b"Down", 503)


@pytest.fixture
def link(services):
    services.serve("page", PAGE)
    services.serve("paper", PDF)
    return f"{services.url}/page"


def shown(user):
    reader = user.space.shown_reader
    return reader and not reader.article.loading and reader.page


def read(user, link):
    user.start(link)
    user.wait(lambda: shown(user) and shown(user).url == link)
    if shown(user).is_article:
        user.wait(lambda: user.result_of(user.engine.library.kept_copy(link)))
    return user.space.shown_reader


def press_and_wait(user, key):
    before = shown(user)
    user.press(key)
    return user.wait(lambda: shown(user) is not before and shown(user))


def top_words(reader):
    return reader.page.blocks[reader.article.place.block].text


def restart(launch, user):
    user.wait(lambda: user.engine.folders.tabs.exists())
    user.quit()
    again = launch()
    again.wait(lambda: shown(again))
    again.space.shown_reader.take_keyboard()
    return again


def test_f5_asks_the_site_and_not_the_cache(user, services, link):
    read(user, link)
    services.serve("page", DOWN)
    assert press_and_wait(user, "F5").http_status == 503


def test_f5_in_a_page_beside_its_search_fetches_the_page(user, services, searxng, link):
    services.serve("searxng", samples.readable)
    user.engine.settings_file.change({"read-private-addresses": True})
    user.search()
    user.press("Down", "Space")
    user.wait(lambda: shown(user))
    press_and_wait(user, "F5")
    assert (len(services.asked("page")), len(services.asked("searxng"))) == (2, 1)


def test_show_everything_keeps_the_warning_that_this_is_a_copy(user, services, link):
    reader = read(user, link)
    user.press("Ctrl+D")
    user.told("Saved to read offline")
    services.serve("page", DOWN)
    for key in ("F5", "Alt+A", "Alt+A"):
        press_and_wait(user, key)
        assert "copy that you saved" in reader.views.caution and "503" in reader.views.caution


def test_show_everything_keeps_the_place_even_over_a_restart(user, launch, link):
    reader = read(user, link)
    user.press("PgDown", "PgDown")
    words = top_words(reader)
    for is_whole in (True, False, True):
        assert press_and_wait(user, "Alt+A").everything == is_whole
        user.wait(lambda: top_words(reader) == words)
    again = restart(launch, user)
    again.wait(lambda: top_words(again.space.shown_reader) == words)


def test_saving_again_leaves_a_highlight_in_the_menus_in_its_place(user, link):
    read(user, link)
    user.result_of(user.engine.notes.add_words(press_and_wait(user, "Alt+A"), "Menu item 7"))
    press_and_wait(user, "Alt+A")
    user.press("Ctrl+D")
    user.told("Saved to read offline")
    [note] = user.result_of(user.engine.notes.find())
    assert note.parts


@pytest.mark.parametrize("width", [1280, 700])
def test_a_failure_keeps_its_offer_of_the_copy_and_cuts_no_button(user, services, link, width):
    user.window.resize(width, 700)
    reader = read(user, link)
    services.serve("page", DOWN)
    press_and_wait(user, "F5")
    user.press("Esc", "Alt+Right")
    user.wait(lambda: "Read the copy" in user.reads(reader))
    buttons = [e for e in reader.views.notice.findChildren(QPushButton) if e.isVisible()]
    user.wait(lambda: all(each.width() >= each.sizeHint().width() for each in buttons))
    user.wait(lambda: not reader.views.notice.horizontalScrollBar().maximum())


def test_the_keyboard_stays_in_the_reader_after_a_failure(user, services, link):
    services.serve("page", DOWN)
    reader = read(user, link)
    services.serve("page", PAGE)
    buttons = reader.views.notice.findChildren(QPushButton)
    next(each for each in buttons if each.text() == "Try again").setFocus()
    assert press_and_wait(user, "Return").is_article
    assert QApplication.focusWidget() is reader.article


def test_each_tab_has_its_own_forward(user, link):
    read(user, link)
    user.press("Esc", "Ctrl+T", "Alt+Right")
    assert not user.space.shown_reader
    user.press("Ctrl+Tab", "Alt+Right")
    assert user.wait(lambda: shown(user)).url == link


def test_forgetting_a_page_takes_it_from_the_forward_of_every_tab(user, link):
    read(user, link)
    user.press("Esc", "Ctrl+T")
    user.space.forgetting.forget_page(*user.result_of(user.engine.library.pages_read()))
    user.told("Forgot")
    user.press("Ctrl+Tab", "Alt+Right")
    assert not user.space.shown_reader


def test_forward_undoes_left_in_a_narrow_window(user, link):
    user.window.resize(700, 600)
    read(user, link)
    user.press("Left")
    assert not user.space.shown_reader
    user.press("Alt+Right")
    assert user.space.shown_reader.page.url == link


@pytest.mark.parametrize("key", ["Ctrl+H", "Ctrl+J", "Ctrl+Shift+H"])
def test_forward_brings_back_a_page_that_was_opened_from_a_list(user, link, key):
    page = read(user, link).page
    user.result_of(user.engine.notes.add_words(page, "Paragraph 3 tells"))
    user.press("Ctrl+W", key)
    user.wait(lambda: page.title in user.reads(user.space.pages.currentWidget()))
    user.press("Down", "Return")
    user.wait(lambda: shown(user) and user.space.shown_reader.has_keyboard())
    caution = user.space.shown_reader.views.caution
    assert ("copy" in caution) == (key == "Ctrl+H")
    user.press("Alt+Left")
    assert not user.space.shown_reader
    user.press("Alt+Right")
    assert user.wait(lambda: shown(user)).url == link
    assert user.space.shown_reader.views.caution == caution


def test_back_returns_to_the_drawn_page(user, services, link):
    reader = read(user, f"{services.url}/paper")
    user.press("Alt+D")
    sheets = reader.views.pages.sheets
    user.wait(lambda: sheets.count)
    sheets.go_to(3)
    read(user, link)
    user.press("Alt+Left")
    user.wait(lambda: sheets.isVisible() and sheets.page == 3)


def test_a_kept_copy_says_what_it_lacks_and_offers_to_fetch_it(user, launch, services, link):
    user.engine.settings_file.change({"read-private-addresses": True})
    read(user, f"{services.url}/paper")
    again = restart(launch, user)
    for key, said in (("Alt+A", "only the text that you see"), ("Alt+D", "only the PDF's text")):
        again.press(key)
        again.told(said)
    again.click("Fetch it")
    again.wait(lambda: shown(again) and shown(again).can_be_drawn)
    assert len(services.asked("paper")) == 2


def test_words_that_were_sought_in_private_show_in_no_other_tab(user, link):
    reader = read(user, link)
    user.press("Ctrl+Shift+N")
    read(user, link)
    user.press("Ctrl+F")
    user.type("secret")
    assert reader.views.finder.words.text() == "secret"
    user.press("Ctrl+Tab", "Ctrl+F")
    assert reader.views.finder.isVisible() and not reader.views.finder.words.text()


def test_leaving_private_mode_keeps_the_page_that_it_covered(user, link):
    read(user, link)
    user.press("Ctrl+Shift+P")
    user.search("secret")
    user.press("Ctrl+Shift+P")
    assert user.wait(lambda: shown(user)).url == link and "secret" not in user.reads()


def follow_from_saved(user, link):
    """Saves the page, opens it on Saved, and goes on from there to one that is not saved."""
    user.engine.settings_file.change({"read-private-addresses": True})
    user.result_of(user.engine.library.save(user.result_of(user.engine.reader.read(link))))
    user.press("Ctrl+J")
    user.wait(lambda: user.space.saved.list.model.items)
    user.press("Down", "Return")
    user.wait(lambda: shown(user) and user.space.shown_reader.has_keyboard())
    user.space.shown_reader.article.followed.emit(f"{link}/further")
    user.wait(lambda: shown(user) and shown(user).url.endswith("further"))


@pytest.mark.parametrize("keys", [(), ("Esc",)])
def test_what_a_private_tab_read_on_saved_is_in_no_other_tab(user, link, keys):
    user.press("Ctrl+Shift+N")
    follow_from_saved(user, link)
    user.press(*keys, "Ctrl+Tab", "Ctrl+J", "Alt+Right")
    page = user.space.saved.reader.page
    assert not (page and page.url.endswith("further"))


def test_forward_on_saved_brings_back_no_forgotten_page(user, link):
    follow_from_saved(user, link)
    [further] = user.wait(
        lambda: [e for e in user.result_of(user.engine.library.pages_read()) if e.url != link]
    )
    user.press("Alt+Left")
    user.space.forgetting.forget_page(further)
    user.told("Forgot")
    user.press("Alt+Right")
    assert user.space.saved.reader.page.url == link


def test_forward_brings_back_no_page_that_was_deleted_on_saved(user, link):
    user.result_of(user.engine.library.save(read(user, link).page))
    user.press("Esc", "Ctrl+J")
    user.wait(lambda: user.space.saved.list.model.items)
    user.press("Down", "Del")
    user.told("The page is deleted")
    user.wait(lambda: not user.space.saved.list.model.items)
    user.press("Alt+Right")
    assert not user.space.shown_reader


def test_show_everything_on_a_copy_leaves_its_pictures_waiting(user, launch, link):
    user.result_of(user.engine.library.save(read(user, link).page))
    page = press_and_wait(restart(launch, user), "Alt+A")
    assert page.everything and page.pictures_wait
