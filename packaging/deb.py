"""The .deb: the bundle, a link to it on the PATH, a desktop entry, icons and AppStream data."""

import shutil
import subprocess
from pathlib import Path
from string import Template

import icons

from app.desktop import APP_ID
from engine import __version__

LINUX = Path(__file__).with_name("linux")


def build(bundle: Path, size: int, work: Path) -> Path:
    shutil.rmtree(work, ignore_errors=True)
    tree = work / "tree"
    home = Path(shutil.copytree(bundle, tree / "usr/lib/seekpane", symlinks=True))
    share = tree / "usr/share"
    for source, place in (
        (LINUX / f"{APP_ID}.desktop", f"applications/{APP_ID}.desktop"),
        (LINUX / f"{APP_ID}.metainfo.xml", f"metainfo/{APP_ID}.metainfo.xml"),
        (icons.SVG, "icons/hicolor/scalable/apps/seekpane.svg"),
        (home / "_internal/licences/README.txt", "doc/seekpane/copyright"),
    ):
        shutil.copyfile(source, _with_folder(share / place))
    for side in (48, 128, 256):
        icons.draw(share / f"icons/hicolor/{side}x{side}/apps/seekpane.png", side)
    (share / "doc/seekpane/licences").symlink_to("../../../lib/seekpane/_internal/licences")
    _with_folder(tree / "usr/bin/seekpane").symlink_to("../lib/seekpane/seekpane")

    architecture = _output("dpkg", "--print-architecture")
    control = _with_folder(tree / "DEBIAN/control")  # dpkg-shlibdeps knows the root by it
    fields = Template((LINUX / "control").read_text()).substitute(
        version=__version__,
        architecture=architecture,
        kilobytes=size // 1024,
        libraries=_libraries(home, work),
    )
    control.write_text(fields)
    _output("chmod", "-R", "u=rwX,go=rX", tree)  # whatever the builder's umask
    package = bundle.with_name(f"seekpane_{__version__}_{architecture}.deb")
    _output("dpkg-deb", "--root-owner-group", "-Zzstd", "-z12", "--build", tree, package)
    return package


def _libraries(home: Path, work: Path) -> str:
    """The packages that the bundle links to and does not carry."""
    _with_folder(work / "debian/control").touch()  # dpkg-shlibdeps wants one
    files = [home / "seekpane", *(each for each in home.rglob("*.so*") if not each.is_symlink())]
    inside = sorted({f"-l{each.parent}" for each in files})
    options = ["-O", "--ignore-missing-info", "--warnings=0", *inside]
    return _output("dpkg-shlibdeps", *options, *files, cwd=work).removeprefix("shlibs:Depends=")


def _with_folder(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _output(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.check_output(command, cwd=cwd, text=True).strip()
