"""From Linux: Windows programs in the Wine prefix that scripts/windows has made."""

import hashlib
import os
import re
import ssl
import struct
import subprocess
from pathlib import Path

from tests.support.desktop import Desktop

ROOT_AUTHORITIES = r"HKCU\Software\Microsoft\SystemCertificates\Root\Certificates"
SHA1_PROPERTY, CERTIFICATE_PROPERTY = 3, 32


class WineDesktop(Desktop):
    """A screen on which Seekpane keeps its files and keys where a Windows user has them."""

    def __init__(self, folder):
        super().__init__(folder)
        self.env |= {n: v for n, v in os.environ.items() if n.startswith("WINE") or n == "USER"}
        self.user = Path(os.environ["WINEPREFIX"], "drive_c/users", os.environ["USER"])
        self.program = self.user / "AppData/Local/Programs/Seekpane"
        self.data = self.user / "AppData/Local/seekpane"
        self.menu_entry = (
            self.user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Seekpane.lnk"
        )
        # Wine's own services start now. Otherwise they would hold the first program's pipes open.
        self._start(["wine", "cmd"], stdin=subprocess.PIPE)
        self._start(["wine", "cmd", "/c", "exit"]).wait(120)

    def spawn(self, *command):
        return self.start("wine", *command, SEEKPANE_HOME=None, PYTHON_KEYRING_BACKEND=None)

    def wine(self, *command, stdin=""):
        process = self.spawn(*command)
        process.stdout.reconfigure(errors="replace")
        out, err = process.communicate(stdin, timeout=180)
        return subprocess.CompletedProcess(command, process.returncode, out, err)

    def cli(self, *arguments, stdin=""):
        return self.wine(self.program / "seekpane-cli.exe", *arguments, stdin=stdin)

    def registry(self, key):
        """The key's text values. Through a file, because `reg query` would lose the accents."""
        file = self.folder / "exported.reg"
        file.unlink(missing_ok=True)
        if self.wine("reg", "export", key, windows_path(file)).returncode:
            return {}
        text, values = file.read_text("utf-16").replace("\\\n  ", ""), {}
        for name, value in re.findall(r'^"(\w+)"="(.*)"$', text, re.MULTILINE):
            values[name] = re.sub(r"\\(.)", r"\1", value)
        for name, digits in re.findall(r'^"(\w+)"=hex\(2\):(.*)$', text, re.MULTILINE):
            values[name] = bytes.fromhex(digits.replace(",", "")).decode("utf-16").rstrip("\0")
        return values

    def trust(self, certificate):
        """Puts it among the user's root authorities, in the form in which Windows stores them."""
        der = ssl.PEM_cert_to_DER_cert(certificate.read_text())
        digest = hashlib.sha1(der).digest()
        parts = {SHA1_PROPERTY: digest, CERTIFICATE_PROPERTY: der}
        blob = b"".join(struct.pack("<3I", kind, 1, len(x)) + x for kind, x in parts.items())
        key = rf"{ROOT_AUTHORITIES}\{digest.hex().upper()}"
        self.wine("reg", "add", key, "/v", "Blob", "/t", "REG_BINARY", "/d", blob.hex(), "/f")

    def close(self):
        self.run("wineserver", "-k")
        self.run("wineserver", "-w")
        super().close()

    def _history(self):
        return self.cli("history", "--format", "json").stdout


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")
