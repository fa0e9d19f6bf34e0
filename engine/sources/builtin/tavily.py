"""Tavily, with a key or in its official keyless mode. It has no pages."""

from dataclasses import replace

from engine.base.remedies import by_setting
from engine.base.text import clean, shorten
from engine.config.secret import Secret
from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.reading import Reading, Verdict
from engine.model.regions import REGIONS
from engine.net.exchange import Exchange, Request
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.failures import failure, read_status
from engine.sources.markdown import markdown_snippet
from engine.sources.parsing import dig, json_or_none, listed, number, quote_key, unknown_json
from engine.sources.requests import post_json
from engine.sources.rows import Rows, answer, none_has

URL = "https://api.tavily.com/search"
KEY = Secret(
    "tavily-api-key",
    "TAVILY_API_KEY",
    "Tavily key",
    "From tavily.com. Seekpane also works with no key.",
)

_ADD_A_KEY = by_setting("Wait, or add a Tavily key", KEY.key)
_COUNTRIES = {region.country for region in REGIONS.values()} - {"HK"}


def _request(query: Query, config: Config, access: dict[str, str]) -> Request:
    fields = {
        "query": query.text,
        "max_results": 20,
        "include_answer": True,
        "include_published_date": True,
    }
    if query.safe == "strict":  # it is only on or off, and is off unless asked for
        fields["safe_search"] = True
    if query.time:
        fields["time_range"] = query.time
    if query.type == "news":  # with which it takes no country
        fields["topic"] = "news"
    elif (region := REGIONS.get(query.region)) and region.country in _COUNTRIES:
        # It takes a country's name, and answers 400 to a code or to a name that it does not know.
        name = region.name.partition(" (")[0].lower()
        fields["country"] = "spain" if region.country == "ES" else name
    return post_json(config, URL, fields, access)


def request(query: Query, config: Config) -> Request:
    key = config.secrets[KEY]
    return _request(query, config, {"Authorization": f"Bearer {key}"})


def request_keyless(query: Query, config: Config) -> Request:
    return _request(query, config, {"X-Tavily-Access-Mode": "keyless"})


def read(exchange: Exchange) -> Reading:
    data = json_or_none(exchange)
    if refusal := read_refusal(exchange, data):
        return refusal
    if not isinstance(dig(data, "results"), list):
        raise unknown_json(exchange, data, "`results` list")
    rows = Rows(miss_snippets=none_has(data["results"], "content"))
    for row in data["results"]:
        snippet = markdown_snippet(dig(row, "content"))
        rows.add(clean(dig(row, "title")), dig(row, "url"), snippet, dig(row, "published_date"))
    found = answer(clean(data.get("answer")))
    return rows.reading("result-list", quote_key(exchange, "results"), found)


def read_keyless(exchange: Exchange) -> Reading:
    """There is no key here to be wrong, and no account to be out of credits."""
    reading = read(exchange)
    if reading.verdict in (Verdict.AUTH, Verdict.QUOTA) and exchange.status != 407:
        verdict = Verdict.BLOCKED if reading.verdict is Verdict.AUTH else reading.verdict
        cause = f"It would not search without a key (HTTP {exchange.status})."
        return replace(reading, verdict=verdict, cause=cause, remedy=_ADD_A_KEY)
    return reading


def _capped(code: str) -> str:
    """Words the cap that was reached. Tavily's own message is an advertisement."""
    period = next((each for each in ("daily", "monthly") if each in code), "")
    limit = f"its {period} cap" if period else "its hourly cap, reported to be about 30 searches"
    return f"It has reached {limit}."


def read_refusal(exchange: Exchange, data: object) -> Reading | None:
    if code := clean(dig(data, "error", "code")):  # keyless mode's own shape, at any status
        said = shorten(clean(dig(data, "error", "message")) or code, 200).rstrip(".")
        capped = "cap_reached" in code or exchange.status == 429
        verdict = Verdict.RATE_LIMITED if capped else Verdict.HTTP_ERROR
        cause = _capped(code) if capped else f"It says: {said}."
        reading = failure(exchange, verdict, cause, _ADD_A_KEY)
        wait = number(data, "error", "retry_after_seconds") or reading.retry_after
        return replace(reading, rule="keyless-refusal", retry_after=wait)
    said = clean(dig(data, "detail", "error")) or " ".join(
        clean(dig(each, "msg")) for each in listed(data, "detail")
    )
    if exchange.status == 401:
        return failure(exchange, Verdict.AUTH, "Tavily did not accept the key.", KEY.check_it)
    if exchange.status in (432, 433) or "set usage limit" in said:
        remedy = "Raise the limit in your Tavily account, or use another backend."
        return failure(exchange, Verdict.QUOTA, "Your Tavily credits are used up.", remedy)
    if said and exchange.status == 200:
        return failure(exchange, Verdict.HTTP_ERROR, f"It says: {said[:200]}", "Try again.")
    return read_status(exchange, said)


KEYED = Backend(
    id="tavily",
    name="Tavily",
    kind=Kind.WEB,
    address="api.tavily.com",
    make_request=request,
    read_reply=read,
    deadline=10,
    order=10,
    bang="tv",
    signs=Signs(
        address=r"api\.tavily\.com/search",
        keys=("response_time", "follow_up_questions"),
        likely=lambda _, data: bool(dig(data, "detail", "error")),
    ),
    filters=("time", "region", "safe"),
    types=("web", "news"),
    lacks={"news": ("region",)},
    countries=_COUNTRIES,
    about="A search costs one credit; the free plan has 1,000 a month.",
    longest_query=1500,
    needs=KEY,
    recommended=True,
    costs_credits=True,
    family="tavily",
)
KEYLESS = replace(
    KEYED,
    id="tavily-keyless",
    name="Tavily Free",
    make_request=request_keyless,
    read_reply=read_keyless,
    order=110,
    bang="",
    signs=Signs(likely=lambda _, data: "cap_reached" in clean(dig(data, "error", "code"))),
    needs=None,
    types=("web",),
    about="Offered for trying the service. It is reported to stop at about 30 searches an hour.",
    recommended=False,
    costs_credits=False,
    stands_in_for=KEYED.id,
)
BACKENDS = (KEYED, KEYLESS)
