"""What changed from one reply to another, without the tokens that differ in every reply."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import NamedTuple
from urllib.parse import parse_qsl

from engine.base.errors import UsageError
from engine.base.text import clean, counted, shorten
from engine.net.exchange import Exchange, Pairs, Request
from engine.workbench.matches import Part
from engine.workbench.reply import Reply
from engine.workbench.selecting import document_of

SAME = "No change in status, verdict, structure, links or headers. Their words are not compared."

_ALWAYS_NEW = re.compile(
    r"date|age|expires|last-modified|etag|content-length|cf-ray|via|server-timing|report-to|nel"
    r"|x-served-by|x-timer|x-cache.*|traceparent|.*[-_](id|time|duration|nonce|token|reset)"
    r"|.*(request|trace)id|vqd|nonce"
)
# A hash, a UUID, a time or a long random string.
_TOKEN = re.compile(
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<![a-z0-9])(?=[a-f]*[0-9])[0-9a-f]{8,}"
    r"|(?<=nonce-)[\w+/=-]+|[0-9]{5,}",
    re.IGNORECASE,
)
_RANDOM = re.compile(r"(?<![\w+/])(?=[A-Za-z_+/]*[0-9])[\w+/]{16,}=*")


class Change(NamedTuple):
    topic: str  # reply, structure, links, headers or request
    kind: str  # changed, went, came, renamed; for links gained, lost, moved
    text: str
    selector: str = ""  # finds the new name in the later reply


def compare(old: Reply, new: Reply) -> list[Change]:
    """The most telling first. Blocks."""
    changes = [*_verdicts(old, new)]
    before, after = old.exchange, new.exchange
    # Headers come early, since a redesign's long list of names would push them out of sight.
    if before and after and before.headers and after.headers:  # a bare body has none
        changes += _values("headers", _named(before.headers), _named(after.headers))
    if before and after:
        changes += _structure(before, after)
    changes += _links([each.url for each in old.results], [each.url for each in new.results])
    if before and after and before.request.url and after.request.url:
        changes += _values("request", _sent(before.request), _sent(after.request))
    return [each._replace(text=clean(each.text)) for each in changes]


def _verdicts(old: Reply, new: Reply) -> Iterator[Change]:
    def facts(reply: Reply) -> dict[str, object]:
        status = (reply.exchange and reply.exchange.status) or "none"
        return {"status": status, "verdict": reply.verdict, "rule": reply.rule}

    for (name, before), after in zip(facts(old).items(), facts(new).values(), strict=True):
        if before != after:
            yield Change("reply", "changed", f"{name} {before} → {after}")
    if len(old.results) != len(new.results):
        yield Change("reply", "changed", f"results {len(old.results)} → {len(new.results)}")
    # A renamed class often leaves the verdict alone, and empties one field of every result.
    for field, name in (("snippet", "snippet"), ("published", "date")):
        had, has = (sum(bool(getattr(e, field)) for e in reply.results) for reply in (old, new))
        if old.results and new.results and bool(had) != bool(has):
            yield Change("reply", "changed", f"results with a {name} {had} → {has}")


def _links(old: list[str], new: list[str]) -> Iterator[Change]:
    """A link has moved only if its order among those in both has changed."""
    before, after = ({url: n for n, url in enumerate(each, 1)} for each in (old, new))
    yield from (Change("links", "lost", f"{n}. {u}") for u, n in before.items() if u not in after)
    yield from (Change("links", "gained", f"{n}. {u}") for u, n in after.items() if u not in before)
    first, second = [u for u in before if u in after], [u for u in after if u in before]
    blocks = SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks()
    stayed = {url for start, _, size in blocks for url in first[start : start + size]}
    for url in second:
        if url not in stayed:
            yield Change("links", "moved", f"{before[url]} → {after[url]}. {url}")


def _structure(old: Exchange, new: Exchange) -> Iterator[Change]:
    try:
        (before, old_parts), (after, new_parts) = _census(old), _census(new)
    except UsageError as error:
        yield Change("structure", "changed", f"It could not be compared. {error}")
        return
    went = [name for name, _ in before.most_common() if name not in after]
    came = [name for name, _ in after.most_common() if name not in before]
    renamed = _renamed(
        {name: (name[0], old_parts[name].holder, before[name]) for name in went},
        {name: (name[0], new_parts[name].holder, after[name]) for name in came},
    )
    for name, other in renamed.items():
        text = f"{name[0]} {name[1]} → {other[1]} ({counted(after[other], 'time')})"
        yield Change("structure", "renamed", text, new_parts[other].selector)
    for name in went:
        if name not in renamed:
            yield Change("structure", "went", f"{' '.join(name)} ({counted(before[name], 'time')})")
    for name in came:
        if name not in renamed.values():
            text = f"{' '.join(name)} ({counted(after[name], 'time')})"
            yield Change("structure", "came", text, new_parts[name].selector)


Name = tuple[str, str]  # a part's kind, and its name without tokens
Shape = tuple[str, str, int]  # its kind, what holds it, and how often


def _census(exchange: Exchange) -> tuple[Counter[Name], dict[Name, Part]]:
    """How often each name is used, and its first use."""
    counts, firsts = Counter[Name](), dict[Name, Part]()
    for part, count in Counter(document_of(exchange.text).parts()).items():
        # An id is often a row's number, and so says nothing about the layout.
        text = _TOKEN.sub("*", part.name)
        if part.kind == "id":
            text = re.sub("[0-9]+", "*", _RANDOM.sub("*", text))
        counts[part.kind, text] += count
        firsts.setdefault((part.kind, text), part)
    return counts, firsts


def _renamed(went: Mapping[Name, Shape], came: Mapping[Name, Shape]) -> dict[Name, Name]:
    """A guess: as many names went as came, on the same tag and as often. They pair up in order."""
    gone, arrived = Counter(went.values()), Counter(came.values())
    newcomers = {shape: iter([e for e in came if came[e] == shape]) for shape in gone & arrived}
    return {
        name: next(newcomers[shape])
        for name, shape in went.items()
        if gone[shape] == arrived[shape] and shape[2] > 1
    }


def _named(pairs: Pairs, prefix: str = "") -> dict[str, str]:
    found: dict[str, list[str]] = {}
    for name, value in pairs:
        if not _ALWAYS_NEW.fullmatch(name.lower()):
            found.setdefault(prefix + name.lower(), []).append(value)
    return {name: ", ".join(dict.fromkeys(values)) for name, values in found.items()}


def _sent(request: Request) -> dict[str, str]:
    address, _, query = request.url.partition("?")
    body = request.body.decode(errors="replace")
    is_form = bool(re.match(r"[\w.%-]+=", body))
    fields = parse_qsl(f"{query}&{body}" if is_form else query, keep_blank_values=True)
    whole = {"method": request.method, "address": address}
    if body and not is_form:
        whole["body"] = body
    return whole | _named(tuple(fields), "field ") | _named(request.headers, "header ")


def _values(topic: str, old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[Change]:
    def steady(value: str) -> str:
        """What the user sent is compared whole."""
        return _RANDOM.sub("*", _TOKEN.sub("*", value)) if topic == "headers" else value

    for name, value in old.items():
        if name not in new:
            yield Change(topic, "went", f"{name}: {shorten(value, 80)}")
        elif steady(value) != steady(new[name]):
            yield Change(
                topic, "changed", f"{name}: {shorten(value, 60)} → {shorten(new[name], 60)}"
            )
    for name, value in new.items():
        if name not in old:
            yield Change(topic, "came", f"{name}: {shorten(value, 80)}")


def in_brief(changes: list[Change]) -> list[Change]:
    """About a screen: the first few of each kind, and a count of the rest."""
    totals, seen, brief = Counter(each[:2] for each in changes), Counter[tuple[str, str]](), []
    for change in changes:
        group = change[:2]
        most = {"structure": 8, "reply": 9, "headers": 12}.get(change.topic, 3)
        seen[group] += 1
        if seen[group] <= most or totals[group] == most + 1:
            brief.append(change._replace(text=shorten(change.text, 140)))
        elif seen[group] == most + 1:
            brief.append(Change(*group, f"and {totals[group] - most} more"))
    return brief
