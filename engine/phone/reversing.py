"""`adb reverse`: lets a phone reach one of this computer's ports as its own localhost.

Every app on the phone can then reach that port, so it is made only on request. Only the mappings
that Seekpane made are listed or removed.
"""

import asyncio
import contextlib
import re

from engine.base.errors import SeekpaneError
from engine.phone.adb.client import AdbError
from engine.phone.adb.session import Session
from engine.store.sends import SendsStore


class Reversing:
    def __init__(self, store: SendsStore) -> None:
        self._store = store

    async def ports(self, session: Session) -> set[int]:
        """All that the phone has mapped to the same port here, whoever asked for them."""
        with contextlib.suppress(TimeoutError, AdbError):
            async with asyncio.timeout(session.deadlines.screen):
                listed = await session.adb.reverse(session.device, "list-forward")
            return {int(each) for each in re.findall(r"tcp:([0-9]{1,5}) tcp:\1\b", listed)}
        return set()

    async def add(self, session: Session, phone: str, port: int) -> None:
        if port not in await self.ports(session):
            await self._ask(
                session, f"forward:norebind:tcp:{port};tcp:{port}", f"forward port {port}"
            )
            await self._store.note_mapping(phone, port)

    async def ours(self, session: Session, phone: str) -> list[int]:
        """The ports that are still forwarded. The phone is asked, as unplugging ends them."""
        noted = await self._store.mappings(phone)
        return sorted(noted & await self.ports(session)) if noted else []

    async def remove(self, session: Session, phone: str) -> list[int]:
        for port in (ports := await self.ours(session, phone)):
            await self._ask(session, f"killforward:tcp:{port}", f"stop forwarding port {port}")
        await self._store.forget_mappings(phone)
        return ports

    async def _ask(self, session: Session, request: str, what: str) -> None:
        try:
            async with asyncio.timeout(session.deadlines.screen):
                await session.adb.reverse(session.device, request)
        except (TimeoutError, AdbError) as error:
            why = str(error) or "no answer in time"
            raise SeekpaneError(
                f"{session.name} would not {what} ({why}). It needs Android 5, and a free "
                "port from 1024 up."
            ) from None
