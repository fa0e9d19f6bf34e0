"""A small shop for phones to load, with a page for each way in which that can go."""

from html import escape

from tests.support.services import HANG, Reply

HTML = {"Content-Type": "text/html; charset=utf-8"}
PAGE = """<!doctype html><meta name=viewport content="width=device-width"><title>{0}</title>
<body style="margin:0;font:17px sans-serif"><h1 style="margin:0;padding:24px;color:#fff;
background:hsl({1} 45% 40%)">{0}</h1><p style="padding:8px 24px">A made-up page of the lab's shop.
{2}"""
LIST = "".join(
    f"http://shop.example/shop/{name}\n"
    for name in "home search missing cart sign-in unplug checkout broken orders help".split()
)


def page(title, more="", **options):
    body = PAGE.format(escape(title), sum(title.encode()) * 37 % 360, more)
    return Reply(body.encode(), headers=HTML, **options)


def reply(seen):
    """/shop/NAME is a page with that title, unless the name is one of these."""
    name, fields = seen.path.partition("?")[0].removeprefix("/shop/"), seen.fields
    to = fields.get("to", "")
    special = {
        "missing": page("Not found", status=404),
        "broken": Reply(status=500),
        "silent": HANG,
        "slow": page("Slow", delay=0.6),
        "endless": page("Endless", "<img src=silent>"),
        "moved": Reply(status=302, headers={"Location": to}),
        "later": page("Leaving", f'<meta http-equiv=Refresh content="2; url={escape(to)}">'),
        "script": page("Leaving", f"<script>location.replace({to!r})</script>"),
    }
    return special.get(name) or page(fields.get("title") or name.replace("-", " ").capitalize())
