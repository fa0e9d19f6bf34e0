"""Searches over TLS through a relay that delays each way by 40 ms."""

import os
import time
from statistics import median

import httpx

from benchmarks.figure import Figure
from benchmarks.probes import note_first_rows, press_enter, type_slowly, until
from benchmarks.window import page
from tests.support.relay import Relay
from tests.support.services import Services, make_certificate

FURTHER, WINDOWS = 25, 7


def round_trips(rig):
    certificate = make_certificate(rig.folder)
    secure = rig.enter_context(Services(certificate))
    secure.serve("searxng", lambda seen: page(seen.query.replace(" ", "-")))
    relay = rig.enter_context(Relay(secure.server_port))
    url = f"https://127.0.0.1:{relay.port}/searxng"
    runs = [
        rig.play(
            "benchmarks.network:scene",
            SEARXNG_URL=f"{url}/{run}",  # another address each time, so that nothing is cached
            SSL_CERT_FILE=str(certificate),
            FURTHER=str(FURTHER if run == 0 else 3),
        )
        for run in range(WINDOWS)
    ]
    first = median(each["first"] for each in runs)
    further, bare = (median(x for each in runs for x in each[key]) for key in ("further", "bare"))
    what = "against a bare httpx request on a kept connection"
    yield Figure(f"a further search through the relay, {what}", further, 1.15, bare)
    yield Figure("the first search after a second of typing, against the same", first, 1.25, bare)


async def scene(space):
    """Runs in a new window. The bare requests take turns with its searches."""
    painted = note_first_rows()

    async def to_first_row(text):
        began = await press_enter(space, text)
        await until(lambda: text in painted and not space.tab.busy)
        return (painted[text] - began) * 1000

    await type_slowly(space, "first words", seconds=1)
    times = {"first": await to_first_row("first words"), "further": [], "bare": []}
    async with httpx.AsyncClient() as client:
        await client.get(os.environ["SEARXNG_URL"], params={"q": "to connect"})
        for number in range(int(os.environ["FURTHER"])):
            began = time.monotonic()
            (await client.get(os.environ["SEARXNG_URL"], params={"q": "bare"})).json()
            times["bare"].append((time.monotonic() - began) * 1000)
            times["further"].append(await to_first_row(f"query {number}"))
    return times
