"""The editors of Auto's order, of which services are on, and of accepted terms."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QListWidget, QListWidgetItem

from engine.base.errors import FieldError
from engine.base.messages import in_window
from engine.config.setting import Setting
from engine.config.snapshot import Config
from engine.search.candidates import auto_order, twin_of
from engine.sources.backend import Backend
from engine.sources.catalog import Catalog
from ui.kit import theme
from ui.kit.lists import Role
from ui.kit.tool import Tool
from ui.kit.widgets import Label, column, row, tip
from ui.settings.fields import Field


class BackendSwitches(Field):
    """A list of the backends that are off, shown as a tick for each one that is on."""

    def __init__(
        self, setting: Setting, off: tuple[str, ...], catalog: Catalog, config: Config
    ) -> None:
        super().__init__(setting)
        self._was_off = off
        self.switches = {
            name: QCheckBox(_named(each, config))
            for name, each in catalog.items()
            if name in off or not each.consent
        }
        grid = QGridLayout()
        for number, (name, switch) in enumerate(self.switches.items()):
            switch.setChecked(name not in off)
            switch.setToolTip(
                tip(f"Sees your query: {catalog[name].address}.\n{in_window(catalog[name].about)}")
            )
            grid.addWidget(switch, *divmod(number, 3))
        self._lay_out(self._title(), grid)

    @property
    def value(self) -> list[str]:
        """The ids that are off. An unknown one stays off, in case its backend comes back."""
        off = [name for name, switch in self.switches.items() if not switch.isChecked()]
        kept = [name for name in self._was_off if name in off or name not in self.switches]
        return list(dict.fromkeys(kept + off))


class Terms(Field):
    def __init__(self, setting: Setting, accepted: tuple[str, ...], catalog: Catalog) -> None:
        super().__init__(setting)
        asking = [each for each in catalog.values() if each.consent]
        self.switches = {
            each.id: QCheckBox(f"Use {each.name}, and accept its terms") for each in asking
        }
        self._others = [each for each in accepted if each not in self.switches]
        parts = column(spacing=4)
        for backend in asking:
            self.switches[backend.id].setChecked(backend.id in accepted)
            parts.addWidget(self.switches[backend.id])
            parts.addWidget(Label(backend.consent, "muted", theme.SMALL))
        self.setLayout(parts)

    @property
    def value(self) -> list[str]:
        return self._others + [name for name, switch in self.switches.items() if switch.isChecked()]


class AutoOrder(Field):
    def __init__(self, setting: Setting, catalog: Catalog, config: Config) -> None:
        super().__init__(setting)
        self._set, self._shown = config.settings.auto_order, auto_order(catalog, config)
        others = (
            each.id
            for each in catalog.values()
            if "web" in each.types
            and not (each.is_reference or twin_of(each, catalog))
            and (each.file or not each.needs)
        )
        self.editor = QListWidget()
        self.editor.setAccessibleName(setting.label)
        self.editor.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        for backend in dict.fromkeys((*self._shown, *others)):
            off = " (switched off)" if backend in config.settings.backends_off else ""
            item = QListWidgetItem(catalog.lookup(backend).name + off, self.editor)
            item.setData(Role.UserRole, backend)
            item.setToolTip(tip(in_window(catalog.lookup(backend).about)))
            item.setCheckState(
                Qt.CheckState.Checked if backend in self._shown else Qt.CheckState.Unchecked
            )
        self.editor.setCurrentRow(0)
        up = Tool("arrow-up", "Move up", lambda: self._move(-1), look="outline", labelled=False)
        down = Tool(
            "arrow-down", "Move down", lambda: self._move(1), look="outline", labelled=False
        )
        up.setShortcut("Alt+Up")
        down.setShortcut("Alt+Down")
        self._lay_out(self._title(), row(self.editor, column(up, down, None, spacing=4)))
        self.setFocusProxy(self.editor)

    @property
    def value(self) -> tuple[str, ...]:
        """The ticked ids, in order. An untouched list stays unset, and follows the default."""
        items = (self.editor.item(at) for at in range(self.editor.count()))
        ticked = tuple(
            each.data(Role.UserRole) for each in items if each.checkState() is Qt.CheckState.Checked
        )
        if not ticked:
            raise FieldError(
                self.setting.key, ": Tick at least one, or switch them off under Sources."
            )
        return self._set if ticked == self._shown else ticked

    def _move(self, by: int) -> None:
        at = self.editor.currentRow()
        if 0 <= at + by < self.editor.count():
            self.editor.insertItem(at + by, self.editor.takeItem(at))
            self.editor.setCurrentRow(at + by)


def _named(backend: Backend, config: Config) -> str:
    unset = backend.needs and backend.needs not in config.configured
    return backend.name.replace("&", "&&") + (" (not set up)" if unset else "")
