"""A table in the guest as its technician, its platform and its croupier reach it from outside."""

import contextlib
import itertools
import json
import re
import shlex
import socket
import ssl
import threading
import time
import tomllib
from collections.abc import Callable
from typing import Any

import httpx

from simulators.wheels.sensorhead import SensorheadWheel
from tests.system.guest import PATIENCE_SECONDS, Guest, expect, wait_for

STARTED = time.monotonic()
ROLES = ("supervisor", "platform")
View = dict[str, Any]


def say(text: str) -> None:
    minutes, seconds = divmod(int(time.monotonic() - STARTED), 60)
    first, *more = text.splitlines()
    print(f"{minutes:02}:{seconds:02} {first}", *more, sep="\n        ", flush=True)


class Table:
    def __init__(self, guest: Guest, name: str, api_port: int, metrics_port: int) -> None:
        self.guest = guest
        self.name = name
        self.unit = f"tableside@{name}"
        self.config = f"/etc/tableside/{name}.toml"
        self._api_port, self._metrics_port = api_port, metrics_port
        self._tokens: dict[str, str] = {}
        self._ids = itertools.count(1)

    def configure(self, game: str, device: dict[str, Any], trusted_certificate: str | None) -> None:
        """Edits what `init` wrote as a technician would, and adds users."""
        self.tableside("init", f"--game {game}")
        settings = tomllib.loads(self.guest.run(f"cat {self.config}"))
        settings.pop("users", None)
        settings["table"] |= {"betting_seconds": 3600, "decision_seconds": 600, "result_seconds": 0.5}
        settings[device["section"]] = device["settings"]
        if game == "roulette":
            settings.setdefault("roulette", {})["dolly"] = "auto"  # the guest has no croupier
        tls = {"tls_cert": "api.crt", "tls_key": "api.key"}
        settings["api"] = {"listen": f"0.0.0.0:{self._api_port}"}
        settings["api"] |= tls if trusted_certificate else {"allow_plain_http": True}
        settings["metrics"] = {"listen": f"0.0.0.0:{self._metrics_port}"}
        self.guest.run(f"echo {shlex.quote(_as_toml(settings))} > {self.config}")
        for role in ROLES:
            self.add_user(role)
        self.connect(trusted_certificate)

    def add_user(self, role: str) -> None:
        said = self.tableside("add-user", f"{role}-1 --role {role}")
        self._tokens[role] = max(re.findall(r"[\w-]+", said), key=len)

    def connect(self, trusted_certificate: str | None) -> None:
        self._client = httpx.Client(
            base_url=f"{'https' if trusted_certificate else 'http'}://{self._from_host(self._api_port)}",
            verify=ssl.create_default_context(cadata=trusted_certificate),
            timeout=PATIENCE_SECONDS,
            trust_env=False,
            headers={"Connection": "close"},  # no connection outlives a restart
        )

    def tableside(self, command: str, options: str = "") -> str:
        return self.guest.run(f"tableside {command} --config {self.config} {options}")

    def failures(self) -> list[dict[str, str]]:
        _, report = self.guest.attempt(f"tableside doctor --json --config {self.config}")
        return [finding for finding in json.loads(report)["findings"] if finding["level"] == "fail"]

    def unit_says(self, name: str) -> str:
        return self.guest.run(f"systemctl show --value -p {name} {self.unit}")

    def metrics(self) -> str:
        url = f"http://{self._from_host(self._metrics_port)}/metrics"
        return httpx.get(url, timeout=PATIENCE_SECONDS, trust_env=False).text

    def metric(self, name: str) -> float:
        (value,) = re.findall(rf"^tableside_{name} (.*)", self.metrics(), re.MULTILINE)
        return float(value)

    def request(self, method: str, path: str, role: str = "supervisor", **body: Any) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self._tokens[role]}"}
        return self._client.request(method, f"/v1/{path}", headers=headers, json=body or None)

    def get(self, path: str) -> dict[str, Any]:
        return self._succeeded(self.request("GET", path))

    def post(self, path: str, **body: Any) -> dict[str, Any]:
        return self._succeeded(self.request("POST", path, "platform", **body))

    def new_id(self) -> str:
        return f"id-{next(self._ids)}"

    def buy_in(self, amount: int) -> str:
        """Seats a new player."""
        player = f"player-{next(self._ids)}"
        self.post("buy-ins", id=self.new_id(), player=player, amount=amount)
        return player

    def balance(self, player: str) -> int:
        return self.get(f"players/{player}")["balance"]

    def try_bet(self, number: int, player: str, on: str, stake: int) -> str | None:
        bet = {"id": self.new_id(), "player": player, "on": on, "stake": stake}
        (result,) = self.post("bets", round=number, bets=[bet])["results"]
        return bet["id"] if result["status"] == "accepted" else None

    def bet(self, player: str, on: str, stake: int) -> tuple[int, str]:
        """Returns the round and the bet. A stalled guest rightly refuses bets, so this tries again."""

        def attempt() -> tuple[int, str] | None:
            number = self.betting_round()
            bet = self.try_bet(number, player, on, stake)
            return (number, bet) if bet else None

        return wait_for("a bet to be accepted", attempt)

    def view(self) -> dict[str, Any]:
        """Waits for the service to answer."""

        def look() -> dict[str, Any] | None:
            with contextlib.suppress(httpx.TransportError):
                return self.get("table")
            return None

        return wait_for(f"{self.name} to answer", look)

    def wait_until(self, what: str, holds: Callable[[View], object]) -> dict[str, Any]:
        return wait_for(what, lambda: view if holds(view := self.view()) else None)

    def betting_round(self) -> int:
        """Opens or resumes the table as its supervisor."""

        def is_betting(view: dict[str, Any]) -> bool:
            if action := {"closed": "open", "fault": "resume"}.get(view["phase"]):
                self.request("POST", f"table/{action}")
            return view["phase"] == "betting"

        return self.wait_until("betting to open", is_betting)["round"]

    def finished(self, number: int) -> dict[str, Any]:
        def look() -> dict[str, Any] | None:
            record = self.get(f"rounds/{number}")
            return None if record["status"] == "open" else record

        return wait_for(f"round {number} to end", look)

    def _from_host(self, port: int) -> str:
        return f"127.0.0.1:{self.guest.host_ports[port]}"

    @staticmethod
    def _succeeded(response: httpx.Response) -> dict[str, Any]:
        expect(response.is_success, f"{response.request.url.path}: {response.status_code} {response.text}")
        return response.json()


def _as_toml(settings: dict[str, Any], section: str = "") -> str:
    lines = [f"[{section}]"] if section else []
    lines += [
        f"{key} = {json.dumps(value)}" for key, value in settings.items() if not isinstance(value, dict)
    ]
    for key, value in settings.items():
        if isinstance(value, dict):
            lines.append(_as_toml(value, f"{section}.{key}".lstrip(".")))
    return "\n".join(lines)


class Wheel:
    """A simulated sensor head on the far end of the guest's FTDI adapter."""

    SPIN_SPEED = 5

    def __init__(self, guest: Guest) -> None:
        self._guest = guest
        self._model = SensorheadWheel(seed=1)
        self._cable: socket.socket | None = None
        self._hurry_until = 0.0
        self.silent = False
        self._lock = threading.Lock()
        threading.Thread(target=self._turn, daemon=True).start()

    def plug_in(self) -> None:
        cable = self._guest.plug_in_adapter()
        # As on a real line, what is sent while nobody listens is lost and does not pile up.
        cable.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 16_384)
        cable.setblocking(False)
        with self._lock:
            self._cable = cable

    def unplug(self) -> None:
        with self._lock:
            if self._cable:
                self._cable.close()
            self._cable = None

    def spin(self, pocket: str) -> None:
        with self._lock:
            self._hurry_until = self._model.spin(pocket).over_at

    def _turn(self) -> None:
        while True:
            time.sleep(0.1)
            with self._lock:
                sent = self._model.advance(
                    0.1 * (self.SPIN_SPEED if self._model.now < self._hurry_until else 1)
                )
                if self._cable:
                    with contextlib.suppress(OSError):
                        self._cable.send(b"" if self.silent else sent)
                    with contextlib.suppress(OSError):
                        self._cable.recv(65_536)  # QEMU stands still while its output is not taken
