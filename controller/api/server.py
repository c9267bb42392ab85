"""Serves the API on a thread of its own, so that no client can hold up the table loop."""

import math
import socket
import threading

import uvicorn
import uvloop

from controller.api import limits
from controller.api.acceptor import Acceptor
from controller.api.access import Doorkeeper
from controller.api.app import make_app
from controller.api.backend import Backend
from controller.api.stream import EventHub
from controller.bias.monitor import WheelMonitor
from controller.service.loop import TableLoop


class ApiServer:
    def __init__(self, table: TableLoop, listener: socket.socket, wheel: WheelMonitor | None) -> None:
        config, engine = table.config, table.engine
        self._loop = uvloop.new_event_loop()
        self.hub = EventHub(self._loop, config.journal_path, engine.table.state.journal_id, engine.told)
        self._doorkeeper = Doorkeeper(config)
        settings = uvicorn.Config(
            make_app(Backend(table, self.hub, wheel), self._doorkeeper),
            ssl_certfile=config.api.tls_cert,
            ssl_keyfile=config.api.tls_key,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=math.ceil(limits.IDLE_SECONDS),
            timeout_graceful_shutdown=2,
        )
        settings.load()
        self._server = uvicorn.Server(settings)
        self._acceptor = Acceptor(self._loop, listener, self._server, self._doorkeeper)
        self._thread = threading.Thread(
            target=lambda: self._loop.run_until_complete(self._serve()), name="api", daemon=True
        )

    async def _serve(self) -> None:
        self._acceptor.start()
        await self._server.serve(sockets=[])  # it keeps the Date header fresh, and shuts connections down

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._loop.call_soon_threadsafe(self._acceptor.stop)
        self.hub.close()
        self._server.should_exit = True
        self._thread.join(timeout=5)
        self._doorkeeper.close()
