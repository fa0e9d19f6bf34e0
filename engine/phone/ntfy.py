"""A link or a text as a notification, through an ntfy server.

The server sees each link, and confirms no phone.
"""

import json
import os
from dataclasses import replace

from engine.asking.asker import Asker, Policy
from engine.asking.backends import secrets_needed
from engine.asking.fetcher import route_for
from engine.asking.log import Log
from engine.base.addresses import split_topic
from engine.base.errors import UsageError
from engine.base.messages import Message
from engine.base.text import clean, shorten
from engine.config.loader import ConfigLoader
from engine.config.secret import NTFY_URL
from engine.model.outcome import Attempt
from engine.model.reading import Reading, Verdict, skipped
from engine.net.exchange import Exchange
from engine.net.mask import passwords_of
from engine.net.proxies import proxies_in
from engine.phone.delivery import Delivery, DeliveryOutcome, delivery_to
from engine.phone.phones import Phone
from engine.phone.targets import Target
from engine.sources.failures import failure, opening, read_fault, read_status
from engine.sources.parsing import dig, json_or_none, quote_key
from engine.sources.requests import basic_login, build

ID = "ntfy"
PUBLIC_SERVER = "https://ntfy.sh"
DEADLINE = 8
LONGEST_MESSAGE = 4095  # bytes; the server would make a file of a longer one


def new_link(server: str) -> str:
    """Makes a long, random topic, because anyone who knows a topic can read it."""
    return NTFY_URL.tidy(f"{server.strip().rstrip('/')}/seekpane-{os.urandom(16).hex()}")


def subscription_links(link: str) -> dict[str, str]:
    """What a phone's camera should be shown. Only the Android app has a scheme of its own."""
    server, topic = split_topic(link)
    scheme, _, place = server.base.partition("://")
    plain = "?secure=false" if scheme == "http" else ""
    return {"Android": f"ntfy://{place}/{topic}{plain}", "iPhone": f"{server.base}/{topic}"}


async def publish(
    asker: Asker, loader: ConfigLoader, log: Log, phone: Phone, target: Target
) -> Delivery:
    if len(target.text.encode()) > LONGEST_MESSAGE:
        why = f"ntfy takes {LONGEST_MESSAGE:,} bytes of text at most, so it was not sent."
        return delivery_to(phone, target, DeliveryOutcome.REFUSED, f"{why} Send a part of it.")
    config = await loader.load()
    config = await loader.with_secrets(config, [NTFY_URL, *secrets_needed([], config)])
    try:
        if config.is_locked(NTFY_URL):
            raise UsageError(
                f"The keyring did not give up the ntfy link. Unlock it, or set {NTFY_URL.variable}."
            )
        server, topic = split_topic(NTFY_URL.tidy(config.secrets.get(NTFY_URL, "")))
    except UsageError as error:
        return delivery_to(phone, target, DeliveryOutcome.UNREACHABLE, str(error))
    # To the server's root: at the topic's own address, the JSON would be shown as the message.
    fields = {"topic": topic, "message": target.text or shorten(target.url, 900)}
    if not target.text:
        fields |= {"title": shorten(target.label, 120), "click": target.url}
    body = json.dumps(fields, ensure_ascii=False).encode()  # escapes would count against its limit
    headers = {"Content-Type": "application/json", **basic_login(server)}
    request = build(config, f"{server.base}/", body=body, headers=headers)
    route = route_for(config, own_server=True)
    policy = Policy(
        deadline=DEADLINE,
        route=route,
        account=f"{ID}:{server.base}",
        secrets=(topic, *passwords_of(server, route.proxy, *proxies_in(config.env))),
        carriers=frozenset({"topic"}),
    )
    attempt = Attempt(ID, None, skipped("pending", ""), name="ntfy")
    attempt = await asker.ask(attempt, lambda _: request, read, policy, lambda _: None)
    log.add(attempt, "push")
    if attempt.verdict is Verdict.RESULTS:
        said = "Sent to the ntfy server, which does not say whether a phone got it"
        said += f" → {target.label}"
        if target.text != target.text.strip():
            said += " (ntfy drops the spaces and line breaks at a text's two ends.)"
        return delivery_to(phone, target, DeliveryOutcome.SENT, said)
    return delivery_to(
        phone, target, _outcome_of(attempt), Message("ntfy:", attempt.reading.message)
    )


def read(exchange: Exchange) -> Reading:
    if exchange.fault:
        return read_fault(exchange, exchange.fault)
    data = json_or_none(exchange)
    said = clean(dig(data, "error"))
    if exchange.status in (401, 403) and said:
        return failure(
            exchange, Verdict.AUTH, f"The server refused the login ({said}).", NTFY_URL.check_it
        )
    if refusal := read_status(exchange, said):
        return replace(
            refusal, remedy="Wait a while." if exchange.status == 429 else NTFY_URL.check_it
        )
    if dig(data, "event") == "message" and clean(dig(data, "id")):
        return Reading(
            Verdict.RESULTS, "message-id", "The server took it.", "", quote_key(exchange, "id")
        )
    cause = "The reply is not from an ntfy server."
    return Reading(Verdict.UNREADABLE, "no-message-id", cause, NTFY_URL.check_it, opening(exchange))


def _outcome_of(attempt: Attempt) -> DeliveryOutcome:
    """After a request that got out and had no whole answer, the phone may have the link."""
    if attempt.verdict is Verdict.TIMEOUT or attempt.reading.rule == "cut-off":
        return DeliveryOutcome.UNKNOWN
    return (
        DeliveryOutcome.UNREACHABLE
        if attempt.verdict is Verdict.NETWORK
        else DeliveryOutcome.REFUSED
    )
