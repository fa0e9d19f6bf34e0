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


class FaultySource(NamedTuple):
    file: Path
    problem: str  # a whole message, which names the file
    bang: str = ""  # so that a query with it is refused, and not sent to someone else


class OwnSources:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def stamps(self) -> Stamps:
        return file_stamps(self.folder, ".toml")

    def load(self, taken: Collection[str]) -> tuple[list[Backend], dict[str, FaultySource]]:
        backends, faulty = [], {}
        for file in self.stamps():
            source, text = file.stem.lower(), ""
            try:
                text = self._text(file)
                declared = parse_declaration(text)
                backends.append(self.checked(source, declared, taken, file))
            except UsageError as error:
                bang = re.search(r"""(?m)^\s*bang\s*=\s*["']?!?([^\s"']+)""", text)
                problem = f"The source {file} cannot be used. {error}"
                faulty[source] = FaultySource(file, problem, bang[1].lower() if bang else "")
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
