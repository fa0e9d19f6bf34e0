"""How soon the window shows results, and how long it is ever held up."""

import json
import time
from statistics import median

from benchmarks.figure import Figure, Stall
from engine.config.settings_file import SettingsFile
from tests.support import samples
from tests.support.services import Reply, Services, as_json, fixture, make_certificate

RUNS = 5  # each in a new window
SNIPPET = "Tasks can be cancelled, and a query word is set in bold wherever it stands. " * 3


def page(name, rows=10, **more):
    found = [
        {
            "title": f"Row {n} of {name}",
            "url": f"https://example.org/{name}/{n}",
            "content": SNIPPET,
        }
        for n in range(rows)
    ]
    return as_json({"results": found, **more})


def _searxng(rig):
    return {"SEARXNG_URL": f"{rig.services.url}/searxng"}


def first_row(rig):
    sent = {}

    def reply(seen):
        made = page(seen.query.replace(" ", "-"))
        time.sleep(0.1)
        sent[seen.query] = time.monotonic()
        return made

    rig.services.serve("searxng", reply)
    painted = rig.play("benchmarks.scenes:first_rows", **_searxng(rig))
    delays = [(painted[query] - at) * 1000 for query, at in sent.items()]
    yield Figure("first row painted, after the reply", median(delays), 30)


def all_at_once(rig):
    off = "ddg-html,ddg-lite,ddg-instant"
    SettingsFile(rig.home / "settings.toml").change({"backends-off": off})
    for backend, delay in (("searxng", 0.1), ("tavily", 0.4), ("wikipedia", 3)):
        rig.services.serve(backend, fixture(backend, "results").but(delay=delay))
    delays = rig.play("benchmarks.scenes:first_of_all", TAVILY_API_KEY="tvly-none", **_searxng(rig))
    yield Figure("`all` at 100, 400 and 3,000 ms: Enter to first row", median(delays), 120)


def stalls(rig):
    certificate = make_certificate(rig.folder)
    SettingsFile(rig.home / "settings.toml").change({"ca-file": str(certificate)})
    secure = rig.enter_context(Services(certificate))

    def reply(seen):
        return page(seen.fields.get("pageno", "1"), 50 if seen.query == "many" else 10)

    secure.serve("searxng", reply)
    for _ in range(10):
        rig.adb.attach(screen=samples.noisy_png())
    runs = [
        rig.play("benchmarks.scenes:stalls", SEARXNG_URL=f"{secure.url}/searxng/{run}")
        for run in range(RUNS)  # another address each time, so that nothing is cached
    ]
    searching, *others = zip(*runs, strict=True)
    yield Stall("the first search, over TLS", searching)
    names = ("a push", "screenshots of ten phones", "a scroll through 1,000 rows")
    for name, longest in zip(names, others, strict=True):
        yield Figure(f"longest stall in {name}", median(longest), 50)


def inspector(rig):
    filler = [{"key": number, "value": "some words"} for number in range(56_000)]
    rig.services.serve("searxng", page("large", filler=filler, last="the-end"))
    longest = rig.play("benchmarks.scenes:large_body", **_searxng(rig))
    yield Figure("longest stall in showing a 2 MB body on one line", longest, 50)
    rows = b'<div class="row"><a href="/a">A link</a><p>%s</p></div>\n' % (b"some words " * 45)
    large = fixture("ddg-html", "results").body + rows * 3700
    rig.services.serve("ddg-html", Reply(large))
    rig.services.serve("ddg-lite", Reply(large.replace(b'"row"', b'"line"')))
    runs = [rig.play_afresh("benchmarks.scenes:workbench", **_searxng(rig)) for _ in range(RUNS)]
    selecting, comparing = zip(*runs, strict=True)
    yield Stall("a selector on 2 MB of HTML or JSON", selecting)
    yield Stall("comparing two such replies", comparing)


def many_searches(rig):
    filler = [{"key": number, "value": "some words"} for number in range(800)]
    rig.services.serve("searxng", page("usual", 20, filler=filler))
    growth = rig.play("benchmarks.scenes:many_searches", **_searxng(rig))
    yield Figure("memory after 1,000 searches, above that after 100", growth, 30, unit="MB")


def large_imports(rig):
    body = fixture("ddg-html", "results").body.decode() + " " * 90_000
    entry = {
        "request": {"method": "GET", "url": "https://html.duckduckgo.com/html/?q=a"},
        "response": {"status": 200, "headers": [], "content": {"text": body}},
    }
    (path := rig.folder / "large.har").write_text(json.dumps({"log": {"entries": [entry] * 500}}))
    runs = [rig.play("benchmarks.scenes:large_har", HAR=str(path)) for _ in range(RUNS)]
    yield Stall(f"opening a {path.stat().st_size / 1e6:.0f} MB HAR", runs)
