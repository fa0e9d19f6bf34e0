"""Finds where a reply itself says that the search failed or is incomplete.

Many services say so under HTTP 200, beside an empty list. They use the same few field names, so
one check serves every backend, the user's own included. Rows are never looked into.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote_plus

from engine.base.text import clean, shorten
from engine.model.reading import INCOMPLETE, Reading, Verdict
from engine.net.exchange import Exchange
from engine.sources import feeds, mcp_tools
from engine.sources.failures import failure
from engine.sources.parsing import dig, number, quote_key, sent_fields

# Names are compared in lower case, without `_` and `-`.
_ERROR = re.compile(r"err(or)?(s|message|msg|code|id|no|description)?|exception|fault|failures?")
_NO_ERROR = ("", "0", "200", "ok", "none", "null", "false", "success", "no error")
_FAILED = re.compile(r"failed|(is|has)errors?")
_SUCCEEDED = re.compile(r"ok|success(ful)?|succeeded")
_STATUS = re.compile(r"status(code)?|stat|state|code|result")
_BAD_STATUS = re.compile(
    r"(?i)[45]\d\d|\w*error|fail(ed|ure)?|time(d_?)?out|partial|incomplete|degraded|(re)?indexing"
)
_UNFINISHED = re.compile(
    r"timed?out|(is)?(incomplete|partial)(results?)?|terminatedearly|searchcutoff|degraded"
)
_FINISHED = re.compile(r"(is)?completed?")
_REMARK = re.compile(r"message|msg|detail|reason|notice|status|(sub)?title|description")
_TROUBLE = re.compile(
    r"(?i)^error(?= ?:| \d|$)|error (?:has )?occurred|(?:internal|server|search) error"
    r"|(?:search|query|request|backend) (?:has )?failed|unavailable|timed out|partial results"
    r"|incomplete|being re(?:built|indexed)|re(?:build|index)ing|try again later|rate.?limit"
    r"|too many requests|too busy|overloaded|(?:under|for) maintenance|not ready"
)
_TOTAL = re.compile(
    r"(estimated)?total(count|hits|results|items|matches|size|elements)?|(nb|num)(hits|found)"
    r"|(results?|hit)count|numberofresults|found|count"
)
# A total elsewhere counts other things, such as shards or milliseconds.
_HOLDS_TOTAL = re.compile(
    r"|hits|meta(data)?|message|pag(e|einfo|ing|ination)|response|data|results?|info"
    r"|search(info|information)?|structuredcontent"
)
_MORE = re.compile(r"hasmore|moreresultsavailable")
# These hold the request's own fields or facts about the index, where any name may occur.
_OTHER_MATTERS = re.compile(r"facet.*|agg.*|.*param(eter)?s|filters?|request|stats|index|pages")
_PAGE_FIELDS = {"page": "1", "pageno": "1", "offset": "0", "sroffset": "0", "gsroffset": "0"}


class _Field(NamedTuple):
    parent: str
    key: str
    value: object

    @property
    def name(self) -> str:
        return _plain_name(self.key)


def is_first_page(exchange: Exchange) -> bool:
    sent = sent_fields(exchange)
    return all(sent.get(name, first) == first for name, first in _PAGE_FIELDS.items())


def with_admissions(
    reading: Reading, exchange: Exchange, data: object = None, *, total_applies: bool = True
) -> Reading:
    """A failure in place of `empty`, or rows marked as incomplete, if the reply says so.

    `data` is for JSON that the reply wraps.
    `total_applies` is false where a total above zero promises no rows, as past the last page.
    """
    is_empty = reading.verdict is Verdict.EMPTY
    if not reading.verdict.answered or reading.cut_off:
        return reading
    if exchange.body[:200].lstrip().startswith(b"<") and not is_empty:
        return reading
    if is_empty and exchange.status in (202, 206):
        cause = f"It sent no rows, with a status that means unfinished (HTTP {exchange.status})."
        return failure(exchange, Verdict.OUTAGE, cause, "Try again later.")
    data = data or mcp_tools.reply(exchange) or feeds.head(exchange)
    for field in _fields(data, depth=3 if is_empty else 2):
        if _is_error(field):
            verdict, rule = Verdict.HTTP_ERROR, "error-in-reply"
        elif _is_unfinished(field, is_empty=is_empty) or _tells_of_trouble(
            field, exchange, is_empty=is_empty
        ):
            verdict, rule = Verdict.OUTAGE, INCOMPLETE
        elif is_empty and total_applies and _promises_rows(field, exchange):
            verdict, rule = Verdict.OUTAGE, "rows-missing"
        else:
            continue
        said = shorten(f"{clean(field.key)}: {_words(field.value)}", 200).rstrip(".")
        if not is_empty:
            return reading.partial(INCOMPLETE, f"It says that some may be missing ({said}).")
        cause = f"It sent no rows, and says that it failed or did not finish ({said})."
        if rule == "rows-missing":
            cause = f"It sent no rows, yet says that there are some ({said})."
        evidence = quote_key(exchange, re.escape(field.key))
        return Reading(verdict, rule, cause, "Try again later.", evidence)
    return reading


def _plain_name(key: str) -> str:
    return key.lower().replace("_", "").replace("-", "")


def _fields(data: object, depth: int, parent: str = "") -> Iterator[_Field]:
    if isinstance(data, dict) and depth:
        for key, value in data.items():
            yield (field := _Field(parent, key, value))
            if not _OTHER_MATTERS.fullmatch(field.name):
                yield from _fields(value, depth - 1, field.name)


def _words(value: object) -> str:
    first = value[0] if isinstance(value, list) and value else value
    said = clean(first) or clean(dig(first, "message")) or clean(dig(first, "reason"))
    return said or clean(json.dumps(value, ensure_ascii=False))


def _is_error(field: _Field) -> bool:
    name, value = field.name, field.value
    if _ERROR.fullmatch(name):
        parts = value.values() if isinstance(value, dict) else [value]
        return any(each and str(each).strip().lower() not in _NO_ERROR for each in parts)
    if _FAILED.fullmatch(name):
        return isinstance(value, int) and value > 0
    if _STATUS.fullmatch(name):
        return isinstance(value, str | int) and bool(_BAD_STATUS.fullmatch(str(value)))
    return value is False and bool(_SUCCEEDED.fullmatch(name))


def _is_unfinished(field: _Field, *, is_empty: bool) -> bool:
    # Beside rows, these two say only that there are many more.
    if is_empty and field.name in ("truncated", "exhaustivenbhits"):
        return field.value is (field.name == "truncated")
    if field.value is True or field.value == "true":
        return bool(_UNFINISHED.fullmatch(field.name))
    return field.value is False and bool(_FINISHED.fullmatch(field.name))


def _tells_of_trouble(field: _Field, exchange: Exchange, *, is_empty: bool) -> bool:
    if field.name in ("warning", "warnings"):
        text = clean(field.value) or json.dumps(field.value)
    elif is_empty and _REMARK.fullmatch(field.name):
        text = clean(field.value)
    else:
        return False
    # A remark may repeat the query, as in "No results for service unavailable".
    asked = unquote_plus(exchange.request.url + exchange.request.body.decode(errors="replace"))
    return any(each.lower() not in asked.lower() for each in _TROUBLE.findall(text))


def _promises_rows(field: _Field, exchange: Exchange) -> bool:
    if _MORE.fullmatch(field.name):
        return field.value is True
    # A `count` that was sent comes back as it went.
    if not _HOLDS_TOTAL.fullmatch(field.parent) or field.key in sent_fields(exchange):
        return False
    total = number(field.value) or number(field.value, "value") or 0
    return total > 0 and bool(_TOTAL.fullmatch(field.name))
