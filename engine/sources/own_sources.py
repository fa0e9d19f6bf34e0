"""The user's own sources: one TOML file each, in a folder. Every method here blocks."""

import contextlib
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import msgspec

from engine.base.errors import SeekpaneError, UsageError
from engine.base.files import Stamps, file_stamps, make_private, read_file, write_file
from engine.base.text import decode
from engine.sources.backend import Backend
from engine.sources.declaration import (
    LARGEST_FILE,
    Declaration,
    check,
    check_source_id,
    parse_declaration,
)
from engine.sources.declared import declared_backend

_NAME = re.compile(r"[^.].*\.toml(\.txt)?", re.IGNORECASE)


class FaultySource(NamedTuple):
    file: Path
    problem: str  # a whole message, which names the file
    bangs: frozenset[str] | None = None  # the words that may be its bang; None if it was not read
    is_bang_known: bool = False

    def may_own(self, bang: str, *, in_use: bool) -> bool:
        """Whether a query with this bang may be meant for it. `in_use` bangs lead elsewhere."""
        return self.bangs is None or bang in self.bangs or not (self.is_bang_known or in_use)


class OwnSources:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def stamps(self) -> Stamps:
        """A stamp for each source file, even one that is unusable, such as a broken link."""
        try:
            files = sorted(self.folder.iterdir())
        except PermissionError:
            return {self.folder: (0, 0, 0)}
        except OSError:
            return {}
        stamps = file_stamps(self.folder, ".toml", ".txt")
        return {each: stamps.get(each, (0, 0, 0)) for each in files if _NAME.fullmatch(each.name)}

    def load(self, taken: Collection[str]) -> tuple[list[Backend], dict[str, FaultySource]]:
        backends, faulty = [], {}
        for file in self.stamps():
            source = file.stem.lower()
            try:
                if file.suffix.lower() == ".txt":  # Notepad adds it
                    raise UsageError(f"Its name ends in .txt. Rename it to {file.stem}.")
                backends.append(self.checked(source, self.declaration(file), taken, file))
            except UsageError as error:
                faulty[source] = _faulty(file, f"The source {file} cannot be used. {error}")
        return backends, faulty

    def checked(
        self, source: str, declared: Declaration, taken: Collection[str], file: Path | None = None
    ) -> Backend:
        if check_source_id(source) in taken:
            raise UsageError(f"The id “{source}” is one of Seekpane's own. Choose another.")
        check(declared)
        return declared_backend(source, declared, file or self.folder / f"{source}.toml")

    def declaration(self, file: Path) -> Declaration:
        return parse_declaration(self._text(file))

    def write(self, file: Path, declared: Declaration) -> None:
        """Comments in a file that exists are kept."""
        import tomlkit

        from engine.config.toml_edits import update_document

        document = tomlkit.parse(self._text(file)) if file.exists() else tomlkit.document()
        update_document(document, msgspec.to_builtins(declared))
        with contextlib.suppress(OSError):  # writing then says why
            make_private(self.folder)
        write_file(file, tomlkit.dumps(document).encode())

    def remove(self, file: Path) -> None:
        try:
            file.unlink(missing_ok=True)
        except OSError as error:
            raise SeekpaneError(f"Cannot delete {file}: {error.strerror}.") from None

    def _text(self, file: Path) -> str:
        try:
            return decode(read_file(file, LARGEST_FILE, "A source takes a few lines."), "strict")
        except UnicodeError:
            raise UsageError("It is not UTF-8. Save it as UTF-8.") from None


def _faulty(file: Path, problem: str) -> FaultySource:
    """Finds out as much of a faulty file's bang as can be known."""
    try:
        text = decode(read_file(file, LARGEST_FILE, ""))
    except UsageError:
        return FaultySource(file, problem)
    with contextlib.suppress(UsageError):
        bang = parse_declaration(text).bang.strip().removeprefix("!").lower()
        if re.fullmatch(r"[\w-]+", bang):
            return FaultySource(file, problem, frozenset([bang]), is_bang_known=True)
    # Any word after `bang`, and any value of one word, in case the key is misspelt.
    values = re.findall(r"(?im)bang\b(.*)|[=:][^\w\n]*([\w-]+)[^\w\n]*$", text)
    words = re.findall(r"[\w+#.-]+", " ".join(map("".join, values)).lower())
    return FaultySource(file, problem, frozenset(words))
