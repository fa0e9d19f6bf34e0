"""The licences of what is in the bundle, gathered from the parts themselves."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from trim import Entry, is_from_system

TEXTS = Path(__file__).with_name("licences")
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)", re.IGNORECASE)


def gather(modules: list[str], binaries: list[Entry], folder: Path) -> list[Entry]:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(TEXTS, folder)
    owners = metadata.packages_distributions()
    names = {name for module in modules for name in owners.get(module.split(".")[0], ())}
    parts = {name: _of_package(name) for name in (names | {"pyinstaller"}) - {"seekpane"}}
    parts["Python"] = _of_python()
    parts |= dict(_of_debian(source) for _, source, _ in binaries if is_from_system(source))
    for name, text in parts.items():
        if not text.strip():
            raise SystemExit(f"{name} would be bundled, and no licence was found for it.")
        (folder / f"{name}.txt").write_text(text, "utf-8")
    return [(f"licences/{each.name}", str(each), "DATA") for each in sorted(folder.iterdir())]


def _of_package(name: str) -> str:
    package = metadata.distribution(name)
    texts = []
    for file in package.files or ():
        if file.parts[0].endswith("-info") and _LICENCE_FILE.match(file.name):
            texts.append(file.read_text())
        elif file.name.endswith(".spdx.json") and "tools" not in file.name:
            texts += dict.fromkeys(_from_bill_of_materials(json.loads(file.read_text())))
    # Some wheels carry the name of their licence and not its text.
    named = package.metadata.get_all("License-Expression") or package.metadata.get_all("License")
    return "\n\n".join(texts or named or ())


def _from_bill_of_materials(spdx: dict[str, list[dict[str, str]]]) -> Iterator[str]:
    """Qt's wheels have no licence files. They list each part and its holders in SPDX."""
    for part in spdx["packages"]:
        facts = (part.get(key, "") for key in ("name", "licenseConcluded", "copyrightText"))
        yield "\n".join(each for each in facts if each not in ("", "NOASSERTION"))
    for licence in spdx.get("hasExtractedLicensingInfos", ()):
        yield f"{licence['licenseId']}\n{licence['extractedText']}"


def _of_python() -> str:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    files = [each / "LICENSE.txt" for each in places]
    return next((each.read_text("utf-8") for each in files if each.exists()), "")


def _of_debian(library: str) -> tuple[str, str]:
    owner = subprocess.check_output(["dpkg", "-S", f"*/{Path(library).name}"], text=True)
    package = owner.split(":")[0]
    return package, Path(f"/usr/share/doc/{package}/copyright").read_text("utf-8")
