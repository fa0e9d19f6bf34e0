"""The form for one of the user's own sources. It writes the file, and tries a query first."""

import itertools
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from engine.base.errors import FieldError, UsageError
from engine.base.messages import in_window
from engine.base.threads import in_thread
from engine.config.link_bangs import is_link
from engine.config.vault import Place
from engine.diagnosis.source_trial import try_source
from engine.model.reading import Reading
from engine.sources.backend import Backend
from engine.sources.declaration import Declaration, edited
from ui.common.verdicts import tone_of
from ui.context import Context, Latest
from ui.kit.dialogs import Dialog
from ui.kit.lists import Table, TableRow
from ui.kit.picker import Picker
from ui.kit.theme import px
from ui.kit.widgets import Label, button, field, row
from ui.settings.secret import PLACES

# Each field's name in the file, its label, and an example.
GENERAL = (
    ("name", "Name", "Team wiki"),
    ("url", "Address", "https://wiki.example/api?q={query}&page={page}"),
    ("bang", "Bang", "such as wiki"),
)
PATHS = (
    ("list", "List of rows", "such as hits"),
    ("title", "Title", "such as doc.title"),
    ("url", "Link", "such as doc.path"),
    ("snippet", "Snippet", "optional"),
    ("published", "Date", "optional"),
)


class SourceForm(Dialog):
    def __init__(
        self,
        context: Context,
        parent: QWidget,
        file: Path | None = None,
        declared: Declaration | None = None,
    ) -> None:
        super().__init__(parent, "Your own source")
        self._context, self._file, self._declared = context, file, declared
        self.general = {key: field(label, example) for key, label, example in GENERAL}
        self.paths = {key: field(label, example) for key, label, example in PATHS}
        self.headers = field("Headers", "Authorization: Bearer {secret}")
        self.key = field("Key", "Stands for {secret}, and goes into the keyring")
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.format = Picker("Format", "")
        self.format.offer(
            {"json": "JSON", "feed": "RSS or Atom"}, declared.format if declared else ""
        )
        self.words = field("Trial query", "A query to try")
        self.rows = Table("Rows of the trial", {"Title": 22, "Link": 28, "Snippet": 20})
        self.said = Label(
            "The paths are JMESPath. Try a query to see the rows that they give.", "muted"
        )
        self._working = Latest(context, self.said.complain)
        self._lay_out()
        self._fill()
        self.finished.connect(self._working.cancel)

    def _lay_out(self) -> None:
        left, right = QFormLayout(), QFormLayout()
        for editor in (*self.general.values(), self.headers, self.key):
            left.addRow(Label(editor.accessibleName()), editor)
        right.addRow(Label("Format"), self.format)
        for editor in self.paths.values():
            right.addRow(Label(editor.accessibleName()), editor)
            self.format.currentIndexChanged.connect(
                lambda at, each=editor: each.setEnabled(at == 0)
            )
            editor.setEnabled(self.format.value == "json")
        forms = row(left, right, spacing=20, stretch=[3, 2])
        trial = row(self.words, self.main_button("Try it", lambda: self._working.run(self._try())))
        buttons = row(
            self.said,
            button("Cancel", self.reject),
            button("Save", lambda: self._working.run(self._save())),
            stretch=[1],
        )
        self.lay_out(forms, trial, self.rows, buttons, width=px(780), height=px(560))
        self.general["name"].setFocus()

    def _fill(self) -> None:
        if declared := self._declared:
            for key, editor in self.general.items():
                editor.setText(getattr(declared, key))
            for key, editor in self.paths.items():
                editor.setText(getattr(declared.rows, key, ""))
            self.headers.setText(" | ".join(map(": ".join, declared.headers.items())))

    def _read(self) -> tuple[Declaration, Backend]:
        fields: dict[str, Any] = {key: each.text().strip() for key, each in self.general.items()}
        pairs = (each.partition(":") for each in self.headers.text().split(" | ") if each.strip())
        fields["headers"] = {name.strip(): value.strip() for name, _, value in pairs}
        fields["format"] = self.format.value
        paths = {key: each.text().strip() for key, each in self.paths.items()}
        declared = edited(
            self._declared, fields | {"rows": paths if self.format.value == "json" else None}
        )
        if self.key.text() and not declared.has_secret:
            raise UsageError("Put {secret} in the address or a header, where the key goes.")
        engine = self._context.engine
        taken = engine.catalog.reserved_ids
        source = (
            self._file.stem.lower()
            if self._file
            else _new_id(declared, {*taken, *engine.catalog, *engine.catalog.faulty})
        )
        try:
            return declared, engine.own_sources.checked(source, declared, taken, self._file)
        except FieldError as error:  # it names a key of the file, and the form has a label for that
            editor = self.general.get(error.key) or self.paths[error.key.removeprefix("rows.")]
            editor.setFocus()
            raise UsageError(f"“{editor.accessibleName()}”{error.rest}") from None

    async def _try(self) -> None:
        _, backend = self._read()
        self.said.say("Asking…", "muted")
        attempt = await try_source(
            self._context.engine.asker, backend, self.words.text(), self.key.text()
        )
        snippets = {each.url: each.snippet for each in attempt.reading.results}
        self.rows.fill(
            [
                TableRow((row.title, row.url, row.dropped or snippets.get(row.url, "")))
                for row in attempt.reading.rows
            ]
        )
        said, idle = in_window(attempt.reading.message), self._idle_paths(attempt.reading)
        if idle:
            self.said.say(f"{said} Nothing was found at the path of {' or '.join(idle)}.", "warn")
        else:
            self.said.say(said, tone_of(attempt.verdict))

    def _idle_paths(self, reading: Reading) -> list[str]:
        """The labels of the paths that were filled in, and gave nothing for any result."""
        found = {
            "title": any(each.title for each in reading.rows),
            "snippet": any(each.snippet for each in reading.results),
            "published": any(each.published for each in reading.results),
        }
        editors = (self.paths[key] for key, is_found in found.items() if not is_found)
        used = (each for each in editors if each.isEnabled() and each.text().strip())
        return [f"“{each.accessibleName()}”" for each in used] if reading.results else []

    async def _check_bang(self, backend: Backend) -> None:
        """Checks the bang. It may replace one that leads to the browser, but no service's."""
        engine = self._context.engine
        target = engine.editor.value("bangs", await engine.config.settings()).get(backend.bang)
        is_new = backend.bang != getattr(engine.catalog.get(backend.id), "bang", "")
        if is_new and target and target != backend.id and not is_link(target):
            name = engine.catalog.lookup(target).name
            raise UsageError(f"!{backend.bang} already leads to {name}. Choose another `bang`.")

    async def _save(self) -> None:
        (declared, backend), engine = self._read(), self._context.engine
        assert backend.file
        await self._check_bang(backend)
        if backend.needs and self.key.text():
            place = await engine.vault.store(backend.needs, self.key.text(), or_this_run=True)
            if place is not Place.KEYRING:
                self._context.tell(PLACES[place].format(variable=backend.needs.variable), "warn")
        await in_thread(engine.own_sources.write, backend.file, declared)
        await engine.config.load()
        self._context.settings_changed.emit()
        self.accept()


def _new_id(declared: Declaration, taken: Collection[str]) -> str:
    words = re.findall("[a-z][a-z0-9]*", (declared.bang or declared.name).lower())
    stem = "-".join(words)[:30] or "source"
    return next(
        each for n in itertools.count(1) if (each := f"{stem}-{n}" if n > 1 else stem) not in taken
    )
