"""One phone's connection: its shell, with each command logged, and what it has told us."""

import asyncio
import time
from dataclasses import dataclass, replace

from engine.asking.log import AdbCommand, Log
from engine.base.text import shorten
from engine.phone.adb import android
from engine.phone.adb.client import Adb, AdbError, Output
from engine.phone.adb.devices import Device

LOGGED_OUTPUT = 20_000


@dataclass(frozen=True)
class Deadlines:
    """How long to wait for each step, in seconds."""

    listing: float = 10
    start: float = 8
    screen: float = 3
    settling: float = 2  # for the browser to come to the front
    screenshot: float = 15
    browser: float = 1.5  # for one answer from the browser
    before_push: float = 0.5  # for its tabs, while the link waits
    browser_start: float = 4
    tabs: float = 8


@dataclass
class ConnectionFacts:
    """What a connection has told us, kept so that a repeated push is one command."""

    shell_v2: bool | None = None
    packages: frozenset[str] | None = None


@dataclass
class Session:
    adb: Adb
    log: Log
    device: Device
    name: str
    facts: ConnectionFacts
    deadlines: Deadlines

    async def has_shell_v2(self) -> bool:
        if self.facts.shell_v2 is None:
            async with asyncio.timeout(self.deadlines.listing):
                self.facts.shell_v2 = await self.adb.has_shell_v2(self.device)
        return self.facts.shell_v2

    async def shell(self, command: str) -> Output:
        began = time.perf_counter()
        record = AdbCommand(self.name, command, error="No answer in time.")
        try:
            output = await self.adb.shell(self.device, command, v2=bool(self.facts.shell_v2))
        except AdbError as error:
            record = replace(record, error=str(error))
            raise
        else:
            stdout, stderr = (shorten(each, LOGGED_OUTPUT) for each in output[:2])
            start = android.read_start(output)[0] if command.startswith("am start") else None
            record = AdbCommand(
                self.name,
                command,
                stdout,
                stderr,
                output.exit_code,
                start=start.value if start else "",
            )
            return output
        finally:
            elapsed = round((time.perf_counter() - began) * 1000)
            self.log.add(replace(record, elapsed_ms=elapsed), "push")
