"""Changes one setting in a TOML document, and leaves the comments inside its list or table."""

import re
from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit
from tomlkit import TOMLDocument
from tomlkit.items import AbstractTable, Array

from engine.config.setting import Setting

_FIRST_TABLE = re.compile(r"""(?m)^([ \t]*(#.*|\r)?\n)*[ \t]*\[[ "']*[A-Za-z_-]+[ "']*\]""")


def parse_with(text: str, values: Mapping[str, Any]) -> TOMLDocument:
    """Parses the text, with the missing values added above its first table's comments.

    tomlkit alone would put them between that table and its comments.
    """
    document = tomlkit.parse(text)
    missing = {key: value for key, value in values.items() if key not in document}
    if not (missing and (table := _FIRST_TABLE.search(text))):
        return document
    return tomlkit.parse(text[: table.start()] + tomlkit.dumps(missing) + text[table.start() :])


def set_in_place(document: TOMLDocument, setting: Setting, value: Any) -> None:
    old = document.get(setting.key)
    if isinstance(old, AbstractTable) and isinstance(value, Mapping):
        _update_table(old, setting, value)
    elif not (isinstance(old, Array) and _update_list(old, setting, value)):
        document[setting.key] = value


def _update_table(table: AbstractTable, setting: Setting, wanted: Mapping[str, str]) -> None:
    spellings = {setting.check_name(name.strip()): name for name in table}
    for name, spelling in spellings.items():
        if name not in wanted:
            del table[spelling]
    for name, value in wanted.items():
        table[spellings.get(name, name)] = value


def _update_list(items: Array, setting: Setting, wanted: tuple[str, ...]) -> bool:
    """Removes and appends items. Returns False if that cannot give the wanted order."""
    for index in reversed(range(len(items))):
        if not set(setting.parse([items[index]])) <= set(wanted):
            del items[index]
    present = set(setting.parse(list(items)))
    items.extend(each for each in wanted if each not in present)
    return bool(setting.parse(list(items)) == wanted)


def update_document(document: MutableMapping[str, Any], wanted: Mapping[str, Any]) -> None:
    """Makes a document or a table hold exactly `wanted`, touching only what differs."""
    for name in [each for each in document if each not in wanted]:
        del document[name]
    for name, value in wanted.items():
        if isinstance(value, Mapping) and isinstance(document.get(name), AbstractTable):
            update_document(document[name], value)
        elif document.get(name) != value:
            document[name] = value
