"""The same desktop on Wayland: a headless sway, with no X server to fall back on."""

import json
import os
import shutil
import socket
import struct
import subprocess
import tempfile
from pathlib import Path

from tests.support.desktop import HEIGHT, WIDTH, Desktop, until

PROGRAMS = ("sway", "swaymsg", "wtype", "wl-paste", "grim")
NOBODY = 65534  # sway refuses to run as root
CONFIG = f"""xwayland disable
swaybg_command -
output * resolution {WIDTH}x{HEIGHT}
focus_on_window_activation focus
"""


class WaylandDesktop(Desktop):
    def quit(self, process):
        self.run("swaymsg", f"[pid={process.pid}] kill")  # it only asks the window to close
        _, said = process.communicate(timeout=30)
        assert (process.returncode, said) == (0, "")

    @property
    def windows(self):
        def inside(node):
            children = node["nodes"] + node["floating_nodes"]
            return [node] if "app_id" in node else [x for each in children for x in inside(each)]

        return inside(json.loads(self.run("swaymsg", "-t", "get_tree")))

    @property
    def title(self):
        return next((each["name"] or "" for each in self.windows if each["focused"]), "")

    def press(self, *keys):
        words = []
        for *held, key in (each.split("+") for each in keys):
            words += [word for each in held for word in ("-M", each)]
            words += ["-k", key, *(word for each in held for word in ("-m", each)), "-s", "60"]
        self.run("wtype", *words)

    def enter(self, text):
        self.run("wtype", "--", text)
        self.press("Return")

    @property
    def clipboard(self):
        return self.run("wl-paste", "--no-newline")

    def screenshot(self, path):
        self.run("grim", path)
        return path

    def activation_token(self):
        """What a launcher gets from the compositor, to hand to the program that it starts."""

        def send(target, request, body=b""):
            link.sendall(struct.pack("IHH", target, request, 8 + len(body)) + body)

        def receive():
            source, _, size = struct.unpack("IHH", link.recv(8, socket.MSG_WAITALL))
            return source, link.recv(size - 8, socket.MSG_WAITALL)

        # Objects are numbered in the order in which they are made.
        display, registry, activation, token = 1, 2, 3, 4
        with socket.socket(socket.AF_UNIX) as link:
            link.connect(self.env["WAYLAND_DISPLAY"])
            send(display, 1, struct.pack("I", registry))  # get_registry
            while b"xdg_activation_v1" not in (offer := receive()[1]):
                pass
            send(registry, 0, offer + struct.pack("I", activation))  # bind
            send(activation, 1, struct.pack("I", token))  # get_activation_token
            send(token, 3)  # commit
            while (event := receive())[0] != token:
                pass
        return event[1][4:].partition(b"\0")[0].decode()

    def close(self):
        super().close()
        shutil.rmtree(self._sockets)

    def _open_screen(self):
        self._sockets = Path(tempfile.mkdtemp(prefix="sway"))
        (self._sockets / "config").write_text(CONFIG)
        user = {}
        if os.geteuid() == 0:
            user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
            for each in (self._sockets, self._sockets / "config"):
                os.chown(each, NOBODY, NOBODY)
        env = {
            "PATH": "/usr/bin:/bin",
            "XDG_RUNTIME_DIR": str(self._sockets),
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
            "WLR_LIBINPUT_NO_DEVICES": "1",
        }
        self._start(["sway", "-c", "config"], env=env, cwd=self._sockets, **user)
        for variable, name in (("WAYLAND_DISPLAY", "wayland-?"), ("SWAYSOCK", "sway-ipc.*")):
            [found] = until(lambda name=name: list(self._sockets.glob(name)))
            self.env[variable] = str(found)
        self.env["XDG_SESSION_TYPE"] = "wayland"
        until(lambda: "HEADLESS" in self.run("swaymsg", "-t", "get_outputs"))
        # This keyboard stays plugged in. With none, no window would have the focus between keys.
        self._start(["wtype", "-"], stdin=subprocess.PIPE)
        until(lambda: "keyboard" in self.run("swaymsg", "-t", "get_inputs"))
