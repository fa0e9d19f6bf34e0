"""The loopback world that is measured in. Its servers run here, and Seekpane in another process."""

import contextlib
import json
import os
import shutil
import sys
import tempfile
from functools import cached_property
from pathlib import Path

from tests.support.desktop import Desktop
from tests.support.phone import AdbServer
from tests.support.services import ROOT, Services, is_users_own, sealed_env


class Rig(contextlib.ExitStack):
    def __init__(self):
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.services = self.enter_context(Services())
        self.home = self.folder / "home"
        for variable in filter(is_users_own, list(os.environ)):
            del os.environ[variable]
        os.environ.update(sealed_env(self.home, self.services))

    @cached_property
    def desktop(self):
        return self.enter_context(contextlib.closing(Desktop(self.folder)))

    @cached_property
    def adb(self):
        server = self.enter_context(contextlib.closing(AdbServer(self.folder)))
        os.environ.update(server.env)
        return server

    def begin(self, scene, inside=(), **variables):
        """Starts `module:function` in the real program's window. `inside` may wrap the program."""
        command = (*inside, sys.executable, "-m", "benchmarks.stage", scene)
        return self.desktop.start(*command, PYTHONPATH=str(ROOT), **variables)

    def play(self, scene, inside=(), **variables):
        """Returns what the scene returns."""
        process = self.begin(scene, inside, **variables)
        said, complaints = process.communicate()
        assert (process.returncode, complaints) == (0, ""), f"{process.returncode}\n{complaints}"
        return json.loads(said)

    def play_afresh(self, scene, **variables):
        """Plays it with the same settings, and with no history, cache or tabs."""
        home = Path(tempfile.mkdtemp(dir=self.folder))
        if (self.home / "settings.toml").exists():
            shutil.copy(self.home / "settings.toml", home)
        return self.play(scene, SEEKPANE_HOME=str(home), **variables)

    def processes(self):
        """The ids of all that run with this home: windows, and their workers."""
        mark = f"SEEKPANE_HOME={self.home}\0".encode()
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if mark in (folder / "environ").read_bytes():
                    yield int(folder.name)
