"""A client for the adb server's socket.

A request is its length in four hex digits, then its text. The answer is OKAY, or FAIL and a
message. Every request needs a connection of its own. Callers set the deadlines: a frozen phone
stays listed as ready and never answers.
"""

import asyncio
import contextlib
import re
import struct
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from typing import NamedTuple

from engine.base.errors import SeekpaneError
from engine.base.text import clean
from engine.phone.adb.devices import Device, parse_devices

MOST_OUTPUT = 4_000_000
LARGEST_FILE = 40_000_000
_END = "seekpane-exit:"


class AdbError(SeekpaneError):
    """The server said no, so the phone ran nothing."""


class NoServer(AdbError):
    """Nothing listens at the server's address."""


class LinkDropped(AdbError):
    """The connection ended early. A command may or may not have run."""


class Output(NamedTuple):
    stdout: str
    stderr: str
    exit_code: int


class _Link(NamedTuple):
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def ask(self, service: str) -> None:
        data = service.encode()
        self.writer.write(b"%04x%b" % (len(data), data))
        status = await self.reader.readexactly(4)
        if status == b"FAIL":
            raise AdbError(clean(await self.block()))
        if status != b"OKAY":
            raise AdbError("another program answers on its port")

    async def block(self) -> str:
        length = await self.reader.readexactly(4)
        if length == b"FAIL":  # pairing fails with OKAY and then FAIL
            raise AdbError(clean(await self.block()))
        if not re.fullmatch(b"[0-9a-fA-F]{4}", length):
            raise AdbError("another program answers on its port")
        return (await self.reader.readexactly(int(length, 16))).decode(errors="replace")


class Adb:
    def __init__(self, env: Mapping[str, str]) -> None:
        host = env.get("ANDROID_ADB_SERVER_ADDRESS") or "localhost"
        self.socket = env.get("ADB_SERVER_SOCKET", "").strip() or (
            f"tcp:{host}:{env.get('ANDROID_ADB_SERVER_PORT', '').strip() or 5037}"
        )

    @property
    def address(self) -> tuple[str, int]:
        found = re.fullmatch(r"tcp:(?:\[?(.+?)\]?:)?([0-9]{1,5})", self.socket)
        if not found or not 0 < int(found[2]) < 65536:
            raise AdbError(
                f"its address “{clean(self.socket)}” is not tcp:PORT or tcp:HOST:PORT. "
                "Check ADB_SERVER_SOCKET and ANDROID_ADB_SERVER_PORT"
            )
        return "127.0.0.1" if found[1] in (None, "localhost") else found[1], int(found[2])

    async def query(self, service: str) -> str:
        async with self._link() as link:
            await link.ask(service)
            return await link.block()

    async def devices(self) -> list[Device]:
        return parse_devices(await self.query("host:devices-l"))

    async def changes(self) -> AsyncGenerator[None, None]:
        """Yields when the list of devices may have changed. The long form is broken on old adbs."""
        async with self._link() as link:
            await link.ask("host:track-devices")
            while True:
                await link.block()
                yield

    async def has_shell_v2(self, device: Device) -> bool:
        by_id = f"host-transport-id:{device.transport}"
        prefix = by_id if device.transport else f"host-serial:{device.serial}"
        return "shell_v2" in (await self.query(f"{prefix}:features")).split(",")

    async def shell(self, device: Device, command: str, *, v2: bool) -> Output:
        if not fits(command, v2=v2):
            raise AdbError("the command is too long for this phone")
        async with self._link_to(device) as link:
            try:
                # Android 6 and older give no exit code, so theirs is echoed to mark a whole reply.
                await link.ask(
                    f"shell,v2,raw:{command}" if v2 else f"shell:{command}; echo {_END}$?"
                )
            except AdbError as error:  # by now the phone may have had the command
                raise LinkDropped(str(error)) from None
            if not v2:
                return await _read_merged(link.reader)
            stdout, stderr, code = await _read_frames(link.reader, MOST_OUTPUT)
            return Output(stdout.decode(errors="replace"), stderr.decode(errors="replace"), code)

    async def binary_output(self, device: Device, command: str, *, v2: bool) -> bytes:
        """Runs a command for its binary output, whose line ends `shell:` would change."""
        async with self._link_to(device) as link:
            await link.ask(f"shell,v2,raw:{command}" if v2 else f"exec:{command}")
            if v2:
                stdout, stderr, _ = await _read_frames(link.reader, LARGEST_FILE)
                return stdout or stderr
            return await _read_all(link.reader, LARGEST_FILE)

    async def reverse(self, device: Device, request: str) -> str:
        """The first OKAY only opens the service. Its result follows."""
        async with self._link_to(device) as link:
            await link.ask(f"reverse:{request}")
            said = (await _read_all(link.reader, 65536)).decode(errors="replace")
        if said.startswith("FAIL") or not said:
            raise AdbError(clean(said[8:]) or "the phone gave no answer")
        return said.removeprefix("OKAY")[4:]

    @contextlib.asynccontextmanager
    async def stream(
        self, device: Device, socket: str
    ) -> AsyncIterator[tuple[asyncio.StreamReader, asyncio.StreamWriter]]:
        """A connection to a socket on the phone. No port is opened on this computer."""
        async with self._link_to(device) as link:
            await link.ask(f"localabstract:{socket}")
            yield link

    @contextlib.asynccontextmanager
    async def _link_to(self, device: Device) -> AsyncIterator[_Link]:
        # By id where there is one: cheap phones share a serial.
        by_id = f"host:transport-id:{device.transport}"
        async with self._link() as link:
            try:
                await link.ask(by_id if device.transport else f"host:transport:{device.serial}")
            except (OSError, EOFError):
                raise AdbError("the adb server closed the connection") from None
            yield link

    @contextlib.asynccontextmanager
    async def _link(self) -> AsyncIterator[_Link]:
        try:
            link = _Link(*await asyncio.open_connection(*self.address))
        except (OSError, UnicodeError):
            raise NoServer(f"no adb server answers at {self.socket}") from None
        try:
            yield link
        except (OSError, EOFError):
            raise LinkDropped("the connection dropped") from None
        finally:
            link.writer.close()


def fits(command: str, *, v2: bool) -> bool:
    """Whether it can be sent. Over 4,096 bytes to Android 6 or older aborts the adb server."""
    return len(command.encode()) <= (60_000 if v2 else 4000)


async def _read_frames(reader: asyncio.StreamReader, most: int) -> tuple[bytes, bytes, int]:
    streams = {1: bytearray(), 2: bytearray()}
    while True:
        kind, length = struct.unpack("<BI", await reader.readexactly(5))
        if length + len(streams[1]) + len(streams[2]) > most:
            raise LinkDropped("the phone printed too much")
        data = await reader.readexactly(length)
        if kind == 3 and data:
            return bytes(streams[1]), bytes(streams[2]), data[0]
        streams.get(kind, bytearray()).extend(data)


async def _read_all(reader: asyncio.StreamReader, most: int) -> bytes:
    data = bytearray()
    while len(data) < most and (chunk := await reader.read(65536)):
        data += chunk
    return bytes(data)


async def _read_merged(reader: asyncio.StreamReader) -> Output:
    data = await _read_all(reader, MOST_OUTPUT)
    text, _, code = data.decode(errors="replace").replace("\r", "").rpartition(_END)
    if not re.fullmatch(r"[0-9]{1,3}\s*", code):
        raise LinkDropped("the connection dropped")
    return Output(text, "", int(code))
