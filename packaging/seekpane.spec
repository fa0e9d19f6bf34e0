# One spec for Linux, Windows and macOS. Run it through scripts/package or packaging/build.py.
import sys
from pathlib import Path

HERE = Path(SPECPATH)
ROOT = HERE.parent
sys.path[:0] = [str(HERE), str(ROOT)]

import icons
import notices
import trim
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from app.cli import COMMANDS
from engine import __version__

found = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "ui/kit/style.qss"), "ui/kit"),
        (str(ROOT / "ui/kit/icons"), "ui/kit/icons"),
        (str(ROOT / "engine/sources/builtin/*.toml"), "engine/sources/builtin"),
        *collect_data_files("lucide", includes=["lucide.zip"]),
        # These ask for their own version when they are imported.
        *copy_metadata("httpx2"),
        *copy_metadata("httpcore2"),
    ],
    hiddenimports=[f"app.cli.{name}" for name in COMMANDS]
    + ["lucide"]
    + collect_submodules("engine")
    # python-xlib imports its connection, extension and key modules by name.
    + (collect_submodules("Xlib") if sys.platform == "linux" else []),
    excludes=trim.UNUSED_MODULES,
    module_collection_mode={"chardet": "pyc"},  # LGPL: files of its own, which a user can replace
)
binaries, datas = trim.used(found.binaries, found.datas)
work = Path(workpath)
modules = [name for name, _, _ in [*found.pure, *binaries]]
datas += notices.gather(modules, binaries, work / "licences")
archive = PYZ(found.pure)
icon = {"win32": "seekpane.ico", "darwin": "seekpane.icns"}.get(sys.platform)
icon = icon and str(icons.draw(work / icon, 256))


def program(name, console):
    return EXE(archive, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


programs = [program("seekpane", console=sys.platform == "linux")]
if sys.platform == "win32":
    programs.append(program("seekpane-cli", console=True))
folder = COLLECT(*programs, binaries, datas, name="seekpane")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Seekpane.app",
        icon=icon,
        bundle_identifier="app.seekpane.Seekpane",
        version=__version__,
        info_plist={"NSHighResolutionCapable": True},
    )
