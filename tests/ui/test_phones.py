import pytest
import segno
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QCheckBox

from engine.config.secret import NTFY_URL
from tests.support import samples
from tests.support.phone import CHROME, FIREFOX
from ui.phones.qr import Code


def rows(user):
    model = user.space.phones.model
    return {phone.name: model.report(phone)[0] for phone in model.items}


def attached(user, count):
    user.wait(lambda: [each.id[:3] for each in user.space.phones.model.items] == ["SIM"] * count)


def test_with_no_adb_the_panel_says_how_to_get_it_and_nothing_claims_to_be_sent(user):
    user.press("Ctrl+P")
    user.wait(lambda: "adb" in user.reads(user.space.phones_page))
    user.search()
    assert user.urls
    user.press("Ctrl+Return")
    assert user.told("Nothing was sent")
    user.click("QR code")
    image = user.dialog("QR code").findChild(Code).image
    wanted = segno.make_qr("https://www.google.com/search?q=asyncio", encoding="utf-8")
    side = range(image.width())
    drawn = [[image.pixelColor(x, y).red() == 0 for x in side] for y in side]
    assert drawn == [list(map(bool, line)) for line in wanted.matrix_iter()]


def test_plugging_authorising_and_a_restarted_server_show_by_themselves(adb, user):
    phone = adb.attach(authorised=False)
    user.wait(lambda: "tap Allow" in "".join(rows(user).values()))
    phone.tap_allow()
    user.wait(lambda: rows(user) == {"Pixel 8": "Ready"})
    attached(user, 1)
    user.press("Ctrl+P")
    user.click_row(user.space.phones_page.view, 0)
    adb.stop()
    user.wait(lambda: "not attached" in rows(user)["Pixel 8"])
    adb.start()
    adb.attach(phone)
    user.wait(lambda: rows(user) == {"Pixel 8": "Ready"})
    assert user.space.phones.model.ticked == {"SIM1"}


def test_ctrl_enter_sends_the_query_to_the_only_phone_and_searches_nothing(adb, user, services):
    phone = adb.attach()
    attached(user, 1)
    user.menu("Phone", "Search engine", "Bing")
    user.wait(lambda: user.engine.settings_file.load().phone_engine == "bing")
    user.type("a & $(b)")
    user.press("Ctrl+Return")
    assert user.told("Opened").startswith("Opened Chrome → bing search for: a & $(b)")
    assert phone.opened == [("https://www.bing.com/search?q=a%20%26%20%24%28b%29", CHROME)]
    user.search("!phone by bang")
    assert user.told("by bang")
    assert not services.seen


def test_a_result_reaches_the_ticked_phones_and_only_the_failed_one_is_retried(adb, user):
    good, bad = adb.attach(), adb.attach(model="Kiosk", packages=(FIREFOX,), handlers=())
    unticked = adb.attach(model="Other")
    attached(user, 3)
    user.press("Ctrl+P", "Space", "Down", "Space")
    user.search()
    user.press("Down", "Ctrl+Return")
    assert user.told("1 of 2 opened; Kiosk: no browser opened it")
    assert rows(user)["Pixel 8"].startswith(f"Opened Chrome → {user.urls[0]}")
    assert rows(user)["Kiosk"].startswith("No browser handled")
    bad.handlers = None
    user.press("Ctrl+P")
    user.click("Retry 1 failed")
    user.wait(lambda: rows(user)["Kiosk"].startswith("Opened Firefox"))
    assert (len(good.opened), unticked.opened) == (1, [])


def test_with_several_and_none_ticked_it_asks_which(adb, user):
    first, second = adb.attach(), adb.attach(model="Second")
    attached(user, 2)
    link = "https://a.example/?x=%7e&y='$(z)'"
    user.drop(text=link + "\r\nIts title")
    user.dialog("Send")
    user.press("Tab", "Space", "Return")
    assert user.told("Opened")
    assert (first.opened, second.opened) == ([], [(link, CHROME)])


@pytest.mark.parametrize("text", ["javascript:alert(1)", "just words", ""])
def test_what_is_no_link_is_not_sent(adb, user, text):
    phone = adb.attach()
    attached(user, 1)
    QApplication.clipboard().setText(text)
    user.press("Ctrl+Shift+V")
    assert user.told("not an http or https link")
    assert not phone.opened


def test_nickname_and_preferred_browser(adb, user):
    phone = adb.attach(packages=(CHROME, FIREFOX))
    attached(user, 1)
    user.press("Ctrl+P", "F2")
    user.dialog("Rename")
    user.type("<b>Mine</b>")
    user.press("Return")
    user.wait(lambda: "<b>Mine</b>" in rows(user))
    user.activate()
    user.menu("Phone", "Preferred browser", "Firefox")
    user.wait(lambda: user.engine.settings_file.load().phone_browsers)
    user.drop(text="https://a.example/")
    assert user.told("Opened Firefox")
    assert phone.opened == [("https://a.example/", FIREFOX)]
    user.press("F12")
    assert "am start" in user.reads(user.space.inspector)


def test_connecting_over_wifi(adb, user):
    phone = adb.phone()
    user.press("Ctrl+P")
    user.click("Connect…", user.space.phones_page.ways)
    dialog = user.dialog("Connect over Wi-Fi")
    user.press("Return")
    user.wait(lambda: "as the phone shows it" in dialog.said.text())
    user.type(phone.address)
    user.press("Return")
    user.wait(lambda: dialog.said.text() == f"Connected to {phone.address}.")
    assert user.wait(lambda: "Pixel 8" in rows(user))


def send(user, link):
    user.press("Ctrl+P")
    user.space.footer.clear()
    user.space.phones_page.link.setFocus()
    user.space.phones_page.link.setText(link)
    user.press("Return")


def test_a_ticked_phone_that_is_gone_fails_by_name_and_no_other_gets_the_link(adb, user):
    ticked, other = adb.attach(model="Ticked"), adb.attach(model="Other")
    attached(user, 2)
    user.press("Ctrl+P", "Space")
    adb.detach(ticked)
    user.wait(lambda: "not attached" in rows(user)["Ticked"])
    send(user, "https://a.example/")
    assert "“Ticked” is not attached" in user.told("Ticked")
    adb.attach(ticked)
    user.wait(lambda: rows(user)["Ticked"] == "Ready again. The last link was not sent.")
    assert other.opened == ticked.opened == []


def test_the_wall_shows_screens_and_makes_a_contact_sheet(adb, user, tmp_path):
    adb.attach(screen=samples.png(1, 120, 240))
    adb.attach(screen=samples.png(2, 120, 240), locked="true")
    adb.attach(model="Secure")
    attached(user, 3)
    user.press("Ctrl+Shift+A")
    with user.qtbot.waitSignal(user.space.phones.sending.ended, timeout=15_000):
        send(user, "a.example/cart")  # news of a late phone would cover that of the screenshots
    user.wait(lambda: "is locked" in rows(user)["Pixel 8 (…SIM2)"])
    user.click("Screenshots")
    assert user.told("1 of 3 phones gave no screenshot")
    user.click("Save the contact sheet")
    user.save_as(tmp_path / "sheet.png")
    sheet = QImage(str(tmp_path / "sheet.png"))
    assert sheet.pixelColor(100, 1000) != sheet.pixelColor(632, 1000) != sheet.pixelColor(0, 0)


def test_localhost_offers_forwarding_and_the_log_sends_again_to_the_same_phone(adb, user):
    first = adb.attach()
    attached(user, 1)
    send(user, "localhost:3000")
    user.dialog("Send")
    user.press("Return")
    user.activate()
    log = user.space.phones_page.log
    user.wait(lambda: log.sends and user.space.phones.model.ports == {"SIM1": [3000]})
    second = adb.attach(model="Second")
    attached(user, 2)
    user.space.phones.model.toggle("SIM2")
    user.click("Send again")
    user.wait(lambda: len(log.sends) == 2)
    assert (len(first.opened), second.opened) == (2, [])
    user.click("Stop forwarding")
    user.wait(lambda: not first.mappings)
    user.press("Ctrl+Shift+P")
    send(user, "shop://cart/1")
    with user.qtbot.waitSignal(user.space.phones.sending.ended, timeout=15_000):
        pass
    assert second.opened == [("shop://cart/1", None)]
    assert len(user.result_of(user.engine.courier.sends.latest())) == 2


def test_a_link_that_the_phone_cannot_reach_has_a_button_that_forwards_the_port(adb, user):
    phone = adb.attach()
    attached(user, 1)
    send(user, "localhost:3000")
    user.dialog("Send").findChild(QCheckBox).setChecked(False)
    user.press("Return")
    user.activate()
    assert "--reverse" not in user.told("and forward the port")
    user.click("Forward the port…")
    user.dialog("Send")
    user.press("Return")
    user.wait(lambda: phone.mappings and len(phone.opened) == 2)


def test_ntfy_is_set_up_in_the_window_and_what_is_sent_never_reads_as_opened(ntfy, user):
    user.press("Ctrl+P")
    user.click("Set up ntfy…")
    dialog = user.dialog("Send with ntfy")
    assert "server sees each link" in user.reads(dialog)
    dialog.server.setText(ntfy.url)
    user.click("Make a topic", dialog)
    user.wait(lambda: dialog.findChild(Code) and "ntfy" in rows(user))
    dialog.accept()
    user.activate()
    user.space.phones.model.toggle("ntfy")
    send(user, "https://a.example/")
    assert "open" not in user.told("Sent to the ntfy server").lower()
    config = user.result_of(user.engine.config.load())
    link = user.result_of(user.engine.config.with_secrets(config, [NTFY_URL])).secrets[NTFY_URL]
    topic = link.rpartition("/")[2]
    assert len(topic) > 32 and ntfy.messages(topic)[0]["click"] == "https://a.example/"


def test_a_link_typed_at_the_wall_goes_to_its_box_and_is_sent(adb, launch):
    phone, user = adb.attach(), launch()
    user.wait(lambda: [each.id for each in user.space.phones.model.items] == ["SIM1"])
    user.press("Ctrl+P")
    user.type("example.org/cart")
    user.press("Return")
    assert user.wait(lambda: phone.opened)[0][0] == "https://example.org/cart"


def test_the_log_turns_to_each_new_send_and_sends_that_again(adb, user):
    phone = adb.attach()
    attached(user, 1)
    log = user.space.phones_page.log
    for count in range(1, 4):
        send(user, f"a.example/{count}")
        user.wait(lambda count=count: len(log.sends) == count)
    user.click("Send again")
    user.wait(lambda: len(phone.opened) == 4)
    assert phone.opened[-1][0] == "https://a.example/3"


def test_del_deletes_the_chosen_send(adb, user):
    adb.attach()
    attached(user, 1)
    log = user.space.phones_page.log
    for count in (1, 2):
        send(user, f"a.example/{count}")
        user.wait(lambda count=count: len(log.sends) == count)
    user.press("Ctrl+P")
    log.table.setFocus()
    user.press("Del")
    user.wait(lambda: len(log.sends) == 1)
    assert "a.example/1" in user.reads(log) and "a.example/2" not in user.reads(log)


def test_a_screenshot_enlarges_at_a_click_and_is_marked_old_by_the_next_link(adb, user):
    adb.attach(screen=samples.png(1, 120, 240))
    adb.attach(screen=samples.png(2, 120, 240), locked="true")
    attached(user, 2)
    user.press("Ctrl+Shift+A", "Ctrl+Shift+S")
    phones = user.space.phones
    user.wait(lambda: len(phones.shots.taken) == 2)
    assert not any(shot.is_old for _, shot in phones.shots.taken)
    send(user, "a.example/next")
    assert user.told("2 of 2 opened; Pixel 8 (…SIM2): it is behind the lock screen")
    assert all(shot.is_old for _, shot in phones.shots.taken)
    user.click_row(user.space.phones_page.view, 0)
    assert "from before the last link" in user.reads(user.dialog("Screenshot"))
    assert phones.model.ticked == {"SIM1", "SIM2"}


def test_a_click_on_a_card_ticks_it(adb, user):
    adb.attach()
    attached(user, 1)
    user.press("Ctrl+P")
    user.click_row(user.space.phones_page.view, 0)
    assert user.space.phones.model.ticked == {"SIM1"}


def test_a_result_that_is_out_of_sight_is_not_offered_for_sending(user):
    user.search()
    user.press("Down")
    assert user.space.send.words == "Send result"
    user.press("Ctrl+P")
    assert user.space.send.words == "Send search"
    user.press("Ctrl+1")
    assert user.space.send.words == "Send result"


def test_a_tick_follows_a_phone_that_gives_its_serial_and_takes_the_keyboard(adb, user):
    user.press("Ctrl+P")
    phone = adb.attach(authorised=False)
    user.wait(lambda: "tap Allow" in "".join(rows(user).values()))
    assert user.space.phones_page.view.hasFocus()
    user.press("Space")
    phone.tap_allow()
    attached(user, 1)
    assert user.space.phones.model.ticked == {"SIM1"}


def test_a_retry_is_as_private_as_its_send(adb, user):
    phone = adb.attach(packages=(FIREFOX,), handlers=())
    attached(user, 1)
    user.press("Ctrl+Shift+N")
    with user.qtbot.waitSignal(user.space.phones.sending.ended, timeout=60_000):
        user.space.phones.sending.send_link("https://a.example/private")
    assert user.space.tab.private and user.space.phones.sending.failed
    user.press("Ctrl+Tab")
    phone.packages, phone.handlers = (CHROME,), None
    with user.qtbot.waitSignal(user.space.phones.sending.ended, timeout=60_000):
        user.space.phones.sending.retry()
    assert phone.opened[-1][1] == CHROME and not user.space.tab.private
    assert not user.result_of(user.engine.courier.sends.latest())


def test_screenshots_hide_keys_and_outlast_a_private_tab_that_had_no_part_in_them(adb, user):
    adb.attach(screen=samples.png(1, 120, 200))
    attached(user, 1)
    desk = user.space.phones
    user.space.test_links("https://a.example/?token=PLANTED")
    with user.qtbot.waitSignal(desk.sending.ended, timeout=60_000):
        user.click("Run")
    desk.shots.take()
    user.wait(lambda: desk.shots.taken)
    user.press("Ctrl+Shift+N", "Ctrl+W")
    [panel] = desk.shots.panels.values()
    assert panel[1].endswith("https://a.example/?token=[hidden]")
