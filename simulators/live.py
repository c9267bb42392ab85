"""A real `tableside run` in its own process, with a simulated device on a pty and an HTTP client."""

import contextlib
import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import quote

import httpx

from controller.core.actors import token_digest
from controller.games import GAMES
from drivers.errors import UserError
from simulators.interface import simulator_for
from simulators.setup import Sections, confirm_is_default, dolly_is_default, write_config
from simulators.shoes.server import ShoeServer
from simulators.virtual import Json
from simulators.wheels.server import WheelServer
from simulators.wheels.wheel import Mishap, Spin

USERS = {
    "supervisor": "pit-1",
    "croupier": "croupier-1",
    "platform": "platform-1",
    "viewer": "display-1",
    "auditor": "office-1",
    "witness": "camera-1",
}
TAKES_A_BALL = ("betting", "no_more_bets")
PATIENCE_SECONDS = 60
POLL_SECONDS = 0.02
START_POLL_SECONDS = 0.08  # asking more often would take the processor from the start that is waited for
DISCARD_SECONDS = 0.1  # a simulator's pty keeps no old bytes, so tests need not wait the usual second
MAX_RESERVED_PORTS = 64

Found = TypeVar("Found")
_reservations: list[int] = []  # file descriptors, oldest first


def free_ports(count: int) -> list[int]:
    """Ports from below the range of outgoing connections, one of which might take a port before we do.

    A server takes a while to bind its port. Meanwhile a socket named after the port keeps other tests off it.
    """
    ports: list[int] = []
    while len(ports) < count:
        port = 10_000 + secrets.randbelow(22_000)
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as reservation:
            reservation.bind(f"\0tableside-port-{port}")
            socket.create_server(("127.0.0.1", port)).close()
            _reservations.append(reservation.detach())
            ports.append(port)
    while len(_reservations) > MAX_RESERVED_PORTS:
        os.close(_reservations.pop(0))
    return ports


def wait_until(condition: Callable[[], Found | None], what: str, seconds: float = PATIENCE_SECONDS) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(POLL_SECONDS)
    return found


class LiveTable:
    """Runs for the length of a `with` block. Keyword arguments are sections of the configuration.

    `speed` is the wheel's seconds in a real one.
    """

    program: Sequence[str] = ("-m", "controller.cli.main")

    def __init__(
        self, folder: Path, game: str = "roulette", seed: int = 0, speed: float = 50, **sections: Sections
    ) -> None:
        self.tokens = {role: secrets.token_urlsafe(24) for role in USERS}
        users = [
            {"name": name, "role": role, "token_sha256": token_digest(self.tokens[role])}
            for role, name in USERS.items()
        ]
        api, metrics = ({"listen": f"127.0.0.1:{port}"} for port in free_ports(2))
        device: Sections = {GAMES[game].device: {"discard_seconds": DISCARD_SECONDS}}
        defaults: Sections = {"api": api, "metrics": metrics, "users": users, **device}
        self.config = write_config(folder, game, defaults, sections)
        self.config_path = folder / "table.toml"
        self.log_path = folder / "controller.log"
        self.url = self.config.api.url
        self.metrics_url = f"http://{self.config.metrics.listen}"
        self._seed, self._speed = seed, speed
        self._parts = contextlib.ExitStack()

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as parts:
            self._attach_device(parts)
            # It only ever talks to the controller that it started, whose certificate may be self-signed.
            client = httpx.Client(base_url=self.url, timeout=PATIENCE_SECONDS, trust_env=False, verify=False)
            self.http = parts.enter_context(client)
            parts.callback(self.kill)
            self.start()
            self._parts = parts.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._parts.close()

    def _attach_device(self, parts: contextlib.ExitStack) -> None:
        device = self.config.device
        if self.config.wheel:
            wheel = simulator_for(device.driver)(self._seed, self.config.game_settings.pockets)
            self.wheel = parts.enter_context(WheelServer(wheel, device.address, self._speed))
        else:
            self.shoe = parts.enter_context(ShoeServer(device.address, device.driver, self._seed))

    # The process

    def start(self) -> None:
        command = [sys.executable, *self.program, "run", "--config", str(self.config_path)]
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=log)
        wait_until(self._answers, "the controller to start")

    def _answers(self) -> bool:
        if self.process.poll() is not None:
            raise UserError(
                f"the controller exited with {self.process.returncode}:\n{self.log_path.read_text()}"
            )
        try:
            return self.request("viewer", "GET", "/v1/table").is_success
        except httpx.TransportError:
            time.sleep(START_POLL_SECONDS)
            return False

    def reload(self) -> Json:
        """Sends SIGHUP, and returns how the reload ended."""

        def last() -> Json:
            return dict(self.http.get(f"{self.metrics_url}/healthz").json()["configuration"])

        before = last()["reloads"]
        self.process.send_signal(signal.SIGHUP)
        return wait_until(lambda: now if (now := last())["reloads"] > before else None, "the reload")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def terminate(self) -> int:
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(PATIENCE_SECONDS + 15)

    # HTTP. `who` is a role, or a token.

    def headers(self, who: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.tokens.get(who, who)}"}

    def request(self, who: str, method: str, path: str, **options: Any) -> httpx.Response:
        return self.http.request(method, path, headers=self.headers(who), **options)

    def get(self, path: str, who: str = "supervisor") -> Json:
        return successful(self.request(who, "GET", path))

    def post(self, who: str, path: str, **body: Any) -> Json:
        return successful(self.request(who, "POST", path, json=body))

    @contextlib.contextmanager
    def events(
        self, who: str = "supervisor", after: int | None = None, **query: Any
    ) -> Iterator[Iterator[Json]]:
        headers = self.headers(who) | ({} if after is None else {"Last-Event-ID": str(after)})
        with self.http.stream("GET", "/v1/events", headers=headers, params=query) as response:
            response.raise_for_status()
            yield (json.loads(line[5:]) for line in response.iter_lines() if line.startswith("data:"))

    # Play

    @property
    def view(self) -> Json:
        return self.get("/v1/table")

    def wait_for(self, phase: str, round: int | None = None) -> Json:
        def reached() -> Json | None:
            view = self.view if phase == "confirming" else self.play_croupier()
            return view if view["phase"] == phase and round in (None, view["round"]) else None

        return wait_until(reached, f"the phase {phase}")

    def wait_for_round(self, number: int) -> Json:
        """Waits until that round is settled or void."""

        def ended() -> Json | None:
            self.play_croupier()
            recalled = self.get(f"/v1/rounds/{number}")
            return recalled if recalled["status"] != "open" else None

        return wait_until(ended, f"round {number} to end")

    def wait_for_device(self) -> None:
        wait_until(lambda: self.view["device"]["ready"], "the device")

    def open(self) -> None:
        self.wait_for_device()
        self.post("supervisor", "/v1/table/open")

    def resume(self) -> None:
        self.wait_for_device()
        self.post("supervisor", "/v1/table/resume")

    def buy_in(self, player: str, amount: int) -> None:
        self.post("platform", "/v1/buy-ins", id=new_id(), player=player, amount=amount)

    def bet(self, player: str, on: str, stake: int, id: str | None = None) -> Json:
        slip = {"id": id or new_id(), "player": player, "on": on, "stake": stake}
        result: Json = self.post("platform", "/v1/bets", round=self.view["round"], bets=[slip])["results"][0]
        return result

    def balance(self, player: str) -> int:
        return int(self.get(f"/v1/players/{quote(player, safe='')}")["balance"])

    def spin(self, pocket: str | None = None, mishap: Mishap | None = None) -> Spin:
        """Spins, and waits until the wheel has sent it all.

        It then places the dolly, unless the caller set `roulette.dolly` and so plays that part.
        """
        before = self.view if mishap is None and dolly_is_default(self.config) else None
        spin = self.wheel.spin(pocket, mishap)
        self.wheel.wait_until_over(spin)
        if before and before["phase"] in TAKES_A_BALL and spin.pocket:
            self._place_dolly(before, spin.pocket)
        return spin

    def _place_dolly(self, before: Json, pocket: str) -> None:
        def judged() -> Json | None:
            view = self.view
            same_ball = (view["round"], view["spin"]) == (before["round"], before["spin"])
            return None if same_ball and view["phase"] in (*TAKES_A_BALL, "spinning") else view

        view = wait_until(judged, "the sensors' verdict")
        if view["awaits_dolly"]:
            self.post("croupier", "/v1/table/dolly", id=new_id(), round=view["round"], pocket=pocket)

    def play_croupier(self) -> Json:
        """Confirms a hand as it was read, or clears a void one, unless the caller set `confirm`.

        Returns the view after that.
        """
        view = self.view
        if not confirm_is_default(self.config):
            return view
        if view["phase"] == "confirming" and not view["disputed"]:
            self.confirm_hand()
        elif (view["waiting_for"] or {}).get("code") == "clear_cards":
            self.clear_cards()
        else:
            return view
        return self.view

    def confirm_hand(self) -> None:
        """Waits for the hand to be complete, and confirms it as it was read."""
        view = self.wait_for("confirming")
        self.post("croupier", "/v1/table/confirm", id=new_id(), round=view["round"], cards=view["cards"])

    def clear_cards(self) -> None:
        self.post("croupier", "/v1/table/clear", id=new_id(), round=self.view["round"])

    def unplug(self) -> None:
        (self.wheel if self.config.wheel else self.shoe).unplug()

    def plug(self) -> None:
        (self.wheel if self.config.wheel else self.shoe).plug()


def new_id() -> str:
    return uuid.uuid4().hex


def successful(response: httpx.Response) -> Json:
    if not response.is_success:
        message = f"{response.request.method} {response.url.path}: {response.status_code} {response.text}"
        raise httpx.HTTPStatusError(message, request=response.request, response=response)
    reply: Json = response.json()
    return reply
