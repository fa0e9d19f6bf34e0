"""What Wikipedia and Wikimedia Commons share: one API, with one set of rules."""

from dataclasses import replace

from engine.base.remedies import by_setting
from engine.base.text import clean, shorten
from engine.config.snapshot import Config
from engine.model.reading import Reading, Verdict
from engine.net.exchange import Exchange, Request
from engine.sources.failures import followed, read_status
from engine.sources.parsing import dig, json_or_none, quote_key
from engine.sources.requests import Fields, build

PROVIDERS = ("wikipedia", "commons")  # the backends that are told the user's contact


def request(config: Config, url: str, fields: Fields) -> Request:
    return build(config, url, query={**fields, "format": "json"})


def refusal(exchange: Exchange) -> Reading | None:
    refused = followed(exchange) or read_status(exchange)
    if refused and refused.verdict in (Verdict.RATE_LIMITED, Verdict.BLOCKED):
        return replace(refused, remedy=by_setting("Wait, and add a contact", "wikipedia-contact"))
    if refused or not (error := dig(json_or_none(exchange), "error")):  # errors come under 200
        return refused
    code = clean(dig(error, "code"))
    verdict = Verdict.RATE_LIMITED if code == "ratelimited" else Verdict.HTTP_ERROR
    cause = f"It says: {shorten(clean(dig(error, 'info')) or code, 200)}"
    remedy = "Change the query, or try again later."
    return Reading(verdict, "api-error", cause, remedy, quote_key(exchange, "error"))
