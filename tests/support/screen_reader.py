"""A client of AT-SPI, which is how a screen reader sees a Linux desktop. Its buses are private."""

import contextlib
from collections import deque
from dataclasses import dataclass

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, Properties, message_bus
from jeepney import new_method_call as method
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from tests.support.desktop import until
from tests.support.portal import private_bus

LAUNCHER = "/usr/libexec/at-spi-bus-launcher"
REGISTRY = "org.a11y.atspi.Registry"
CHECKED, FOCUSABLE, FOCUSED, SHOWING = 4, 11, 12, 25  # bits of an object's state


@dataclass
class Seen:
    target: DBusAddress
    role: str
    name: str
    description: str
    state: int
    children: list

    def has(self, state):
        return bool(self.state >> state & 1)

    def walk(self, path=()):
        """Each part, with the words of the way to it."""
        path = (*path, f"{self.role} {self.name}".strip())
        yield self, " > ".join(path)
        for child in self.children:
            yield from child.walk(path)


class ScreenReader:
    def __init__(self, desktop):
        self._stack = stack = contextlib.ExitStack()
        self.env = {"DBUS_SESSION_BUS_ADDRESS": stack.enter_context(private_bus(desktop.folder))}
        options = ("--launch-immediately", "--a11y=1", "--screen-reader=1")
        launcher = desktop.start(LAUNCHER, *options, GSETTINGS_BACKEND="memory", **self.env)
        stack.callback(launcher.terminate)
        with open_dbus_connection(self.env["DBUS_SESSION_BUS_ADDRESS"]) as session:
            until(lambda: _ask(session, message_bus.NameHasOwner("org.a11y.Bus")))
            bus = DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus")
            address = _ask(session, method(bus, "GetAddress"))
        self._bus = stack.enter_context(open_dbus_connection(address))
        rule = MatchRule(type="signal", member="Announcement")
        self._heard = stack.enter_context(self._bus.filter(rule, queue=deque()))
        _ask(self._bus, message_bus.AddMatch(rule))
        registry = DBusAddress("/org/a11y/atspi/registry", REGISTRY, REGISTRY)
        _ask(self._bus, method(registry, "RegisterEvent", "sass", ("object:", [], "")))

    def look(self):
        """All that is on the screen. None if a part went away while it was being read."""
        with contextlib.suppress(DBusErrorResponse):
            return self._read(REGISTRY, "/org/a11y/atspi/accessible/root", depth=0)

    def find(self, role, words):
        """Waits for a part of that role with these words in its name."""
        return self._first(lambda each, _: each.role == role and words in each.name)

    def text_of(self, name):
        part = self._first(lambda each, _: each.name == name)
        text = part.target.with_interface("org.a11y.atspi.Text")
        return _ask(self._bus, method(text, "GetText", "ii", (0, -1)))

    def press(self, name, inside=""):
        """A button. If it is one that stays down, this waits until it is."""

        def is_it(each, way):
            return each.role in ("push button", "check box") and each.name == name and inside in way

        part = self._first(is_it)
        action = part.target.with_interface("org.a11y.atspi.Action")
        if not part.has(CHECKED):
            assert _ask(self._bus, method(action, "DoAction", "i", (0,)))
        if part.role == "check box":
            self._first(lambda each, way: is_it(each, way) and each.has(CHECKED))

    @property
    def announced(self):
        _ask(self._bus, message_bus.GetId())  # signals are taken in on the way to its answer
        return [each.body[3][1] for each in self._heard]

    def close(self):
        self._stack.close()

    def _first(self, fits):
        def found():
            parts = screen.walk() if (screen := self.look()) else ()
            return next((each for each, way in parts if fits(each, way)), None)

        return until(found, pause=0.2)

    def _read(self, program, path, depth):
        target = DBusAddress(path, program, "org.a11y.atspi.Accessible")
        state = _ask(self._bus, method(target, "GetState"))[0]
        if depth > 1 and not state >> SHOWING & 1:  # the desktop and a program have no such state
            return None
        inside = _ask(self._bus, method(target, "GetChildren"))
        return Seen(
            target,
            _ask(self._bus, method(target, "GetRoleName")),
            _ask(self._bus, Properties(target).get("Name"))[1],
            _ask(self._bus, Properties(target).get("Description"))[1],
            state,
            list(filter(None, (self._read(*each, depth + 1) for each in inside))),
        )


def _ask(connection, message):
    return next(iter(unwrap_msg(connection.send_and_get_reply(message, timeout=30))), None)
