"""Connections grouped into phones, with the names and advice that people see."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from engine.base.errors import UsageError
from engine.base.text import clean, dotted
from engine.phone.adb.devices import Device

NO_PHONES = "No phone is attached. Plug one in with USB debugging on, or connect over Wi-Fi."

_HINTS = {
    "device": "",
    "gone": "{phone} is not attached. Plug it in, or untick it.",
    "unauthorized": "{phone} has not authorised this computer. Unlock it and tap Allow.",
    "authorizing": "{phone} is being authorised. Wait a moment.",
    "connecting": "{phone} is connecting. Wait a moment.",
    "offline": "{phone} is offline. Replug it, or switch its debugging off and on.",
    "no permissions": "You may not use its USB port. Add udev rules for Android, join the "
    "plugdev group, and replug it.",
}
GONE = "gone"  # the state of a phone that the user has ticked, and that is not attached
_BRIEFLY = {
    "unauthorized": "tap Allow",
    "no permissions": "no access to its USB port",
    GONE: "not attached",
}
_SHARED_SERIALS = ("", "unknown", "0123456789ABCDEF")  # what unprovisioned phones all say


class Way(StrEnum):
    """How a link reaches a phone."""

    ADB = "adb"
    KDE_CONNECT = "kdeconnect"
    NTFY = "ntfy"


@dataclass(frozen=True)
class Phone:
    id: str  # the same after replugging, and over USB or Wi-Fi
    devices: tuple[Device, ...]  # the best connection first
    nickname: str = ""
    android: str = ""  # its version, once it has said
    way: Way = Way.ADB
    has_twin: bool = False  # another phone has the same name

    @property
    def device(self) -> Device:
        return self.devices[0]

    @property
    def ready(self) -> bool:
        return self.device.ready

    @property
    def model(self) -> str:
        return next((each.model for each in self.devices if each.model), "")

    @property
    def name(self) -> str:
        name = self.nickname or self.model or self.device.serial
        return f"{name} (…{self.id[-4:]})" if self.has_twin else name

    @property
    def facts(self) -> str:
        """What tells it from another of its model."""
        serial = f"…{self.id[-6:]}" if len(self.id) > 8 else self.id
        own = (self.nickname and self.model, serial, self.android and f"Android {self.android}")
        return dotted(*own, self.connection) if self.way is Way.ADB else self.connection

    @property
    def trouble(self) -> str:
        """`hint` in a few words."""
        return "" if self.ready else _BRIEFLY.get(self.device.state, self.device.state)

    @property
    def is_phantom(self) -> bool:
        """Whether it is the false emulator that adb lists when any program uses port 5555."""
        return self.device.state == "offline" and self.device.serial.startswith("emulator-")

    @property
    def connection(self) -> str:
        if self.way is not Way.ADB or self.device.state == GONE:
            return {Way.KDE_CONNECT: "KDE Connect", Way.NTFY: "Notification"}.get(self.way, "")
        usable = [each for each in self.devices if each.ready] or self.devices
        return " + ".join(dict.fromkeys("Wi-Fi" if each.wireless else "USB" for each in usable))

    @property
    def hint(self) -> str:
        return self.hint_about("It")

    def hint_about(self, subject: str) -> str:
        """Says what keeps the phone from being used, and calls it `subject`."""
        hint = _HINTS.get(self.device.state, "{phone} is in {state} mode. Start Android on it.")
        return hint.format(phone=subject, state=self.device.state)

    @property
    def names(self) -> str:
        return " / ".join(filter(None, (self.nickname, self.model)))

    @property
    def summary(self) -> str:
        android = self.android and f"Android {self.android}"
        return dotted(self.id, self.names, android, self.connection, self.device.state, self.hint)

    def as_data(self) -> dict[str, str | None]:
        return {
            "id": self.id,
            "serial": self.device.serial,
            "nickname": self.nickname or None,
            "model": self.model or None,
            "state": self.device.state,
            "hint": self.hint or None,
            "connection": self.connection,
            "android": self.android or None,
            "way": self.way.value,
        }


@dataclass(frozen=True)
class PhoneList:
    phones: tuple[Phone, ...] = ()
    problem: str = ""  # why there is no list

    @property
    def by_default(self) -> list[Phone]:
        """The phones that a push may choose when none is named: only those with debugging."""
        debugging = [each for each in self.phones if each.way is Way.ADB]
        return [each for each in debugging if not each.is_phantom] or debugging

    @property
    def without_asking(self) -> list[Phone]:
        """The phone to use when none is ticked. It is empty if there is a choice to make."""
        return self.by_default if len(self.by_default) == 1 else []

    def with_id(self, phone: str) -> Phone | None:
        return next((each for each in self.phones if each.id == phone), None)

    def named(self, name: str) -> Phone | None:
        """Finds phones by id, serial or nickname, or else by any name that is shown."""
        return self.identified(name) or self._only(
            name, lambda each: (each.name, each.model, each.names)
        )

    def identified(self, name: str) -> Phone | None:
        """Finds phones by id, serial or nickname."""
        return self._only(
            name, lambda each: (each.id, each.nickname, *(d.serial for d in each.devices))
        )

    def _only(self, name: str, names_of: Callable[[Phone], Iterable[str]]) -> Phone | None:
        wanted = _comparable(name)
        found = [e for e in self.phones if wanted and wanted in map(_comparable, names_of(e))]
        if len(found) > 1:
            ids = ", ".join(phone.id for phone in found)
            raise UsageError(f"“{name}” fits {len(found)} phones. Use one of their ids: {ids}.")
        return found[0] if found else None


def _comparable(name: str) -> str:
    """A name for comparing. adb writes "Pixel 8" as Pixel_8, and people type "…" as dots."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def described(phone: str, name: str, state: str = "device", way: Way = Way.ADB) -> Phone:
    """A phone of which only an id and a name are known."""
    return Phone(phone, (Device(phone, state, name),), way=way)


def told_apart(phones: Sequence[Phone]) -> tuple[Phone, ...]:
    names = Counter(each.name for each in phones)
    return tuple(replace(each, has_twin=names[each.name] > 1) for each in phones)


def group(
    devices: Sequence[Device], hardware: Mapping[str, str], nicknames: Mapping[str, str]
) -> tuple[Phone, ...]:
    """Groups connections into phones. `hardware` maps adb's serials to ro.serialno."""
    wired = [each for each in devices if not each.wireless]
    repeats = Counter(each.serial for each in wired)
    rows: dict[str, list[Device]] = {}
    for each in wired:  # two cables are two phones, whatever their serials say
        suffix = f"@{each.usb or each.transport}" if repeats[each.serial] > 1 else ""
        rows.setdefault(each.serial + suffix, []).append(each)
    owners = {hardware.get(d.serial, d.serial): d.serial for d in wired if repeats[d.serial] == 1}
    for each in devices:
        if each.wireless:
            number = hardware.get(each.serial, "")
            shared = number in _SHARED_SERIALS or repeats[number] > 1
            rows.setdefault(each.serial if shared else owners.get(number, number), []).append(each)
    return tuple(
        Phone(key, tuple(sorted(row, key=lambda d: not d.ready)), clean(nicknames.get(key)))
        for key, row in sorted(rows.items())
    )
