"""Asks a Chromium browser on a phone, by the Chrome DevTools protocol.

It sees all of the user's tabs, so nothing here is logged. Callers set the deadlines.
"""

import contextlib
import html
import json
import re
from collections.abc import AsyncIterator
from typing import Any, NamedTuple

import h11
import msgspec
import wsproto
from wsproto import events
from wsproto.utilities import ProtocolError

from engine.base.text import clean
from engine.phone.adb.client import MOST_OUTPUT, AdbError
from engine.phone.adb.session import Session

SOCKET = "chrome_devtools_remote"
# A second browser adds its process id. An app's web view has another name, and is no browser.
_LISTED = re.compile(rf"(?m)@({SOCKET}(?:_[0-9]+)?)\s*$")


class BrowserError(AdbError):
    """What answered is not a browser's DevTools."""


class Tab(NamedTuple):
    socket: str
    id: str
    url: str
    title: str


class _Target(msgspec.Struct):
    id: str
    type: str
    url: str = ""
    title: str = ""


async def running_browsers(session: Session) -> list[str]:
    """Their sockets. A socket exists only while its browser runs."""
    is_v2 = await session.has_shell_v2()
    listing = await session.adb.shell(session.device, "cat /proc/net/unix", v2=is_v2)
    return sorted(set(_LISTED.findall(listing.stdout)))


async def tabs_of(session: Session, socket: str) -> list[Tab]:
    """The one that was used last comes first."""
    http, body = h11.Connection(h11.CLIENT), bytearray()
    async with _as_browser_errors(), session.adb.stream(session.device, socket) as (reader, writer):
        request = h11.Request(method="GET", target="/json/list", headers=[("Host", "localhost")])
        writer.write(http.send(request))
        while not isinstance(event := http.next_event(), h11.EndOfMessage):
            if isinstance(event, h11.Data):
                body += event.data
            elif event is h11.NEED_DATA:
                http.receive_data(await reader.read(65536))
            if isinstance(event, h11.ConnectionClosed) or len(body) > MOST_OUTPUT:
                raise BrowserError("its list of tabs is not whole")
        targets = msgspec.json.decode(body.decode(errors="replace"), type=list[_Target])
    # The list has its titles escaped as HTML.
    pages = (each for each in targets if each.type == "page")
    return [Tab(socket, each.id, each.url, clean(html.unescape(each.title))) for each in pages]


async def call(session: Session, tab: Tab, method: str, **parameters: object) -> Any:
    """One command to a tab. Gives its result, or None if the tab refused it."""
    link, text = wsproto.WSConnection(wsproto.ConnectionType.CLIENT), ""
    command = json.dumps({"id": 1, "method": method, "params": parameters})
    stream = session.adb.stream(session.device, tab.socket)
    async with _as_browser_errors(), stream as (reader, writer):
        writer.write(link.send(events.Request("localhost", f"/devtools/page/{tab.id}")))
        while len(text) < MOST_OUTPUT and (data := await reader.read(65536)):
            link.receive_data(data)
            for event in link.events():
                if isinstance(event, events.AcceptConnection):
                    writer.write(link.send(events.TextMessage(command)))
                elif not isinstance(event, events.TextMessage):
                    raise BrowserError("the tab has closed")
                elif not event.message_finished:
                    text += event.data
                else:
                    message, text = json.loads(text + event.data), ""
                    if isinstance(message, dict) and message.get("id") == 1:
                        return message.get("result")
    raise BrowserError("the tab gave no answer")


@contextlib.asynccontextmanager
async def _as_browser_errors() -> AsyncIterator[None]:
    try:
        yield
    except (h11.ProtocolError, ProtocolError, msgspec.MsgspecError, ValueError):
        raise BrowserError("its answer was not understood") from None
