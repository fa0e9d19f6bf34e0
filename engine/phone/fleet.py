"""The attached phones: kept up to date, and served side by side."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from engine.asking.log import Log
from engine.base.errors import SeekpaneError, UsageError
from engine.base.threads import in_thread
from engine.config.loader import ConfigLoader
from engine.config.settings import Settings
from engine.phone.adb import android, program
from engine.phone.adb.client import Adb, AdbError, NoServer
from engine.phone.adb.devices import Device
from engine.phone.delivery import Delivery, DeliveryOutcome
from engine.phone.phones import NO_PHONES, PhoneList, group
from engine.phone.push import ConnectionFacts, Deadlines, Push
from engine.phone.targets import Target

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
        self._settings = Settings()
        self._devices: list[Device] = []
        self._facts: dict[Device, ConnectionFacts] = {}
        self._identifying: set[asyncio.Task[None]] = set()
        self._hardware: dict[str, str] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._why_no_server = ""

    async def refresh(self, *, start: bool = True) -> PhoneList:
        """With `start`, a server is started if none answers."""
        self._settings = await self._loader.settings()
        try:
            devices = await self._list(start=start)
        except SeekpaneError as error:
            self._devices, self._facts = [], {}  # a new server gives out the same ids again
            return self._publish(PhoneList(problem=str(error)))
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
            # Until it has answered, a Wi-Fi phone would be a second row under another id.
            if wireless := [task for each, task in tasks.items() if each.wireless]:
                await asyncio.wait(wireless, timeout=IDENTITY_WAIT)
        return self._regroup()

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

    async def push(
        self, name: str, target: Target, report: Callable[[Delivery], None] = lambda _: None
    ) -> Delivery:
        """`name` is a phone's id. Each phone takes one push at a time."""
        async with self._turns[name]:
            listed = await self.refresh()  # or a stale transport id could lead to another phone
            phone = next((each for each in listed.phones if each.id == name), None)
            phone = phone or listed.named(name)
            if phone is None:
                ids = ", ".join(each.id for each in listed.phones)
                absent = f"“{name}” is not attached. Plug it in, or check its name."
                absent += ids and f" Attached: {ids}."
                return _unreachable(name, name, target, listed.problem or absent)
            if not phone.ready:
                why = phone.hint.replace("It ", f"{phone.name} ", 1)
                return _unreachable(phone.id, phone.device.serial, target, why)
            facts = self._facts.setdefault(phone.device, ConnectionFacts())
            push = Push(self.adb, self._log, phone, facts, target, self._settings, self.deadlines)
            return await push.run(report)

    async def push_named(
        self, names: Sequence[str], target: Target, *, everyone: bool = False
    ) -> list[Delivery]:
        """With no names it goes to the only phone."""
        listed = await self.refresh()
        if names:
            ids = [phone.id if (phone := listed.named(name)) else name for name in names]
        else:
            ids = [phone.id for phone in listed.phones]
            if len(ids) > 1 and not everyone:
                raise UsageError(f"Several phones are attached. Name one of: {', '.join(ids)}.")
        if not ids:
            return [_unreachable("", "", target, listed.problem or NO_PHONES)]
        return await asyncio.gather(*(self.push(each, target) for each in dict.fromkeys(ids)))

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
                await in_thread(program.start_server, self._settings.adb_path, self._env, port)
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
        phones = group(self._devices, self._hardware, self._settings.phone_nicknames)
        return self._publish(PhoneList(phones))

    def _publish(self, listed: PhoneList) -> PhoneList:
        if listed != self.phone_list:
            self.phone_list = listed
            for listener in self.listeners:
                listener()
        return listed


def _unreachable(phone: str, serial: str, target: Target, why: str) -> Delivery:
    return Delivery(phone, serial, DeliveryOutcome.UNREACHABLE, None, target.url, why)
