"""The attached phones: kept up to date, and served side by side."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Callable, Sequence

from engine.core import Engine
from engine.errors import SeekpaneError, UsageError
from engine.phone import android, program
from engine.phone.adb import Adb, AdbError, NoServer
from engine.phone.devices import Device
from engine.phone.push import Deadlines, Delivery, Fate, Known, Push
from engine.phone.roster import NO_PHONES, Roster, group
from engine.phone.targets import Target
from engine.settings import Settings
from engine.threads import in_thread

POLL = 2  # seconds. adb 29 announces neither "unauthorized" nor a Wi-Fi phone going offline.
SERVER_DEADLINE = 3
IDENTITY_WAIT = 1  # how long a new Wi-Fi phone may hold up the list while it gives its serial


class Fleet:
    def __init__(self, engine: Engine, deadlines: Deadlines | None = None) -> None:
        self.adb = Adb(engine.env)
        self.roster = Roster()
        self.listeners: list[Callable[[], None]] = []
        self._engine = engine
        self._deadlines = deadlines or Deadlines()
        self._settings = Settings()
        self._devices: list[Device] = []
        self._known: dict[Device, Known] = {}
        self._identifying: set[asyncio.Task[None]] = set()
        self._hardware: dict[str, str] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._why_no_server = ""

    async def refresh(self, *, start: bool = True) -> Roster:
        """With `start`, a server is started if none answers."""
        self._settings = await self._engine.settings()
        try:
            devices = await self._list(start=start)
        except SeekpaneError as error:
            self._devices, self._known = [], {}  # a new server gives out the same ids again
            return self._publish(Roster(problem=str(error)))
        fresh = [each for each in devices if each.ready and each not in self._known]
        self._devices = devices
        self._known = {each: self._known.get(each) or Known() for each in devices if each.ready}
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
                    self._publish(Roster(problem=str(error)))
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
            roster = await self.refresh()  # a stale transport id could be another phone's by now
            phone = next((each for each in roster.phones if each.id == name), None)
            phone = phone or roster.named(name)
            if phone is None:
                ids = ", ".join(each.id for each in roster.phones)
                absent = f"“{name}” is not attached. Plug it in, or check its name."
                absent += ids and f" Attached: {ids}."
                return _unreachable(name, name, target, roster.problem or absent)
            if not phone.ready:
                why = phone.hint.replace("It ", f"{phone.name} ", 1)
                return _unreachable(phone.id, phone.device.serial, target, why)
            known = self._known.setdefault(phone.device, Known())
            push = Push(
                self.adb, self._engine.log, phone, known, target, self._settings, self._deadlines
            )
            return await push.run(report)

    async def push_named(
        self, names: Sequence[str], target: Target, *, everyone: bool = False
    ) -> list[Delivery]:
        """With no names it goes to the only phone."""
        roster = await self.refresh()
        if names:
            ids = [phone.id if (phone := roster.named(name)) else name for name in names]
        else:
            ids = [phone.id for phone in roster.phones]
            if len(ids) > 1 and not everyone:
                raise UsageError(f"Several phones are attached. Name one of: {', '.join(ids)}.")
        if not ids:
            return [_unreachable("", "", target, roster.problem or NO_PHONES)]
        return await asyncio.gather(*(self.push(each, target) for each in dict.fromkeys(ids)))

    async def _list(self, *, start: bool) -> list[Device]:
        try:
            async with asyncio.timeout(SERVER_DEADLINE):
                devices = await self.adb.devices()
        except NoServer as error:
            host, port = self.adb.address
            if not start or host not in ("127.0.0.1", "::1"):  # adb starts no remote server
                stopped = f"The adb server is not running: {error}. Start it, or choose Retry."
                raise SeekpaneError(self._why_no_server or stopped) from None
            try:
                await in_thread(
                    program.start_server, self._settings.adb_path, self._engine.env, port
                )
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
        known = self._known.get(device) or Known()
        with contextlib.suppress(AdbError, TimeoutError):
            async with asyncio.timeout(self._deadlines.listing):
                known.shell_v2 = await self.adb.has_shell_v2(device)
                output = await self.adb.shell(device, android.SERIAL_NUMBER, v2=known.shell_v2)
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

    def _regroup(self) -> Roster:
        phones = group(self._devices, self._hardware, self._settings.phone_nicknames)
        return self._publish(Roster(phones))

    def _publish(self, roster: Roster) -> Roster:
        if roster != self.roster:
            self.roster = roster
            for listener in self.listeners:
                listener()
        return roster


def _unreachable(phone: str, serial: str, target: Target, why: str) -> Delivery:
    return Delivery(phone, serial, Fate.UNREACHABLE, None, target.url, why)
