"""DuckDuckGo's two pages without JavaScript. One block covers both, so they are one provider."""

import re
from collections.abc import Callable
from dataclasses import replace

from engine.config.snapshot import Config
from engine.model.query import WORLDWIDE, Query
from engine.net.exchange import Request
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.builtin.duckduckgo.reading import PLAIN_SITE, read
from engine.sources.requests import build, encoded, locale_for, region_for

_EITHER_PAGE = r"(?i)anomaly\.js\?sv=|error-lite[+@]|at DuckDuckGo\s*</title>|/l/\?uddg="


def _request(url: str, **extra: str) -> Callable[[Query, Config], Request]:
    def request(query: Query, config: Config) -> Request:
        first_page = {
            "q": query.text,
            **extra,
            "kl": region_for(query, config) or WORLDWIDE,
            "df": query.time[:1] or None,
            "kp": {"strict": "1", "off": "-2"}.get(query.safe),
        }
        # Offsets cannot be computed, and `vqd` is needed: later pages replay the page's own form.
        form = encoded(dict(query.cursor) or first_page).encode()
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Accept-Language": locale_for(query, config).accept_language,
        }
        return build(config, url, body=form, headers=headers)

    return request


HTML = Backend(
    id="ddg-html",
    name="DuckDuckGo",
    kind=Kind.WEB,
    address="html.duckduckgo.com",
    make_request=_request(PLAIN_SITE, b=""),
    read_reply=read,
    order=100,
    bang="ddg",
    signs=Signs(
        address=r"(html\.)?duckduckgo\.com/html/?",
        markup=r"""class=["']result__a|/t/sl_h|testid=["']?result-title-a|<body[^>]*body--serp""",
        likely=lambda text, data: data is None and bool(re.search(_EITHER_PAGE, text)),
    ),
    filters=("time", "region"),  # `kp` is sent, but nothing shows that these pages obey it
    about="Not an API: see DuckDuckGo's terms in the manual. It may block any program.",
    longest_query=499,
    pace=2.3,
    family="duckduckgo",
    probe_group="DuckDuckGo",
)
LITE = replace(
    HTML,
    id="ddg-lite",
    name="DuckDuckGo Lite",
    address="lite.duckduckgo.com",
    make_request=_request("https://lite.duckduckgo.com/lite/"),
    order=101,
    bang="",
    signs=Signs(
        address=r"(lite\.)?duckduckgo\.com/lite/?",
        markup=r"""anomaly\.js\?sv=lite|class=["']result-link|/t/sl_l|action=["'][^"']*/lite/""",
    ),
    stands_in_for=HTML.id,
)
BACKENDS = (HTML, LITE)
