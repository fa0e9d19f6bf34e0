"""What Seekpane does differently on macOS, imitated. Qt's own part of it cannot be."""

import re
import socket
import sys

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QApplication

from app.desktop.instance import Instance
from app.desktop.launcher import Launcher
from ui.kit import keys
from ui.kit.commands import plain_text

ACTIVE = Qt.ApplicationState.ApplicationActive
# In Qt's spelling, where Ctrl is Cmd: hiding, minimising, Spotlight, switching and screenshots.
SYSTEM_KEYS = {"Ctrl+H", "Ctrl+Alt+H", "Ctrl+M", "Ctrl+Space", "Ctrl+Tab", "Ctrl+`", "Ctrl+Alt+D"}
SYSTEM_KEYS |= {"Ctrl+Shift+3", "Ctrl+Shift+4", "Ctrl+Shift+5", "Ctrl+Shift+Q"}


@pytest.fixture
def mac(monkeypatch, launch):
    def spelled(sequence):
        return sequence.toString().replace("Ctrl+", "⌘").replace("Alt+", "⌥").replace("Shift+", "⇧")

    monkeypatch.setattr(keys, "ON_MAC", True)
    monkeypatch.setattr(keys, "spelled", spelled)
    return launch()


def test_no_key_is_the_systems_or_types_a_character(mac):
    mac.search()
    mac.press("Ctrl+2", "Ctrl+3")
    actions = mac.window.findChildren(QAction)
    bound = {each.toString() for action in actions for each in action.shortcuts()}
    assert {"Ctrl+Alt+1", "Ctrl+Alt+B", "Ctrl+Alt+O", "Ctrl+[", "Backspace"} <= bound
    assert not bound & SYSTEM_KEYS
    assert not [each for each in bound if re.fullmatch(r"Alt\+(.|Left|Right)", each)]


def test_the_moved_keys_act_and_option_still_types(mac, browser):
    mac.search("first")
    mac.press("Ctrl+Alt+2")
    assert browser == [mac.urls[1]]
    mac.search("second")
    mac.press("Ctrl+[")
    mac.wait(lambda: mac.bar.query.text() == "first")
    mac.select(0)
    at_sign = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_L, Qt.KeyboardModifier.AltModifier, "@")
    QApplication.sendEvent(mac.pane.view, at_sign)
    assert mac.bar.query.text() == "first @"


def test_no_text_names_ctrl_or_alt(mac):
    mac.type("https://example.org/a")
    seen = mac.wait(lambda: "sends it to a phone" in mac.reads() and mac.reads())
    mac.press("Ctrl+3")
    seen += mac.wait(lambda: "⌘D saves" in mac.reads() and mac.reads())
    mac.press("F1")
    seen += mac.reads(mac.dialog("Keyboard shortcuts"))
    assert "Send query to phone, Phone, ⌘Return" in seen and "Go to history, View, ⌘2" in seen
    assert not re.findall(r".*\b(?:Ctrl|Alt)\b.*", seen)


def test_only_three_items_move_to_the_applications_menu(user):
    items = (each for menu in user.window.menus.values() for each in menu.actions())
    roles = {plain_text(each): each.menuRole() for each in items if not each.isSeparator()}
    fixed = (QAction.MenuRole.NoRole, QAction.MenuRole.TextHeuristicRole)
    assert {words: role.name for words, role in roles.items() if role not in fixed} == {
        "Settings…": "PreferencesRole",
        "Quit": "QuitRole",
        "About Seekpane": "AboutRole",
    }
    assert roles["Cut"] is QAction.MenuRole.NoRole


def test_the_dock_brings_a_hidden_window_back(mac, qapp):
    Launcher(mac.window, mac.context)
    mac.window.hide()
    qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationInactive)
    assert not mac.window.isVisible()
    qapp.applicationStateChanged.emit(ACTIVE)
    assert mac.window.isVisible()
    mac.bar.query.setText("kept")
    qapp.applicationStateChanged.emit(ACTIVE)
    assert (mac.bar.query.text(), mac.bar.query.selectedText()) == ("kept", "")
    mac.window.quit()
    qapp.applicationStateChanged.emit(ACTIVE)
    assert not mac.window.isVisible()


def test_another_network_does_not_give_a_second_window(monkeypatch, tmp_path):
    instances = []
    for name in ("air.local", "dhcp-17.example.org"):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", "darwin")
            patch.setattr(socket, "gethostname", lambda name=name: name)
            instances.append(Instance(tmp_path))
    assert [each._take_lock() for each in instances] == [True, False]
    instances[0].release()
