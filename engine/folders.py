"""Where Seekpane keeps its files."""

import os
from collections.abc import Mapping
from pathlib import Path


class Folders:
    """The platform's own folders, or the one that SEEKPANE_HOME names."""

    def __init__(self, env: Mapping[str, str]) -> None:
        home = env.get("SEEKPANE_HOME")
        self.portable = bool(home)
        if home:
            self.config = self.data = expanded(home).resolve()
        else:
            import platformdirs

            self.config = platformdirs.user_config_path("seekpane", appauthor=False)
            self.data = platformdirs.user_data_path("seekpane", appauthor=False)
        self.settings = self.config / "settings.toml"
        self.window = self.config / "window.ini"
        self.database = self.data / "seekpane.db"
        self.log = self.data / "seekpane.log"


def expanded(path: str) -> Path:
    """As a shell does it: `~nobody` stays as it is, where Path.expanduser would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def make_private(folder: Path) -> None:
    """Create a folder that only this user can enter, unless it exists."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
