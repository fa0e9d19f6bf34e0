"""The JSON Schemas of what the tools return. A result may have more fields than is said here."""

from enum import StrEnum
from typing import Any

from engine.model.findings import AnswerStatus
from engine.model.outcome import Status
from engine.model.page import PageVerdict
from engine.phone.delivery import DeliveryOutcome
from engine.phone.page_load import LoadState

Schema = dict[str, Any]
TEXT, NUMBER, FLAG = ({"type": each} for each in ("string", "integer", "boolean"))


def _object(*required: str, **fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(required)}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _or_null(schema: Schema) -> Schema:
    return schema | {"type": [schema["type"], "null"]}


def _one_of(values: type[StrEnum]) -> Schema:
    return TEXT | {"enum": [each.value for each in values]}


MAYBE_TEXT, MAYBE_NUMBER = _or_null(TEXT), _or_null(NUMBER)
SEARCH = _object(
    "status",
    "results",
    status=_one_of(Status),
    answer=_or_null(_object("text", text=TEXT, url=MAYBE_TEXT)),
    results=_list(
        _object("url", title=TEXT, url=TEXT, snippet=TEXT, published=MAYBE_TEXT, passage=MAYBE_TEXT)
    ),
    warnings=_list(TEXT),
)
PAGE = _object(
    "url",
    "verdict",
    "markdown",
    url=TEXT,
    verdict=_one_of(PageVerdict),
    message=TEXT,
    title=MAYBE_TEXT,
    published=MAYBE_TEXT,
    markdown=TEXT,
    partial=FLAG,
    part=NUMBER,
    parts=NUMBER,
)
QUOTES = _object(
    "status",
    "quotes",
    status=_one_of(AnswerStatus),
    quotes=_list(_object("text", "url", text=TEXT, url=TEXT, title=MAYBE_TEXT, link=TEXT)),
    pages=_list(_object("url", url=TEXT, verdict=_one_of(PageVerdict), message=TEXT)),
    message=TEXT,
)
RECALLED = _object(
    "pages",
    "notes",
    pages=_list(_object("url", url=TEXT, title=TEXT, excerpt=TEXT, saved=FLAG)),
    notes=_list(_object("url", url=TEXT, quote=TEXT, note=MAYBE_TEXT, link=TEXT)),
)
_LOAD = _object(
    "state",
    state=_one_of(LoadState),
    url=MAYBE_TEXT,
    title=MAYBE_TEXT,
    http_status=MAYBE_NUMBER,
    error=MAYBE_TEXT,
)
DELIVERY = _object(
    "id",
    "outcome",
    "message",
    id=TEXT,
    outcome=_one_of(DeliveryOutcome),
    browser=MAYBE_TEXT,
    url=TEXT,
    message=TEXT,
    page=_or_null(_LOAD),
)
PHONES = _object(
    "phones",
    phones=_list(_object("id", "state", id=TEXT, state=TEXT, model=MAYBE_TEXT, hint=MAYBE_TEXT)),
)
SCREENSHOT = _object("id", "name", id=TEXT, name=TEXT)
