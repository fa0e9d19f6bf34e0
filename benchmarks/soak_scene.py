"""The soak's half inside the window: an impatient user."""

import asyncio
import random
import threading
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QObject

from benchmarks.probes import resident_mb, start, until

SEARCHES, PUSHES = 2000, 200


async def play(space):
    chance, counts = random.Random(1), Counter()
    browsing, courier = space.browsing, space.context.engine.courier
    report = {"counts": counts, "stale": 0, "opened": []}
    push = courier.push

    async def push_and_note(*arguments):
        delivery = await push(*arguments)
        counts[f"deliveries {delivery.outcome}"] += 1
        if delivery.outcome == "opened":
            report["opened"].append((delivery.id, delivery.url))
        return delivery

    def check_rows():
        rows, title = space.pane.view.rows.results, space.frame.windowTitle().split()[0]
        report["stale"] += sum(f"/{title}/" not in each.url for each in rows)

    courier.push = push_and_note
    browsing.changed.connect(check_rows)
    space.phones.model.ticked = {"SIM1", "SIM2", "SIM3"}
    space.toggle_inspector()
    for number in range(1, SEARCHES + 1):
        start(space, f"{chance.choice(['', '!all ', '!sx '])}q{number}")
        counts["searches"] += 1
        if number % (SEARCHES // PUSHES) == 0:
            space.phones.sending.send_link(f"https://example.org/pushed/{number}")
            counts["pushes"] += 1
        if (mood := chance.random()) < 0.4:
            await asyncio.sleep(chance.random() * 0.04)
            counts["cut short"] += browsing.busy
            if mood < 0.2:
                browsing.cancel()
        else:
            await until(lambda: not browsing.busy)
            assert browsing.outcome.done and browsing.outcome.query.text == f"q{number}"
            counts[f"ended {browsing.outcome.status}"] += 1
        if number == SEARCHES // 4:
            report["early"] = await _at_rest(space)
    return report | {"late": await _at_rest(space)}


async def _at_rest(space):
    """On the same screen each time. The least of many looks, since polling comes and goes."""
    await until(lambda: not space.browsing.busy)
    space.browsing.forget(None)
    looks = []
    for _ in range(80):
        await asyncio.sleep(0.1)
        if len(space.context.engine.fleet.phone_list.phones) == 3:
            looks.append(
                {
                    "tasks": len(asyncio.all_tasks()),
                    "open files": len(list(Path("/proc/self/fd").iterdir())),
                    "threads": threading.active_count(),
                    "Qt objects": len(space.frame.findChildren(QObject)),
                    "memory, MB": resident_mb(),
                }
            )
    return {name: min(look[name] for look in looks) for name in looks[0]}
