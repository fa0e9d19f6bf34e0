"""An exchange as a short Python program, which sends its request and prints its rows."""

import json
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlencode

from engine.formats.portable_request import portable
from engine.net.exchange import Exchange, Pairs, header
from engine.net.mask import HIDDEN
from engine.sources import css
from engine.sources.backend import Backend

_CHECK = """\
if reply.status_code != 200:
    sys.exit(f"The service answered with HTTP {reply.status_code}.")
"""
_FIND = """
def find(row, css, attribute=None):
{first}
    value = node and (node.attrs.get(attribute) if attribute else node.text())
    return " ".join((value or "").split())

"""
_FIRST_INSIDE = "    node = row.css_first(css)"
_FIRST_BESIDE = """\
    row.attrs["data-row"] = ""  # lets a selector such as "+ tr" start from this row
    node = row.parent.css_first(f"[data-row] {css}") if css[0] in "+~>" else row.css_first(css)
    del row.attrs["data-row"]"""
_NO_ROWS = """\
if not rows:
    sys.exit("No rows: nothing matched, a bot check answered, or the page has changed.")
for row in rows:"""


def as_python(
    exchange: Exchange,
    backend: Backend,
    selectors: css.RowSelectors | None,
    redirect_field: str = "",
) -> str:
    """With no `selectors`, the program prints the reply whole."""
    arguments = "".join(f"    {each},\n" for each in _arguments(exchange, backend))
    sending = f"reply = httpx.request(\n{arguments}    timeout=20,\n)\n{_CHECK}"
    used = {"parse_qs": redirect_field, "quote": "quote(os." in arguments, "urljoin": selectors}
    names = ", ".join(name for name, use in (used | {"urlsplit": redirect_field}).items() if use)
    lines = [
        f"# Needs: pip install httpx{' selectolax' if selectors else ''}",
        "import os\nimport sys" if "os.environ[" in arguments else "import sys",
        f"from urllib.parse import {names}\n" if names else "",
        "import httpx",
    ]
    if not selectors:
        return "\n".join([*lines, "", f"{sending}print(reply.text)\n"])
    is_beside = any(each.strip().startswith(("+", "~", ">")) for each in selectors)
    lines += [
        "from selectolax.lexbor import LexborHTMLParser\n",
        _FIND.format(first=_FIRST_BESIDE if is_beside else _FIRST_INSIDE),
        sending,
        *_printing(selectors, redirect_field),
    ]
    return "\n".join(lines) + "\n"


def _arguments(exchange: Exchange, backend: Backend) -> Iterator[str]:
    request = exchange.request
    headers, variable, login, _ = portable(request, backend)

    key = f"os.environ[{_literal(variable)}]"

    def text(value: str, secret: str = key) -> str:
        parts = value.split(HIDDEN) if variable else [value]
        joined = f" + {secret} + ".join(map(_literal, parts))
        return joined.removeprefix('"" + ').removesuffix(' + ""')

    def table(pairs: Pairs) -> str:
        return "{\n" + "".join(f"        {_literal(k)}: {text(v)},\n" for k, v in pairs) + "    }"

    yield _literal(request.method)
    yield text(request.url, f'quote({key}, safe="")')
    # httpx names the compressions that it can undo.
    yield f"headers={table(tuple(e for e in headers if e[0].lower() != 'accept-encoding'))}"
    body = request.body.decode(errors="replace")
    fields = dict(parse_qsl(body, keep_blank_values=True))
    is_form = "urlencoded" in header(request.headers, "content-type")
    if body and is_form and urlencode(fields) == body:
        yield f"data={table(tuple(fields.items()))}"
    elif body:
        yield f"content={text(body)}"
    if login:
        yield f'auth=tuple(os.environ[{_literal(login)}].split(":", 1))'
    if exchange.proxied:  # the program must not quietly go around the proxy either
        yield 'proxy=os.environ["ALL_PROXY"]'


def _printing(selectors: css.RowSelectors, redirect_field: str) -> Iterator[str]:
    listed = ", ".join(each.css for each in css.parse(selectors.list))
    yield "page = reply.text if reply.charset_encoding else reply.content  # <meta> decides"
    yield f"rows = LexborHTMLParser(page, encoding=True).css({_literal(listed)})"
    yield _NO_ROWS
    yield f"    link = urljoin(str(reply.url), {_finding(selectors.url, is_link=True)})"
    if redirect_field:
        field = _literal(redirect_field)
        yield f"    link = parse_qs(urlsplit(link).query).get({field}, [link])[0]"
    yield f"    title = {_finding(selectors.title)}"
    yield f"    snippet = {_finding(selectors.snippet)}"
    yield '    print(title, link, snippet, sep="\\n", end="\\n\\n")'


def _finding(expression: str, *, is_link: bool = False) -> str:
    """The code for one part of a row. It finds what `css.value_in` does."""
    calls = []
    for part in css.parse(expression) if expression.strip() else ():
        arguments = [part.css, part.attribute] if part.attribute else [part.css]
        if is_link and not part.attribute:
            calls.append(f'find(row, {_literal(f"{part.css}[href]")}, "href")')
            arguments = [f"{part.css} [href]", "href"]
        calls.append(f"find(row, {', '.join(map(_literal, arguments))})")
    return " or ".join(calls) or '""'


def _literal(text: str) -> str:
    """Python's own quoting, but with double quotes where they need no escape."""
    return (
        json.dumps(text, ensure_ascii=False)
        if text.isprintable() and '"' not in text
        else repr(text)
    )
