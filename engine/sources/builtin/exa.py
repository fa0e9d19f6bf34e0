"""Exa: its search API with a key, and its public MCP server without one."""

import re

from engine.base.text import clean
from engine.config.secret import Secret
from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.reading import Reading, Verdict
from engine.model.regions import REGIONS
from engine.net.exchange import Exchange, Request
from engine.sources import mcp_tools
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.failures import WAIT, failure, read_status
from engine.sources.markdown import prose_snippet
from engine.sources.parsing import dig, json_or_none, listed, quote_key, unknown_json
from engine.sources.requests import first_day, post_json
from engine.sources.rows import Rows

KEY = Secret("exa-api-key", "EXA_API_KEY", "Exa key", "From dashboard.exa.ai.")
_NOTHING = "No search results found."
# A highlight is a page's own text and may hold anything, so only the whole head begins a result.
_HEAD = re.compile(
    r"(?:\A|\n\n---\n\n)Title: (.*)\nURL: (.*)\nPublished: (.*)\nAuthor: .*"
    r"(?:\n(?:Highlights|Text):)?"
)


def request(query: Query, config: Config) -> Request:
    region, start = REGIONS.get(query.region), first_day(query, config)
    fields = {
        "query": query.text,
        "type": "auto",
        "numResults": 10,
        "contents": {"highlights": {"maxCharacters": 500}},
        "startPublishedDate": f"{start}T00:00:00.000Z" if start else None,
        "userLocation": region.country if region else None,
        "moderation": True if query.safe == "strict" else None,
    }
    return post_json(
        config, "https://api.exa.ai/search", fields, {"x-api-key": config.secrets[KEY]}
    )


def read(exchange: Exchange) -> Reading:
    data = json_or_none(exchange)
    said = clean(dig(data, "error"))
    if exchange.status == 401:
        return failure(exchange, Verdict.AUTH, "Exa did not accept the key.", KEY.check_it)
    if exchange.status == 402:
        return failure(exchange, Verdict.QUOTA, "Your Exa credits are used up.", WAIT)
    if refusal := read_status(exchange, said):
        return refusal
    if said:
        return failure(exchange, Verdict.HTTP_ERROR, f"It says: {said[:200]}", "Try again.")
    if not isinstance(dig(data, "results"), list):
        raise unknown_json(exchange, data, "`results` list")
    rows = Rows()
    for row in data["results"]:
        snippet = prose_snippet(next(iter(listed(row, "highlights")), ""))
        rows.add(clean(dig(row, "title")), dig(row, "url"), snippet, dig(row, "publishedDate"))
    return rows.reading("result-list", quote_key(exchange, "results"))


def request_keyless(query: Query, config: Config) -> Request:
    arguments = {"query": query.text, "objective": query.text, "numResults": 10}
    return mcp_tools.call(config, "https://mcp.exa.ai/mcp", "web_search_exa", arguments)


def read_keyless(exchange: Exchange) -> Reading:
    data = mcp_tools.reply(exchange)
    # One form of its limit has no error at all, only this mark.
    limited = bool(dig(data, "result", "_meta", "ai.exa/rateLimited"))
    if refusal := mcp_tools.refusal(exchange, data, limited=limited):
        return refusal
    text, rows = mcp_tools.text_of(data).strip(), Rows(miss_snippets=True)
    before, *fields = _HEAD.split(text)
    if before.startswith(_NOTHING):
        return rows.reading("no-results-notice", _NOTHING)
    if before or not fields:
        raise unknown_json(exchange, data, "list of results")
    for at in range(0, len(fields), 4):
        title, url, published, highlights = fields[at : at + 4]
        rows.add("" if title == "N/A" else clean(title), url, prose_snippet(highlights), published)
    return rows.reading("result-blocks", quote_key(exchange, "content"))


KEYED = Backend(
    id="exa",
    name="Exa",
    kind=Kind.WEB,
    address="api.exa.ai",
    make_request=request,
    read_reply=read,
    deadline=10,
    order=40,
    bang="exa",
    signs=Signs(address=r"api\.exa\.ai/search", keys=("requestId", "resolvedSearchType")),
    about="Paid by the search. Its terms let it store queries and learn from them.",
    filters=("time", "region", "safe"),
    needs=KEY,
    costs_credits=True,
    pace=0.2,
    family="exa",
)
KEYLESS = Backend(
    id="exa-keyless",
    name="Exa Free",
    kind=Kind.WEB,
    address="mcp.exa.ai",
    make_request=request_keyless,
    read_reply=read_keyless,
    deadline=10,
    order=130,
    signs=Signs(
        address=r"mcp\.exa\.ai/mcp",
        likely=lambda text, _: (
            '"jsonrpc"' in text and bool(re.search(rf"Exa's free|\"Title: |{_NOTHING}", text))
        ),
    ),
    about="Perhaps 50 searches a day. Its terms let it store queries and learn from them.",
    spare=True,
    pace=0.5,
    family="exa",
    stands_in_for=KEYED.id,
)
BACKENDS = (KEYED, KEYLESS)
