"""A SOCKS5 and HTTP proxy that leads every host name to one loopback port."""

import contextlib
import socket
import socketserver
import threading


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, target_port):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port = self.server_address[1]
        self.target_port = target_port
        self.hosts = []  # as the client named them
        self.logins = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        if self.rfile.peek(1)[:1] == b"\x05":
            self._socks_handshake()
        with socket.create_connection(("127.0.0.1", self.server.target_port)) as target:
            threading.Thread(target=self._forward, args=(target,), daemon=True).start()
            while data := target.recv(65536):
                self.wfile.write(data)
            with contextlib.suppress(OSError):
                self.connection.shutdown(socket.SHUT_RDWR)

    def _forward(self, target):
        with contextlib.suppress(OSError, ValueError):
            while data := self.rfile.read1(65536):
                target.sendall(data)

    def _socks_handshake(self):
        def counted():
            return self.rfile.read(self.rfile.read(1)[0])

        self.rfile.read(1)
        wants_login = 2 in counted()
        self.wfile.write(b"\x05\x02" if wants_login else b"\x05\x00")
        if wants_login:
            self.rfile.read(1)
            self.server.logins.append((counted().decode(), counted().decode()))
            self.wfile.write(b"\x01\x00")
        is_name = self.rfile.read(4)[3] == 3
        self.server.hosts.append(counted().decode() if is_name else self.rfile.read(4))
        self.rfile.read(2)
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
