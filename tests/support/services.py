"""One real HTTP server on loopback that stands in for every search service."""

import contextlib
import ctypes
import itertools
import json
import socket
import ssl
import struct
import subprocess
import sys
import sysconfig
import threading
import time
from dataclasses import dataclass, field, replace
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from engine.sources.catalog import Catalog, built_in_backends

ROOT = Path(__file__).parents[2]
BACKENDS = Catalog(built_in_backends())
QUERY_FIELDS = ("q", "query", "srsearch", "s", "objective", "search_query", "gsrsearch")
FIXTURES = ROOT / "fixtures"
CORPUS = ROOT.parent / "shared" / "corpus"
_NUMBERS = itertools.count(1)
WINDOWS = sys.platform == "win32"
SEEKPANE = str(Path(sysconfig.get_path("scripts"), "seekpane.exe" if WINDOWS else "seekpane"))


@dataclass(frozen=True)
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    gate: threading.Event | None = None  # the reply waits until this is set
    breaks: str = ""  # reset, cut-off, stall or drip

    def but(self, **changes):
        return replace(self, **changes)


HANG = Reply(delay=3600)


def fixture(backend, name):
    [path] = (FIXTURES / backend).glob(f"{name}.*")
    return Reply(path.read_bytes(), int(path.suffixes[0][1:]))


def as_json(data, **options):
    return Reply(json.dumps(data).encode(), **options)


def links(*urls, **more):
    """A reply that Tavily's and SearXNG's readers both understand."""
    rows = [{"title": f"Title of {url}", "url": url, "content": "A snippet."} for url in urls]
    return as_json({"results": rows, **more})


@dataclass
class Seen:
    backend: str
    method: str
    path: str
    headers: Message
    body: bytes
    at: float
    connection: int = 0  # the same number for requests that came over the same one

    @property
    def fields(self):
        if self.body.startswith(b"{"):
            return json.loads(self.body)
        query = self.body.decode() or urlsplit(self.path).query
        return dict(parse_qsl(query, keep_blank_values=True))

    @property
    def query(self):
        fields = self.fields.get("params", {}).get("arguments") or self.fields
        return next((fields[k] for k in QUERY_FIELDS if k in fields), "")


class Services(ThreadingHTTPServer):
    """The first part of a path names the backend, which has results unless told otherwise."""

    request_queue_size = 128

    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http{'s' if certificate else ''}://127.0.0.1:{self.server_port}"
        self.seen = []
        self.accepted = 0
        self.connections = {}  # those that are open, by their numbers
        self.finished_at = 0.0
        self.replies = {"ddg-instant": fixture("ddg-instant", "empty")}
        self.closing = threading.Event()
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            self.socket = context.wrap_socket(self.socket, True, do_handshake_on_connect=False)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def env(self):
        names = (each for each in BACKENDS if each != "searxng")
        return {
            f"SEEKPANE_ENDPOINT_{n.upper().replace('-', '_')}": f"{self.url}/{n}" for n in names
        }

    def serve(self, backend, reply):
        """`reply` is a Reply, a fixture's name, or a function from a Seen to either."""
        self.replies[backend] = reply

    def asked(self, backend=None):
        return [each for each in self.seen if backend in (None, each.backend)]

    def backends_asked(self):
        return {each.backend for each in self.seen}

    def drop_connections(self, last_words=b""):
        for each in list(self.connections.values()):
            with contextlib.suppress(OSError):
                if last_words:
                    each.sendall(last_words)
                socket.socket.shutdown(each, socket.SHUT_RDWR)  # below TLS, if there is any

    def forget_connections(self):
        """As a router does: every packet is lost, and nobody is told. Linux only."""
        drop_all = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0))  # BPF: return 0
        program = struct.pack("HP", 1, ctypes.addressof(drop_all))
        for each in list(self.connections.values()):
            each.setsockopt(socket.SOL_SOCKET, 26, program)  # SO_ATTACH_FILTER

    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""

    def server_close(self):
        self.closing.set()
        self.shutdown()
        self.drop_connections()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True
    protocol_version = "HTTP/1.1"

    def handle(self):
        self.number = next(_NUMBERS)
        self.server.connections[self.number] = self.connection
        self.server.accepted += 1
        try:
            super().handle()
        finally:
            del self.server.connections[self.number]

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        backend = urlsplit(self.path).path.split("/")[1]
        seen = Seen(
            backend, self.command, self.path, self.headers, body, time.monotonic(), self.number
        )
        self.server.seen.append(seen)
        reply = self.server.replies.get(backend, "results")
        reply = reply(seen) if callable(reply) else reply
        self._send(fixture(backend, reply) if isinstance(reply, str) else reply)

    do_POST = do_GET

    def _send(self, reply):
        if reply.breaks or "Content-Length" in reply.headers:
            self.close_connection = True
        if reply.gate:
            reply.gate.wait(30)
        if self.server.closing.wait(reply.delay) or reply.breaks == "reset":
            return
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if reply.breaks == "drip":
            for byte in reply.body:
                self.wfile.write(bytes([byte]))
                self.server.closing.wait(0.02)
        else:
            self.server.finished_at = time.monotonic()
            self.wfile.write(reply.body[: len(reply.body) // 2 if reply.breaks else None])
            if reply.breaks == "stall":
                self.server.closing.wait(60)

    def log_message(self, *_):
        pass


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port, process):
    for _ in range(1500):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        assert process.poll() is None, f"{process.args[0]} ended before it listened"
        time.sleep(0.02)
    raise TimeoutError(f"{process.args[0]} did not listen")


def make_certificate(folder):
    path = Path(folder) / "loopback.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=loopback"
    names = ["-addext", "subjectAltName=IP:127.0.0.1,DNS:127.0.0.1"]  # Wine reads only DNS
    # A settings file of our own, because a Windows build may find none.
    path.with_suffix(".cnf").write_text("[req]\ndistinguished_name=none\n[none]\n")
    names += ["-addext", "basicConstraints=critical,CA:TRUE"]
    files = ["-config", "loopback.cnf", "-out", path.name, "-keyout", "loopback.key"]
    subprocess.run([*command.split(), *names, *files], cwd=folder, check=True, capture_output=True)
    return path


def sealed_env(home, services):
    """Variables that keep Seekpane away from real services, keys and phones."""
    return {
        "SEEKPANE_HOME": str(home),
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        "ADB_SERVER_SOCKET": f"tcp:{free_port()}",
        "LC_ALL": "C.UTF-8",
        "SEEKPANE_KDECONNECT": str(Path(home) / "no-kdeconnect"),
        "ADB": str(Path(home) / "no-adb"),
        "SEEKPANE_ENDPOINT_MODEL": f"{services.url}/model",
        **services.env,
    }


def is_users_own(variable):
    """Whether a variable could lead to the user's own keys, servers or proxy."""
    name = variable.upper()
    ours = ("SEEKPANE_", "TAVILY_", "BRAVE_", "EXA_", "NTFY_", "SEARXNG_", "ADB", "ANDROID_")
    return name.startswith(ours) or name.endswith("_PROXY")
