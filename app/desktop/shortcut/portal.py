"""The global shortcut on Wayland: the desktop's GlobalShortcuts portal, over D-Bus.

The desktop asks the user and has the last word on the key. The session, and with it the shortcut,
ends when the connection closes.
"""

import asyncio
import contextlib
import os
from collections import deque
from typing import Any

from jeepney import (
    AuthenticationError,
    DBusAddress,
    DBusErrorResponse,
    HeaderFields,
    MatchRule,
    Message,
    MessageType,
    message_bus,
    new_method_call,
)
from jeepney.io.asyncio import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from app.desktop import APP_ID
from app.desktop.shortcut.keys import Bound, Key, NoShortcut, Pressed

PORTAL, PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
SHORTCUTS = DBusAddress(PATH, PORTAL, "org.freedesktop.portal.GlobalShortcuts")
REGISTRY = DBusAddress(PATH, PORTAL, "org.freedesktop.host.portal.Registry")
ANSWER_WITHIN = 25  # seconds, as is usual on D-Bus; the user's own answer has no limit
NO_PORTAL = "This Wayland desktop offers programs no global shortcuts."
ENDED = "The desktop has ended Seekpane's global shortcut."
_MISSING = ("ServiceUnknown", "NameHasNoOwner", "UnknownMethod", "UnknownInterface")
_MODIFIERS = {"Ctrl": "CTRL", "Alt": "ALT", "Shift": "SHIFT", "Meta": "LOGO"}

Variants = dict[str, tuple[str, Any]]  # D-Bus's a{sv}: each value follows its signature


async def hold(key: Key, pressed: Pressed, bound: Bound) -> None:
    try:
        # A connection of its own, because the portal takes an app id only once on each.
        async with asyncio.timeout(ANSWER_WITHIN):
            connection = await open_dbus_connection("SESSION")
    except (KeyError, ValueError, RuntimeError, OSError, EOFError, AuthenticationError) as error:
        raise NoShortcut(NO_PORTAL) from error  # there is no session bus
    try:
        await _bind_and_listen(_Portal(connection), key, pressed, bound)
    except DBusErrorResponse as error:
        if error.name.endswith(_MISSING):
            raise NoShortcut(NO_PORTAL) from error
        said = str(error.data[0] if error.data else error.name).rstrip(".")
        raise NoShortcut(f"The desktop refused the shortcut: {said}.") from error
    except TimeoutError as error:
        raise NoShortcut("The desktop did not answer the request for a shortcut.") from error
    except (OSError, EOFError) as error:
        raise NoShortcut(ENDED) from error
    finally:
        connection.writer.close()


async def _bind_and_listen(portal: "_Portal", key: Key, pressed: Pressed, bound: Bound) -> None:
    await portal.introduce()
    options = {"handle_token": _token(), "session_handle_token": _token()}
    session = (await portal.request("CreateSession", "a{sv}", options))["session_handle"][1]
    trigger = "+".join((*(_MODIFIERS[each] for each in key.modifiers), key.keysym))
    # The desktop remembers the key of an id, and would ignore a new choice under the old id.
    shortcut = f"toggle-{trigger}"
    wanted = {"description": ("s", "Show or hide Seekpane"), "preferred_trigger": ("s", trigger)}
    arguments = (session, [(shortcut, wanted)], "", {"handle_token": _token()})
    granted = await portal.request("BindShortcuts", "oa(sa{sv})sa{sv}", *arguments)
    listed = dict(granted.get("shortcuts", ("", []))[1])
    if shortcut not in listed:
        raise NoShortcut("The desktop did not grant the shortcut.")
    bound(_name_of_key(listed[shortcut]))
    while True:
        name, path, body = await portal.next_signal()
        if name == "Activated" and body[:2] == (session, shortcut):
            pressed(body[3].get("activation_token", ("s", ""))[1])
        elif name == "ShortcutsChanged" and body[0] == session:
            bound(_name_of_key(dict(body[1]).get(shortcut, {})))
        elif name == "Closed" and path == session:
            raise NoShortcut(ENDED)


def _name_of_key(shortcut: Variants) -> str:
    """Some desktops accept a shortcut with no key, and leave that to their own settings."""
    name: str = shortcut.get("trigger_description", ("s", ""))[1]
    return name or "The desktop has named no key yet. The one that you choose in its settings"


def _token() -> tuple[str, str]:
    return "s", f"seekpane_{os.urandom(8).hex()}"


class _Portal:
    """Calls to the portal, one at a time. Signals that come during a call are kept for later."""

    def __init__(self, connection: DBusConnection) -> None:
        self._connection = connection
        self._signals: deque[Message] = deque()

    async def introduce(self) -> None:
        # Portals before 1.19.4 have no registry, and need no app id.
        with contextlib.suppress(DBusErrorResponse):
            await self._call(new_method_call(REGISTRY, "Register", "sa{sv}", (APP_ID, {})))
        owner = MatchRule(type="signal", sender=message_bus.bus_name, member="NameOwnerChanged")
        owner.add_arg_condition(0, PORTAL)
        for rule in (MatchRule(type="signal", sender=PORTAL), owner):
            await self._call(message_bus.AddMatch(rule))

    async def request(self, method: str, signature: str, *arguments: object) -> Variants:
        """The call returns only a handle. The answer follows as a signal from that handle."""
        [handle] = await self._call(new_method_call(SHORTCUTS, method, signature, arguments))
        while True:
            name, path, body = await self.next_signal()
            if (name, path) == ("Response", handle):
                break
        if body[0] != 0:  # 1 if the user declined, and 2 for anything else
            raise NoShortcut("The desktop did not grant the shortcut.")
        return dict(body[1])

    async def next_signal(self) -> tuple[str, str, Any]:
        """Its name, its path and its arguments."""
        while not self._signals:
            await self._receive()
        signal = self._signals.popleft()
        name = signal.header.fields[HeaderFields.member]
        if name == "NameOwnerChanged" and signal.body[1]:  # the portal has stopped
            raise NoShortcut(ENDED)
        return name, signal.header.fields[HeaderFields.path], signal.body

    async def _call(self, call: Message) -> Any:
        serial = next(self._connection.outgoing_serial)
        async with asyncio.timeout(ANSWER_WITHIN):
            await self._connection.send(call, serial=serial)
            while True:
                reply = await self._receive()
                if reply.header.fields.get(HeaderFields.reply_serial) == serial:
                    return unwrap_msg(reply)

    async def _receive(self) -> Message:
        message = await self._connection.receive()
        if message.header.message_type is MessageType.signal:
            self._signals.append(message)
        return message
