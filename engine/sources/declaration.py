"""A source as it is declared in a TOML file: its form, and what is checked in it."""

import re
import tomllib
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from engine.base.errors import FieldError, UsageError
from engine.base.json_paths import compile_path
from engine.base.links import is_web_link
from engine.base.text import clean
from engine.base.toml_errors import toml_problem

LARGEST_FILE = 100_000
PLACEHOLDER = re.compile(r"\{(\w*)\}")
_ID = re.compile(r"[a-z][a-z0-9_-]{0,39}")
_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)  # of an HTTP header


class RowPaths(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """JMESPath, or CSS for HTML. `list` and `empty` start from the reply, the others from a row."""

    list: str
    title: str
    url: str
    snippet: str = ""
    published: str = ""
    empty: str = ""  # the element that means "nothing matched"
    html: bool = False  # titles and snippets hold tags and entities


class ErrorTexts(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Words in a reply with no rows that show what went wrong."""

    quota: str = ""
    rate_limited: str = ""
    auth: str = ""


class BuiltIn(Struct, forbid_unknown_fields=True):
    """Details that only the sources that Seekpane ships declare."""

    order: int
    web: bool = False  # it searches the whole web
    key: str = ""  # a top-level JSON key by which a saved reply is known
    text: str = ""  # or words in the reply


class Declaration(Struct, forbid_unknown_fields=True, omit_defaults=True, rename="kebab"):
    name: str
    url: str
    format: Literal["json", "feed", "html"] = "json"
    bang: str = ""
    about: str = ""
    pace: Annotated[float, Meta(ge=0, le=7)] = 0  # seconds between requests
    first_page: Annotated[int, Meta(ge=0, le=1)] = 1
    page_size: Annotated[int, Meta(ge=1, le=1000)] = 10  # by which {offset} grows
    headers: dict[str, str] = msgspec.field(default_factory=dict)
    rows: RowPaths | None = None
    errors: ErrorTexts | None = None
    built_in: BuiltIn | None = None

    @property
    def has_secret(self) -> bool:
        return "{secret}" in " ".join([self.url, *self.headers.values()])


def check_source_id(text: str) -> str:
    if not _ID.fullmatch(text):
        raise UsageError(f"“{text}” cannot be an id. Use a-z, digits and hyphens, as in my-wiki.")
    return text


def parse_declaration(text: str) -> Declaration:
    """A UsageError says what is wrong, without naming the file."""
    try:
        return declaration_from(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"It is not valid TOML: {toml_problem(error, text)}.") from None


def declaration_from(fields: Mapping[str, object]) -> Declaration:
    try:
        return msgspec.convert(fields, Declaration)
    except msgspec.ValidationError as error:
        problem = str(error).replace("Object missing", "It is missing").replace("Object", "It")
        problem = problem.replace("`$.", "`").replace(" - at", ", at")
        choices = " Write json, feed or html." if problem.endswith("`format`") else ""
        raise UsageError(f"{problem}.{choices}") from None


def edited(declared: Declaration | None, fields: Mapping[str, Any]) -> Declaration:
    """A copy with these fields changed. What a form does not show is kept."""
    old = msgspec.to_builtins(declared) if declared else {}
    rows = fields["rows"] and old.get("rows", {}) | fields["rows"]
    return declaration_from({**old, **fields, "rows": rows})


def check(declared: Declaration) -> None:
    """Checks what the types alone do not. It is a step of its own because JMESPath loads slowly."""
    _check_url(declared.url)
    if not clean(declared.name):
        raise FieldError("name", " is empty.", "`")
    if len(declared.bang.split()) > 1:
        raise FieldError("bang", " must be one word.", "`")
    for name, value in declared.headers.items():
        if not (_NAME.fullmatch(name) and value.isascii() and value.isprintable()):
            raise UsageError(f"The header “{clean(name)}” must be plain ASCII on one line.")
        if set(PLACEHOLDER.findall(value)) - {"secret"}:
            raise UsageError(f"The header {name} may hold only {{secret}}.")
    if declared.format == "json" and declared.rows is None:
        raise UsageError('It needs a [rows] table, or format = "feed".')
    if declared.format == "html" and declared.rows is None:
        raise UsageError("It needs a [rows] table, with CSS for `list`, `title` and `url`.")
    if declared.rows:
        _check_rows(declared.rows, is_css=declared.format == "html")


def _check_rows(rows: RowPaths, *, is_css: bool) -> None:
    if rows.empty and not is_css:
        why = "JSON and feeds show that nothing matched by an empty list."
        raise FieldError("rows.empty", f' is only for format = "html". {why}', "`")
    for name in ("list", "title", "url", "snippet", "published", "empty"):
        if (expression := getattr(rows, name)) or name in ("list", "title", "url"):
            try:
                if is_css:
                    _check_css(expression, in_row=name not in ("list", "empty"))
                else:
                    compile_path(expression, what="")
            except UsageError as error:
                raise FieldError(f"rows.{name}", str(error), "`") from None


def _check_css(expression: str, *, in_row: bool) -> None:
    from engine.sources import css

    if not expression.strip():
        raise UsageError(" is empty. It needs a CSS selector.")
    try:
        css.check(expression, in_row=in_row)
    except UsageError as error:
        raise UsageError(f": {error}") from None


def _check_url(url: str) -> None:
    used = set(PLACEHOLDER.findall(url))
    if unknown := used - {"query", "page", "offset", "secret"}:
        raise FieldError(
            "url",
            f" holds {{{min(unknown)}}}. Use {{query}}, {{page}}, {{offset}} or {{secret}}.",
            "`",
        )
    if not is_web_link(url) or re.search(r"[{@]", url.split("/")[2].partition("?")[0]):
        raise FieldError(
            "url", " must begin with http:// or https:// and a plain host, with no login.", "`"
        )
    if "query" not in used:
        raise FieldError("url", " must hold {query}, where the words go.", "`")
