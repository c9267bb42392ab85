"""Network cables on loopback, which can be pulled out and put back."""

import contextlib
import socket
import threading
import time
from urllib.parse import urlsplit


class Cables:
    """One for each of a test's own servers. As in TCP, what is sent during a cut arrives after it."""

    def __init__(self, urls, bytes_a_second=None):
        self._speed = bytes_a_second
        self._to_server, self._to_client = threading.Event(), threading.Event()
        self._sockets = []
        self.mend()
        self.urls = [self._lay(urlsplit(url).port) for url in urls]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.destroy()

    def destroy(self):
        """What waits in a cut never arrives."""
        for each in list(self._sockets):
            _hang_up(each)
        self.mend()

    def cut(self):
        self._to_server.clear()
        self._to_client.clear()

    def cut_answers(self):
        """The server still hears."""
        self._to_client.clear()

    def mend(self):
        self._to_server.set()
        self._to_client.set()

    def _lay(self, port):
        self._sockets.append(listener := socket.create_server(("127.0.0.1", 0)))
        threading.Thread(target=self._accept, args=(listener, port), daemon=True).start()
        return f"nats://127.0.0.1:{listener.getsockname()[1]}"

    def _accept(self, listener, port):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._join, args=(listener.accept()[0], port), daemon=True).start()

    def _join(self, client, port):
        with contextlib.suppress(OSError), client, socket.create_connection(("127.0.0.1", port)) as server:
            self._sockets += [client, server]
            for each in (client, server):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            answers = (server, client, self._to_client, self._speed)
            back = threading.Thread(target=_carry, args=answers, daemon=True)
            back.start()
            _carry(client, server, self._to_server, self._speed)
            back.join()


def _carry(source, sink, whole, bytes_a_second):
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            whole.wait()
            if bytes_a_second:
                time.sleep(len(data) / bytes_a_second)
            sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def _hang_up(connection):
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
