"""Opens one link on one phone, trying its browsers in turn.

The next browser is tried only after a definite refusal. After anything unclear the link may
already be open, and a second try would open it twice.
"""

import asyncio
from dataclasses import dataclass, field

from engine.base.text import shorten
from engine.config.browsers import BROWSERS, DEFAULT
from engine.config.settings import Settings
from engine.phone.adb import android
from engine.phone.adb.android import StartResult
from engine.phone.adb.client import AdbError, LinkDropped, fits
from engine.phone.adb.session import Session
from engine.phone.delivery import Delivery, DeliveryOutcome, delivery_to
from engine.phone.phones import Phone
from engine.phone.targets import Target


class _Unclear(Exception):
    """The phone's output shows neither that the link opened nor that it was refused."""


@dataclass
class Push:
    session: Session
    phone: Phone
    target: Target
    settings: Settings
    _tried: list[str] = field(default_factory=list)
    _listed: bool = False
    _starting: bool = False

    @property
    def package(self) -> str:
        """The package of the browser that was tried last."""
        return self._tried[-1] if self._tried else DEFAULT

    async def run(self) -> Delivery:
        name = self.phone.name
        try:
            if self.target.text:
                return await self._share()
            return await (self._try_app() if self.target.for_app else self._try_browsers())
        except (TimeoutError, LinkDropped, _Unclear) as error:
            why = str(error) or "no answer in time"
            if self._starting:
                what = f"It is not known whether {name} opened it ({why}). Nothing was sent again."
                return self._ended(DeliveryOutcome.UNKNOWN, f"{what} Look at the phone.")
            what = f"{name} did not list its browsers ({why}), so nothing was opened."
            is_slow = isinstance(error, TimeoutError)
            outcome = DeliveryOutcome.UNKNOWN if is_slow else DeliveryOutcome.UNREACHABLE
            return self._ended(outcome, f"{what} Unlock or replug it.")
        except AdbError as error:
            return self._ended(
                DeliveryOutcome.UNREACHABLE, f"{name} cannot be reached: {error}. Replug it."
            )

    async def _share(self) -> Delivery:
        command = android.share_command(self.target.text)
        if not fits(command, v2=await self.session.has_shell_v2()):
            return self._too_long()
        opened, said = await self._run_start(command)
        if opened:
            what = f"Opened the share sheet → {self.target.label}"
            return self._ended(DeliveryOutcome.OPENED, what)
        outcome = DeliveryOutcome.NO_APP if "unable to resolve" in said else DeliveryOutcome.REFUSED
        return self._ended(outcome, f"{self.phone.name} refused the text: {shorten(said, 160)}")

    async def _try_app(self) -> Delivery:
        """Opens an app link. No browser is tried, so a tester sees when no app takes it."""
        if not fits(android.start_command(self.target.url), v2=await self.session.has_shell_v2()):
            return self._too_long()
        opened, said = await self._start(self.target.url, DEFAULT)
        if opened:
            return self._ended(DeliveryOutcome.OPENED, f"Opened an app → {self.target.label}")
        if "unable to resolve" in said:
            return self._ended(
                DeliveryOutcome.NO_APP,
                f"No app on {self.phone.name} takes this link. Install the app, or check the link.",
            )
        return self._ended(
            DeliveryOutcome.REFUSED, f"{self.phone.name} refused the link: {shorten(said, 160)}"
        )

    def _too_long(self) -> Delivery:
        kind = "text" if self.target.text else "link"
        what = f"The {kind} is too long for {self.phone.name}, so it was not sent."
        return self._ended(DeliveryOutcome.REFUSED, f"{what} Shorten it.")

    async def _try_browsers(self) -> Delivery:
        preferred = self.settings.phone_browsers.get(self.phone.id, "")
        chain = list(dict.fromkeys(filter(None, (preferred, *BROWSERS))))
        longest = android.start_command(self.target.url, max(chain, key=len))
        if not fits(longest, v2=await self.session.has_shell_v2()):
            return self._too_long()
        if self.session.facts.packages is None:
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
        installed = self.session.facts.packages is None or package in self.session.facts.packages
        return package not in self._tried and (installed or package == DEFAULT)

    async def _list_packages(self) -> None:
        """Asks the phone which browsers it has, at most once in a push."""
        if self._listed:
            return
        self._listed = True
        async with asyncio.timeout(self.session.deadlines.listing):
            user = await self.session.shell(android.CURRENT_USER)
            listing = await self.session.shell(android.list_command(user))
        self.session.facts.packages = android.read_packages(listing)

    async def _start(self, url: str, package: str) -> tuple[bool, str]:
        return await self._run_start(android.start_command(url, package))

    async def _run_start(self, command: str) -> tuple[bool, str]:
        self._starting = True
        async with asyncio.timeout(self.session.deadlines.start):
            output = await self.session.shell(command)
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

    def _ended(
        self, outcome: DeliveryOutcome, message: str, browser: str | None = None
    ) -> Delivery:
        return delivery_to(self.phone, self.target, outcome, message, browser)
