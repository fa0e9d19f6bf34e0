"""A real adb server on a private port, and simulated phones that speak its wire protocol."""

import contextlib
import os
import queue
import shutil
import socket
import struct
import subprocess
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tests.support.desktop import until
from tests.support.services import free_port, wait_for_port

CHROME, FIREFOX, PLAY = "com.android.chrome", "org.mozilla.firefox", "com.android.vending"
DEVTOOLS = "chrome_devtools_remote"
STAND_INS = Path(__file__).with_name("android.ksh")
# Without these, adb would look for emulators, USB phones and mDNS.
PRIVATE_ADB = {"ADB_EMU": "0", "ADB_MDNS": "0", "ADB_USB": "0"}


class AdbServer:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.port = free_port()
        self.env = {"ADB_SERVER_SOCKET": f"tcp:{self.port}"}
        self.phones = []
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [shutil.which("adb"), "-L", f"tcp:{self.port}", "server", "nodaemon"],
            env={**PRIVATE_ADB, "HOME": str(self.folder), "TMPDIR": str(self.folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        wait_for_port(self.port, self.process)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def phone(self, **traits):
        """A phone that listens, and is not attached yet."""
        traits.setdefault("serial", f"SIM{len(self.phones) + 1}")
        self.phones.append(SimulatedPhone(self.folder, **traits))
        return self.phones[-1]

    def attach(self, phone=None, **traits):
        phone = phone or self.phone(**traits)
        request = f"host:connect:{phone.address}"
        if phone.authorised:
            self._ask(request)
        else:  # adb would answer only after 10 s, and lists it long before
            with self._link(request):
                until(lambda: f"{phone.address}\tunauthorized" in self._ask("host:devices"))
        return phone

    def detach(self, phone):
        self._ask(f"host:disconnect:{phone.address}")

    def close(self):
        self.stop()
        for phone in self.phones:
            phone.close()

    def _ask(self, service):
        with self._link(service) as link, link.makefile() as answer:
            return answer.read()

    def _link(self, service):
        link = socket.create_connection(("127.0.0.1", self.port), 15)
        link.sendall(b"%04x%b" % (len(service), service.encode()))
        return link


@dataclass(eq=False)
class SimulatedPhone:
    """Runs each command in a real mksh. Its traits may be changed while it is attached."""

    folder: Path
    serial: str
    model: str = "Pixel_8"
    packages: tuple = (CHROME, PLAY)
    disabled: tuple = ()
    handlers: tuple | None = None  # who takes a link; by default all packages and "default"
    old: bool = False  # Android 6: no shell v2, CRLF, 4,096 bytes
    authorised: bool = True
    hangs_on: str | None = None
    drops_on: str | None = None
    start_delay: float = 0
    start_says: str = ""
    start_exit: int = 0
    listing: str = "fine"
    current_user: str = "0"
    resolves: str = f"{CHROME}/.Main"
    wakefulness: str = "Awake"
    locked: str = "false"
    keys: str = "allowed"
    android: str = "14"
    in_front: str = f"{CHROME}/org.chromium.chrome.browser.ChromeTabbedActivity"
    screen: bytes = b""  # a PNG
    screencap_says: str = ""
    mappings: dict = field(default_factory=dict)  # adb reverse
    commands: list = field(default_factory=list)
    browsers: dict = field(default_factory=dict)  # a Chromium for each socket that is listening
    on_link: Callable | None = None  # by default the first browser opens it in a new tab
    camera: Callable | None = None  # gives a PNG, in place of `screen`

    def __post_init__(self):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.record = self.folder / f"am-{self.address.replace(':', '-')}"
        self.record.touch()
        self._link = None
        self._sending = threading.Lock()
        self._acks, self._relays = {}, {}
        threading.Thread(target=self._accept, daemon=True).start()

    @property
    def starts(self):
        """The arguments of each `am start`, as they arrived."""
        words, calls = self.record.read_bytes().decode().split("\0")[:-1], []
        while words:
            count = int(words[0])
            calls.append(words[1 : count + 1])
            words = words[count + 1 :]
        return calls

    @property
    def opened(self):
        """Each start's link and package."""
        return [
            (a[a.index("-d") + 1], a[-1] if "-p" in a else None) for a in self.starts if "-d" in a
        ]

    @property
    def texts(self):
        return [each[-1] for each in self.starts if "android.intent.extra.TEXT" in each]

    def tap_allow(self):
        self.authorised = True
        features = "" if self.old else ";features=shell_v2,cmd"
        names = f"ro.product.name=sim;ro.product.model={self.model};ro.product.device=sim"
        self._send(
            b"CNXN", 0x01000001, 4096 if self.old else 262144, f"device::{names}{features}".encode()
        )

    def close(self):
        for each in filter(None, (self._listener, self._link)):
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                self._link, _ = self._listener.accept()
                self._link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                with self._link, self._link.makefile("rb") as stream, contextlib.suppress(OSError):
                    while len(head := stream.read(24)) == 24:
                        command, first, second, length = struct.unpack("<4sIII", head[:16])
                        self._receive(command, first, second, stream.read(length))

    def _receive(self, command, first, second, data):
        if command == b"CNXN" and self.authorised:
            self.tap_allow()
        elif command == b"CNXN" or (command == b"AUTH" and first == 2):
            self._send(b"AUTH", 1, 0, os.urandom(20))
        elif command == b"OPEN":
            self._acks[first] = queue.Queue()
            serve = self._relay if data.startswith(b"localabstract:") else self._shell
            threading.Thread(target=self._serve, args=(serve, first, data), daemon=True).start()
        elif command == b"WRTE":
            with contextlib.suppress(KeyError, OSError):
                self._relays[first].sendall(data)
            self._send(b"OKAY", second, first)
        elif command in (b"OKAY", b"CLSE") and (acks := self._acks.get(first)):
            acks.put(command)
            if command == b"CLSE":
                with contextlib.suppress(KeyError, OSError):
                    self._relays[first].shutdown(socket.SHUT_RDWR)

    def _serve(self, serve, stream, request):
        try:
            serve(stream, request)
        except Exception:
            # A test may end, and close the browser, while the phone is still opening a link.
            if not any(each and each.closed for each in self.browsers.values()):
                raise

    def _relay(self, stream, request):
        browser = self.browsers.get(request.rstrip(b"\0").decode().partition(":")[2])
        with (
            contextlib.suppress(OSError, queue.Empty, KeyError),  # a new server reuses the ids
            socket.create_connection(("127.0.0.1", browser.port if browser else 1)) as link,
        ):
            self._relays[stream] = link
            self._send(b"OKAY", stream, stream)
            while data := link.recv(4096 if self.old else 65536):
                self._send(b"WRTE", stream, stream, data)
                self._acks[stream].get(timeout=5)
        self._send(b"CLSE", stream if self._relays.pop(stream, None) else 0, stream)
        self._acks.pop(stream, None)

    def _send(self, command, first, second, data=b""):
        magic = int.from_bytes(command, "little") ^ 0xFFFFFFFF
        head = struct.pack("<4s5I", command, first, second, len(data), sum(data), magic)
        with self._sending, contextlib.suppress(OSError):
            self._link.sendall(head + data)

    def _shell(self, stream, request):
        service, _, command = request.rstrip(b"\0").decode().partition(":")
        self.commands.append(command)
        self._send(b"OKAY", stream, stream)
        if service == "reverse":
            self._reply(stream, self._reverse(command).encode())
            return
        if "screencap" in command:
            Path(f"{self.record}.png").write_bytes(self.camera() if self.camera else self.screen)
        if self.hangs_on is not None and self.hangs_on in command:
            return
        v2 = "v2" in service.split(",")
        done = subprocess.run(
            [shutil.which("mksh"), "-c", f'. "$STAND_INS"\n{command}'],
            env=self._env(),
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if v2 else subprocess.STDOUT,
        )
        if "action.VIEW" in command and command.startswith("am start") and not done.stderr:
            browser = next(iter(self.browsers.values()), None)
            if open_link := self.on_link or (browser and browser.open):
                open_link(self.starts[-1][self.starts[-1].index("-d") + 1])
        if v2:
            frames = ((1, done.stdout), (2, done.stderr), (3, bytes([done.returncode % 256])))
            reply = b"".join(struct.pack("<BI", kind, len(d)) + d for kind, d in frames if d)
        else:
            reply = done.stdout if service == "exec" else done.stdout.replace(b"\n", b"\r\n")
        self._reply(stream, reply if self.drops_on is None or self.drops_on not in command else b"")

    def _reverse(self, request):
        if request == "list-forward":
            listing = "".join(f"UsbFfs {here} {there}\n" for here, there in self.mappings.items())
            return f"{len(listing):04x}{listing}"
        if request.startswith("killforward:"):
            del self.mappings[request.removeprefix("killforward:")]
            return "OKAY"
        here, there = request.removeprefix("forward:norebind:").split(";")
        if here in self.mappings or int(here[4:]) < 1024:
            return "FAIL0014cannot bind listener"
        self.mappings[here] = there
        return "OKAY"

    def _reply(self, stream, reply):
        step = 4096 if self.old else 262144
        for start in range(0, len(reply), step):
            self._send(b"WRTE", stream, stream, reply[start : start + step])
            with contextlib.suppress(queue.Empty):
                self._acks[stream].get(timeout=5)
        self._send(b"CLSE", stream, stream)
        self._acks.pop(stream, None)

    def _env(self):
        handlers = (*self.packages, "default") if self.handlers is None else self.handlers
        names = "serial start_delay start_says start_exit listing current_user resolves "
        names += "wakefulness locked keys android in_front screencap_says"
        return {
            **{name.upper(): str(getattr(self, name)) for name in names.split()},
            "SOCKETS": " ".join(self.browsers),
            "PATH": "/nonexistent",
            "STAND_INS": str(STAND_INS),
            "RECORD": str(self.record),
            "PACKAGES": " ".join(self.packages),
            "DISABLED": " ".join(self.disabled),
            "HANDLERS": " ".join(handlers),
        }
