"""The window's asyncio loop runs ready callbacks together, and still shares the thread with Qt."""

import asyncio

from PySide6.QtCore import QEventLoop, QTimer

from app.desktop.loop import Loop


def test_callbacks_run_in_order_past_a_cancelled_and_a_failing_one(qtbot, loop):
    ran, errors = [], []
    loop.set_exception_handler(lambda _, context: errors.append(type(context["exception"])))
    loop.call_soon(lambda: 1 / 0)
    handles = [loop.call_soon(ran.append, number) for number in range(20_000)]  # many turns' worth
    handles[7].cancel()
    qtbot.waitUntil(lambda: 19_999 in ran)
    assert ran == [number for number in range(20_000) if number != 7]
    assert errors == [ZeroDivisionError]


def test_a_task_that_never_waits_does_not_starve_qt(qtbot, loop):
    fired = []

    async def spin():
        QTimer.singleShot(0, lambda: fired.append(True))
        for _ in range(200_000):
            if fired:
                return "Qt had its turn"
            await asyncio.sleep(0)
        return "starved"

    task = loop.create_task(spin())
    qtbot.waitUntil(task.done)
    assert task.result() == "Qt had its turn"


def test_a_nested_qt_loop_does_not_hold_up_the_other_callbacks(qtbot, loop):
    nested, codes = QEventLoop(), []
    QTimer.singleShot(3000, nested, lambda: nested.exit(1))
    loop.call_soon(lambda: codes.append(nested.exec()))
    loop.call_soon(nested.exit, 0)
    qtbot.waitUntil(lambda: bool(codes))
    assert codes == [0]


def test_nothing_runs_once_it_is_closed(qtbot, qapp):
    loop, ran = Loop(qapp), []
    loop.call_soon(ran.append, "late")
    loop.close()
    qtbot.wait(20)
    assert ran == []
