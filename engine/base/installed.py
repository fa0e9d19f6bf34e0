"""How another program can start this copy of Seekpane."""

import sys
import sysconfig
from pathlib import Path

from engine.base.programs import program_at


def own_command(*, console: bool = False) -> list[str]:
    """With full paths, because a desktop's PATH holds neither a venv nor a bundle.

    `console` is for a command that needs its standard input and output.
    """
    if getattr(sys, "frozen", False):
        is_windowed = console and sys.platform == "win32"
        program = Path(sys.executable)
        return [str(program.with_name("seekpane-cli.exe") if is_windowed else program)]
    started_as = Path(sys.argv[0])
    script = program_at(started_as) if started_as.stem == "seekpane" else ""
    script = script or program_at(Path(sysconfig.get_path("scripts")) / "seekpane")
    return [script] if script else [sys.executable, "-m", "app.main"]
