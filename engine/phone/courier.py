"""Sends a link to the phones that were chosen, side by side, and to no other."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from engine.asking.asker import Asker
from engine.asking.log import Log
from engine.base.errors import SeekpaneError, UsageError
from engine.base.links import is_web_link, without_login
from engine.base.messages import Message
from engine.base.remedies import FORWARD_PORT, USE_OWN_ADDRESS
from engine.config.browsers import BROWSERS, WITHOUT_DEVTOOLS
from engine.config.loader import ConfigLoader
from engine.model.screen import Screen
from engine.phone import kdeconnect, ntfy
from engine.phone.adb import screen, screenshot
from engine.phone.adb.page_watch import PageWatch
from engine.phone.adb.session import Session
from engine.phone.delivery import Delivery, DeliveryOutcome, delivery_to
from engine.phone.fleet import Fleet
from engine.phone.open_tabs import PhoneTabs, tabs_on
from engine.phone.page_load import WAIT, LoadState, PageLoad, unknown
from engine.phone.phones import GONE, NO_PHONES, Phone, Way, described
from engine.phone.push import Push
from engine.phone.reversing import Reversing
from engine.phone.targets import Target
from engine.store.database import Database
from engine.store.sends import Send, SendsStore

Report = Callable[[Delivery], None]
# In the log of sends, these take the place of "opened".
_LOGGED_AS = {
    LoadState.LOADED: "loaded",
    LoadState.FAILED: "page_failed",
    LoadState.LOADING: "still_loading",
}


@dataclass(frozen=True)
class PushOptions:
    check: bool = False  # then look at the screen, and ask the browser whether the page loaded
    reverse: bool = False  # for a link to this computer, forward its port first
    # Whether to keep it in the log of sends. It is asked when the push has ended.
    remember: Callable[[], bool] = lambda: False
    wait: float = WAIT  # seconds that the page may take


class Courier:
    def __init__(
        self,
        fleet: Fleet,
        asker: Asker,
        loader: ConfigLoader,
        log: Log,
        database: Database,
        env: Mapping[str, str],
    ) -> None:
        self.sends = SendsStore(database)
        self.reversing = Reversing(self.sends)
        self.pushes = Counter[str]()  # how many have begun, by the phone's id
        self._fleet, self._asker, self._loader = fleet, asker, loader
        self._log, self._env = log, env
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def choose(self, names: Sequence[str], *, everyone: bool = False) -> list[Phone]:
        """The phones that a command means. One that is named and absent comes back as GONE."""
        listed = await self._fleet.refresh()
        if not (names or everyone) and (serial := self._env.get("ANDROID_SERIAL", "").strip()):
            phone = listed.identified(serial)
            return [phone if phone and phone.way is Way.ADB else described(serial, serial, GONE)]
        # A model's name may also be that of a phone without debugging.
        if not all(map(listed.identified, names)):
            listed = await self._fleet.refresh_others()
        if names:
            found = (listed.named(name) or described(name, name, GONE) for name in names)
            return list({each.id: each for each in found}.values())
        if len(phones := listed.by_default) > 1 and not everyone:
            raise UsageError(
                "Several phones are attached. Name one of: "
                f"{', '.join(each.id for each in phones)}."
            )
        return phones

    async def push_named(
        self,
        names: Sequence[str],
        target: Target,
        options: PushOptions | None = None,
        *,
        everyone: bool = False,
    ) -> list[Delivery]:
        if not (phones := await self.choose(names, everyone=everyone)):
            why = self._fleet.phone_list.problem or NO_PHONES
            return [Delivery("", "", DeliveryOutcome.UNREACHABLE, None, target.url, why)]
        return await asyncio.gather(*(self.push(each, target, options) for each in phones))

    async def push(
        self,
        phone: Phone,
        target: Target,
        options: PushOptions | None = None,
        report: Report = lambda _: None,
    ) -> Delivery:
        """Sends the link. `report` is called once it opens, and again while the page loads."""
        options, began = options or PushOptions(), time.time()
        async with self._turns[phone.id]:  # each phone takes one push at a time
            self.pushes[phone.id] += 1
            phone = await self._as_it_is_now(phone)
            watch = await self._watch(phone, target) if options.check else None
            delivery, package = await self._deliver(phone, target, options)
        if delivery.succeeded:
            report(delivery)
        if target.text:  # it may be a password, so it stays out of the log of sends
            return await self._with_lock_noted(delivery, phone, options)
        is_checked = options.check and delivery.succeeded
        loading = asyncio.create_task(_load(watch, package, options.wait)) if is_checked else None
        try:
            delivery = await self._with_notes(delivery, phone, target, package, options)
            send = Send(phone.id, phone.name, *target[:3], delivery.outcome.value, began)
            may_be_kept = self._fleet.settings.history_days and target.url == without_login(
                target.url
            )
            if is_logged := may_be_kept and options.remember():
                await self.sends.add(send, options.remember)
            if not loading:
                return delivery
            if not loading.done():
                report(delivery)
            page = await loading
            if is_logged and page.state in _LOGGED_AS:
                await self.sends.amend(send._replace(outcome=_LOGGED_AS[page.state]))
            return replace(delivery, page=page)
        finally:
            if loading:
                loading.cancel()

    async def screenshot(self, phone: Phone) -> bytes:
        """Takes a screenshot as a whole PNG, or raises SeekpaneError."""
        phone = await self._as_it_is_now(phone)
        return await screenshot.capture(self._debugging(phone, "gives no screenshot"))

    async def tabs(self, phone: Phone) -> PhoneTabs:
        try:
            return await tabs_on(self._debugging(phone, "cannot list its tabs"), phone)
        except SeekpaneError as error:
            return PhoneTabs([], str(error))

    def _debugging(self, phone: Phone, lacks: str) -> Session:
        if phone.way is not Way.ADB:
            raise SeekpaneError(f"{phone.name} {lacks}. That needs USB debugging.")
        if not phone.ready:
            raise SeekpaneError(self._why_not(phone))
        return self._fleet.session(phone)

    async def _watch(self, phone: Phone, target: Target) -> PageWatch | None:
        if not (phone.ready and phone.way is Way.ADB and is_web_link(target.url)):
            return None
        watch = PageWatch(self._fleet.session(phone), target.url)
        await watch.note_tabs()
        return watch

    async def _with_notes(
        self, delivery: Delivery, phone: Phone, target: Target, package: str, options: PushOptions
    ) -> Delivery:
        """Adds what may keep the page from being seen."""
        notes, state = list[str](), Screen.UNKNOWN if options.check and delivery.succeeded else None
        if delivery.succeeded and (port := target.local_port):
            notes += await self._localhost_warning(phone, port)
        if delivery.outcome is DeliveryOutcome.OPENED:
            session = self._fleet.session(phone)
            seen, state = await screen.look(session, target.url, package, check=options.check)
            notes += seen
        return replace(delivery, screen=state, message=Message(delivery.message, *notes))

    async def _with_lock_noted(
        self, delivery: Delivery, phone: Phone, options: PushOptions
    ) -> Delivery:
        if delivery.outcome is DeliveryOutcome.OPENED and await screen.is_locked(
            self._fleet.session(phone)
        ):
            said = Message(delivery.message, "(The phone is locked. Unlock it to see the text.)")
            return replace(delivery, message=said, screen=Screen.LOCKED if options.check else None)
        return delivery

    async def _as_it_is_now(self, phone: Phone) -> Phone:
        """Finds the phone again by its id. An old transport id could lead to another phone."""
        fleet = self._fleet
        listed = await fleet.refresh() if phone.way is Way.ADB else fleet.phone_list
        if not listed.with_id(phone.id):  # it may be one without debugging that has come back
            listed = await fleet.refresh_others()
        # A Wi-Fi phone's id is its address until it has given its serial.
        same = (
            each
            for each in listed.phones
            if phone.device.wireless and phone.id == each.device.serial
        )
        return listed.with_id(phone.id) or next(same, None) or described(phone.id, phone.name, GONE)

    async def _deliver(
        self, phone: Phone, target: Target, options: PushOptions
    ) -> tuple[Delivery, str]:
        """Opens the link, and also returns the package that took it."""
        if not phone.ready:
            return delivery_to(phone, target, DeliveryOutcome.UNREACHABLE, self._why_not(phone)), ""
        if phone.way is not Way.ADB:
            return await self._deliver_without_debugging(phone, target), ""
        session = self._fleet.session(phone)
        if options.reverse and (port := target.local_port):
            try:
                await self.reversing.add(session, phone.id, port)
            except SeekpaneError as error:
                why = f"{error} The link was not sent."
                return delivery_to(phone, target, DeliveryOutcome.REFUSED, why), ""
        push = Push(session, phone, target, self._fleet.settings)
        return await push.run(), push.package

    async def _deliver_without_debugging(self, phone: Phone, target: Target) -> Delivery:
        if not (target.text or is_web_link(target.url)):
            why = f"An app link needs USB debugging, so it was not sent to {phone.name}."
            return delivery_to(phone, target, DeliveryOutcome.REFUSED, why)
        if phone.way is Way.NTFY:
            return await ntfy.publish(self._asker, self._loader, self._log, phone, target)
        return await kdeconnect.share(self._env, phone, target)

    async def _localhost_warning(self, phone: Phone, port: int) -> list[str]:
        if phone.way is not Way.ADB:
            return [USE_OWN_ADDRESS]
        forwarded = port in await self.reversing.ports(self._fleet.session(phone))
        return [] if forwarded else [FORWARD_PORT]

    def _why_not(self, phone: Phone) -> str:
        listed = self._fleet.phone_list
        if phone.device.state != GONE:
            return phone.hint_about(phone.name)
        # The others help only with a name that was mistyped, and a report must not list them.
        ids = ", ".join(each.id for each in listed.phones) if phone.id == phone.name else ""
        absent = f"“{phone.name}” is not attached."
        why = listed.problem or "Plug it in, or check its name."
        return Message(absent, why, ids and f"Attached: {ids}.")


async def _load(watch: PageWatch | None, package: str, seconds: float) -> PageLoad:
    if not watch:
        return unknown("only a web link on a phone with debugging can be checked")
    if package in WITHOUT_DEVTOOLS:
        return unknown(f"{BROWSERS[package]} cannot be asked")
    return await watch.follow(seconds)
