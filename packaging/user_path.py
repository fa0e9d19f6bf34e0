"""`--user-path add|remove`: how the Windows installer puts its folder on the user's PATH."""

import sys
import winreg
from pathlib import Path

assert sys.platform == "win32"


def change(*, add: bool) -> None:
    """The other entries stay as they are written, with their %VARIABLES%."""
    folder = Path(sys.executable).parent
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            old, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            old, kind = "", winreg.REG_EXPAND_SZ
        others = [each for each in old.split(";") if Path(each) != folder] if old else []
        winreg.SetValueEx(key, "Path", 0, kind, ";".join([*others, str(folder)] if add else others))
