"""Writes a Markdown file for each page into a folder, and never over one that was edited.

Each file's front matter has a stamp, which names its page and its notes and holds a checksum of the
rest. So the folder needs no index, and a file may be renamed. All of this blocks.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from engine.base.errors import SeekpaneError
from engine.base.file_names import free_name, name_key, safe_stem
from engine.base.files import replace_file
from engine.base.links import identity, site_of
from engine.base.text import counted, decode
from engine.model.note import Note, PlacedNote
from engine.model.page import Page
from engine.notes import markdown

_STAMP = re.compile(r"""(?m)^seekpane: ["']?(\w+)-(\w+)-([\w.-]+)["']?\r?\n""")


class _Exported(NamedTuple):
    path: Path
    notes: frozenset[str]
    is_edited: bool
    era: str  # of the library that wrote it


class Export:
    def __init__(self, folder: Path, last_rebuilt: float = 0) -> None:
        self._folder = folder
        # A library that was restored or salvaged may lack notes that its earlier exports have.
        self._era = _digest(str(last_rebuilt)) if last_rebuilt else ""
        self._earlier = defaultdict[str, list[_Exported]](list)
        self._written = self._current = self._edited = self._beside = self._richer = 0
        try:
            folder.mkdir(parents=True, exist_ok=True)
            files = sorted(folder.iterdir())
        except OSError as error:
            raise self._failure(error) from None
        self._taken = {name_key(each.name) for each in files}
        for file in files:
            self._recognise(file)

    def write(self, notes: Sequence[PlacedNote], page: Page | None) -> None:
        """One page's notes. Those that an edited file lacks go into a file beside it."""
        first = notes[0].note
        earlier = self._earlier[_digest(identity(first.url))]
        quotes = {_quote_key(_key(each.note)) for each in notes}
        # A file with none of these highlights came from another library, and may be its only copy.
        ours = (f for f in earlier if not f.is_edited and quotes & set(map(_quote_key, f.notes)))
        keys, own = {_key(each.note) for each in notes}, None
        for file in ours:
            if file.era == self._era or file.notes <= keys:
                own = own or file
            else:
                self._richer += 1
        delivered = {key for each in earlier if each is not own for key in each.notes}
        edited = sum(each.is_edited for each in earlier)
        self._edited += edited
        if not (due := [each for each in notes if _key(each.note) not in delivered]):
            return
        stem = safe_stem(first.title, safe_stem(site_of(first.url), "Page"))
        path = own.path if own else self._folder / free_name(stem, ".md", self._taken)
        self._taken.add(name_key(path.name))
        content = _stamped(due, page, self._era).encode(errors="replace")
        try:
            if own and path.read_bytes() == content:
                self._current += 1
                return
            replace_file(path, content)
        except OSError as error:
            raise self._failure(error) from None
        self._written += 1
        self._beside += bool(edited)

    @property
    def message(self) -> str:
        said = [f"Wrote {counted(self._written, 'file')} in {self._folder}."]
        if self._current:
            said.append(f"Up to date already: {self._current:,}.")
        if self._edited:
            said.append(f"Did not touch {counted(self._edited, 'file')} that you have edited.")
        if self._richer:
            said.append(
                f"Did not touch {counted(self._richer, 'file')} with notes that this library lacks."
            )
        if self._beside:
            said.append("Newer notes are in a numbered file beside the edited one.")
        return " ".join(said)

    def _recognise(self, file: Path) -> None:
        try:
            content = file.read_bytes() if file.suffix == ".md" and file.is_file() else b""
        except OSError:  # its name is taken, so it is left alone
            return
        text = decode(content)
        if stamp := _STAMP.search(text):
            rest = text[: stamp.start()] + text[stamp.end() :]
            keys, _, era = stamp[3].partition("_")
            notes, is_edited = frozenset(keys.split("-")), _digest(rest) != stamp[2]
            self._earlier[stamp[1]].append(_Exported(file, notes, is_edited, era))

    def _failure(self, error: OSError) -> SeekpaneError:
        return SeekpaneError(
            f"Cannot export to {self._folder}: {error.strerror}. "
            f"{counted(self._written, 'file')} had been written. Choose another folder."
        )


def _stamped(notes: Sequence[PlacedNote], page: Page | None, era: str) -> str:
    head, rest = (
        f"---\n{markdown.front_matter(notes, page)}",
        f"---\n\n{markdown.body(notes, page)}",
    )
    keys = (_key(each.note) for each in notes)
    stamp = "-".join((_digest(identity(notes[0].note.url)), _digest(head + rest), *keys))
    stamp += f"_{era}" if era else ""
    return f'{head}seekpane: "{stamp}"\n{rest}'


def _key(note: Note) -> str:
    """Names a highlight, and after the dot, the wording of its note."""
    place = f"{note.anchor.before} {note.quote} {note.anchor.after} {note.anchor.twin}"
    return f"{_digest(place)[:8]}.{_digest(note.note)[:6]}"


def _quote_key(key: str) -> str:
    return key.partition(".")[0]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
