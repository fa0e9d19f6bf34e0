"""The form for one of the user's own sources. It writes the file, and tries a query first."""

import itertools
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.base.errors import FieldError, UsageError
from engine.base.messages import in_window
from engine.base.threads import in_thread
from engine.config.link_bangs import is_link
from engine.config.vault import Place
from engine.diagnosis.source_trial import is_empty_too_loose, try_source
from engine.model.reading import Reading
from engine.sources.backend import Backend
from engine.sources.declaration import Declaration
from ui.common.verdicts import tone_of
from ui.context import Context, Latest
from ui.kit.dialogs import Dialog
from ui.kit.lists import Table, TableRow
from ui.kit.theme import px
from ui.kit.widgets import Label, announce, button, field, row
from ui.settings.secret import PLACES
from ui.settings.site_finder import SiteFinder
from ui.settings.source_fields import SourceFields

HINT = "The paths are JMESPath for JSON, and CSS for a web page. Try a query to see their rows."
LOOSE_EMPTY = (
    "“Nothing matched” fits this page too, although it has rows, so it would hide a failure. "
    "Narrow it."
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
        self._context, self._file = context, file
        self.finder = SiteFinder()
        self.fields = SourceFields()
        self.words = field("Trial query", "A query to try")
        self.rows = Table("Rows of the trial", {"Title": 22, "Link": 36, "Snippet": 20})
        self.said = Label(HINT, "muted")
        self._working = Latest(context, self._complain)
        self._lay_out()
        self.finder.asked.connect(lambda: self._working.run(self._propose()))
        self.finished.connect(self._working.cancel)
        self.fields.reading_changed.connect(self._drop_trial)
        if declared:
            self.finder.hide()
            self.fields.fill(declared)
        (self.fields.general["name"] if declared else self.finder.address).setFocus()

    def _lay_out(self) -> None:
        try_it = self.main_button("Try it", lambda: self._working.run(self._try()))
        cancel = button("Cancel", self.reject)
        save = button("Save", lambda: self._working.run(self._save()))
        trial, buttons = row(self.words, try_it), row(self.said, cancel, save, stretch=[1])
        parts = (self.finder, self.fields, trial, self.rows, buttons)
        self.lay_out(*parts, width=px(880), height=px(620 if self._file else 760))
        self.setTabOrder(self.words, try_it)

    def _read(self) -> tuple[Declaration, Backend]:
        declared = self.fields.read()
        if self.fields.key.text() and not declared.has_secret:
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
            raise UsageError(self.fields.point_at(error)) from None

    async def _propose(self) -> None:
        from engine.diagnosis.site_proposal import SiteProposer

        engine, fields, word = self._context.engine, self.fields, self.finder.word.text()
        proposer = SiteProposer(
            engine.asker, engine.worker, fields.read_headers(), fields.key.text()
        )
        self._start_asking()
        is_filled = False
        async for proposal in proposer.propose(self.finder.address.text(), word):
            if is_filled and proposal.declared.rows:  # the user may have begun to edit
                fields.fill_empty(proposal.declared)
            else:
                fields.fill_proposed(proposal.declared)
                self.words.setText(word)
                is_filled = True
            if not proposal.is_final:
                self._show(proposal.reading)
                self.said.say("Now asking how the site says that nothing matched…", "muted")
            else:
                self._show(proposal.reading, proposal.doubts, "If these are right, press Save.")

    async def _try(self) -> None:
        (declared, backend), engine = self._read(), self._context.engine
        self._start_asking()
        attempt = await try_source(engine.asker, backend, self.words.text(), self.fields.key.text())
        is_loose = await is_empty_too_loose(declared, attempt)
        self._show(attempt.reading, [LOOSE_EMPTY] if is_loose else [])

    def _drop_trial(self) -> None:
        """Its rows would vouch for fields that no longer give them."""
        if self.rows.table.rows:
            self.rows.fill([])
            self.said.say("The fields have changed. Press Try it to see their rows.", "muted")

    def _start_asking(self) -> None:
        self.rows.fill([])  # older rows must not stand beside a failure
        self.said.say("Asking…", "muted")

    def _show(self, reading: Reading | None, doubts: Sequence[str] = (), if_well: str = "") -> None:
        if not reading:
            self.rows.fill([])
            self.said.say(" ".join(doubts), "warn")
        else:
            snippets = {each.url: each.snippet for each in reading.results}
            cells = ((e.title, e.url, e.dropped or snippets.get(e.url, "")) for e in reading.rows)
            self.rows.fill([TableRow(each) for each in cells])
            if reading.rows:
                self.finder.make_room()
            if idle := self.fields.idle_paths(reading):
                doubts = [f"Nothing was found at the path of {' or '.join(idle)}.", *doubts]
            said = " ".join([in_window(reading.message), *(doubts or [if_well])]).strip()
            self.said.say(said, "warn" if doubts or reading.cut_off else tone_of(reading.verdict))
        announce(self, self.said.text())

    def _complain(self, text: str) -> None:
        self.said.complain(text)
        announce(self, text)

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
        if backend.needs and self.fields.key.text():
            place = await engine.vault.store(
                backend.needs, self.fields.key.text(), or_this_run=True
            )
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
