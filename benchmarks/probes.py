"""What a scene watches and does in the window."""

import asyncio
import time
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer

from ui.results.delegate import ResultDelegate


class Stalls:
    """The longest time, in ms, that a 1 ms timer on the GUI thread was kept waiting."""

    def __enter__(self):
        self.longest, self._last = 0, time.monotonic()
        self._timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start()
        return self

    def __exit__(self, *_):
        self._beat()
        self._timer.stop()

    def _beat(self):
        now = time.monotonic()
        self.longest, self._last = max(self.longest, (now - self._last) * 1000), now


def note_first_rows():
    """Returns a dict that gains, for each query, when its first row had been painted."""
    painted, paint = {}, ResultDelegate.paint

    def paint_and_note(self, painter, option, index):
        paint(self, painter, option, index)
        painted.setdefault(self._model.words, time.monotonic())

    ResultDelegate.paint = paint_and_note
    return painted


def note_paints(view, is_wanted):
    """Returns a list that gains the time of each painting of the view while `is_wanted()`."""
    times = []

    class Watcher(QObject):
        def eventFilter(self, _, event):
            if event.type() is QEvent.Type.Paint and is_wanted():
                QTimer.singleShot(0, lambda: times.append(time.monotonic()))
            return False

    view.installEventFilter(Watcher(view))
    return times


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.005)


def start(space, text):
    query = space.frame.bar.query
    query.setText(text)
    query.searched.emit()


async def press_enter(space, text):
    """Returns the time of the key. As for a person, the words are painted in the box first."""
    space.frame.bar.query.setText(text)
    await asyncio.sleep(0.05)
    pressed = time.monotonic()
    space.frame.bar.query.searched.emit()
    return pressed


async def type_slowly(space, text, seconds):
    query = space.frame.bar.query
    query.clear()
    for character in text:
        query.insert(character)
        await asyncio.sleep(seconds / len(text))


async def search(space, text):
    start(space, text)
    await until(lambda: not space.tab.busy)
    assert space.tab.outcome.status == "ok", space.tab.outcome.message


def resident_mb(pid="self"):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 / 1e6


def own_memory_mb():
    """Without the pages of libraries, which the system may take back and so hide a leak."""
    _, resident, shared, *_ = map(int, Path("/proc/self/statm").read_text().split())
    return (resident - shared) * 4096 / 1e6
