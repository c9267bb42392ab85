"""A link's events gathered for tests, and a serial server on the loopback interface."""

import contextlib
import select
import socket
import threading
from collections.abc import Iterator

import serial
import serial.rfc2217

from drivers.links.link import Connected, Disconnected, Link, Received
from drivers.settings import SerialSettings
from tests.support.devices.shoes import wait_until


class Watched:
    def __init__(self, link: Link) -> None:
        self.link = link
        self.data = b""
        self.connections = 0
        self.errors = []

    @property
    def codes(self) -> list[str]:
        return [error.code for error in self.errors]

    def poll(self) -> None:
        for event in self.link.take():
            match event:
                case Connected():
                    self.connections += 1
                case Received(data):
                    self.data += data
                case Disconnected(error):
                    self.errors.append(error)

    def until(self, condition) -> None:
        wait_until(lambda: self.poll() or condition())

    def until_connected(self, times: int = 1) -> None:
        self.until(lambda: self.connections >= times)


@contextlib.contextmanager
def watching(port: object, **keys: object) -> Iterator[Watched]:
    link = SerialSettings(port=str(port), **keys).link()
    link.start()
    try:
        yield Watched(link)
    finally:
        link.stop()


def read_from(port, size: int) -> bytes:
    """The next bytes that the host sends to a simulated device."""
    data = bytearray()
    wait_until(lambda: data.extend(port.read()) or len(data) >= size)
    return bytes(data)


class SerialServer:
    """Serves one client at a time, as `socket://` or with pyserial's own `rfc2217://` server."""

    def __init__(self, scheme: str, backlog: bytes = b"") -> None:
        self._backlog = backlog
        self._scheme = scheme
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"{scheme}://127.0.0.1:{self._listener.getsockname()[1]}"
        self.line = serial.serial_for_url("loop://")  # takes the settings that an RFC 2217 client asks for
        self._client: socket.socket | None = None
        self._received: list[bytes] = []
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def write(self, data: bytes) -> None:
        wait_until(lambda: self._client)
        self._client.sendall(data.replace(b"\xff", b"\xff\xff") if self._scheme == "rfc2217" else data)

    def read(self) -> bytes:
        return self._received.pop(0) if self._received else b""

    def hang_up(self) -> None:
        wait_until(lambda: self._client)
        self._client.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._stopping.set()
        self._thread.join()
        self._listener.close()

    def _run(self) -> None:
        while self._readable(self._listener):
            with self._listener.accept()[0] as client, contextlib.suppress(OSError):
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._client = client
                self._serve(client)
            self._client = None

    def _serve(self, client: socket.socket) -> None:
        client.sendall(self._backlog)
        telnet = None
        if self._scheme == "rfc2217":
            telnet = serial.rfc2217.PortManager(self.line, client.makefile("wb", buffering=0))
        while self._readable(client) and (data := client.recv(4096)):
            self._received.append(b"".join(telnet.filter(data)) if telnet else data)

    def _readable(self, connection: socket.socket) -> bool:
        while not self._stopping.is_set():
            if select.select([connection], [], [], 0.02)[0]:
                return True
        return False
