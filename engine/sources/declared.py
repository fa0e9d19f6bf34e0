"""Makes a backend from a declaration."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

import msgspec

from engine.base.json_paths import compile_path
from engine.base.links import host_of
from engine.base.messages import Message
from engine.base.text import clean, shorten, without_tags
from engine.config.secret import Secret
from engine.config.snapshot import Config
from engine.model.query import Query
from engine.model.reading import Reading, Verdict
from engine.net.exchange import Exchange, Pairs, Request
from engine.net.mask import likely_credentials
from engine.sources import feeds
from engine.sources.backend import Backend, Kind, Signs
from engine.sources.declaration import PLACEHOLDER, Declaration
from engine.sources.failures import WAIT, Unreadable, failure, followed, read_status
from engine.sources.parsing import absolute, dig, json_or_none, quote_key, unknown_json
from engine.sources.requests import build
from engine.sources.rows import MOST_ROWS, Rows

USERS_ORDER = 900
_SIGNS_OF_EXPIRY = ("sign-in", "status-302", "status-303", "status-403")  # a reading's rules


def declared_backend(source: str, declared: Declaration, file: Path | None = None) -> Backend:
    """`file` is given for one of the user's own."""
    name, ours = shorten(clean(declared.name), 40), None if file else declared.built_in
    key = None
    if declared.has_secret:
        variable = f"{source.upper().replace('-', '_')}_API_KEY"
        key = Secret(
            f"{source}-api-key", variable, f"{name} key", f"Stands for {{secret}} in {source}.toml."
        )
    service, css = _Service(declared, key), declared.rows if declared.format == "html" else None
    written = Request("GET", declared.url, tuple(declared.headers.items()))
    return Backend(
        id=source,
        name=name,
        kind=Kind.WEB if ours and ours.web else Kind.SPECIALIST,
        address=host_of(declared.url),
        make_request=service.request,
        read_reply=service.read,
        total_applies=service.total_applies,
        order=ours.order if ours else USERS_ORDER,
        bang=declared.bang.strip().removeprefix("!").lower(),
        signs=Signs(
            address=re.escape(declared.url.partition("://")[2].partition("?")[0]),
            keys=(ours.key,) if ours and ours.key else (),
            likely=lambda text, _: bool(ours and ours.text and ours.text in text),
        ),
        about=clean(declared.about),
        file=file,
        row_css=(css.list, css.title, css.url, css.snippet) if css else (),
        needs=key,
        written_keys=likely_credentials(written),
        by_name=True,
        own_server=file is not None,
        pace=declared.pace,
    )


@dataclass(frozen=True)
class _Service:
    declared: Declaration
    key: Secret | None

    def request(self, query: Query, config: Config) -> Request:
        declared = self.declared
        secret = config.secrets[self.key] if self.key else ""
        values = {"page": str(declared.first_page), "offset": "0", **dict(query.cursor)}
        values |= {"query": query.text, "secret": secret}
        url = PLACEHOLDER.sub(lambda found: quote(values[found[1]], safe=""), declared.url)
        headers = {
            name: value.replace("{secret}", secret) for name, value in declared.headers.items()
        }
        return build(config, url, headers=headers)

    def read(self, exchange: Exchange) -> Reading:
        try:
            reading = self._refusal(exchange) or self._read_rows(exchange)
        except Unreadable as error:
            reading = error.reading
        is_turned_away = (
            reading.rule in _SIGNS_OF_EXPIRY and reading.verdict is not Verdict.RATE_LIMITED
        )
        if self.key and self._logs_in and is_turned_away:
            renew = Message("The login may have expired.", self.key.check_it)
            verdict = Verdict.AUTH if reading.verdict is Verdict.BLOCKED else reading.verdict
            reading = replace(reading, verdict=verdict, remedy=renew)
        if reading.results or not (errors := self.declared.errors):
            return reading
        for kind, words in msgspec.structs.asdict(errors).items():
            if words and words in exchange.text:
                remedy = self.key.check_it if self.key and kind == "auth" else WAIT
                said = failure(exchange, Verdict(kind), f"It says: {clean(words)}.", remedy)
                return replace(said, rule="declared-error", evidence=words)
        return reading

    def total_applies(self, exchange: Exchange) -> bool:
        """Whether the total counts this reply's rows: on page 1, unless `rows.list` filters."""
        first_page = replace(exchange, request=replace(exchange.request, url=""))
        filtered = self.declared.rows and "[?" in self.declared.rows.list
        return not filtered and self._next(exchange) == self._next(first_page)

    @property
    def _logs_in(self) -> bool:
        """A cookie with no secret in it is taken for a preference."""
        return any(
            name.lower() in ("cookie", "authorization") and "{secret}" in value
            for name, value in self.declared.headers.items()
        )

    def _refusal(self, exchange: Exchange) -> Reading | None:
        if self.key and exchange.status == 401:
            return failure(exchange, Verdict.AUTH, "It did not accept the key.", self.key.check_it)
        data = json_or_none(exchange) if (exchange.status or 0) >= 400 else None
        said = clean(dig(data, "message")) or clean(dig(data, "error"))
        return followed(exchange) or read_status(exchange, said)

    def _read_rows(self, exchange: Exchange) -> Reading:
        base = exchange.request.url or self.declared.url.partition("?")[0]
        if self.declared.format == "html" and self.declared.rows:
            from engine.sources.sites.reading import read_page

            css, url = self.declared.rows, self.declared.url
            return read_page(exchange, css, url, self._next(exchange), logs_in=self._logs_in)
        if self.declared.format == "feed" or not (paths := self.declared.rows):
            rows = Rows()
            for item in feeds.items(exchange):
                rows.add(item.title, absolute(item.link, base), item.summary, item.published)
            return rows.reading("item-list", feeds.evidence(exchange), None, self._next(exchange))
        data = json_or_none(exchange)
        if not isinstance(found := compile_path(paths.list)(data), list) or data is None:
            raise unknown_json(exchange, data, f"list at `{shorten(paths.list, 60)}`")
        # A path such as `hits[].doc` also gives an empty list when no row has a `doc`.
        if (
            not found
            and (projected := re.match(r"([\w.\"]+)\[\*?\]\.", paths.list))
            and compile_path(projected[1])(data)
        ):
            raise unknown_json(exchange, data, f"rows that fit `{shorten(paths.list, 60)}`")
        rows = Rows(miss_snippets=_is_gone(paths.snippet, found, exchange))
        as_text = without_tags if paths.html else clean
        for row in found[: MOST_ROWS + 1]:
            title, link, snippet, published = (
                compile_path(path)(row) if path else None
                for path in (paths.title, paths.url, paths.snippet, paths.published)
            )
            rows.add(
                as_text(_words(title)), absolute(link, base), as_text(_words(snippet)), published
            )
        evidence = quote_key(exchange, re.split(r"\W", paths.list)[-1] or "url")
        return rows.reading("declared-list", evidence, None, self._next(exchange))

    def _next(self, exchange: Exchange) -> Pairs:
        """The number that was sent is found by what stands before it in the declared address."""
        declared = self.declared
        steps = {"page": (declared.first_page, 1), "offset": (0, declared.page_size)}
        cursor = []
        for before, name in re.findall(r"([?&/][^?&/{}]*)\{(page|offset)\}", declared.url):
            sent = re.findall(rf"{re.escape(before)}([0-9]{{1,6}})(?![0-9])", exchange.request.url)
            first, step = steps[name]
            cursor.append((name, str((int(sent[-1]) if sent else first) + step)))
        return tuple(cursor)


def _is_gone(path: str, rows: list[object], exchange: Exchange) -> bool:
    """Whether a field that the path names is missing from the reply, and not merely null."""
    if all(f'"{name}"' in exchange.text for name in re.findall(r"\w[\w-]*", path)):
        return False
    return all(compile_path(path)(row) is None for row in rows[:MOST_ROWS])


def _words(value: object) -> object:
    """A title may be a number, and a snippet a list of highlights."""
    if isinstance(value, list):
        return " … ".join(each for each in value if isinstance(each, str))
    return str(value) if type(value) in (int, float) else value
