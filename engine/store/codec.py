"""Model values as compressed JSON, for the cache and history.

Field names are part of the stored format. A new field needs a default; a rename needs a migration.
"""

import functools
import json
import zlib
from dataclasses import fields, is_dataclass
from enum import Enum
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from engine.errors import StoreError

T = TypeVar("T")

_hints = functools.cache(get_type_hints)


def pack(value: object) -> bytes:
    return zlib.compress(json.dumps(value, default=_plain).encode(), 3)


def unpack(kind: type[T], blob: bytes) -> T:
    try:
        return cast(T, _build(kind, json.loads(zlib.decompress(blob))))
    except (zlib.error, ValueError, TypeError, AttributeError):
        raise StoreError("That stored search is damaged. Search again, or delete it.") from None


def _plain(value: Any) -> object:
    if isinstance(value, bytes):
        return value.decode("latin-1")
    return {each.name: getattr(value, each.name) for each in fields(value)}


def _build(kind: Any, value: Any) -> Any:
    if value is None or kind in (str, int, float, bool):
        return value
    if kind is bytes:
        return value.encode("latin-1")
    if isinstance(kind, UnionType) or get_origin(kind) is tuple:
        inner = get_args(kind)[0]  # X | None, tuple[X, ...] or tuple[X, X]
        if isinstance(kind, UnionType):
            return _build(inner, value)
        return tuple(_build(inner, each) for each in value)
    if issubclass(kind, Enum):
        return kind(value)
    hints = _hints(kind)
    named = value if is_dataclass(kind) else dict(zip(hints, value, strict=False))
    return kind(
        **{name: _build(hints[name], each) for name, each in named.items() if name in hints}
    )
