"""Whole processes, timed from outside."""

import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.figure import Figure, in_turns, milliseconds
from benchmarks.probes import resident_mb
from tests.support.desktop import until
from tests.support.keyring import running_keyring
from tests.support.services import ROOT, SEEKPANE

BARE_WINDOW = (
    sys.executable,
    "-c",
    "from PySide6.QtWidgets import QApplication, QMainWindow\n"
    "app = QApplication([]); window = QMainWindow(); window.show(); app.exec()",
)
BARE_REQUEST = """
import asyncio, sys
import httpx
async def main():
    async with httpx.AsyncClient() as client:
        print((await client.post(sys.argv[1], json={"query": "asyncio"})).json())
asyncio.run(main())
"""
IDLE_SECONDS = 30


def to_first_paint(desktop, *command, **variables):
    began = time.perf_counter()
    process = desktop.start(*command, **variables)
    until(desktop.middle_is_light, pause=0.001)
    took = (time.perf_counter() - began) * 1000
    process.kill()
    process.wait()
    until(lambda: not desktop.middle_is_light())
    return took


def race(desktop, ours, floor):
    # Many rounds: with only 15, noise moves the ratio by more than the limits leave.
    return in_turns(
        60, lambda: to_first_paint(desktop, *ours), lambda: to_first_paint(desktop, *floor)
    )


def first_paint(rig):
    ours, bare = race(rig.desktop, [SEEKPANE], BARE_WINDOW)
    yield Figure("launch to first paint, against a bare `QMainWindow`", ours, 1.6, bare)


def deb(rig):
    if not (packages := sorted((ROOT / "dist").glob("*.deb"))):
        print("The .deb is left out: run scripts/package first.", file=sys.stderr)
        return
    subprocess.run(["dpkg-deb", "--extract", packages[-1], rig.folder / "deb"], check=True)
    frozen, installed = race(rig.desktop, [rig.folder / "deb/usr/bin/seekpane"], [SEEKPANE])
    yield Figure("launch of the `.deb`, against the installed app", frozen, 1.15, installed)


def idle(rig):
    def seconds_of_cpu(process):
        user, system = Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    phone = rig.adb.attach()
    bare, ours = rig.desktop.start(*BARE_WINDOW), rig.desktop.launch()
    until(lambda: phone.commands)
    time.sleep(3)
    before = seconds_of_cpu(ours)
    time.sleep(IDLE_SECONDS)
    share = (seconds_of_cpu(ours) - before) / IDLE_SECONDS * 100
    memory, floor = resident_mb(ours.pid), resident_mb(bare.pid)
    yield Figure("idle memory, against a bare `QMainWindow`", memory, 2.4, floor, "MB")
    yield Figure("idle CPU with a phone attached", share, 1, unit="%")


def command_line(rig):
    def timed(*command):
        return lambda: milliseconds(
            lambda: subprocess.run(command, check=True, capture_output=True)
        )

    def against_httpx(backend):
        ours = timed(SEEKPANE, "search", "asyncio", "--fresh", "--backend", backend)
        return in_turns(40, ours, timed(sys.executable, "-c", BARE_REQUEST, url))

    url = f"{rig.services.url}/tavily"
    ours, bare = against_httpx("tavily-keyless")
    yield Figure("`seekpane search`, against a minimal httpx script", ours, 1.3, bare)
    os.environ.update(rig.enter_context(running_keyring(rig.folder)))
    store = [SEEKPANE, "config", "set", "tavily-api-key"]
    subprocess.run(store, input=b"tvly-bench-0001", check=True, capture_output=True)
    ours, bare = against_httpx("tavily")
    yield Figure("the same, with a key in the keyring", ours, 2, bare)
