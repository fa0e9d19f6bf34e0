"""Reads the setting `shortcut`, and names its key as each system does."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

Modifier = Qt.KeyboardModifier
Pressed = Callable[[str], None]  # takes Wayland's activation token, or ""
Bound = Callable[[str], None]  # takes the key's name, which on Wayland the desktop chooses

_MODIFIERS = {
    "Ctrl": Modifier.ControlModifier,
    "Alt": Modifier.AltModifier,
    "Shift": Modifier.ShiftModifier,
    "Meta": Modifier.MetaModifier,
}
# By Qt's name: the X keysym's name, and Windows' virtual key code.
_NAMED_KEYS = {
    "Space": ("space", 0x20),
    "Return": ("Return", 0x0D),
    "Tab": ("Tab", 0x09),
    "Esc": ("Escape", 0x1B),
    "Backspace": ("BackSpace", 0x08),
    "Pause": ("Pause", 0x13),
    "Print": ("Print", 0x2C),
    "Ins": ("Insert", 0x2D),
    "Del": ("Delete", 0x2E),
    "Home": ("Home", 0x24),
    "End": ("End", 0x23),
    "PgUp": ("Prior", 0x21),
    "PgDown": ("Next", 0x22),
    "Left": ("Left", 0x25),
    "Up": ("Up", 0x26),
    "Right": ("Right", 0x27),
    "Down": ("Down", 0x28),
    **{f"F{number}": (f"F{number}", 0x6F + number) for number in range(1, 25)},
    **{each: (each.lower(), ord(each)) for each in "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"},
}
# On Windows, the codes of these depend on the keyboard layout.
_PUNCTUATION = {
    "`": "grave",
    "-": "minus",
    "=": "equal",
    "+": "plus",
    "[": "bracketleft",
    "]": "bracketright",
    "\\": "backslash",
    ";": "semicolon",
    "'": "apostrophe",
    ",": "comma",
    ".": "period",
    "/": "slash",
    "?": "question",
}


class NoShortcut(Exception):
    """The shortcut does not work. The message says why, in whole sentences."""


class KeyTaken(NoShortcut):
    def __init__(self, key: "Key") -> None:
        super().__init__(f"Another program has taken {key}. Choose another key.")


class NotOnKeyboard(NoShortcut):
    def __init__(self, key: "Key") -> None:
        super().__init__(f"This keyboard layout has no {key.name} key. Choose another key.")


class Key(NamedTuple):
    modifiers: tuple[str, ...]  # of Ctrl, Alt, Shift and Meta
    name: str  # Qt's
    keysym: str
    virtual_key: int | None

    def __str__(self) -> str:
        return "+".join((*self.modifiers, self.name))


def parse(text: str) -> Key:
    """`text` is in QKeySequence's portable form, such as Ctrl+Alt+Space."""

    def unusable(why: str) -> NoShortcut:
        return NoShortcut(f"“{text}” is not a usable key: {why}.")

    sequence = QKeySequence.fromString(text.strip(), QKeySequence.SequenceFormat.PortableText)
    if sequence.count() != 1:
        raise unusable("give one combination, such as Ctrl+Alt+Space")
    combination = sequence[0]  # type: ignore[index]
    held, name = combination.keyboardModifiers(), QKeySequence(combination.key()).toString()
    if held & Modifier.KeypadModifier or not (name in _NAMED_KEYS or name in _PUNCTUATION):
        raise unusable("join Ctrl, Alt or Meta to a letter, a digit, Space or an F key")
    modifiers = tuple(each for each, flag in _MODIFIERS.items() if held & flag)
    if modifiers in ((), ("Shift",)):
        raise unusable("without Ctrl, Alt or Meta, no other program could use that key")
    if name in _PUNCTUATION:
        return Key(modifiers, name, _PUNCTUATION[name], None)
    return Key(modifiers, name, *_NAMED_KEYS[name])
