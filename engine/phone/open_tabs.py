"""The tabs that are open on a phone. They are listed only on request, and never stored."""

import asyncio
from typing import NamedTuple

from engine.phone.adb import devtools
from engine.phone.adb.client import AdbError
from engine.phone.adb.session import Session
from engine.phone.phones import Phone


class PhoneTab(NamedTuple):
    id: str  # the phone's
    serial: str
    url: str
    title: str


class PhoneTabs(NamedTuple):
    tabs: list[PhoneTab]
    problem: str = ""  # why some or all are missing


async def tabs_on(session: Session, phone: Phone) -> PhoneTabs:
    """Of every Chromium browser that runs. One that cannot be asked is a problem, not no tabs."""
    tabs, failures = list[PhoneTab](), list[str]()

    async def ask(socket: str) -> None:
        try:
            async with asyncio.timeout(session.deadlines.tabs):
                listed = await devtools.tabs_of(session, socket)
        except (TimeoutError, AdbError) as error:
            failures.append(str(error) or "no answer in time")
        else:
            tabs.extend(PhoneTab(phone.id, phone.device.serial, e.url, e.title) for e in listed)

    try:
        async with asyncio.timeout(session.deadlines.tabs):
            running = await devtools.running_browsers(session)
    except (TimeoutError, AdbError) as error:
        why = str(error) or "no answer in time"
        return PhoneTabs([], f"{phone.name} cannot be asked for its tabs ({why}). Replug it.")
    for socket in running or [devtools.SOCKET]:  # a phone may hide the list
        await ask(socket)
    if failures and not running:
        what = f"No Chromium browser, such as Chrome, is running on {phone.name}. Open one there."
        return PhoneTabs([], f"{what} Firefox's tabs cannot be listed.")
    if failures:
        what = f"A browser on {phone.name} did not list its tabs ({failures[0]})."
        return PhoneTabs(tabs, f"{what} Unlock the phone, and bring the browser to the front.")
    return PhoneTabs(tabs)
