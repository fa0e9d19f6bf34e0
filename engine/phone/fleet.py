"""The list of phones, kept up to date."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Mapping
from dataclasses import replace

from engine.asking.log import Log
from engine.base.errors import SeekpaneError
from engine.base.text import clean
from engine.base.threads import in_thread
from engine.config.loader import ConfigLoader
from engine.config.secret import NTFY_URL
from engine.config.settings import Settings
from engine.phone import kdeconnect, ntfy
from engine.phone.adb import android, program
from engine.phone.adb.client import Adb, AdbError, NoServer
from engine.phone.adb.devices import Device
from engine.phone.adb.session import ConnectionFacts, Deadlines, Session
from engine.phone.phones import Phone, PhoneList, Way, described, group, told_apart

# Seconds between looks at the list. adb 29 does not announce that a phone has become
# "unauthorized", or that a Wi-Fi phone has gone offline.
POLL = 2
SERVER_DEADLINE = 3
IDENTITY_WAIT = 1  # how long a new Wi-Fi phone may hold up the list while it gives its serial


class Fleet:
    def __init__(self, loader: ConfigLoader, log: Log, env: Mapping[str, str]) -> None:
        self.adb = Adb(env)
        self.phone_list = PhoneList()
        self.listeners: list[Callable[[], None]] = []
        self.deadlines = Deadlines()
        self._loader = loader
        self._log = log
        self._env = env
        self.settings = Settings()
        self._devices: list[Device] = []
        self._facts: dict[Device, ConnectionFacts] = {}
        self._identifying: set[asyncio.Task[None]] = set()
        self._unnamed: set[asyncio.Task[None]] = set()  # those of `_identifying` that are for Wi-Fi
        self._named_by = 0.0
        self._hardware: dict[str, str] = {}
        self._versions: dict[str, str] = {}
        self._without_debugging: list[Phone] = []
        self._problem = ""
        self._why_no_server = ""

    async def refresh(self, *, start: bool = True) -> PhoneList:
        """Lists the phones again. With `start`, an adb server is started if none answers."""
        self.settings = await self._loader.settings()
        try:
            devices = await self._list(start=start)
        except SeekpaneError as error:
            self._devices, self._facts = [], {}  # a new server gives out the same ids again
            self._problem = str(error)
            return self._regroup()
        self._problem = ""
        fresh = [each for each in devices if each.ready and each not in self._facts]
        self._devices = devices
        self._facts = {
            each: self._facts.get(each) or ConnectionFacts() for each in devices if each.ready
        }
        if fresh:
            tasks = {each: asyncio.create_task(self._identify(each)) for each in fresh}
            for task in tasks.values():
                self._identifying.add(task)
                task.add_done_callback(self._identifying.discard)
            if wireless := {task for each, task in tasks.items() if each.wireless}:
                self._unnamed |= wireless
                self._named_by = time.monotonic() + IDENTITY_WAIT
        # Until it has answered, a Wi-Fi phone would be listed under another id. Every caller waits,
        # and not only the one that saw it first.
        self._unnamed = {task for task in self._unnamed if not task.done()}
        if self._unnamed and (left := self._named_by - time.monotonic()) > 0:
            await asyncio.wait(self._unnamed, timeout=left)
        return self._regroup()

    async def refresh_others(self) -> PhoneList:
        """Looks for the phones without debugging, which takes a program to be run."""
        config = await self._loader.load()
        by_ntfy = (
            [described(ntfy.ID, "ntfy", way=Way.NTFY)] if NTFY_URL in config.configured else []
        )
        self.settings = config.settings
        self._without_debugging = [*await kdeconnect.paired(self._env), *by_ntfy]
        return self._regroup()

    async def everything(self) -> PhoneList:
        """The whole list, once the phones have had a moment to say their versions."""
        await asyncio.gather(self.identified(), self.refresh_others())
        return self._regroup()

    async def identified(self) -> PhoneList:
        """Lists the phones with debugging, and waits a moment for their versions."""
        await self.refresh()
        if self._identifying:
            await asyncio.wait(self._identifying, timeout=IDENTITY_WAIT)
        return self._regroup()

    def session(self, phone: Phone) -> Session:
        facts = self._facts.setdefault(phone.device, ConnectionFacts())
        return Session(self.adb, self._log, phone.device, phone.name, facts, self.deadlines)

    async def watch(self) -> None:
        """Runs until cancelled. It starts a server once: one that the user stops stays stopped."""
        changed = asyncio.Event()
        tracker = asyncio.create_task(self._track(changed))
        start = True
        try:
            while True:
                changed.clear()
                try:
                    await self.refresh(start=start)
                    start = False
                except SeekpaneError as error:
                    self._publish(PhoneList(problem=str(error)))
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(POLL):
                        await changed.wait()
        finally:
            for task in (tracker, *self._identifying):
                task.cancel()

    async def _list(self, *, start: bool) -> list[Device]:
        try:
            async with asyncio.timeout(SERVER_DEADLINE):
                devices = await self.adb.devices()
        except NoServer as error:
            host, port = self.adb.address
            if not start or host not in ("127.0.0.1", "::1"):  # adb starts no remote server
                stopped = f"The adb server is not running: {error}. Run `adb start-server`."
                raise SeekpaneError(self._why_no_server or stopped) from None
            try:
                await in_thread(program.start_server, self.settings.adb_path, self._env, port)
            except SeekpaneError as failure:
                self._why_no_server = str(failure)
                raise
            return await self._list(start=False)
        except (AdbError, TimeoutError) as error:
            why = str(error) or "it does not answer. Restart it with `adb kill-server`"
            raise SeekpaneError(f"The adb server cannot be used: {why}.") from None
        self._why_no_server = ""
        return devices

    async def _identify(self, device: Device) -> None:
        facts = self._facts.get(device) or ConnectionFacts()
        with contextlib.suppress(AdbError, TimeoutError):
            async with asyncio.timeout(self.deadlines.listing):
                facts.shell_v2 = await self.adb.has_shell_v2(device)
                output = await self.adb.shell(device, android.SERIAL_NUMBER, v2=facts.shell_v2)
            self._hardware[device.serial] = android.read_serial_number(output)
            if device in self._devices:
                self._regroup()
            async with asyncio.timeout(self.deadlines.listing):
                output = await self.adb.shell(device, android.VERSION, v2=facts.shell_v2)
            self._versions[device.serial] = android.read_version(output)
            self._regroup()

    async def _track(self, changed: asyncio.Event) -> None:
        while True:
            with contextlib.suppress(AdbError):
                async with contextlib.aclosing(self.adb.changes()) as changes:
                    async for _ in changes:
                        changed.set()
            if self._devices:  # the server has just gone
                changed.set()
            await asyncio.sleep(POLL)

    def _regroup(self) -> PhoneList:
        phones = group(self._devices, self._hardware, self.settings.phone_nicknames)
        phones = tuple(
            replace(each, android=self._versions.get(each.device.serial, "")) for each in phones
        )
        nicknames = self.settings.phone_nicknames
        others = (
            replace(each, nickname=clean(nicknames.get(each.id)))
            for each in self._without_debugging
        )
        return self._publish(PhoneList(told_apart((*phones, *others)), self._problem))

    def _publish(self, listed: PhoneList) -> PhoneList:
        if listed != self.phone_list:
            self.phone_list = listed
            for listener in self.listeners:
                listener()
        return listed
