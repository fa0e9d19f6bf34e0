"""Keys are written as on Windows and Linux. This gives them their place and name on a Mac."""

import re
import sys

from PySide6.QtGui import QKeySequence

ON_MAC = sys.platform == "darwin"
# Qt itself reads Ctrl as Cmd there, and Alt as Option.
_ON_A_MAC = {
    "Alt+D": "Ctrl+Alt+P",  # macOS uses Cmd+Option+D to hide the Dock
    "Ctrl+H": "",  # macOS uses it to hide the program
    "Alt+Left": "Ctrl+[",  # Option with an arrow moves by a word
    "Alt+Right": "Ctrl+]",
    "Ctrl+Tab": "Meta+Tab",  # Cmd+Tab switches programs, and Meta is the Control key
    "Ctrl+Shift+Tab": "Meta+Shift+Tab",
    "F11": "Ctrl+Shift+F",  # macOS uses F11 to show the desktop
    "Del": "Backspace",  # most Mac keyboards lack Del
    "Ctrl+Shift+Del": "Ctrl+Shift+Backspace",
}


def bound(keys: str) -> QKeySequence:
    """Returns the key to bind on this system, or an empty one if the system reserves it."""
    if ON_MAC:
        # Option with a letter or a digit types a character, such as [ or @.
        keys = _ON_A_MAC.get(keys, f"Ctrl+{keys}" if re.fullmatch(r"Alt\+\w", keys) else keys)
    return QKeySequence(keys)


def named(keys: str) -> str:
    """Spells a key for use in a sentence. To Qt, Enter is the key on the number pad."""
    return spelled(bound(keys.replace("Enter", "Return"))) if ON_MAC else keys


def spelled(keys: QKeySequence) -> str:
    return keys.toString(QKeySequence.SequenceFormat.NativeText)
