"""Accepts connections without using up the file descriptors that the journal and the device need."""

import asyncio
import fcntl
import logging
import resource
import socket
from contextlib import suppress

import uvicorn

from controller.api import limits
from controller.api.access import Doorkeeper
from controller.api.connection import Connection
from controller.api.crowd import Crowd

log = logging.getLogger(__name__)

# Clients get only descriptors from here up. So a device that is plugged in again finds one free,
# and a low one: pyserial waits with select(), which fails from 1,024 up.
FIRST_CLIENT_FILE = 384
CLOSING_FILES = 128  # for connections that have made way and are not yet closed
ACCEPTS_A_TURN = 32
RETRY_SECONDS = 0.1
TLS_RECEIVE_BUFFER_BYTES = 65_536
SEND_BUFFER_BYTES = 131_072  # Linux would let it grow to 4 MB for a client that does not read


class Acceptor:
    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        listener: socket.socket,
        server: uvicorn.Server,
        doorkeeper: Doorkeeper,
    ) -> None:
        self._loop = loop
        self._listener = listener
        self._server = server
        self._doorkeeper = doorkeeper
        files = _file_limit()
        self._first_file = min(FIRST_CLIENT_FILE, files // 2)
        capacity = files - self._first_file - min(CLOSING_FILES, files // 4)
        if capacity < limits.MAX_CONNECTIONS:
            log.warning(
                "A limit of %d open files leaves room for %d connections. For more, raise LimitNOFILE.",
                *(files, capacity),
            )
        self._crowd = Crowd(min(capacity, limits.MAX_CONNECTIONS))
        self._opening: set[asyncio.Task[None]] = set()

    def start(self) -> None:
        if not self._server.should_exit:
            self._listener.setblocking(False)
            self._loop.add_reader(self._listener.fileno(), self._accept)

    def stop(self) -> None:
        self._loop.remove_reader(self._listener.fileno())

    def _accept(self) -> None:
        for _ in range(ACCEPTS_A_TURN):
            try:
                client = self._next_client()
            except (BlockingIOError, ConnectionError):
                return
            except OSError:  # the machine is out of files or memory, and asking again at once would spin
                self.stop()
                self._loop.call_later(RETRY_SECONDS, self.start)
                return
            self._crowd.arrive(client)
            task = self._loop.create_task(self._open(client))
            self._opening.add(task)
            task.add_done_callback(self._opening.discard)

    def _next_client(self) -> socket.socket:
        with self._listener.accept()[0] as low:
            low.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
            if self._server.config.ssl:  # its buffers grow to the largest read, and stay that size
                low.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, TLS_RECEIVE_BUFFER_BYTES)
            if option := getattr(socket, "TCP_USER_TIMEOUT", None):
                # Linux then drops a client that has stopped reading or has vanished, whichever buffer fills.
                low.setsockopt(socket.IPPROTO_TCP, option, int(limits.UNREAD_SECONDS * 1000))
            return socket.socket(fileno=fcntl.fcntl(low, fcntl.F_DUPFD_CLOEXEC, self._first_file))

    async def _open(self, client: socket.socket) -> None:
        tls = self._server.config.ssl
        try:
            await self._loop.connect_accepted_socket(
                lambda: Connection(self._server, client, self._crowd, self._doorkeeper),
                client,
                ssl=tls,
                ssl_handshake_timeout=limits.REQUEST_SECONDS if tls else None,
            )
        except OSError:  # it hung up, or failed the handshake; the loop closes the socket
            self._crowd.leave(client)


def _file_limit() -> int:
    """Raised as far as is needed and allowed. Under systemd, LimitNOFILE sets it."""
    wanted = FIRST_CLIENT_FILE + limits.MAX_CONNECTIONS + CLOSING_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    with suppress(OSError, ValueError):
        raised = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
