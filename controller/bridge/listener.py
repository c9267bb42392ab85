"""The bridge's listening sockets, its certificate, and serving an app on them."""

import logging
import os
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from controller.adapters.http import limits
from controller.bridge.settings import BridgeApi
from controller.runtime.settings import Address
from drivers.errors import UserError

log = logging.getLogger(__name__)

# The server would log a traceback for each malformed request. The routes log our own errors.
_server_log = logging.getLogger("bridge.server")
_server_log.disabled = True


class Listener:
    """The API's socket, which stays open when one app replaces another, and its certificate."""

    def __init__(self, api: BridgeApi) -> None:
        self._api = api
        self._socket: socket.socket | None = None
        self.tls = self._newest_tls = self._read_certificate()
        if self.tls:
            self.tls.sni_callback = self._use_newest_certificate  # called at every handshake

    @property
    def api_socket(self) -> socket.socket:
        """Opened at first use, so that nobody connects before there is an app to answer."""
        self._socket = self._socket or listen("api.listen", self._api.listen)
        return self._socket

    def close(self) -> None:
        if self._socket:
            self._socket.close()

    def reload_certificate(self) -> None:
        try:
            self._newest_tls = self._read_certificate()
        except OSError as error:
            log.error("api.tls_cert, api.tls_key: cannot be used: %s. The old certificate stays.", error)
        else:
            done = "Read the certificate again" if self.tls else "There is no certificate to read again"
            log.info("%s. Other changes need a restart.", done)

    def _read_certificate(self) -> ssl.SSLContext | None:
        if self._api.tls_cert is None:
            return None
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(self._api.tls_cert, self._api.tls_key, password="")  # never prompt for one
        return context

    def _use_newest_certificate(self, connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        assert self._newest_tls
        connection.context = self._newest_tls


def listen(key: str, address: Address) -> socket.socket:
    try:
        return socket.create_server(
            address, family=socket.AF_INET6 if ":" in address.host else socket.AF_INET
        )
    except OSError as error:
        raise UserError(
            f"{key}: cannot listen on {address}: {os.strerror(error.errno or 0)}. Free it, or choose another."
        ) from None


@asynccontextmanager
async def serving(
    app: web.Application, listening: socket.socket, tls: ssl.SSLContext | None = None
) -> AsyncIterator[None]:
    """Leaves the socket open."""
    runner = web.AppRunner(
        app,
        access_log=None,
        logger=_server_log,
        handler_cancellation=True,
        auto_decompress=False,
        keepalive_timeout=limits.IDLE_SECONDS,
        shutdown_timeout=0.1,
    )
    await runner.setup()
    try:
        await web.SockSite(runner, listening.dup(), ssl_context=tls, backlog=4096).start()
        yield
    finally:
        await runner.cleanup()
