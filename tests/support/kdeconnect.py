"""Two real KDE Connect daemons, paired over a network of their own."""

import contextlib
import functools
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"
_PEER_NAME = "Lab phone"
_BUS = """<busconfig><type>session</type><listen>unix:path={}</listen>
<servicedir>{}</servicedir><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
# kdeconnect-cli complains if the bus knows no such service. This one starts nothing.
_SERVICE = "[D-BUS Service]\nName=org.kde.kdeconnect\nExec=/bin/false\n"
# The shell is the first process of its PID namespace, so everything in there ends with it.
# It ends when its input closes, which happens even if the tests are killed.
_SHELL = ["unshare", "--net", "--pid", "--fork", "--kill-child", "sh", "-e"]


def _find_daemon():
    places = ("lib/*/libexec", "lib/libexec", "libexec", "bin")
    return next((p for place in places for p in Path("/usr").glob(f"{place}/kdeconnectd")), None)


@functools.cache
def is_available():
    """Whether the programs are installed and this user may make the namespaces."""
    tools = ("kdeconnect-cli", "dbus-daemon", "dbus-send", "dbus-monitor", "unshare", "ip")
    if not _find_daemon() or not all(shutil.which(tool, path=_PATH) for tool in tools):
        return False
    probe = [*_SHELL, "-c", "ip link add one type veth peer name two"]
    return subprocess.run(probe, env={"PATH": _PATH}, capture_output=True).returncode == 0


class _Device:
    """A HOME, a bus and a daemon in one network namespace."""

    def __init__(self, stack, folder, name):
        self.home = Path(tempfile.mkdtemp(prefix="kdeconnect-", dir=folder)).resolve()
        # A socket's path must be short, and the folder's may not be.
        self._bus = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "bus"
        (self.home / "bus.conf").write_text(_BUS.format(self._bus, self.home / "services"))
        config = self.home / ".config/kdeconnect"
        config.mkdir(parents=True)
        (config / "config").write_text(f"[General]\nname={name}\n")
        (self.home / "services").mkdir()
        (self.home / "services/org.kde.kdeconnect.service").write_text(_SERVICE)
        self.bus_env = {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={self._bus}"}
        self._env = self.bus_env | {
            "PATH": _PATH,
            "HOME": str(self.home),
            "XDG_RUNTIME_DIR": str(self._bus.parent),
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self._bus}-none",
            # This platform also opens no links.
            "QT_QPA_PLATFORM": "offscreen",
            "LC_ALL": "C.UTF-8",
        }
        log = stack.enter_context((self.home / "log").open("wb"))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log}
        self.shell = subprocess.Popen(_SHELL, env=self._env, cwd=self.home, text=True, **pipes)
        stack.enter_context(self.shell)
        # Once the shell answers, its namespaces exist.
        self.run("ip link set lo up")

    def run(self, script):
        print(f"{{ {script}\n}} >&2; echo done", file=self.shell.stdin, flush=True)
        if not self.shell.stdout.readline():
            raise RuntimeError(f"{script} failed:\n{self.log()}")

    def start(self, address):
        self.run(f"ip address add {address}/24 broadcast + dev lab; ip link set lab up")
        # The daemons find each other by broadcast, which needs a route.
        self.run("ip route add default dev lab; dbus-daemon --config-file=bus.conf --fork")
        self.run(f"{_find_daemon()} </dev/null &")

    def stop(self):
        self.shell.stdin.close()
        self.shell.wait(10)

    def call(self, path, method, *arguments):
        """The words of the daemon's reply. There are none after an error."""
        command = ["dbus-send", "--session", "--print-reply=literal", "--reply-timeout=5000"]
        command += ["--dest=org.kde.kdeconnect", f"/modules/kdeconnect{path}"]
        command += [f"org.kde.kdeconnect.{method}", *arguments]
        return subprocess.run(command, env=self._env, capture_output=True, text=True).stdout.split()

    def sees(self, other, paired):
        flags = ("boolean:true", f"boolean:{str(paired).lower()}")
        return other in self.call("", "daemon.devices", *flags)

    def log(self):
        return (self.home / "log").read_text(errors="replace")


class Pair:
    def __init__(self, computer, peer):
        self._computer, self._peer = computer, peer
        self.env = computer.bus_env
        self.peer_name = _PEER_NAME
        peer.run(": >signals; dbus-monitor member=shareReceived >>signals </dev/null &")
        # The bus takes a monitor's name away once it is listening.
        self._wait("start", lambda: "NameLost" in self._signals())
        own_id = self._wait("start", lambda: computer.call("", "daemon.selfId"))[0]
        self.peer_id = self._wait("start", lambda: peer.call("", "daemon.selfId"))[0]

        def connected():
            return computer.sees(self.peer_id, False) and peer.sees(own_id, False)

        def paired():
            if "true" in peer.call(f"/devices/{own_id}", "device.hasPairingRequests"):
                peer.call(f"/devices/{own_id}", "device.acceptPairing")
            return computer.sees(self.peer_id, True) and peer.sees(own_id, True)

        self._wait("connect", connected)
        computer.call(f"/devices/{self.peer_id}", "device.requestPair")
        self._wait("pair", paired)

    def received(self):
        """The links that the peer has got so far. One arrives a moment after it is sent."""
        return re.findall(r'member=shareReceived\n +string "(.*)"\n', self._signals())

    def has_text(self, text):
        """Whether the peer has got exactly this text. With no screen, it keeps one in a file."""
        files = (Path(each) for each in self.received() if each.endswith(".txt"))
        return any(each.read_bytes() == text.encode() for each in files)

    def stop_peer(self):
        """Ends the peer, and returns once the computer has noticed."""
        self._peer.stop()
        self._wait("disconnect", lambda: not self._computer.sees(self.peer_id, True))

    def _signals(self):
        return (self._peer.home / "signals").read_text(encoding="utf-8", errors="replace")

    def _wait(self, step, check):
        deadline = time.monotonic() + 30
        while not (result := check()):
            if time.monotonic() > deadline:
                logs = f"Computer:\n{self._computer.log()}\nPeer:\n{self._peer.log()}"
                raise RuntimeError(f"KDE Connect did not {step}.\n{logs}")
            time.sleep(0.05)
        return result


@contextlib.contextmanager
def paired_kdeconnect(folder):
    """Yields a Pair. Its env leads kdeconnect-cli to the computer's daemon."""
    with contextlib.ExitStack() as stack:
        computer = _Device(stack, folder, "Lab computer")
        peer = _Device(stack, folder, _PEER_NAME)
        # Each end is made in its namespace, so the host never has either.
        link = f"ip link add lab netns {computer.shell.pid} type veth"
        link += f" peer name lab netns {peer.shell.pid}"
        subprocess.run(link.split(), env={"PATH": _PATH}, check=True)
        computer.start("192.168.77.1")
        peer.start("192.168.77.2")
        yield Pair(computer, peer)
