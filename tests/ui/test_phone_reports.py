"""What the window says of a send is true of that send, and leaves no phone out."""

from datetime import datetime

import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from tests.support import samples
from tests.ui.test_phones import attached, send
from ui.phones.contact_sheet import contact_sheet

LINKS = [f"https://a.example/{each}" for each in ("one", "two", "three")]


def ended(user):
    return user.qtbot.waitSignal(user.space.phones.sending.ended, timeout=15_000)


def summary(user):
    return user.space.phones_page.summary.text()


def tick_all(user, count):
    attached(user, count)
    user.press("Ctrl+P", "Ctrl+Shift+A")


@pytest.mark.parametrize("text", ["Note: buy milk", "file:///etc/hosts", ""])
def test_a_refused_send_takes_the_place_of_the_last_summary(adb, user, text):
    phones = adb.attach(), adb.attach()
    tick_all(user, 2)
    with ended(user):  # the first send is still looking at the screens when the second is refused
        send(user, LINKS[0])
        user.wait(lambda: summary(user) == "2 of 2 opened")
        send(user, text)
    assert "sent" in summary(user) and "2 of 2" not in user.reads()
    assert [len(each.opened) for each in phones] == [1, 1]


def test_a_refused_query_and_a_cancelled_question_leave_no_old_success(adb, user):
    adb.attach()
    tick_all(user, 1)
    with ended(user):
        send(user, LINKS[0])
    user.press("Ctrl+L", "Ctrl+Return")
    user.wait(lambda: "query is empty" in summary(user))
    with ended(user):
        send(user, LINKS[0])
    send(user, "localhost:3000")
    user.dialog("Send").reject()
    assert summary(user) == ""


def test_a_phone_that_is_lost_between_links_is_counted_and_gets_the_rest_on_retry(
    adb, user, monkeypatch
):
    stays, lost = adb.attach(), adb.attach(model="Lost")
    tick_all(user, 2)
    push = user.engine.courier.push

    async def unplug_after_the_first(phone, target, *more):
        delivery = await push(phone, target, *more)
        if (phone.name, target.url) == ("Lost", LINKS[0]):
            adb.detach(lost)
        return delivery

    monkeypatch.setattr(user.engine.courier, "push", unplug_after_the_first)
    with ended(user):
        user.space.phones.sending.send_links(LINKS)
    assert summary(user) == "Lost took 1 of 3 links. Phones: 1 of 2 opened; Lost: not attached"
    adb.attach(lost)
    user.wait(lambda: all(each.ready for each in user.space.phones.model.items))
    with ended(user):
        user.click("Retry 1 failed")
    assert [url for url, _ in lost.opened] == [url for url, _ in stays.opened] == LINKS


def test_a_later_link_does_not_hide_one_that_failed(adb, user):
    phone = adb.attach(drops_on="a.example/two")
    tick_all(user, 1)
    with ended(user):
        user.space.phones.sending.send_links(LINKS)
    assert user.told().startswith("Pixel 8 took 1 of 3 links. It is not known whether")
    assert "Retry 1 failed" in user.buttons()
    assert LINKS[2] not in dict(phone.opened)


def test_a_later_send_does_not_hide_a_failure_that_came_while_it_waited(adb, user):
    phone = adb.attach(drops_on="a.example/one")
    tick_all(user, 1)
    send(user, LINKS[0])
    send(user, LINKS[1])
    user.wait(lambda: f"Opened Chrome → {LINKS[1]}" in summary(user))
    assert user.told().startswith("An earlier send failed: It is not known whether")
    phone.drops_on = None
    user.click("Retry 1 failed")
    user.wait(lambda: summary(user) == f"Opened Chrome → {LINKS[0]}")


def test_the_contact_sheet_has_every_phone_with_its_link_and_the_time(adb, user):
    adb.attach(screen=samples.png(1, 120, 240))
    adb.attach(model="Kiosk", handlers=(), screen=samples.png(2, 120, 240))
    secure = adb.attach(model="Secure")
    tick_all(user, 3)
    with ended(user):
        send(user, "https://me:secret@a.example/one")
    began = datetime.now().astimezone()
    user.click("Screenshots")
    user.told("1 of 3 phones gave no screenshot")
    user.press("Ctrl+Shift+A")
    adb.detach(secure)
    attached(user, 2)
    with ended(user):
        user.space.phones.model.toggle("SIM1")
        send(user, LINKS[1])
    user.click("Copy the contact sheet")
    user.told("Copied")
    good, kiosk, failed = panels = list(user.space.phones.shots.panels.values())
    assert good.caption.endswith(f"Last link opened: {LINKS[0]}")
    assert kiosk.caption.endswith(f"Last link failed (no browser opened it): {LINKS[0]}")
    assert failed.caption.startswith("Secure") and "Secure" in failed.failure
    assert good.time >= began and f"{good.time:%Y-%m-%d %H:%M}" in good.caption
    sheet = QApplication.clipboard().image().convertToFormat(QImage.Format.Format_RGB32)
    assert sheet == contact_sheet(panels)
    assert sheet != contact_sheet([good, kiosk, failed._replace(failure="Another reason")])
    assert sheet != contact_sheet([good._replace(link="Another link"), kiosk, failed])


def test_leaving_private_mode_leaves_no_link_or_screenshot_on_the_page(adb, user):
    adb.attach(screen=samples.png(1, 120, 240))
    tick_all(user, 1)
    user.press("Ctrl+Shift+P")
    with ended(user):
        send(user, LINKS[0])
    user.click("Screenshots")
    user.wait(lambda: user.space.phones.shots.taken)
    user.press("Ctrl+Shift+P")
    assert LINKS[0] not in user.reads()
    assert "Copy the contact sheet" not in user.buttons()


@pytest.mark.parametrize("way", ["dropped", "copied"])
def test_an_app_link_that_someone_else_may_have_written_is_not_sent(adb, user, way):
    phone = adb.attach()
    attached(user, 1)
    if way == "dropped":
        user.drop(text="shop://pay/1")
    else:
        QApplication.clipboard().setText("shop://pay/1")
        user.press("Ctrl+Shift+V")
    assert "not an http or https link" in user.told()
    assert not phone.opened
