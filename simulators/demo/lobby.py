"""The demo's one address: it signs the visitor in to each screen, and lets them cause trouble."""

import json
import secrets
import threading
from contextlib import suppress
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from string import Template

import httpx

from simulators.demo.croupier import Croupier
from simulators.demo.narrator import Narrator
from simulators.demo.platform import Platform
from simulators.live import LiveTable

_ROLES = {"croupier": "croupier", "display": "viewer", "pit": "supervisor"}


class Lobby(ThreadingHTTPServer):
    def __init__(self, table: LiveTable, platform: Platform, croupier: Croupier, narrator: Narrator) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.table = table
        self.platform = platform
        self.croupier = croupier
        self.troubles = croupier.troubles | platform.cashier.troubles
        self.narrator = narrator
        self.root = f"/{secrets.token_urlsafe(6)}/"  # it hands out tokens, so its address is not guessable
        self.url = f"http://127.0.0.1:{self.server_port}{self.root}"
        threading.Thread(target=self.serve_forever, name="lobby", daemon=True).start()

    def page(self) -> bytes:
        template = Template(files(__package__).joinpath("lobby.html").read_text(encoding="utf-8"))
        device = "wheel" if self.table.config.wheel else "shoe"
        buttons = "\n  ".join(
            f'<button value="{name}" data-then="{escape(trouble.promise)}">{escape(trouble.label)}</button>'
            for name, trouble in self.troubles.items()
        )
        values = {"api": self.table.url, "metrics": self.table.metrics_url, "buttons": buttons}
        job = "place the dolly on the number" if device == "wheel" else "confirm each hand against the cards"
        return template.substitute(values, device=device, job=job).encode()


class _Handler(BaseHTTPRequestHandler):
    server: Lobby

    def handle(self) -> None:
        with suppress(ConnectionError):  # a tab was closed
            super().handle()

    def do_GET(self) -> None:
        lobby, screen = self.server, self.path.removeprefix(self.server.root)
        if screen == "":
            self._reply(HTTPStatus.OK, {"Content-Type": "text/html; charset=utf-8"}, lobby.page())
        elif screen == "story":
            story = "\n".join(lobby.narrator.lately.copy())
            self._reply(HTTPStatus.OK, {"Content-Type": "text/plain; charset=utf-8"}, story.encode())
        elif screen == "sight":
            sight = {"in_sight": lobby.croupier.in_sight, "in_charge": lobby.croupier.visitor_in_charge}
            self._reply(HTTPStatus.OK, {"Content-Type": "application/json"}, json.dumps(sight).encode())
        elif screen in _ROLES:
            self._enter(f"{lobby.table.url}/{screen}", lobby.table.tokens[_ROLES[screen]])
        elif screen == "terminal":
            try:
                self._enter(f"{lobby.platform.cashier.door.url}/{screen}", lobby.platform.seat_visitor())
            except httpx.HTTPError:
                self.send_error(HTTPStatus.SERVICE_UNAVAILABLE, "The table is not answering")
        else:
            self.send_error(HTTPStatus.NOT_FOUND, "Use the whole address that the demo printed")

    def do_POST(self) -> None:
        lobby, button = self.server, self.path.removeprefix(self.server.root)
        if button in ("take-over", "hand-back"):
            lobby.croupier.visitor_in_charge = button == "take-over"
        elif button in lobby.troubles:
            lobby.troubles[button].pressed.set()
        else:
            self._reply(HTTPStatus.NOT_FOUND, {})
            return
        self._reply(HTTPStatus.NO_CONTENT, {})

    def _enter(self, address: str, token: str) -> None:
        self._reply(HTTPStatus.SEE_OTHER, {"Location": f"{address}#token={token}"})

    def _reply(self, status: HTTPStatus, headers: dict[str, str], body: bytes = b"") -> None:
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(body)), "Cache-Control": "no-store"}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The terminal belongs to the narrator."""
