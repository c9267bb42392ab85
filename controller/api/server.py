"""Serves the API on a thread of its own, so that no client can hold up the table loop."""

import socket
import threading

import uvicorn
import uvloop

from controller.api.access import Doorkeeper
from controller.api.app import make_app
from controller.api.backend import Backend
from controller.api.stream import EventHub
from controller.service.loop import TableLoop


class ApiServer:
    def __init__(self, table: TableLoop, listener: socket.socket) -> None:
        config, engine = table.config, table.engine
        self._loop = uvloop.new_event_loop()
        self.hub = EventHub(self._loop, config.journal_path, engine.table.state.journal_id, engine.told)
        self._doorkeeper = Doorkeeper(config)
        settings = uvicorn.Config(
            make_app(Backend(table, self.hub), self._doorkeeper),
            ssl_certfile=config.api.tls_cert,
            ssl_keyfile=config.api.tls_key,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(settings)
        self._thread = threading.Thread(
            target=lambda: self._loop.run_until_complete(self._server.serve([listener])),
            name="api",
            daemon=True,
        )

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self.hub.close()
        self._server.should_exit = True
        self._thread.join(timeout=5)
        self._doorkeeper.close()
