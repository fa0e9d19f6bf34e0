"""A stand-in for the desktop's GlobalShortcuts portal, on a private bus."""

import contextlib
import subprocess
import threading

from jeepney import (
    DBusAddress,
    HeaderFields,
    MessageType,
    message_bus,
    new_error,
    new_method_return,
    new_signal,
)
from jeepney.io.threading import ReceiveStopped, open_dbus_connection

from tests.support.keyring import _BUS

PATH = "/org/freedesktop/portal/desktop"
SESSION = f"{PATH}/session/one"


@contextlib.contextmanager
def private_bus(folder):
    """Yields its address."""
    (folder / "bus.conf").write_text(_BUS)
    command = ["dbus-daemon", f"--config-file={folder}/bus.conf", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as bus:
        try:
            yield bus.stdout.readline().decode().strip()
        finally:
            bus.kill()


class Portal:
    """Like version 1.21, it refuses a program that has given no app id."""

    def __init__(self, address):
        self.app_ids = {}  # by connection
        self.wanted = None  # the shortcut's id and options, once it has been asked for
        self._connection = open_dbus_connection(address)
        self._connection.send(message_bus.RequestName("org.freedesktop.portal.Desktop"))
        while self._connection.receive(timeout=30).body != (1,):
            pass
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def answer(self, code=0, key=""):
        """As the user does in the desktop's dialog: 0 accepts, and 1 declines."""
        granted = [(self.wanted[0], {"trigger_description": ("s", key)})]
        self._respond("bind", code, {} if code else {"shortcuts": ("a(sa{sv})", granted)})

    def press(self, token=""):
        body = (SESSION, self.wanted[0], 0, {"activation_token": ("s", token)})
        self._emit(PATH, "GlobalShortcuts", "Activated", "osta{sv}", body)

    def close(self):
        if self._thread.is_alive():
            self._connection.interrupt()
            self._thread.join()
            self._connection.close()

    def _serve(self):
        with contextlib.suppress(ReceiveStopped):
            while True:
                message = self._connection.receive()
                if message.header.message_type is MessageType.method_call:
                    self._take(message)

    def _take(self, call):
        send, fields = self._connection.send, call.header.fields
        method, caller = fields[HeaderFields.member], fields[HeaderFields.sender]
        asked = (method, fields.get(HeaderFields.signature))
        if asked == ("Register", "sa{sv}"):
            self.app_ids[caller] = call.body[0]
            send(new_method_return(call))
        elif asked == ("CreateSession", "a{sv}") and caller in self.app_ids:
            self._caller = caller
            # The signal may overtake the reply that names its handle.
            self._respond("create", 0, {"session_handle": ("s", SESSION)})
            send(new_method_return(call, "o", (f"{PATH}/request/create",)))
        elif asked == ("BindShortcuts", "oa(sa{sv})sa{sv}") and call.body[0] == SESSION:
            send(new_method_return(call, "o", (f"{PATH}/request/bind",)))
            [self.wanted] = call.body[1]
        else:
            send(new_error(call, "org.freedesktop.DBus.Error.UnknownMethod"))

    def _respond(self, request, code, results):
        self._emit(f"{PATH}/request/{request}", "Request", "Response", "ua{sv}", (code, results))

    def _emit(self, path, interface, name, signature, body):
        source = DBusAddress(path, interface=f"org.freedesktop.portal.{interface}")
        signal = new_signal(source, name, signature, body)
        signal.header.fields[HeaderFields.destination] = self._caller
        self._connection.send(signal)
