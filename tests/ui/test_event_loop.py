import asyncio
import time

from PySide6.QtCore import QTimer


def test_callbacks_run_in_order_and_a_cancelled_one_never(loop, qtbot):
    ran = []
    handles = [loop.call_soon(ran.append, number) for number in range(4)]
    handles[1].cancel()
    loop.call_soon(loop.call_soon, ran.append, "later")
    loop.call_soon(ran.append, 4)
    qtbot.waitUntil(lambda: "later" in ran)
    assert ran == [0, 2, 3, 4, "later"]


def test_a_callback_that_fails_is_reported_and_stops_no_other(loop, qtbot):
    ran, reported = [], []
    loop.set_exception_handler(lambda _, context: reported.append(context["exception"]))
    loop.call_soon(int, "no number")
    loop.call_soon(ran.append, "next")
    qtbot.waitUntil(lambda: bool(ran))
    assert [type(each) for each in reported] == [ValueError]


def test_a_task_that_is_always_ready_does_not_shut_qt_out(loop, qtbot):
    heard = []

    async def spin():
        QTimer.singleShot(1, lambda: heard.append("Qt"))
        gives_up = time.monotonic() + 3
        while not heard and time.monotonic() < gives_up:
            await asyncio.sleep(0)
        return list(heard)

    task = loop.create_task(spin())
    qtbot.waitUntil(task.done)
    assert task.result() == ["Qt"]
