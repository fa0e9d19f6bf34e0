"""asyncio inside Qt's event loop."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextvars import Context

import qasync
from PySide6.QtCore import QCoreApplication, QTimer

from engine.base.threads import DaemonExecutor

LONGEST_TURN = 0.004  # seconds of callbacks, before Qt gets to paint and to read input


class Loop(qasync.QEventLoop):  # type: ignore[misc]  # qasync has no types
    """qasync spends a Qt timer on each callback, and a search makes over a hundred. Here, those
    that are ready share one."""

    def __init__(self, app: QCoreApplication) -> None:
        self._due: deque[asyncio.Handle] = deque()
        self._turn = QTimer(singleShot=True, interval=0)
        self._turn.timeout.connect(self._take_turn)
        super().__init__(app)
        self.set_default_executor(DaemonExecutor())

    def call_soon(
        self, callback: Callable[..., object], *args: object, context: Context | None = None
    ) -> asyncio.Handle:
        handle = asyncio.Handle(callback, args, self, context)
        self._due.append(handle)
        if not self._turn.isActive():
            self._turn.start()
        return handle

    def _take_turn(self) -> None:
        ends = time.monotonic() + LONGEST_TURN
        if self._due and not self.is_closed():
            self._turn.start()  # first, so that the rest go on if a callback opens a nested loop
        while self._due and not self.is_closed() and time.monotonic() < ends:
            if not (handle := self._due.popleft()).cancelled():
                handle._run()
