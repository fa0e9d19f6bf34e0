"""A month's use: services and phones that keep failing, and the checks afterwards."""

import contextlib
import os
import random
import signal
import threading
import time
from collections import Counter
from pathlib import Path

from benchmarks.window import page
from engine.config.settings_file import SettingsFile
from tests.support import samples, shop
from tests.support.chromium import Chromium
from tests.support.pages import page_reply
from tests.support.phone import DEVTOOLS
from tests.support.services import fixture, links

# What may be gained from the first look at rest to the last.
SLACK = {"tasks": 0, "open files": 0, "Qt objects": 0, "threads": 4, "memory, MB": 20}
SOURCE = """name = "Wiki"
bang = "wiki"
url = "{}/wiki?q={{query}}"
rows = {{list = "results", title = "title", url = "url"}}
"""
ODDS = {"good": 48, "slow": 1, "reset": 4, "cut-off": 4, "refusal": 2, "empty": 2}


def unreliable(chance, truth):
    """`truth` gains each verdict that a reply really deserved."""

    def reply(seen):
        name, good = seen.backend, page(f"{seen.query}/{seen.backend}")
        if name == "ddg-html":
            links = [f"https://example.org/{seen.query}/ddg/{n}" for n in range(10)]
            good = samples.ddg_page(links, [("A title", "A snippet.")] * 10)
        elif name == "openverse":
            good = samples.reply(seen)
        [mood] = chance.choices(list(ODDS), list(ODDS.values()))
        if mood in ("good", "slow", "empty"):
            truth.add((seen.query, name, "empty" if mood == "empty" else "results"))
        return {
            "good": good.but(delay=chance.random() * 0.01),
            "slow": good.but(delay=0.3),
            "reset": good.but(breaks="reset"),
            "cut-off": good.but(breaks="cut-off"),
            "refusal": fixture(name, "challenge") if name == "ddg-html" else good.but(status=500),
            "empty": fixture("ddg-html" if name == "ddg-html" else "tavily", "empty"),
        }[mood]

    return reply


def meddle(rig, chance, over, done):
    adb = rig.adb
    while not over.wait(chance.uniform(1, 4)):
        done["connections dropped"] += len(rig.services.connections)
        rig.services.drop_connections()
        rig.services.seen.clear()
        for process in rig.processes() if chance.random() < 0.5 else ():
            with contextlib.suppress(OSError):
                if b"engine.worker" in Path(f"/proc/{process}/cmdline").read_bytes():
                    os.kill(process, signal.SIGKILL)
                    done["workers killed"] += 1
        if chance.random() < 0.15:
            adb.stop()
            over.wait(0.5)
            adb.start()
            done["adb restarts"] += 1
        else:
            adb.detach(chance.choice(adb.phones))
            over.wait(chance.random())
            done["unplugs"] += 1
        for phone in adb.phones:
            adb.attach(phone)


def serve_keepers_pages(rig, phone, truth):
    """A source whose pages answer, and a shop for the one phone that has a real browser."""

    def found(seen):
        return links(*(f"{url}/harbour/{seen.query.split()[-1]}-{n}" for n in range(3)))

    def shop_page(seen):
        if (reply := shop.reply(seen)).status == 200:
            truth.add(("loaded", f"http://a.example{seen.path}"))
        return reply

    def open_link(link):
        if "a.example" in link:
            for old in browser.tabs[2:]:
                browser.close_tab(old["id"])
            browser.open(link)

    url, browser = rig.services.url, Chromium(rig.folder, rig.services.server_port)
    rig.callback(browser.close)
    phone.browsers, phone.on_link = {DEVTOOLS: browser}, open_link
    for name, reply in (("wiki", found), ("harbour", page_reply()), ("shop", shop_page)):
        rig.services.serve(name, reply)
    (rig.home / "sources").mkdir()
    (rig.home / "sources/wiki.toml").write_text(SOURCE.format(url))


def month(rig):
    off = "ddg-lite,ddg-instant,wikipedia,commons,tavily-keyless"
    off += ",keenable,exa-keyless,parallel-keyless"
    changes = {"backends-off": off, "public-fallback": True, "read-private-addresses": True}
    SettingsFile(rig.home / "settings.toml").change(changes)
    truth, over, done = set(), threading.Event(), Counter()
    for backend in ("searxng", "tavily", "ddg-html", "openverse"):
        rig.services.serve(backend, unreliable(random.Random(backend), truth))
    rig.services.serve("page", samples.page)
    rig.services.serve("picture", samples.picture)
    phones = [rig.adb.attach(start_delay=0.05, screen=samples.png(n, 270, 600)) for n in range(3)]
    serve_keepers_pages(rig, phones[0], truth)
    meddler = threading.Thread(target=meddle, args=(rig, random.Random(1), over, done))
    meddler.start()
    try:
        seen = rig.play(
            "benchmarks.soak.impatient_user:play",
            SEARXNG_URL=f"{rig.services.url}/searxng",
            TAVILY_API_KEY="tvly-soak-0001",
            SOAK_SEARCHES=os.environ.get("SOAK_SEARCHES", "20000"),
            PAGES=f"{rig.services.url}/page",
        )
    finally:
        over.set()
        meddler.join()
    time.sleep(2)
    started = Counter((each.serial, url) for each in phones for url, _ in each.opened)
    claims = [tuple(each.split()) for each in (rig.home / "claims").read_text().splitlines()]
    faults = {
        **seen["faults"],
        "false successes": sum(each not in truth and each not in started for each in claims),
        "processes left behind": len(list(rig.processes())),
        "links sent twice": sum(count > 1 for count in started.values()),
    }
    counts = seen["counts"] | done | {"successes checked against the servers": len(claims)}
    for kind in ("files", "objects"):
        counts[f"{kind} gained"] = dict(Counter(seen["late"][kind]) - Counter(seen["early"][kind]))
    for name, slack in SLACK.items():
        early, late = seen["early"][name], seen["late"][name]
        counts[name] = f"{early:.0f} → {late:.0f}"
        faults[f"too much growth in {name}"] = int(late - early > slack)
    return counts, faults
