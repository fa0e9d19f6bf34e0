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
# What a Windows Python brings as DLLs, and no package has a notice for. Texts: runtime-licences/.
_RUNTIME = {
    "OpenSSL": r"lib(ssl|crypto)-",
    "libffi": r"(lib)?ffi-",
    "bzip2": r"libbz2\.|_bz2\.pyd",
    "liblzma": r"liblzma\.|_lzma\.pyd",
    "expat": r"libexpat\.|pyexpat\.",
    "zlib": r"zlib1?\.dll|python3\d+\.dll",
    "SQLite": r"sqlite3\.dll",
    "Microsoft-Visual-C++-runtime": r"(vcruntime|msvcp|concrt)140",
}


def gather(contents: list[Entry], binaries: list[Entry], folder: Path) -> list[Entry]:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(TEXTS, folder)
    owners = metadata.packages_distributions()
    tops = {re.split(r"[./\\]", place)[0] for place, _, _ in [*contents, *binaries]}
    names = {name for top in tops for name in owners.get(top, ())}
    parts = {name: _of_package(name) for name in (names | {"pyinstaller"}) - {"seekpane"}}
    parts["Python"] = _of_python()
    parts |= dict(_of_debian(source) for _, source, _ in binaries if is_from_system(source))
    parts |= dict(each for _, source, _ in binaries for each in _of_runtime(Path(source)))
    for name, text in parts.items():
        if not text.strip():
            raise SystemExit(f"{name} would be bundled, and no licence was found for it.")
        (folder / f"{name}.txt").write_text(text, "utf-8")
    return [(f"licences/{each.name}", str(each), "DATA") for each in sorted(folder.iterdir())]


def _of_package(name: str) -> str:
    package = metadata.distribution(name)
    texts = []
    for file in package.files or ():
        # pypdfium2 has a folder of them, named after PDFium's parts.
        if file.parts[0].endswith("-info") and any(map(_LICENCE_FILE.match, file.parts[1:])):
            text = file.read_binary().decode(errors="replace")
            texts.append(f"{file.name}\n\n{text}")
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
    files = [each / name for each in places for name in ("LICENSE.txt", "LICENSE_PYTHON.txt")]
    return next((each.read_text("utf-8") for each in files if each.exists()), "")


def _of_runtime(binary: Path) -> Iterator[tuple[str, str]]:
    """A DLL that comes from no wheel and is not known here has an empty notice."""
    names = [name for name, files in _RUNTIME.items() if re.match(files, binary.name.lower())]
    for name in names:
        yield name, TEXTS.with_name("runtime-licences").joinpath(f"{name}.txt").read_text("utf-8")
    is_known = names or "site-packages" in binary.parts or binary.name.lower() == "python3.dll"
    if binary.suffix.lower() == ".dll" and not is_known:
        yield binary.name, ""


def _of_debian(library: str) -> tuple[str, str]:
    owner = subprocess.check_output(["dpkg", "-S", f"*/{Path(library).name}"], text=True)
    package = owner.split(":")[0]
    return package, Path(f"/usr/share/doc/{package}/copyright").read_text("utf-8")
