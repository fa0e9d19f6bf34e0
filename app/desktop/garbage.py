"""Garbage is collected on the GUI thread alone.

Python would collect on whichever thread happens to allocate, and a Qt object that is destroyed on
a worker thread crashes the program.
"""

import gc

from PySide6.QtCore import QObject, QTimer

EVERY_MS = 500
NEW_OBJECTS = 2000  # fewer are not worth a collection


def hold() -> None:
    """Call before the first thread starts."""
    gc.disable()


def collect_beside(owner: QObject) -> None:
    gc.freeze()  # going through all that was imported would hold up a search
    timer = QTimer(owner, interval=EVERY_MS)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    if gc.get_count()[0] > NEW_OBJECTS:
        gc.collect()
