"""The soak: services and phones that keep failing, and the checks afterwards."""

import random
import sys
import threading
from collections import Counter

from benchmarks.rig import Rig
from benchmarks.window import page
from engine.config.settings_file import SettingsFile
from tests.support.services import fixture

# What may be gained between the first quarter and the end. Threads are kept for reuse, so their
# number is that of the busiest moment, and Qt makes a few objects for each label's first text.
SLACK = {"tasks": 0, "open files": 0, "threads": 4, "Qt objects": 20, "memory, MB": 10}


def unreliable(chance):
    def reply(seen):
        good = page(f"{seen.query}/{seen.backend}")
        choices = {
            "good": good.but(delay=chance.random() * 0.03),
            "slow": good.but(delay=0.4),
            "reset": good.but(breaks="reset"),
            "cut-off": good.but(breaks="cut-off"),
            "error": good.but(status=500),
            "empty": fixture("tavily", "empty"),
        }
        return choices[chance.choices(list(choices), [12, 1, 2, 2, 1, 1])[0]]

    return reply


def meddle(adb, chance, over, done):
    while not over.wait(chance.uniform(1, 4)):
        if chance.random() < 0.25:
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


def main():
    with Rig() as rig:
        off = "ddg-html,ddg-lite,ddg-instant,wikipedia"  # DuckDuckGo's pace would take an hour
        SettingsFile(rig.home / "settings.toml").change({"backends-off": off})
        for backend in ("searxng", "tavily"):
            rig.services.serve(backend, unreliable(random.Random(backend)))
        phones = [rig.adb.attach(start_delay=0.05) for _ in range(3)]
        over, done = threading.Event(), Counter()
        meddler = threading.Thread(target=meddle, args=(rig.adb, random.Random(1), over, done))
        meddler.start()
        keys = {"SEARXNG_URL": f"{rig.services.url}/searxng", "TAVILY_API_KEY": "tvly-soak-0001"}
        try:
            seen = rig.play("benchmarks.soak_scene:play", **keys)
        finally:
            over.set()
            meddler.join()
        started = Counter((each.serial, url) for each in phones for url, _ in each.opened)
        faults = {
            "unexpected errors": int((rig.home / "seekpane.log").exists()),
            "stale rows": seen["stale"],
            "false successes": sum(tuple(each) not in started for each in seen["opened"]),
            "links sent twice": sum(count > 1 for count in started.values()),
        }
    for name, count in (seen["counts"] | done | faults).items():
        print(f"{name}: {count}")
    for name, slack in SLACK.items():
        early, late = seen["early"][name], seen["late"][name]
        print(f"{name}: {early:.0f} → {late:.0f}")
        faults[name] = late - early > slack
    failed = [name for name, count in faults.items() if count]
    sys.exit(f"FAILED: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
