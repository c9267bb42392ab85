"""Listens for the API's clients, and changes its certificate without dropping a stream."""

import asyncio
from collections.abc import Callable
from typing import Any

from granian.server.embed import Server

from controller.adapters.http.certificate_trial import until_started
from controller.adapters.http.settings import ApiSection, tls_digest
from drivers.errors import ConfigError


class Listener:
    """A server cannot change its certificate, so a new one shares the port and the old stops accepting."""

    def __init__(self, new_server: Callable[[ApiSection], Server], section: ApiSection) -> None:
        self.died: asyncio.Future[BaseException | None] = asyncio.get_running_loop().create_future()
        self.serving: set[asyncio.Task[Any]] = set()  # earlier servers last as long as their streams
        self._new_server = new_server
        self._tls_digest = tls_digest(section)
        self._server = new_server(section)
        self._newest = self._serve(self._server)

    async def renew(self, section: ApiSection, tried: str) -> None:
        """`tried` is what `check_tls` returned. Raises ConfigError, and then nothing has changed."""
        if tried == self._tls_digest:
            return
        if tried != tls_digest(section):
            raise ConfigError("api.tls_cert, api.tls_key: they changed while being read. Reload again.")
        try:
            server = self._new_server(section)
            serving = self._serve(server)
            await until_started(serving)
        except (OSError, RuntimeError) as error:
            raise ConfigError(f"api.tls_cert: cannot serve with {section.tls_cert}: {error}.") from None
        self.stop()
        self._server, self._newest, self._tls_digest = server, serving, tried

    def stop(self) -> None:
        self._server.stop()  # type: ignore[no-untyped-call]

    def _serve(self, server: Server) -> asyncio.Task[Any]:
        serving = asyncio.create_task(server.serve())
        self.serving.add(serving)
        serving.add_done_callback(self._ended)
        return serving

    def _ended(self, serving: asyncio.Task[Any]) -> None:
        self.serving.remove(serving)
        if serving is self._newest:
            self.died.set_result(serving.exception())
