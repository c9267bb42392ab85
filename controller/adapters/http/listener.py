"""Accepts connections for an aiohttp application, up to a limit, with a renewable certificate."""

import asyncio
import gc
import logging
import resource
import socket
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from functools import cached_property
from typing import Any

import uvloop
from aiohttp import web

from controller.adapters.http import limits
from controller.adapters.http.settings import ApiSection, tls_context

log = logging.getLogger(__name__)

ACCEPTS_A_TURN = 256  # of the event loop

# aiohttp would log a traceback for each malformed request. The application logs our own errors.
_silent_log = logging.getLogger(f"{__name__}.aiohttp")
_silent_log.disabled = True


class Listener:
    """aiohttp's own sites accept without limit, until no file can be opened, and keep their certificate."""

    def __init__(self, api: ApiSection) -> None:
        self.tls = tls_context(api)  # for new connections. Replace it to renew the certificate
        self.max_connections = _raise_file_limit()
        self._address = api.listen
        self._handshakes: set[asyncio.Task[None]] = set()

    @cached_property
    def _socket(self) -> socket.socket:
        """Opened at first use, and kept open when one application replaces another."""
        listening = self._address.listen("api.listen")
        listening.setblocking(False)
        listening.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, limits.RECEIVE_BUFFER_BYTES)
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # Linux then drops a client that has stopped reading
            listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, limits.UNREAD_SECONDS * 1000)
        return listening

    @asynccontextmanager
    async def serving(self, app: web.Application, stop_seconds: float) -> AsyncIterator[None]:
        runner = web.AppRunner(
            app,
            access_log=None,
            logger=_silent_log,
            handler_cancellation=True,
            auto_decompress=False,
            max_line_size=limits.MAX_LINE_BYTES,
            max_field_size=limits.MAX_LINE_BYTES,
            read_bufsize=limits.RECEIVE_BUFFER_BYTES,
            max_headers=limits.MAX_HEADERS,
            keepalive_timeout=limits.IDLE_SECONDS,
            lingering_time=limits.BODY_SECONDS,
            shutdown_timeout=stop_seconds,
        )
        await runner.setup()
        loop = asyncio.get_running_loop()
        loop.add_reader(self._socket, self._accept, runner.server)
        try:
            yield
        finally:
            loop.remove_reader(self._socket)
            await runner.cleanup()

    def _accept(self, server: Any) -> None:
        with suppress(OSError):  # nobody else is waiting
            for _ in range(ACCEPTS_A_TURN):
                client, _address = self._socket.accept()
                if client.fileno() >= self.max_connections:  # the system gives out the lowest free number
                    client.close()
                else:
                    self._handshakes.add(handshake := asyncio.create_task(self._connect(server, client)))
                    handshake.add_done_callback(self._handshakes.discard)

    async def _connect(self, server: web.Server, client: socket.socket) -> None:
        with suppress(OSError):
            await asyncio.get_running_loop().connect_accepted_socket(server, client, ssl=self.tls)


def run_for_crowds(main: Coroutine[Any, Any, None]) -> None:
    """Runs a server's event loop, with garbage collection set for thousands of open requests."""
    gc.freeze()
    # Seldom, or a crowd's requests would be walked while they wait. The middle generation is kept small,
    # since walking ten young ones at once would stop everybody for half a second.
    gc.set_threshold(50_000, 1, 15)
    uvloop.run(main)


def _raise_file_limit() -> int:
    """Returns the number of connections that there is then room for. Under systemd, LimitNOFILE sets it."""
    wanted = limits.MAX_CONNECTIONS + limits.OWN_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(wanted, hard)), hard))
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    room = min(limits.MAX_CONNECTIONS, max(files - limits.OWN_FILES, files // 2))
    if room < limits.MAX_CONNECTIONS // 2:
        log.warning(
            "A limit of %d open files leaves room for %d connections. Raise LimitNOFILE.", files, room
        )
    return room
