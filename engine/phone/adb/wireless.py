"""Connecting and pairing over Wi-Fi."""

import asyncio
import os
import re
import time
from collections.abc import Callable
from typing import NamedTuple

from engine.base.errors import SeekpaneError, UsageError
from engine.base.text import clean
from engine.phone.adb.client import Adb, AdbError

DEADLINE = 15  # adb itself waits 10 s for a mute phone

_ADDRESS = re.compile(
    r"([A-Za-z0-9][\w.-]{0,250}|\[[0-9A-Za-z:.%]{2,60}\])(?::([0-9]{1,5}))?", re.ASCII
)


async def connect(adb: Adb, address: str) -> str:
    address = _checked(address, default_port=5555)
    said = await _ask(adb, f"host:connect:{address}")  # it says OKAY even when it failed
    if said.startswith(("connected to", "already connected to")):
        return f"Connected to {address}."
    if said.startswith("failed to authenticate"):
        return f"Reached {address}. Unlock the phone and tap Allow, or pair it first."
    raise SeekpaneError(
        f"adb says: {said}. Check that wireless debugging is on, that the phone is on this "
        "network, and that this is not its pairing port."
    )


async def pair(adb: Adb, address: str, code: str) -> str:
    address = _checked(address, default_port=None)
    code = re.sub(r"[\s-]", "", code)
    if not re.fullmatch("[0-9]{6}", code):
        raise UsageError("The pairing code is the six digits that the phone shows.")
    said = await _ask(adb, f"host:pair:{code}:{address}")
    if said.startswith("Successfully paired"):
        return "Paired. If the phone does not appear, connect to its other port."
    if "unknown host service" in said:
        raise SeekpaneError(
            "This adb is too old to pair by code. Install platform-tools 30 or newer, or plug the "
            "phone in once, run `adb tcpip 5555`, and connect by address."
        )
    raise SeekpaneError(f"adb says: {said}. Ask the phone for a new code, and try again.")


def _checked(address: str, default_port: int | None) -> str:
    """Checks an address. An empty one would abort the user's adb server."""
    found = _ADDRESS.fullmatch(address.strip())
    port = int(found[2] or default_port or 0) if found else 0
    if not found or not 0 < port < 65536:
        raise UsageError("Write the address as the phone shows it, such as 192.168.1.20:37099.")
    return f"{found[1]}:{port}"


async def _ask(adb: Adb, service: str) -> str:
    try:
        async with asyncio.timeout(DEADLINE):
            return clean(await adb.query(service)).rstrip(".")
    except (AdbError, TimeoutError) as error:
        return str(error).rstrip(".") or "no answer in time"


class PairingOffer(NamedTuple):
    """What the phone's own scanner, under Wireless debugging, is shown."""

    name: str
    password: str

    @property
    def qr_text(self) -> str:
        return f"WIFI:T:ADB;S:{self.name};P:{self.password};;"


async def offer_pairing(adb: Adb) -> PairingOffer:
    """Raises, with what is missing, where this adb cannot discover phones."""
    said = await _ask(adb, "host:mdns:check")
    if "mdns daemon version" not in said:  # Debian's adb 34 answers with nothing
        lacks = "is too old to pair" if "unknown host service" in said else "cannot discover phones"
        raise SeekpaneError(
            f"This adb {lacks}, so a QR code cannot work. Install Google's platform-tools "
            "35 or newer, or use an address."
        )
    return PairingOffer(f"seekpane-{os.urandom(4).hex()}", os.urandom(8).hex())


async def pair_by_qr(adb: Adb, offer: PairingOffer, patience: float = 120) -> str:
    """A phone that has scanned the code announces itself under the offer's name."""
    address = await _discover(adb, "pairing", lambda name, _: name == offer.name, patience)
    if not address:
        raise SeekpaneError(
            "No phone scanned the code. Check that it is on this network, and try again."
        )
    said = await _ask(adb, f"host:pair:{offer.password}:{_checked(address, None)}")
    if not said.startswith("Successfully paired"):
        raise SeekpaneError(f"adb says: {said}. Show a new code, and try again.")
    host = address.rpartition(":")[0]
    address = await _discover(
        adb, "connect", lambda _, at: at.startswith(f"{host}:"), min(patience, 10)
    )
    return (
        f"Paired. {await connect(adb, address)}"
        if address
        else "Paired. If the phone does not appear, connect by its address."
    )


async def _discover(
    adb: Adb, service: str, fits: Callable[[str, str], bool], patience: float
) -> str:
    ends = time.monotonic() + patience
    while time.monotonic() < ends:
        listed = re.findall(
            rf"(\S+) _adb-tls-{service}\._tcp\.? (\S+)", await _ask(adb, "host:mdns:services")
        )
        if found := next((address for name, address in listed if fits(name, address)), ""):
            return found
        await asyncio.sleep(0.5)
    return ""
