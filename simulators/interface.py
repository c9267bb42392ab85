"""Simulated devices for a driver in another package, and how any driver's simulator is found.

`ScriptedWheel` and `ScriptedShoe` are a released interface: see docs/devices/writing-a-driver.md.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from random import Random
from typing import Any

from drivers.errors import DriverUnavailable, UserError
from drivers.registry import installed, load_entry
from simulators.wheels.wheel import Mishap, Spin

# Apart from the drivers' own group, so that a real table never imports a simulator.
SIMULATORS = "tableside.simulators"
MESSAGE_SECONDS = 0.5


def simulator_for(driver: str) -> Any:
    """The class that simulates this driver's device."""
    if driver not in installed(SIMULATORS):
        raise UserError(f"the driver {driver!r:.70} has no simulator: no package lists one in {SIMULATORS}")
    try:
        return load_entry(driver, SIMULATORS)
    except DriverUnavailable as error:
        raise UserError(f"the simulator of {error}") from error


class ScriptedWheel(ABC):
    """Sends a message twice a second: the next of a spin's script, or else `idle`."""

    idle: bytes

    def __init__(self, seed: int, pockets: Sequence[str]) -> None:
        self.now = 0.0
        self._random, self._pockets = Random(seed), pockets
        self._unsent: deque[bytes] = deque()

    @abstractmethod
    def script(self, pocket: str, mishap: Mishap | None) -> list[bytes]:
        """One spin's messages. `SimulatedTable.no_spin` asks for the mishap "short_spin"."""

    def spin(self, pocket: str | None = None, mishap: Mishap | None = None) -> Spin:
        pocket = pocket or self._random.choice(self._pockets)
        self._unsent.extend(self.script(pocket, mishap))
        return Spin(pocket, mishap, self.now, self.now + (len(self._unsent) + 1) * MESSAGE_SECONDS)

    def advance(self, seconds: float) -> bytes:
        due = int((self.now + seconds) / MESSAGE_SECONDS) - int(self.now / MESSAGE_SECONDS)
        self.now += seconds
        return b"".join(self._unsent.popleft() if self._unsent else self.idle for _ in range(due))

    def receive(self, data: bytes) -> None:
        """Takes bytes from the table. Most wheels only send."""
        return


class ScriptedShoe(ABC):
    """A serial card reader. Its methods return the messages that it sends."""

    def __init__(self, seed: int | None = 0, codes: object = None) -> None:
        self.seed = seed

    @abstractmethod
    def scan(self, card: str) -> list[bytes]:
        """A card such as "QS" or "TH" is drawn."""

    def receive(self, data: bytes) -> list[bytes]:
        return []

    def resend(self) -> list[bytes]:
        """Two seconds have passed since the last message."""
        return []
