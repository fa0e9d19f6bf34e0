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
        (str(ROOT / "engine/phone/report/*.css"), "engine/phone/report"),
        *collect_data_files("lucide", includes=["lucide.zip"]),
        *collect_data_files("ziamath", includes=["fonts/*.ttf"]),
        *collect_data_files("latex2mathml", includes=["*.txt"]),
        *collect_data_files("publicsuffixlist", includes=["*.dat"]),
        # These ask for their own version when they are imported.
        *copy_metadata("latex2mathml"),
        *copy_metadata("httpx2"),
        *copy_metadata("httpcore2"),
    ],
    hiddenimports=[f"app.cli.{name}" for name in COMMANDS]
    + ["lucide", "ziamath.fonts"]
    # zoneinfo imports it by name. PyInstaller's hooks add its zones, and pint's definitions.
    + ["tzdata"]
    + collect_submodules("engine")
    # python-xlib imports its connection, extension and key modules by name.
    + (collect_submodules("Xlib") if sys.platform == "linux" else []),
    excludes=trim.UNUSED_MODULES,
    # It is under the LGPL, so it stays files that a user can replace.
    module_collection_mode={"Xlib": "pyc"},
)
binaries, datas = trim.used(found.binaries, found.datas)
work = Path(workpath)
datas += notices.gather([*found.pure, *datas], binaries, work / "licences")
archive = PYZ(found.pure)
icon = None
if sys.platform == "win32":
    icon = str(icons.draw_for_windows(work / "seekpane.ico"))
elif sys.platform == "darwin":
    icon = str(icons.draw(work / "seekpane.icns", 256))


def program(name, **options):
    return EXE(archive, found.scripts, exclude_binaries=True, name=name, icon=icon, **options)


if sys.platform == "win32":
    from version_details import of

    programs = [
        program("seekpane", console=False, version=of("seekpane", "Seekpane")),
        program("seekpane-cli", console=True, version=of("seekpane-cli", "Seekpane command line")),
    ]
else:
    programs = [program("seekpane", console=sys.platform == "linux")]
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
