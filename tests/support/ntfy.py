"""A real ntfy server on the loopback address."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

# No proxy, whatever the environment says.
_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def find_ntfy():
    """The program on the PATH, else the one that scripts/setup installs, else None."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return shutil.which("ntfy") or shutil.which("ntfy", path=cache / "seekpane-tools/ntfy/bin")


# Found on import, because a test may move HOME.
_PROGRAM = find_ntfy()


class Ntfy:
    def __init__(self, url):
        self.url = url

    def messages(self, topic):
        """What the server has kept for the topic, oldest first."""
        with _OPENER.open(f"{self.url}/{topic}/json?poll=1", timeout=5) as reply:
            return [json.loads(line) for line in reply]


@contextlib.contextmanager
def running_ntfy(folder, *options):
    """The options go to `ntfy serve`."""
    program = _PROGRAM or find_ntfy()
    if not program:
        raise RuntimeError("ntfy is not installed")
    home = Path(tempfile.mkdtemp(prefix="ntfy-", dir=folder)).resolve()
    config, log = home / "server.yml", home / "log"
    config.touch()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [program, "serve", "-c", config, "--listen-http", address, *options]
    with (
        log.open("wb") as output,
        subprocess.Popen(command, env={"HOME": str(home)}, stdout=output, stderr=output) as process,
    ):
        try:
            deadline = time.monotonic() + 20
            while not _is_healthy(f"http://{address}"):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"ntfy did not start:\n{log.read_text()}")
                time.sleep(0.02)
            yield Ntfy(f"http://{address}")
        finally:
            process.kill()


def _is_healthy(url):
    try:
        with _OPENER.open(f"{url}/v1/health", timeout=1):
            return True
    except OSError:
        return False
