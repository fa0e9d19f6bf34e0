"""What is on a phone's screen after a link has opened.

It is a best effort, and sends nothing again.
"""

import asyncio
import contextlib
import re
import time
from collections.abc import Collection

from engine.base.links import is_web_link
from engine.config.browsers import BROWSERS, DEFAULT
from engine.model.screen import Screen
from engine.phone.adb import android
from engine.phone.adb.client import AdbError
from engine.phone.adb.session import Session

POLL = 0.25  # seconds


async def look(
    session: Session, url: str, package: str, *, check: bool
) -> tuple[list[str], Screen | None]:
    """Notes for the message, and with `check` what is in front. It wakes a screen that is off."""
    notes, screen = list[str](), Screen.UNKNOWN if check else None
    deadlines = session.deadlines
    with contextlib.suppress(TimeoutError, AdbError):
        async with asyncio.timeout(deadlines.screen + (deadlines.settling if check else 0)):
            takers = {package}
            if package == DEFAULT:
                resolved = (await session.shell(android.resolve_command(url))).stdout
                takers = set(re.findall(r"(?m)^([\w.]+)/", resolved))
                if android.shows_chooser(resolved):
                    takers = set(BROWSERS) if is_web_link(url) else set()
                    notes.append(
                        "(It has no default browser, so it will ask which to use.)"
                        if takers
                        else "(It will ask which app to use.)"
                    )
            state = await _state(session)
            if android.is_locked(state):
                notes.append("(The phone is locked. Unlock it to see the page.)")
            if android.is_asleep(state):
                woken = await session.shell(android.WAKE)
                if woken.exit_code or "Exception" in woken.stdout + woken.stderr:
                    notes.append("(Its screen is off, and it does not allow waking.)")
            ends = time.monotonic() + deadlines.settling
            while check:
                screen = await _screen(session, takers)
                if (
                    screen not in (Screen.ASLEEP, Screen.OTHER_APP, Screen.UNKNOWN)
                    or time.monotonic() > ends
                ):
                    break
                await asyncio.sleep(POLL)
    if screen and screen is not Screen.LOCKED:  # a locked screen has a note already
        notes.append(f"({screen.words.capitalize()}.)")
    return notes, screen


async def is_locked(session: Session) -> bool:
    with contextlib.suppress(TimeoutError, AdbError):
        async with asyncio.timeout(session.deadlines.screen):
            return android.is_locked(await _state(session))
    return False


async def _state(session: Session) -> str:
    return (await session.shell(f"{android.POWER}; {android.LOCK}")).stdout


async def _screen(session: Session, takers: Collection[str]) -> Screen:
    state = await _state(session)
    if android.is_asleep(state):
        return Screen.ASLEEP
    if android.is_locked(state):
        return Screen.LOCKED
    return android.read_front((await session.shell(android.IN_FRONT)).stdout, takers)
