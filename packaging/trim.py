"""What PyInstaller finds and Seekpane does not use."""

import re
import sys
from pathlib import Path

Entry = tuple[str, str, str]  # PyInstaller's: place in the bundle, source, kind

UNUSED_MODULES = [
    *("httpx._main", "PySide6.QtDBus"),
    # The MCP server speaks over standard input and output, and needs no web server.
    *("uvicorn", "click", "mcp.cli", "httpx2._main", "rich"),
    *("lxml.objectify", "lxml.isoschematron", "lxml.html.diff", "lxml.html._difflib", "lxml.sax"),
    *("tkinter", "unittest", "pydoc", "pdb", "doctest", "readline", "curses", "xmlrpc"),
    *("numpy.random", "numpy.fft", "numpy.polynomial", "numpy.testing", "numpy.f2py"),
    *("setuptools", "pkg_resources", "distutils", "pip"),
    "multiprocessing",  # its run-time hook would also load it before the first paint
]
# Any other plugin is left out. The GTK theme alone would bring in all of GTK.
_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)\.|iconengines/(lib)?qsvg"
    r"|imageformats/(lib)?q(svg|jpeg|gif|webp)"
    r"|platforminputcontexts/lib(compose|ibus)|platformthemes/libqxdgdesktopportal"
    r"|wayland-(decoration-client/|shell-integration/libxdg-shell)"
)
_QT_LIBRARY = re.compile(r"(lib)?Qt6?(?P<part>[A-Z]\w+)")
_QT_PARTS = {"Core", "Gui", "Widgets", "Svg", "Network", "DBus", "XcbQpa", "WaylandClient"}
# A desktop has the other system libraries, and our copies would clash with its drivers and miss
# its security updates. These small ones are often absent.
_OFTEN_ABSENT = re.compile(r"libpython|libxcb-(cursor|icccm|image|keysyms|render-util|util)\.")
# Windows 10 has these. A build would otherwise copy those of conda or of Wine.
_PART_OF_WINDOWS = re.compile(r"(api-ms-win-.*|ucrtbase|icu.*|mscms|bcryptprimitives)\.dll")


def used(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    return list(filter(_is_used, binaries)), list(filter(_is_used, datas))


def is_from_system(source: str) -> bool:
    return sys.platform == "linux" and bool(re.match(r"(/usr)?/lib(64|/[^/]+-gnu)?/lib", source))


def _is_used(entry: Entry) -> bool:
    place, source = Path(entry[0]), entry[1]
    if "plugins" in place.parts and place.parts[0] == "PySide6":
        return bool(_PLUGINS.search(place.as_posix()))
    if "translations" in place.parts or place.name == "opengl32sw.dll":
        return False
    if _PART_OF_WINDOWS.match(place.name.lower()):
        return False
    if place.suffix in (".c", ".pxd", ".pxi", ".pyi", ".pyx"):  # selectolax ships its source
        return False
    for step in place.parts:  # on macOS a library is a folder
        if library := _QT_LIBRARY.match(step):
            return library["part"] in _QT_PARTS
    return not is_from_system(source) or bool(_OFTEN_ABSENT.match(place.name))
