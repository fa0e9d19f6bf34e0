"""Opens one link on one phone, trying its browsers in turn.

The next browser is tried only after a definite refusal. After anything unclear the link may
already be open, and a second try would open it twice.
"""

import asyncio
import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from engine.asking.log import AdbCommand, Log
from engine.base.text import shorten
from engine.config.browsers import BROWSERS, DEFAULT
from engine.config.settings import Settings
from engine.phone.adb import android
from engine.phone.adb.android import StartResult
from engine.phone.adb.client import Adb, AdbError, LinkDropped, Output, fits
from engine.phone.delivery import Delivery, DeliveryOutcome
from engine.phone.phones import Phone
from engine.phone.targets import Target

LOGGED_OUTPUT = 20_000


@dataclass(frozen=True)
class Deadlines:
    """In seconds."""

    listing: float = 10
    start: float = 8
    screen: float = 3


@dataclass
class ConnectionFacts:
    """What a connection has told us, kept so that a repeated push is one command."""

    shell_v2: bool | None = None
    packages: frozenset[str] | None = None


class _Unclear(Exception):
    """The phone's output shows neither that the link opened nor that it was refused."""


@dataclass
class Push:
    adb: Adb
    log: Log
    phone: Phone
    facts: ConnectionFacts
    target: Target
    settings: Settings
    deadlines: Deadlines
    _tried: list[str] = field(default_factory=list)
    _listed: bool = False
    _starting: bool = False

    async def run(self, report: Callable[[Delivery], None]) -> Delivery:
        """`report` hears of an opened link at once, before the slower look at the screen."""
        name = self.phone.name
        try:
            delivery = await self._try_browsers()
        except (TimeoutError, LinkDropped, _Unclear) as error:
            why = str(error) or "no answer in time"
            if self._starting:
                what = f"It is not known whether {name} opened it ({why}). Nothing was sent again."
                return self._ended(DeliveryOutcome.UNKNOWN, f"{what} Look at the phone.")
            what = f"{name} did not list its browsers ({why}), so nothing was opened."
            outcome = (
                DeliveryOutcome.UNKNOWN
                if isinstance(error, TimeoutError)
                else DeliveryOutcome.UNREACHABLE
            )
            return self._ended(outcome, f"{what} Unlock or replug it.")
        except AdbError as error:
            return self._ended(
                DeliveryOutcome.UNREACHABLE, f"{name} cannot be reached: {error}. Replug it."
            )
        if delivery.outcome is not DeliveryOutcome.OPENED:
            return delivery
        report(delivery)
        notes = await self._look_at_screen(unscoped=self._tried[-1] == DEFAULT)
        return replace(delivery, message=" ".join([delivery.message, *notes]))

    async def _try_browsers(self) -> Delivery:
        if self.facts.shell_v2 is None:
            async with asyncio.timeout(self.deadlines.listing):
                self.facts.shell_v2 = await self.adb.has_shell_v2(self.phone.device)
        preferred = self.settings.phone_browsers.get(self.phone.id, "")
        chain = list(dict.fromkeys(filter(None, (preferred, *BROWSERS))))
        longest = android.start_command(self.target.url, max(chain, key=len))
        if not fits(longest, v2=self.facts.shell_v2):
            what = f"The link is too long for {self.phone.name}, so it was not sent."
            return self._ended(DeliveryOutcome.REFUSED, f"{what} Shorten it.")
        if self.facts.packages is None:
            await self._list_packages()
        said = ""
        while package := next(filter(self._is_worth_trying, chain), None):
            if package == DEFAULT and preferred != DEFAULT and not self._listed:
                await self._list_packages()  # one may have been installed since
                continue
            self._tried.append(package)
            opened, said = await self._start(self.target.url, package)
            if opened:
                browser = BROWSERS.get(package, package)
                return self._ended(
                    DeliveryOutcome.OPENED, f"Opened {browser} → {self.target.label}", browser
                )
            await self._list_packages()
        return await self._give_up(said)

    def _is_worth_trying(self, package: str) -> bool:
        # If the listing failed, each browser is tried: a missing one refuses plainly.
        installed = self.facts.packages is None or package in self.facts.packages
        return package not in self._tried and (installed or package == DEFAULT)

    async def _list_packages(self) -> None:
        """At most once in a push."""
        if self._listed:
            return
        self._listed = True
        async with asyncio.timeout(self.deadlines.listing):
            user = await self._shell(android.CURRENT_USER)
            listing = await self._shell(android.list_command(user))
        self.facts.packages = android.read_packages(listing)

    async def _start(self, url: str, package: str) -> tuple[bool, str]:
        self._starting = True
        async with asyncio.timeout(self.deadlines.start):
            output = await self._shell(android.start_command(url, package))
        start, said = android.read_start(output)
        if start is StartResult.UNCLEAR:
            raise _Unclear(f"it said: {shorten(said, 120)}")
        self._starting = False
        return start is StartResult.OPENED, said

    async def _give_up(self, said: str) -> Delivery:
        store = "Install a browser on the phone."
        if self.settings.play_store:
            try:
                opened, _ = await self._start(android.PLAY_STORE, DEFAULT)
                store = (
                    "Opened Play Store to install one."
                    if opened
                    else f"The Play Store did not open either. {store}"
                )
            except (TimeoutError, AdbError, _Unclear):
                store = f"It is not known whether the Play Store opened. {store}"
        tried = ", ".join(BROWSERS.get(package, package) for package in self._tried)
        message = f"No browser handled the VIEW intent. {store} (Tried: {tried})"
        # Any other refusal comes from a kiosk or a policy, which a new browser will not mend.
        if "unable to resolve" not in said:
            message += f" The phone said: {shorten(said, 160)}"
        return self._ended(DeliveryOutcome.NO_BROWSER, message)

    async def _look_at_screen(self, *, unscoped: bool) -> list[str]:
        """Best effort: the link is open whatever happens here."""
        notes = []
        with contextlib.suppress(TimeoutError, AdbError):
            async with asyncio.timeout(self.deadlines.screen):
                if unscoped and android.shows_chooser(
                    (await self._shell(android.DEFAULT_BROWSER)).stdout
                ):
                    notes.append("(It has no default browser, so it will ask which to use.)")
                screen = (await self._shell(f"{android.POWER}; {android.LOCK}")).stdout
                if android.is_locked(screen):
                    notes.append("(The phone is locked. Unlock it to see the page.)")
                if android.is_asleep(screen):
                    woken = await self._shell(android.WAKE)
                    if woken.exit_code or "Exception" in woken.stdout + woken.stderr:
                        notes.append("(Its screen is off, and it does not allow waking.)")
        return notes

    async def _shell(self, command: str) -> Output:
        began = time.perf_counter()
        record = AdbCommand(self.phone.name, command, error="No answer in time.")
        try:
            output = await self.adb.shell(self.phone.device, command, v2=bool(self.facts.shell_v2))
        except AdbError as error:
            record = replace(record, error=str(error))
            raise
        else:
            stdout, stderr = (shorten(each, LOGGED_OUTPUT) for each in output[:2])
            record = AdbCommand(self.phone.name, command, stdout, stderr, output.exit_code)
            return output
        finally:
            elapsed = round((time.perf_counter() - began) * 1000)
            self.log.add(replace(record, elapsed_ms=elapsed), "push")

    def _ended(
        self, outcome: DeliveryOutcome, message: str, browser: str | None = None
    ) -> Delivery:
        return Delivery(
            self.phone.id, self.phone.device.serial, outcome, browser, self.target.url, message
        )
