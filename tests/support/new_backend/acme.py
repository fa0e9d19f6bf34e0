"""A made-up service with a key. This one file is all that it takes to add a backend."""

from engine.base.text import clean
from engine.config.secret import Secret
from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.reading import Reading
from engine.net.exchange import Exchange, Request
from engine.sources.backend import Backend, Kind
from engine.sources.failures import read_status
from engine.sources.parsing import dig, json_or_none, quote_key, unknown_json
from engine.sources.requests import build
from engine.sources.rows import Rows

KEY = Secret("acme-api-key", "ACME_API_KEY", "Acme key", "From Acme's console.")


def request(query: Query, config: Config) -> Request:
    fields = {"q": query.text, "pass": config.secrets[KEY]}
    headers = {"X-Acme-Pass": config.secrets[KEY]}
    return build(config, "https://api.acme.example/find", query=fields, headers=headers)


def read(exchange: Exchange) -> Reading:
    data = json_or_none(exchange)
    if refusal := read_status(exchange, clean(dig(data, "error"))):
        return refusal
    if not isinstance(dig(data, "results"), list):  # what is unknown is never "empty"
        raise unknown_json(exchange, data, "`results` list")
    rows = Rows()
    for hit in data["results"]:
        rows.add(clean(dig(hit, "title")), dig(hit, "url"), clean(dig(hit, "content")))
    return rows.reading("result-list", quote_key(exchange, "results"))


BACKENDS = (
    Backend(
        id="acme",
        name="Acme",
        kind=Kind.WEB,
        address="api.acme.example",
        make_request=request,
        read_reply=read,
        needs=KEY,
    ),
)
