"""Secrets planted everywhere they can be, and services that echo them."""

import base64
import html
import json
import re
from urllib.parse import quote

from tests.support.services import Reply

PASSWORD = 'PLANTED"pass/&<é'
_LOGIN = base64.b64encode(f"ann:{PASSWORD}".encode()).decode()
LEAK = re.compile(f"PLANTED|{re.escape(_LOGIN[:16])}")


def plant(services, proxy, setenv):
    setenv(
        TAVILY_API_KEY="tvly-PLANTED-tavily-key",
        BRAVE_API_KEY="PLANTED-brave-key",
        SEARXNG_URL=services.url.replace("//", f"//ann:{quote(PASSWORD, safe='')}@") + "/searxng",
        ALL_PROXY=f"socks5://bob:PLANTED-proxy-pass@127.0.0.1:{proxy.port}",
    )


def echo(status):
    def reply(seen):
        known = ["PLANTED-cookie-value", "PLANTED-proxy-pass"]
        known += filter(None, (seen.headers["Authorization"], seen.headers["X-Subscription-Token"]))
        if seen.backend == "searxng":
            known += [PASSWORD, quote(PASSWORD), html.escape(PASSWORD)]
        text = " ".join(known * 9)  # long enough for a quotation to end inside one
        rows = [
            {
                "title": text,
                "content": text,
                "url": f"https://a.example/?k={quote(known[-1].split()[-1])}",
            }
        ]
        body = {"results": rows, "answer": text, "web": {"results": rows}}
        error = {"detail": {"error": text}, "error": text}
        headers = {"Set-Cookie": "id=PLANTED-cookie-value; Path=/", "X-Echo": known[2]}
        return Reply(json.dumps(body if status == 200 else error).encode(), status, headers)

    return reply
