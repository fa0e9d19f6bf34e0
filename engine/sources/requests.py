"""What backends share in building a request."""

import base64
import json
import time
from collections.abc import Mapping
from urllib.parse import urlencode

from engine.base.addresses import Address
from engine.base.links import host_of
from engine.config.language import Locale, system_locale
from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.regions import REGIONS
from engine.net.exchange import Request

Fields = Mapping[str, object]

_WIKIMEDIA_SITES = (
    "wikipedia.org wikimedia.org wiktionary.org wikibooks.org wikinews.org wikiquote.org "
    "wikisource.org wikiversity.org wikivoyage.org wikidata.org wikifunctions.org mediawiki.org "
    "w.wiki"
).split()


def build(
    config: Config,
    url: str,
    *,
    query: Fields | None = None,
    body: bytes = b"",
    headers: Mapping[str, str] | None = None,
) -> Request:
    """A GET, or a POST when there is a body. Fields that are None are left out."""
    common = {"User-Agent": _user_agent(config, url), "Accept": "*/*", "Accept-Encoding": "gzip"}
    named = (*common.items(), *(headers or {}).items())  # the later of two wins, in any case
    return Request(
        "POST" if body else "GET",
        f"{url}?{encoded(query)}" if query else url,
        tuple({name.lower(): (name, value) for name, value in named}.values()),
        body,
    )


def _user_agent(config: Config, url: str) -> str:
    """The User-Agent. It has the user's contact for Wikimedia, which may block without one."""
    agent, contact = config.settings.user_agent, config.settings.wikipedia_contact
    if contact and any(f".{host_of(url)}".endswith(f".{site}") for site in _WIKIMEDIA_SITES):
        return f"{agent} ({contact})"
    return agent


def post_json(config: Config, url: str, fields: Fields, headers: Mapping[str, str]) -> Request:
    """Fields that are None are left out."""
    body = json.dumps({name: value for name, value in fields.items() if value is not None})
    return build(
        config, url, body=body.encode(), headers={"Content-Type": "application/json", **headers}
    )


def encoded(fields: Fields) -> str:
    return urlencode({name: value for name, value in fields.items() if value is not None})


def since(query: Query, config: Config) -> int | None:
    """The Unix time at which the time filter begins, or None without a filter.

    It is rounded to the hour, so that a repeated search makes the same request and is cached.
    """
    days = {"day": 1, "week": 7, "month": 31, "year": 365}.get(query.time)
    return days and int(config.now) // 3600 * 3600 - days * 86400


def first_day(query: Query, config: Config) -> str | None:
    """`since` as YYYY-MM-DD."""
    start = since(query, config)
    return time.strftime("%Y-%m-%d", time.gmtime(max(start, 0))) if start else None


def locale_for(query: Query, config: Config) -> Locale:
    """Returns the language of the chosen region, or else the system's."""
    if region := REGIONS.get(query.region):
        return Locale(region.language, region.country)
    return system_locale(config.env)


def region_for(query: Query, config: Config) -> str:
    """The chosen region's code, or else that of the system's country and language, or ""."""
    if query.region or query.worldwide:
        return query.region
    language, country = system_locale(config.env)
    here = [code for code, region in REGIONS.items() if region.country == country]
    spoken = [code for code in here if REGIONS[code].language == language]
    # A country with no entry in this language is better than none, unless that language is English.
    return min(
        spoken or (here if language != "en" else []), key=lambda code: code != "es-es", default=""
    )


def basic_login(address: Address) -> dict[str, str]:
    """The header for a login that stood in the address, if one did."""
    if not (address.user or address.password):
        return {}
    login = base64.b64encode(f"{address.user}:{address.password}".encode()).decode()
    return {"Authorization": f"Basic {login}"}
