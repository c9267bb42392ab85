"""Works a served wheel from typed commands, and spins it by itself between them."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import get_args

from drivers.errors import UserError
from simulators.wheels.sensorhead import SensorheadWheel
from simulators.wheels.server import WheelServer
from simulators.wheels.wheel import Mishap, Spin

MAX_NOISE = 0.5
MAX_WAITING_COMMANDS = 10_000
MISHAPS: dict[str, Mishap] = {mishap: mishap for mishap in get_args(Mishap)}
HELP = f"""Commands, one a line:
  spin [POCKET]       a valid spin, once the last is over
  {", ".join(MISHAPS)}
                      a spin that must not count
  wait                hold later commands until the spin is over
  unplug, plug        the port goes away, and comes back
  mute, unmute        the port stays, but nothing arrives
  noise SHARE         sensorhead: lose, invent and corrupt pulses, such as 0.05
  place POCKET        sensorhead: put the ball in by hand, for calibration
  reboot              sensorhead: restart the head
  help, quit"""


class TypedCroupier:
    """`pause` is the wheel's seconds before a spin of its own; None for never."""

    def __init__(self, server: WheelServer, pockets: Sequence[str], pause: float | None) -> None:
        self.finished = False
        self._server = server
        self._pockets = pockets
        self._pause = pause
        self._asked: deque[list[str]] = deque()
        self._spin: Spin | None = None
        self._idle_since = 0.0

    def ask(self, line: str) -> None:
        if len(self._asked) >= MAX_WAITING_COMMANDS:
            raise UserError(f"more than {MAX_WAITING_COMMANDS} commands are waiting")
        if words := line.lower().replace("-", "_").split():
            self._asked.append(words)

    def work(self) -> Iterator[str]:
        """Does all that is due, and says what happened."""
        if self._spin and self._server.is_over(self._spin):
            yield f"no spin: {self._spin.mishap}" if self._spin.mishap else f"landed in {self._spin.pocket}"
            self._spin, self._idle_since = None, self._server.wheel.now
        while self._asked and not self.finished:
            if self._spin and self._asked[0][0] in ("spin", "wait", *MISHAPS):
                return
            words = self._asked.popleft()
            try:
                yield self._obey(words)
            except ValueError as error:
                yield f"cannot {' '.join(words)[:40]!r}: {error}"
        due = self._pause is not None and self._server.wheel.now >= self._idle_since + self._pause
        if due and not self._spin and not self.finished:
            yield self._obey(["spin"])

    def _obey(self, words: list[str]) -> str:
        server = self._server
        switches = {
            "unplug": server.unplug,
            "plug": server.plug,
            "mute": server.mute,
            "unmute": server.unmute,
        }
        match words:
            case [verb, *named] if (verb == "spin" or verb in MISHAPS) and len(named) < 2:
                self._spin = server.spin(self._pocket(named[0]) if named else None, MISHAPS.get(verb))
                return "spinning"
            case [verb] if verb in switches:
                switches[verb]()
            case ["noise", share]:
                self._head().noise = _share(share)
            case ["place", pocket]:
                with server.paused():
                    self._head().place(self._pocket(pocket))
                self._spin, self._idle_since = None, server.wheel.now
            case ["reboot"]:
                with server.paused():
                    self._head().reboot()
            case ["help"]:
                return HELP
            case ["quit"]:
                self.finished = True
            case ["wait"]:
                pass
            case _:
                raise ValueError("type `help` for the commands")
        return f"done: {' '.join(words)}"

    def _pocket(self, name: str) -> str:
        if name not in self._pockets:
            raise ValueError("this wheel has no such pocket")
        return name

    def _head(self) -> SensorheadWheel:
        if not isinstance(self._server.wheel, SensorheadWheel):
            raise ValueError("only the sensorhead wheel can")
        return self._server.wheel


def _share(text: str) -> float:
    try:
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        share = -1
    if not 0 <= share <= MAX_NOISE:
        raise ValueError(f"give a share from 0 to {MAX_NOISE}")
    return share
