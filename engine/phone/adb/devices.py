"""The lines of `adb devices -l`."""

import re
from typing import NamedTuple

from engine.base.text import clean

# Read from the right, because a serial may hold spaces: adb-X-Y (2)._adb-tls-connect._tcp
_DETAIL = re.compile(r"\s+(usb|product|model|device|transport_id):(\S*)$")
# 863276c1	no permissions (missing udev rules? user is in the plugdev group); see [http://…]
_NO_PERMISSIONS = re.compile(r"(.+?)\s+no permissions\b")
_STATES = "device|offline|unauthorized|authorizing|connecting|recovery|rescue|sideload|bootloader"
# On macOS and with libusb the USB path is bare: R58M device 1-1 product:…
_SERIAL_STATE = re.compile(rf"(.+?)\s+({_STATES})(?: (\S+))?$|(.+?)\s+(\S+)$")


class Device(NamedTuple):
    """One connection to a phone."""

    serial: str
    state: str
    model: str = ""
    usb: str = ""
    transport: str = ""

    @property
    def ready(self) -> bool:
        return self.state == "device"

    @property
    def wireless(self) -> bool:
        return not self.usb and bool(re.search(r":[0-9]+$|\._adb[\w-]*\._tcp", self.serial))


def parse_devices(text: str) -> list[Device]:
    return [device for line in text.split("\n") if (device := _parse(line.strip()))]


def _parse(line: str) -> Device | None:
    details: dict[str, str] = {}
    while found := _DETAIL.search(line):
        details[found[1]] = found[2]
        line = line[: found.start()]
    path = ""
    if found := _NO_PERMISSIONS.match(line):
        serial, state = found[1], "no permissions"
    elif found := _SERIAL_STATE.match(line):
        serial, state, path = found[1] or found[4], found[2] or found[5], found[3] or ""
    else:
        return None
    model = details.get("model", "").replace("_", " ")
    usb, transport = details.get("usb", path), details.get("transport_id", "")
    return Device(*map(clean, (serial, state, model, usb, transport)))
