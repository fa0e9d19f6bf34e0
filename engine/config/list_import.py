"""Reads the lists that users bring: Kagi's bangs.json, uBlacklist rules and Brave Goggles.

Only rules for whole sites are taken, and no list's regular expression is ever run.
"""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from engine.base.errors import UsageError
from engine.base.files import read_file
from engine.base.links import ascii_host, host_of
from engine.base.text import clean, counted, decode
from engine.config.link_bangs import check_target, is_link
from engine.config.lists import ALLOW, BANGS, BLOCK, RAISE, SITES, ListFolder

LARGEST_LIST = 20_000_000
_HOST = r"[\w-]+(?:\.[\w-]+)*"
# `@` unblocks and `@1` highlights. A bare domain, as in plain lists, covers its subdomains.
_UBLACKLIST = re.compile(
    rf"(@[0-9]*)?\s*(?:\*://((?:\*\.)?{_HOST})/\*|([\w-]+\.{_HOST}))(?:\s+#.*)?"
)
_COMMENT = re.compile(r"#|!(?![\w(].*[=~])|$")
_FRONT_MATTER = re.compile(r"\A\s*---\n.*?\n---\n", re.DOTALL)


class ListReport(NamedTuple):
    name: str  # under which it is kept
    taken: int
    skipped: int
    replaced: int  # the entries of the list that it took the place of
    namesake: str  # another list, which has the name that this one would have had

    @property
    def message(self) -> str:
        bangs = self.name.endswith(BANGS)
        said = f"Imported {counted(self.taken, 'bang' if bangs else 'site rule')} as {self.name}."
        why = (
            "already in use, or not a plain link"
            if bangs
            else "not a block or a boost of a whole site"
        )
        if self.skipped:
            said += f" Skipped {self.skipped:,}: {why}."
        if self.replaced:
            said += f" It replaces the earlier import, which had {self.replaced:,}."
        elif self.namesake:
            said += f" {self.namesake} is kept too. Remove it if this list takes its place."
        return said


def import_list(path: Path, folder: ListFolder, bangs_in_use: Collection[str]) -> ListReport:
    """A list that was imported from the same path is replaced. Blocks."""
    text = decode(read_file(path, LARGEST_LIST, "Split it into several lists."))
    is_bangs = bool(re.match(r"\s*[\[{]\s*[{\"\]]", text))
    found = list(_bangs(path.name, text, bangs_in_use) if is_bangs else _sites(text))
    lines = {each for each in found if each}
    if not lines:
        raise UsageError(
            f"{clean(path.name)} holds no bang and no rule for a whole site, so nothing was "
            "imported. Give Kagi's bangs.json, a uBlacklist list or a Goggle."
        )
    stem = re.sub(r"[^\w-]+", "-", path.stem).strip("-")[:60] or "list"
    ending = BANGS if is_bangs else SITES
    name, replaced = folder.write(stem, ending, lines, path)
    namesake = stem + ending if name != stem + ending else ""
    return ListReport(name, len(lines), found.count(None), replaced, namesake)


def _bangs(file: str, text: str, in_use: Collection[str]) -> Iterator[tuple[str, ...] | None]:
    try:
        entries = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{clean(file)} is JSON that is cut short or damaged: {error}.") from None
    seen = set(in_use)
    for entry in entries if isinstance(entries, list) else ():
        entry = entry if isinstance(entry, dict) else {}
        link, aliases = _kagi_link(entry), entry.get("ts")
        for trigger in (entry.get("t"), *(aliases if isinstance(aliases, list) else ())):
            name = clean(trigger).lower()
            usable = link and len(name.split()) == 1 and name not in seen
            seen |= {name} if usable else set()
            yield (name, link, clean(entry.get("s")) or host_of(link)) if usable else None


def _kagi_link(entry: Mapping[str, object]) -> str:
    """A Kagi bang's link, unless it is relative or the bang has a pattern, `x`."""
    flags = entry.get("fmt")
    raw = isinstance(flags, list) and "url_encode_placeholder" not in flags
    link = clean(entry.get("u")).replace("{{{s}}}", "%S" if raw else "%s").replace(" ", "%20")
    try:
        return check_target(link) if is_link(link) and not entry.get("x") else ""
    except UsageError:
        return ""


def _sites(text: str) -> Iterator[tuple[str, ...] | None]:
    for line in map(str.strip, _FRONT_MATTER.sub("", text.replace("\r\n", "\n")).splitlines()):
        if line.startswith("$"):
            yield _goggle(line)
        elif found := _UBLACKLIST.fullmatch(line):
            action = {None: BLOCK, "@": ALLOW}.get(found[1], RAISE)
            yield _key(found[2] or f"*.{found[3]}"), action
        elif not _COMMENT.match(line):
            yield None


def _goggle(line: str) -> tuple[str, ...] | None:
    options = dict(each.strip().partition("=")[::2] for each in line[1:].split(","))
    site = options.pop("site", "")
    if not re.fullmatch(_HOST, site) or set(options) - {"discard", "boost"}:
        return None
    return _key(f"*.{site}"), BLOCK if "discard" in options else RAISE


def _key(pattern: str) -> str:
    wildcard = "*." if pattern.startswith("*.") else ""
    return wildcard + ascii_host(pattern.removeprefix("*.").lower())
