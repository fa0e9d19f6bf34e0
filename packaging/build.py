"""Builds this platform's packages into dist/."""

import shutil
import subprocess
import sys
from pathlib import Path

import deb

ROOT = Path(__file__).parents[1]
# Windows has folders of its own, so that a build under Wine leaves the Linux one alone.
DIST = ROOT / ("dist/windows" if sys.platform == "win32" else "dist")
WORK = ROOT / ("build/windows" if sys.platform == "win32" else "build/pyinstaller")
LARGEST_MB = 250
# Only these lose their symbols. strip can break a wheel's library that patchelf has rewritten.
STRIPPED = (
    "libpython*",
    "python3*/lib-dynload/*.so",
    "pypdfium2_raw/libpdfium.so",
    "cryptography/hazmat/bindings/*.so",
    "selectolax/*.so",
)


def main() -> None:
    places = ["--distpath", str(DIST), "--workpath", str(WORK)]
    options = ["--noconfirm", "--clean", "--log-level=WARN", *places]
    spec = ROOT / "packaging/seekpane.spec"
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, spec], check=True)
    bundle = DIST / "seekpane"
    if sys.platform == "linux":
        _strip(bundle / "_internal")
    size = sum(each.lstat().st_size for each in bundle.rglob("*"))
    print(f"{bundle}: {size / 1e6:.0f} MB")
    if size > LARGEST_MB * 1e6:
        sys.exit(f"That is over {LARGEST_MB} MB. See what packaging/trim.py lets through.")
    if sys.platform == "linux" and shutil.which("dpkg-deb"):
        package = deb.build(bundle, size, ROOT / "build/deb")
        print(f"{package}: {package.stat().st_size / 1e6:.0f} MB")


def _strip(folder: Path) -> None:
    files = [each for pattern in STRIPPED for each in folder.glob(pattern)]
    if files:
        subprocess.run(["strip", "--strip-unneeded", *files], check=True)


if __name__ == "__main__":
    main()
