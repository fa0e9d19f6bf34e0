"""Debian's Chromium, as the browser of a simulated phone. It resolves no name but *.example."""

import base64
import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from urllib.parse import quote

import httpx
import wsproto
from wsproto import events

from tests.support.desktop import QUIET, until
from tests.support.services import free_port


class Chromium:
    def __init__(self, folder, site_port=1):
        """Any http://NAME.example leads to `site_port` on loopback."""
        self.port, self.closed = free_port(), False
        self._http = httpx.Client(
            base_url=f"http://127.0.0.1:{self.port}/json", trust_env=False, timeout=30
        )
        rules = f"MAP *.example:80 127.0.0.1:{site_port}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        options = (
            "--headless --no-sandbox --disable-background-networking --no-proxy-server "
            "--disable-gpu --disable-dev-shm-usage --disable-extensions --disable-component-update "
            f"--password-store=basic --remote-debugging-port={self.port}"
        ).split()
        profile = tempfile.mkdtemp(prefix="chromium-", dir=folder)
        options += [f"--host-resolver-rules={rules}", f"--user-data-dir={profile}", "about:blank"]
        env = {"PATH": "/usr/bin:/bin", "HOME": profile, "LANG": "C.UTF-8"}
        self._process = subprocess.Popen(
            [shutil.which("chromium"), *options], env=env, start_new_session=True, **QUIET
        )
        until(self._is_up)

    @property
    def tabs(self):
        return [each for each in self._http.get("/list").json() if each["type"] == "page"]

    def open(self, link):
        return self._http.put(f"/new?{quote(link, safe='')}").json()["id"]

    def load(self, link):
        """Opens a tab, and waits until its page has a title."""
        tab = self.open(link)
        until(lambda: self.evaluate(tab, "document.readyState == 'complete' && document.title"))
        return tab

    def close_tab(self, tab):
        self._http.get(f"/close/{tab}")

    def evaluate(self, tab, script):
        answer = self.call(tab, "Runtime.evaluate", expression=script, returnByValue=True)
        return answer and answer["result"].get("value")

    def screenshot(self, tab, width=360, height=640):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": True}
        steps = (("Emulation.setDeviceMetricsOverride", size), ("Page.captureScreenshot", {}))
        taken = self._calls(tab, steps)  # it takes none of a tab whose page has not answered
        return base64.b64decode(taken["data"]) if taken else b""

    def call(self, tab, method, **parameters):
        return self._calls(tab, [(method, parameters)])

    def close(self):
        self.closed = True
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._http.close()

    def _calls(self, tab, steps):
        protocol = wsproto.WSConnection(wsproto.ConnectionType.CLIENT)
        with socket.create_connection(("127.0.0.1", self.port), 30) as link:
            link.sendall(protocol.send(events.Request("localhost", f"/devtools/page/{tab}")))
            messages = _messages(link, protocol)
            next(messages)
            for method, parameters in steps:
                command = json.dumps({"id": 1, "method": method, "params": parameters})
                link.sendall(protocol.send(events.TextMessage(command)))
                answer = json.loads(next(messages))
        return answer.get("result")

    def _is_up(self):
        assert self._process.poll() is None, "Chromium ended before it listened"
        with contextlib.suppress(httpx.TransportError):
            return self.tabs


def _messages(link, protocol):
    """The handshake's is empty."""
    text = ""
    while data := link.recv(1 << 20):
        protocol.receive_data(data)
        for event in protocol.events():
            text += event.data if isinstance(event, events.TextMessage) else ""
            if getattr(event, "message_finished", True):
                yield text
                text = ""
