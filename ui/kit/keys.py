"""Keys are written as on Windows and Linux. This gives them their place and name on a Mac."""

import re
import sys

from PySide6.QtGui import QKeySequence

ON_MAC = sys.platform == "darwin"
# Qt itself reads Ctrl as Cmd there, and Alt as Option.
_ON_A_MAC = {
    "Ctrl+H": "",  # it hides the program
    "Alt+Left": "Ctrl+[",  # Option with an arrow moves by a word
    "Alt+Right": "Ctrl+]",
    "Del": "Backspace",  # most Mac keyboards have no other
    "Ctrl+Shift+Del": "Ctrl+Shift+Backspace",
}


def bound(keys: str) -> QKeySequence:
    """Empty if the system keeps that key for itself."""
    if ON_MAC:
        # Option with a letter or a digit types a character, such as [ or @.
        keys = f"Ctrl+{keys}" if re.fullmatch(r"Alt\+\w", keys) else _ON_A_MAC.get(keys, keys)
    return QKeySequence(keys)


def named(keys: str) -> str:
    """For a text that names a key. To Qt, Enter is the one on the number pad."""
    return spelled(bound(keys.replace("Enter", "Return"))) if ON_MAC else keys


def spelled(keys: QKeySequence) -> str:
    return keys.toString(QKeySequence.SequenceFormat.NativeText)
