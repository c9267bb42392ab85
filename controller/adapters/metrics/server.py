"""Serves /metrics and /healthz, with no token, on threads that go on answering if the table loop hangs."""

import logging
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import msgspec
from prometheus_client import CollectorRegistry
from prometheus_client.exposition import choose_encoder

from controller.core.commands.base import Reply

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 32
IDLE_SECONDS = 10
# Both paces keep an eager client from taking the interpreter away from the table loop.
SECONDS_BETWEEN_CONNECTIONS = 0.005
SECONDS_BETWEEN_SCRAPES = 0.05


class MetricsServer(ThreadingHTTPServer):
    def __init__(
        self,
        listener: socket.socket,
        registry: CollectorRegistry,
        health: Callable[[], Reply] | None,
        before_scrape: Callable[[], None],
    ) -> None:
        super().__init__(listener.getsockname()[:2], _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.health = health
        self._before_scrape = before_scrape
        self._registry = registry
        self._connections: list[socket.socket] = []  # oldest first; only the accepting thread touches it
        self._scraping = threading.Lock()
        self._next_scrape = 0.0

    def start(self) -> None:
        threading.Thread(target=self.serve_forever, args=(0.1,), name="metrics", daemon=True).start()

    def process_request(self, request: Any, client_address: Any) -> None:
        """The oldest connection makes way, so that clients which never finish cannot shut out a scrape."""
        self._connections = [each for each in (*self._connections, request) if each.fileno() >= 0]
        if len(self._connections) > MAX_CONNECTIONS:
            with suppress(OSError):
                self._connections.pop(0).shutdown(socket.SHUT_RDWR)
        super().process_request(request, client_address)
        time.sleep(SECONDS_BETWEEN_CONNECTIONS)

    def scrape(self, accept: str) -> tuple[str, bytes] | None:
        """The content type and the metrics, or None if other scrapes are too far ahead in the queue."""
        if not self._scraping.acquire(timeout=MAX_CONNECTIONS * SECONDS_BETWEEN_SCRAPES):
            return None
        try:
            time.sleep(max(0, self._next_scrape - time.monotonic()))
            self._before_scrape()
            encode, content_type = choose_encoder(accept)
            return content_type, encode(self._registry)
        finally:
            self._next_scrape = time.monotonic() + SECONDS_BETWEEN_SCRAPES
            self._scraping.release()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # a client that hangs up is not worth logging
            log.exception("A request to the metrics port failed; the table goes on")


class _Handler(BaseHTTPRequestHandler):
    server: MetricsServer
    timeout = IDLE_SECONDS

    def do_GET(self) -> None:
        match self.path.partition("?")[0]:
            case "/metrics":
                if scraped := self.server.scrape(self.headers.get("Accept", "")):
                    self._reply(HTTPStatus.OK, *scraped)
                else:
                    self._reply(HTTPStatus.SERVICE_UNAVAILABLE, "text/plain", b"Too many scrapes at once.\n")
            case "/healthz" if self.server.health:
                health = self.server.health()
                status = HTTPStatus.OK if health["ok"] else HTTPStatus.SERVICE_UNAVAILABLE
                self._reply(status, "application/json", msgspec.json.encode(health))
            case _:
                self._reply(HTTPStatus.NOT_FOUND, "text/plain", b"The metrics are at /metrics.\n")

    def do_HEAD(self) -> None:
        self.do_GET()

    def _reply(self, status: HTTPStatus, content_type: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Scrapes are not logged."""
