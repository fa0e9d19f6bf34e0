"""Made-up replies that are richer than the fixtures, for the lab and the screenshots."""

import colorsys
import math
import struct
import zlib

from tests.support.services import Reply, as_json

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
        rows = (
            f'<div class="result"><a class="result__a" href="https://{site}.example/{n}">{title}</a>'
            f'<a class="result__snippet">{snippet}</a></div>'
            for n, (site, (title, snippet)) in enumerate(
                zip("long zh arabic emoji bare mixed".split(), SCRIPTS, strict=True)
            )
        )
        return Reply(f'<div id="links">{"".join(rows)}</div>'.encode())
    return None


def wiki(seen):
    pages = ("Handbook", "Runbook", "Meeting notes")
    hits = [
        {"title": f"{page}: {seen.query}", "path": f"/page/{n}", "summary": "Kept by the team."}
        for n, page in enumerate(pages)
    ]
    return as_json({"hits": hits})


def picture(seen):
    """A PNG of sky, sun and sea, in colours that follow from its number."""
    number, width, height = int(seen.fields["n"]), 300, 200
    sky, sea = (
        colorsys.hsv_to_rgb((number * 0.137 + turn) % 1, 0.45, shade)
        for turn, shade in ((0, 1), (0.08, 0.55))
    )

    def pixel(x, y):
        if y > 130 + 6 * math.sin(x / 25 + number):
            return bytes(int(each * 255) for each in sea)
        in_sun = math.hypot(x - 50 - number * 37 % 200, y - 75) < 26
        return (
            bytes((255, 246, 214))
            if in_sun
            else bytes(int(255 - (1 - each) * (255 - y)) for each in sky)
        )

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    lines = b"".join(b"\0" + b"".join(pixel(x, y) for x in range(width)) for y in range(height))
    head = struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0)
    return Reply(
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
