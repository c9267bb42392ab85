"""A real controller whose wheel can be stopped one line short of a reading, and lean clients for it."""

import contextlib
import http.client
import os
import random
import selectors
import socket
import threading
import time
from collections import deque
from multiprocessing.synchronize import Event
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from controller.core.events import BetSlip
from controller.games.roulette.wheels import POCKETS
from controller.runtime.settings import Address
from drivers.readings import Reading
from drivers.wheels.sensorhead import SensorheadSettings
from simulators.live import LiveTable
from simulators.pty_port import PtyPort
from simulators.wheels.sensorhead import SensorheadWheel
from tests.benchmarks import workload
from tests.support.network.api_clients import processes_of

HEARTBEAT_SECONDS = 0.25


class HandWheel:
    """Reads its own bytes with a second decoder, to know which line is a reading's last."""

    def __init__(self, port: PtyPort) -> None:
        self._port = port
        self._wheel = SensorheadWheel(seed=1, laps=(12, 16))
        self._mirror = SensorheadSettings(driver="sensorhead", port="mirror").decoder(POCKETS["single_zero"])
        self._lines: deque[bytes] = deque()
        self._draw = random.Random(1)
        self._idle = True
        self._lock = threading.Lock()
        self.stopping = threading.Event()
        threading.Thread(target=self._beat, daemon=True).start()

    def _beat(self) -> None:
        while not self.stopping.wait(HEARTBEAT_SECONDS):
            with self._lock:
                if self._idle:
                    data = b"".join(self._lines) + self._wheel.advance(HEARTBEAT_SECONDS)
                    self._lines.clear()
                    self._mirror.feed(data, 0)
                    self.write(data)

    def write(self, data: bytes) -> None:
        self._port.write(data)
        while self._port.unsent and not self.stopping.wait(0.001):
            self._port.write(b"")

    def spin(self, pocket: str | None = None) -> None:
        with self._lock:
            self._idle = False
            self._wheel.spin(pocket or self._draw.choice(POCKETS["single_zero"][1:]))  # a zero would wait

    def run_up_to(self, kind: type[Reading]) -> bytes:
        """Sends all that comes before the line that gives this reading, and returns that line."""
        before = []
        while True:
            while not self._lines:
                self._lines.extend(self._wheel.advance(HEARTBEAT_SECONDS).splitlines(keepends=True))
            line = self._lines.popleft()
            if any(isinstance(reading, kind) for reading in self._mirror.feed(line, 0)):
                self.write(b"".join(before))
                return line
            before.append(line)

    def rest(self) -> None:
        self._idle = True


class BenchTable(LiveTable):
    def __init__(
        self,
        folder: Path,
        game: str = "roulette",
        result_seconds: float = 0.05,
        betting_seconds: float = 3600,
        wallet: str = "table",
        **sections: Any,
    ) -> None:
        super().__init__(
            folder,
            game,
            table={"betting_seconds": betting_seconds, "result_seconds": result_seconds, "wallet": wallet},
            limits={"inside_max": 10**9, "outside_max": 10**9},
            roulette={"zero_rule": "en_prison", "dolly": "auto"},  # so that no person is timed
            **sections,
        )

    def _attach_device(self, parts: contextlib.ExitStack) -> None:
        self.hand = HandWheel(parts.enter_context(PtyPort(self.config.device.address)))
        parts.callback(self.hand.stopping.set)

    def seat(self, players: int) -> None:
        self.open()
        for player in workload.player_names(players):
            self.buy_in(player, 10**12)

    def megabytes(self, field: str = "VmRSS") -> float:
        statuses = [Path(f"/proc/{pid}/status").read_text() for pid in processes_of(self.process)]
        return sum(int(status.split(f"{field}:")[1].split()[0]) for status in statuses) * 1024 / 1e6

    def table_thread_seconds(self) -> float:
        """For which it has run, or has waited for a core."""
        running, waiting, _ = Path(f"/proc/{self.process.pid}/schedstat").read_text().split()
        return (int(running) + int(waiting)) / 1e9

    def cpu_seconds(self) -> float:
        stats = [Path(f"/proc/{pid}/stat").read_text() for pid in processes_of(self.process)]
        ticks = sum(int(field) for stat in stats for field in stat.rpartition(")")[2].split()[11:13])
        return ticks / os.sysconf("SC_CLK_TCK")


class Bettor:
    """Sends bodies that are ready made, so that the clock measures the controller."""

    def __init__(self, table: LiveTable) -> None:
        self._connection = http.client.HTTPConnection(*table.config.api.listen)
        self._headers = table.headers("platform")

    @staticmethod
    def body(number: int, slips: list[BetSlip]) -> bytes:
        return to_json({"round": number, "bets": slips})

    def send(self, body: bytes) -> int:
        """How many bets were accepted."""
        self._connection.request("POST", "/v1/bets", body, self._headers)
        return self._connection.getresponse().read().count(b'"accepted"')


class Subscriber:
    def __init__(self, address: Address, token: str) -> None:
        self.socket = socket.create_connection(address, timeout=120)
        self.socket.sendall(
            f"GET /v1/events HTTP/1.1\r\nHost: table\r\nAuthorization: Bearer {token}\r\n\r\n".encode()
        )
        self._unread = b""
        self._wait_for(b"retry:")

    def wait_for(self, kind: str) -> float:
        """When an event of this type arrived."""
        self._wait_for(b'"type":"%s"' % kind.encode())
        return time.perf_counter()

    def _wait_for(self, mark: bytes) -> None:
        while mark not in self._unread:
            data = self.socket.recv(1 << 16)
            if not data:
                raise ConnectionError("the controller closed the event stream")
            self._unread = self._unread[-len(mark) :] + data
        self._unread = self._unread.partition(mark)[2]


def subscribe_many(address: Address, token: str, count: int, ready: Event) -> None:
    """Reads that many streams until the controller ends one. Runs in a process of its own."""
    with selectors.DefaultSelector() as selector:
        for _ in range(count):
            selector.register(
                connection := Subscriber(address, token).socket, selectors.EVENT_READ, connection
            )
        ready.set()
        with contextlib.suppress(ConnectionError):
            while all(key.data.recv(1 << 16) for key, _ in selector.select()):
                pass
