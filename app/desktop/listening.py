"""The running window's side of `instance`: it takes the wishes of later launches."""

import contextlib
import json
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from app.desktop.instance import DONE, Instance, Wish

LONGEST_WISH = 2_000_000  # bytes; JSON spells one character of a query in up to twelve


class Listener(QLocalServer):
    def __init__(self, instance: Instance, grant: Callable[[Wish], None], parent: QObject) -> None:
        super().__init__(parent)
        self._grant = grant
        self.setSocketOptions(self.SocketOption.UserAccessOption)
        self.newConnection.connect(self._accept)
        if instance.is_first:
            with contextlib.suppress(OSError):
                self.listen(instance.new_address())

    def _accept(self) -> None:
        while link := self.nextPendingConnection():
            link.setReadBufferSize(LONGEST_WISH)
            link.disconnected.connect(link.deleteLater)
            link.readyRead.connect(partial(self._read, link))
            self._read(link)

    def _read(self, link: QLocalSocket) -> None:
        if link.canReadLine():
            sent = json.loads(bytes(link.readLine().data()))
            self._grant(Wish(**{name: sent[name] for name in Wish._fields if name in sent}))
            link.write(DONE)
            link.disconnectFromServer()
