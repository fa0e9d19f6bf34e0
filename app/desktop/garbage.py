"""Garbage is collected on the GUI thread alone.

Python would collect on whichever thread happens to allocate, and a Qt object that is destroyed on
a worker thread crashes the program.
"""

import gc
from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, QTimer

EVERY_MS = 500
NEW_OBJECTS = 2000  # fewer are not worth a collection
# Going through the old objects too takes long beside a large reply. So that waits for this many
# quiet turns, or for this many collections of the young ones.
QUIET_TURNS, MOST_YOUNG = 10, 60


def hold() -> None:
    """Call before the first thread starts."""
    gc.disable()


def collect_beside(owner: QObject, afterwards: Callable[[], None]) -> None:
    """`afterwards` is called a turn after each full collection."""
    gc.freeze()  # going through all that was imported would hold up a search
    timer = QTimer(owner, interval=EVERY_MS)
    turns = _turns(afterwards)
    timer.timeout.connect(lambda: next(turns))
    timer.start()


def _turns(afterwards: Callable[[], None]) -> Iterator[None]:
    young = quiet = 0
    while True:
        quiet += 1
        if gc.get_count()[0] > NEW_OBJECTS:
            gc.collect(1)
            young, quiet = young + 1, 0
        if young and (quiet >= QUIET_TURNS or young >= MOST_YOUNG):
            gc.collect()
            young = 0
            yield
            afterwards()
        yield
