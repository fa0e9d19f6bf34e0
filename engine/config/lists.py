"""Imported lists of bangs and of sites, as they are kept and looked up.

Each is a text file of `key<TAB>value` lines in sorted order. A look-up is a binary search in its
bytes, so 100,000 rules cost one read and no parsing.
"""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from engine.base.errors import SettingsError, UsageError
from engine.base.files import Stamps, file_stamps, make_private, unused_name, write_file
from engine.base.links import ascii_host, host_of
from engine.config.link_bangs import LinkBang

BANGS, SITES = ".bangs", ".sites"
BLOCK, RAISE, ALLOW = "block", "raise", "allow"


class SortedLines(NamedTuple):
    data: bytes

    def starting(self, prefix: str) -> Iterator[list[str]]:
        """The fields of each line that begins with `prefix`."""
        data, wanted = self.data, prefix.encode(errors="replace")
        low, high = 0, len(data)
        while low < high:
            start = data.rfind(b"\n", 0, (low + high) // 2) + 1
            end = data.find(b"\n", start) + 1 or len(data)
            low, high = (end, high) if data[start:end] < wanted else (low, start)
        while low < len(data) and data.startswith(wanted, low):
            end = data.find(b"\n", low) + 1 or len(data)
            yield data[low:end].decode(errors="replace").rstrip("\r\n").split("\t")
            low = end


@dataclass(frozen=True)
class ImportedLists:
    bangs: tuple[SortedLines, ...] = ()
    sites: tuple[SortedLines, ...] = ()

    def bangs_from(self, prefix: str) -> Iterator[tuple[str, LinkBang]]:
        for fields in (each for lines in self.bangs for each in lines.starting(prefix)):
            if len(fields) == 3:
                yield fields[0], LinkBang(name=fields[2], link=fields[1])

    def bang(self, name: str) -> str:
        return next((each.link for _, each in self.bangs_from(f"{name}\t")), "")

    def action_for(self, url: str) -> str:
        """BLOCK, RAISE or "". A key is `host` for that host alone, or `*.host` with subdomains."""
        if not self.sites:
            return ""
        labels = ascii_host(host_of(url)).split(".")
        keys = [".".join(labels), *(".".join(["*", *labels[at:]]) for at in range(len(labels)))]
        found = {f[-1] for lines in self.sites for key in keys for f in lines.starting(f"{key}\t")}
        return RAISE if RAISE in found else BLOCK if found == {BLOCK} else ""


class ListFolder:
    """The folder of imported lists. Its methods touch the disk."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loaded: tuple[Stamps, ImportedLists] = ({}, ImportedLists())

    def load(self) -> ImportedLists:
        stamps, loaded = file_stamps(self._folder, BANGS, SITES), self._loaded
        if stamps != loaded[0]:
            files = sorted(stamps, key=lambda each: each.stem)  # so that `a` overrules `a-2`
            bangs, sites = (
                tuple(SortedLines(self._bytes(each)) for each in files if each.suffix == ending)
                for ending in (BANGS, SITES)
            )
            loaded = self._loaded = (stamps, ImportedLists(bangs, sites))
        return loaded[1]

    def sizes(self) -> dict[str, int]:
        """The number of entries in each list, by its file's name."""
        files = file_stamps(self._folder, BANGS, SITES)
        return {each.name: self._bytes(each).count(b"\n") for each in files}

    def write(
        self, stem: str, ending: str, lines: Iterable[Sequence[str]], source: Path
    ) -> tuple[str, int]:
        """Replaces only a list that came from the same `source`. Another gets a number.

        Returns the name under which it is kept, and how many entries the replaced list had.
        """
        with contextlib.suppress(OSError):  # writing then says why
            make_private(self._folder)
        encoded = sorted("\t".join(each).encode(errors="replace") + b"\n" for each in lines)
        content, origin, sizes = b"".join(encoded), os.fsencode(source.resolve()), self.sizes()
        numbered = re.compile(rf"{re.escape(stem)}(-[0-9]+)?{re.escape(ending)}")
        namesakes = list(filter(numbered.fullmatch, sizes))
        own = [each for each in namesakes if self._origin(each) == origin]
        twins = [each for each in namesakes if self._bytes(self._folder / each) == content]
        if twins and not own and self._origin(twins[0]):
            return twins[0], 0
        name = (own or twins or [unused_name(self._folder, stem, ending).name])[0]
        write_file(self._folder / name, content)
        write_file(self._origin_file(name), origin)
        return name, sizes.get(name, 0)

    def remove(self, name: str) -> None:
        if name not in (names := self.sizes()):
            raise UsageError(f"There is no list “{name}”. There is: {', '.join(names) or 'none'}.")
        try:
            (self._folder / name).unlink()
            self._origin_file(name).unlink(missing_ok=True)
        except OSError as error:
            raise SettingsError(f"Cannot remove the list {name}: {error.strerror}.") from None

    def _origin_file(self, name: str) -> Path:
        """The file that holds the path from which the list was imported."""
        return self._folder / f".{name}.origin"

    def _origin(self, name: str) -> bytes:
        file = self._origin_file(name)
        return self._bytes(file) if file.exists() else b""

    def _bytes(self, file: Path) -> bytes:
        try:
            return file.read_bytes()
        except OSError as error:
            raise SettingsError(
                f"Cannot read {file}: {error.strerror}. Mend or remove it."
            ) from None
