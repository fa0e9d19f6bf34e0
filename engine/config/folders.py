"""Where Seekpane keeps its files."""

from collections.abc import Mapping

from engine.base.files import expanded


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
        self.sources = self.config / "sources"
        self.lists = self.config / "lists"
        self.database = self.data / "seekpane.db"
        self.tabs = self.data / "tabs.json"
        self.model = self.data / "model"
        self.log = self.data / "seekpane.log"
