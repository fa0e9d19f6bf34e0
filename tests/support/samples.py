"""Made-up replies that are richer than the fixtures, for the lab and the screenshots."""

import colorsys
import functools
import math
import random
import struct
import zlib

from tests.support import pdfs
from tests.support.services import Reply, as_json, fixture

WIKI = """
name = "Team wiki"
url = "URL/wiki?q={query}"
bang = "wiki"
[rows]
list = "hits"
title = "title"
url = "path"
snippet = "summary"
"""
SCRIPTS = (
    ("A very long title " + "that goes on about scripts and on " * 5, "A long snippet. " * 40),
    (
        "如何取消 asyncio 任务：完整指南与常见错误",
        "调用任务的 cancel 方法后，任务会在下一个 await 处收到异常。" * 3,
    ),
    (
        "كيفية إلغاء مهمة في asyncio بأمان",
        "لإلغاء مهمة، استدعِ الدالة cancel ثم انتظر حتى تنتهي من التنظيف. " * 2,
    ),
    ("🎉 Scripts with emoji 🚀 in the title 👩‍💻", "Short."),
    ("No snippet at all", ""),
    ("Ελληνικά, русский и हिन्दी", "Αθήνα · ёлка · किताब"),
)


def reply(seen):
    """None where a fixture will do."""
    base = f"http://{seen.headers['Host']}"
    if seen.backend == "openverse" and "empty" not in seen.query:
        return as_json(
            {"page_count": 1, "results": [_image(base, seen.query, n) for n in range(20)]}
        )
    if "scripts" in seen.query.split() and seen.backend.startswith("ddg-html"):
        sites = "long zh arabic emoji bare mixed".split()
        return ddg_page([f"https://{site}.example/{n}" for n, site in enumerate(sites)], SCRIPTS)
    if "pdf" in seen.query.split() and seen.backend.startswith("ddg-html"):
        links = [f"{base}/page/{name}.pdf" for name in pdfs.SAMPLES]
        return ddg_page(links, [(title, "A PDF.") for title, _ in pdfs.SAMPLES.values()])
    if "pdf" in seen.query.split() and seen.backend == "tavily-keyless":
        rows = (
            {"title": title, "url": f"{base}/page/{name}.pdf", "content": "A PDF."}
            for name, (title, _) in pdfs.SAMPLES.items()
        )
        return as_json({"results": list(rows)})
    if "read" in seen.query.split() and seen.backend == "tavily-keyless":
        return readable(seen)
    if "read" in seen.query.split() and seen.backend.startswith("ddg-html"):
        snippet = "A page on the lab's own server. Press Space to read it, or Ctrl+E for quotes."
        links = [f"{base}/page/{n}" for n in range(len(PAGES))]
        return ddg_page(links, [(title, snippet) for title in PAGES])
    if seen.query == SHOWCASE and seen.backend == "tavily-keyless":
        rows = (
            {"title": title, "url": f"http://{site}/page/{n + 10}", "content": snippet}
            for n, (title, (site, snippet)) in enumerate(zip(PAGES, SITES.items(), strict=True))
        )
        return as_json({"results": list(rows)})
    if seen.query == SHOWCASE and seen.backend in ("ddg-html", "ddg-instant"):
        return fixture(seen.backend, "challenge" if seen.backend == "ddg-html" else "empty")
    return None


def ddg_page(links, texts):
    rows = (
        f'<div class="result"><a class="result__a" href="{link}">{title}</a>'
        f'<a class="result__snippet">{snippet}</a></div>'
        for link, (title, snippet) in zip(links, texts, strict=True)
    )
    return Reply(f'<div id="links">{"".join(rows)}</div>'.encode())


def wiki(seen):
    pages = ("Handbook", "Runbook", "Meeting notes")
    hits = [
        {"title": f"{page}: {seen.query}", "path": f"/page/{n}", "summary": "Kept by the team."}
        for n, page in enumerate(pages)
    ]
    return as_json({"hits": hits})


def picture(seen):
    return Reply(png(int(seen.fields["n"]), 300, 200))


@functools.cache
def png(number, width, height):
    """Sky, sun and sea, in colours that follow from the number."""
    sky, sea = (
        colorsys.hsv_to_rgb((number * 0.137 + turn) % 1, 0.45, shade)
        for turn, shade in ((0, 1), (0.08, 0.55))
    )

    def pixel(x, y):
        if y > height * 0.65 + 6 * math.sin(x / 25 + number):
            return bytes(int(each * 255) for each in sea)
        in_sun = math.hypot(x - 50 - number * 37 % (width - 100), y - 75) < 26
        return (
            bytes((255, 246, 214))
            if in_sun
            else bytes(int(255 - (1 - each) * (255 - y * 200 // height)) for each in sky)
        )

    lines = b"".join(b"\0" + b"".join(pixel(x, y) for x in range(width)) for y in range(height))
    return _encoded(lines, width, height)


@functools.cache
def noisy_png():
    """As large as a real phone's screenshot: 1080 by 2400, and about 1 MB."""
    noise = random.Random(1).randbytes
    return _encoded(b"".join(b"\0" + noise(420) + bytes(2820) for _ in range(2400)), 1080, 2400)


def _encoded(lines, width, height):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    head = struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", head)
        + chunk(b"IDAT", zlib.compress(lines))
        + chunk(b"IEND", b"")
    )


def _image(base, query, number):
    return {
        "title": f"{query.capitalize()}, view {number + 1}",
        "foreign_landing_url": f"https://photos.example.org/{number}",
        "url": f"https://photos.example.org/{number}.jpg",
        "thumbnail": f"{base}/picture?n={number}",
        "width": 2400,
        "height": 1600,
        "license": ("by", "by-sa", "cc0")[number % 3],
        "license_version": "4.0",
        "attribution": "Drawn by Seekpane's lab.",
    }


ARTICLE = """<!doctype html><html><head><title>TITLE</title><meta name="author"
content="The docs team">
<meta property="article:published_time" content="2026-09-14"></head><body><nav><a
href="/">Home</a></nav>
<main><article><h1>TITLE</h1>
<p>A task is a coroutine that the event loop runs on its own. Sooner or later one of them
must be stopped,
because the user has moved on, a deadline has passed, or the program is shutting down.</p>
<h2 id="how">How it works</h2>
<p>To cancel a task, call <code>task.cancel()</code>. The task then sees
<b>CancelledError</b> at its next
await, and should let that error pass once it has cleaned up. See also <a
href="/page/2">task groups</a>.</p>
<pre><code class="language-python">async def worker(queue):
    try:
        while True:
            await handle(await queue.get())

    finally:
        await   flush()  # runs on cancellation too</code></pre>
<ul><li>Keep a reference to each task that you start, or it may be collected while it runs.</li>
<li>Never swallow the error with a bare except, because the task then keeps going.</li></ul>
<blockquote><p>Cancellation is a request, and not an order. The task decides when it is
done.</p></blockquote>
<table><tr><th>Tool</th><th>Covers</th><th>Since</th></tr>
<tr><td>wait_for</td><td>one awaitable</td><td>3.4</td></tr>
<tr><td>timeout</td><td>a whole block of code</td><td>3.11</td></tr></table>
<p>With these three habits, a program can stop any of its work at any moment without leaking
a lock, a
socket or a half-written file, and its tests can prove it.</p></article></main></body></html>"""
BOT_CHECK = "<html><title>Just a moment...</title><script>window._cf_chl_opt={}</script></html>"
PAGES = (
    "Cancelling tasks in asyncio",
    "Why your task will not cancel",
    "Task groups and cancel scopes",
    "Time-outs that cancel a task",
    "A field guide to shielding",
)
# The README's search. Its pages can be read only with the lab's server as the proxy.
SHOWCASE = "how to cancel an asyncio task"
SITES = {
    "docs.example.org": "To cancel a task, call its cancel method. It then sees CancelledError.",
    "blog.example.com": "A bare except swallows the error. Three ways that a task can ignore you.",
    "guide.example.net": "When one task in a group fails, asyncio will cancel the others and wait.",
    "forum.example.org": "Both cancel the task that is running. One deadline covers many awaits.",
    "notes.example.com": "shield keeps a task running when its caller is cancelled. Hold on to it.",
}


def page(seen):
    """Page 1 is a bot check, and the others are documentation."""
    if seen.path.endswith(".pdf"):
        _, make = pdfs.SAMPLES[seen.path.rpartition("/")[2].removesuffix(".pdf")]
        return Reply(make(), headers={"Content-Type": "application/pdf"})
    number = int(seen.path.rpartition("/")[2]) % len(PAGES)
    html = {"Content-Type": "text/html; charset=utf-8"}
    if number == 1:
        return Reply(BOT_CHECK.encode(), 403, html | {"cf-mitigated": "challenge"})
    return Reply(ARTICLE.replace("TITLE", PAGES[number]).encode(), headers=html)


def readable(seen):
    """Results whose pages are on the same server."""
    base = f"http://{seen.headers['Host']}"
    rows = [
        {"title": title, "url": f"{base}/page/{n}", "content": "A snippet."}
        for n, title in enumerate(PAGES)
    ]
    return as_json({"results": rows})
