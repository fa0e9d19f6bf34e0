"""What Windows shows of a program under Properties and in the Task Manager."""

import re

from PyInstaller.utils.win32 import versioninfo

from engine import __version__

ENGLISH, UNICODE = 0x0409, 0x04B0


def of(name: str, description: str) -> object:
    numbers = (*map(int, re.findall(r"\d+", __version__)[:3]), 0)
    fields = {
        "ProductName": "Seekpane",
        "ProductVersion": __version__,
        "FileDescription": description,
        "FileVersion": __version__,
        "OriginalFilename": f"{name}.exe",
    }
    texts = [versioninfo.StringStruct(*each) for each in fields.items()]
    table = versioninfo.StringTable(f"{ENGLISH:04X}{UNICODE:04X}", texts)
    languages = versioninfo.VarStruct("Translation", [ENGLISH, UNICODE])
    return versioninfo.VSVersionInfo(
        versioninfo.FixedFileInfo(numbers, numbers),
        [versioninfo.StringFileInfo([table]), versioninfo.VarFileInfo([languages])],
    )
