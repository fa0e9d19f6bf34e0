"""A relay on loopback that behaves like a distant network."""

import contextlib
import queue
import socket
import socketserver
import threading
import time


class Relay(socketserver.ThreadingTCPServer):
    """Delays each way, and charges a round trip for connecting, as TCP's handshake would."""

    daemon_threads = True

    def __init__(self, target_port, delay=0.04):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port, self.target_port, self.delay = self.server_address[1], target_port, delay
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        time.sleep(2 * self.server.delay)
        with socket.create_connection(("127.0.0.1", self.server.target_port)) as target:
            back = threading.Thread(target=self._carry, args=(target, self.request), daemon=True)
            back.start()
            self._carry(self.request, target)
            back.join()

    def _carry(self, source, sink):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        in_flight = queue.SimpleQueue()
        deliverer = threading.Thread(target=_deliver, args=(in_flight, sink), daemon=True)
        deliverer.start()
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                in_flight.put((time.monotonic() + self.server.delay, data))
        in_flight.put((time.monotonic() + self.server.delay, b""))
        deliverer.join()


def _deliver(in_flight, sink):
    with contextlib.suppress(OSError):
        while True:
            due, data = in_flight.get()
            time.sleep(max(0, due - time.monotonic()))
            if not data:
                break
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)
