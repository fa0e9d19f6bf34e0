"""A real gnome-keyring on a private bus, and Windows' credential store."""

import contextlib
import subprocess
import time
from pathlib import Path

from engine.core import Engine

_ASK = "dbus-send --session --print-reply --dest=org.freedesktop."
# No service folders, so that the bus starts nothing by itself.
_BUS = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@contextlib.contextmanager
def running_keyring(folder):
    """Yields the variables that lead a program to it."""
    home = Path(folder) / "keyring-home"
    home.mkdir(mode=0o700)
    (home / "bus.conf").write_text(_BUS)
    env = {"PATH": "/usr/bin:/bin", "HOME": str(home), "XDG_RUNTIME_DIR": str(home)}
    with contextlib.ExitStack() as stack:

        def start(command, **pipes):
            process = subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL, **pipes)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        bus = ["dbus-daemon", f"--config-file={home}/bus.conf", "--print-address"]
        address = start(bus, stdout=subprocess.PIPE).stdout.readline().decode().strip()
        env["DBUS_SESSION_BUS_ADDRESS"] = address
        daemon = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
        with start(daemon, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL).stdin as password:
            password.write(b"test")
        owner = _ASK + "DBus / org.freedesktop.DBus.NameHasOwner string:org.freedesktop.secrets"
        for _ in range(200):
            if b"true" in subprocess.run(owner.split(), env=env, capture_output=True).stdout:
                break
            time.sleep(0.05)
        backend = "keyring.backends.SecretService.Keyring"
        yield {"DBUS_SESSION_BUS_ADDRESS": address, "PYTHON_KEYRING_BACKEND": backend}


@contextlib.contextmanager
def credential_store(folder):
    """It is the user's own, but each home has its own names in it. The test's are removed."""
    import pywintypes
    import win32cred

    with contextlib.closing(Engine({"SEEKPANE_HOME": str(folder / "home")})) as engine:
        service = engine.vault.service
    yield {"PYTHON_KEYRING_BACKEND": "keyring.backends.Windows.WinVaultKeyring"}
    with contextlib.suppress(pywintypes.error):  # the store is empty
        for each in win32cred.CredEnumerate():
            if each["TargetName"].endswith(service):
                win32cred.CredDelete(each["TargetName"], each["Type"])


def lock(env):
    call = "secrets /org/freedesktop/secrets org.freedesktop.Secret.Service.Lock "
    command = _ASK + call + "array:objpath:/org/freedesktop/secrets/collection/login"
    subprocess.run(command.split(), env=env, check=True, capture_output=True)
