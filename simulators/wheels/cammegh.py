"""A Cammegh wheel that speaks its serial protocol, spun by a croupier or launched by the host."""

import math
import random
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from controller.games.roulette.wheels import POCKETS
from simulators.wheels.wheel import Mishap, Spin

Failure = Literal[
    "missed_result",  # the state 5 frames never arrive
    "torn_frames",  # some state 4 frames are cut short and run into the next
    "stall",  # nothing arrives during the spin, then all of it at once
    "silent_shutdown",  # state 4 falls to 6 with no warning
    "launch_retries",  # bit 8 for `Timing.retries` seconds, then state 6
    "ball_not_sensed",  # bit 1 in state 4, until the wheel is restarted or gives up
    "sensor_fault",  # bit 4, until a self-test passes or the power is cycled
]

MAX_COMMAND_BYTES = 64
MAX_SPINS_KEPT = 1000
BOUNCING_SECONDS = 4.0  # from the track to rest; no frame tells of it


@dataclass(frozen=True)
class Timing:
    """Seconds. Every state lasts for two frames at least, however short it is set."""

    frame: float = 0.5
    starting: float = 8
    launch: float = 5  # from the host's command to state 3
    in_track: float = 6
    no_more_bets: float = 18
    result: float = 2
    retries: float = 240
    self_test: float = 30


REAL = Timing()
BRISK = Timing(frame=0.05, starting=0, launch=0, in_track=0.15, no_more_bets=0.15, result=0, self_test=0.2)


@dataclass(frozen=True)
class _Step:
    """What the wheel does in one frame's time."""

    state: int
    bits: int = 0
    turning: bool = True
    pocket: str | None = None  # the ball has just come to rest there
    line: Literal["whole", "lost", "torn", "held"] = "whole"


_IDLE = _Step(6, turning=False)
_WAITING = _Step(2)


class CammeghWheel:
    """`commanded` makes it an automatic wheel, idle until the host starts it."""

    def __init__(
        self,
        seed: int = 0,
        pockets: Sequence[str] = POCKETS["single_zero"],
        *,
        commanded: bool = False,
        timing: Timing = REAL,
        counter: int = 1,
    ) -> None:
        self.now = 0.0
        self.spins: deque[Spin] = deque(maxlen=MAX_SPINS_KEPT)
        self.commands: deque[str] = deque(maxlen=MAX_SPINS_KEPT)  # what the host has sent
        self.parameters = {"Z": str(len(pockets)), "M": "1.5", "N": "2920"}
        self.mode = 1159 if commanded else 1157
        self.self_test_code = 0
        self.ignores: set[str] = set()  # commands that get an OK and change nothing
        self._random = random.Random(seed)
        self._pockets = pockets
        self._timing = timing
        self._counter = counter
        self._number = ""
        self._clockwise = True
        self._frames_sent = 0
        self._steps: deque[_Step] = deque()
        self._shown = self._rest = _IDLE if commanded else _WAITING
        self._plans: deque[tuple[str | None, Mishap | None]] = deque()
        self._failure: Failure | None = None
        self._self_test_ends = math.inf
        self._input = b""
        self._output = bytearray()
        self._held = bytearray()

    def advance(self, seconds: float) -> bytes:
        self.now += seconds
        while (self._frames_sent + 1) * self._timing.frame <= self.now + 1e-9:
            self._frames_sent += 1
            self._take_step(self._steps.popleft() if self._steps else self._rest)
        if self.now >= self._self_test_ends:
            self._finish_self_test()
        sent = bytes(self._output)
        self._output.clear()
        return sent

    def spin(self, pocket: str | None = None, mishap: Mishap | None = None) -> Spin:
        pocket = pocket or self._random.choice(self._pockets)
        if self._steps or self._shown.state != 2:
            self._queue(0, _WAITING)
        self._rest = _WAITING
        launched_at = self._time_of_next_step()
        rests_at = self._queue_flight(pocket, mishap)
        over_at = self._time_of_next_step()
        if rests_at is None:
            spin = Spin(None, mishap, launched_at, over_at)
        else:
            left_track_at = rests_at - min(BOUNCING_SECONDS, self._timing.no_more_bets)
            spin = Spin(pocket, mishap, launched_at, over_at, rests_at, left_track_at=left_track_at)
        self.spins.append(spin)
        return spin

    def plan(self, pocket: str | None = None, mishap: Mishap | None = None) -> None:
        """Decides a coming launch by the host. Plans are used in order, and then chance takes over."""
        self._plans.append((pocket, mishap))

    def fail(self, failure: Failure) -> None:
        """Makes the next spin go wrong."""
        self._failure = failure

    def send_fragment(self) -> None:
        """Sends the tail of a frame, as found on opening a port. It looks like the bare number 1."""
        self._output += b"1\r\n"

    def power_cycle(self) -> None:
        self._steps.clear()
        self._held.clear()
        self._counter, self._number, self._self_test_ends = 1, "", math.inf
        self._shown = self._rest = _IDLE

    def receive(self, data: bytes) -> None:
        *lines, rest = (self._input + data).split(b"\r\n")
        self._input = rest[-MAX_COMMAND_BYTES:]
        for line in lines:
            command = line.decode("latin-1")
            self.commands.append(command)
            if reply := (f"{command[:2]} OK" if command in self.ignores else self._obey(command)):
                outlet = self._held if self._shown.line == "held" else self._output
                outlet += f"{reply}\r\n".encode()

    def _obey(self, command: str) -> str | None:
        idle = all(step.state == 6 for step in (self._shown, *self._steps))
        match command.split():
            case ["*X"]:
                return self._status(self._shown)
            case ["*P", "1"] if idle and not self._rest.bits & 4:
                self._start()
            case ["*P", "0"] if not idle:
                self._steps.clear()
                self._rest = _IDLE
            case ["*P", _]:
                return "*P NO"
            case ["*R"]:
                if not idle and not self._rest.bits & 4:
                    self._start()
            case ["*u", "1"]:
                if self.mode & 2 and all(step == _WAITING for step in (self._shown, *self._steps)):
                    self._launch()
            case ["*S"]:
                return "*S V2.50"
            case ["*O"]:
                return f"*O {self._shown.state} 1 60 {self.mode}"
            case ["*T", name] if name in self.parameters:
                return f"*T {name.lower()} {self.parameters[name]}"
            case ["*F"] if idle and self._self_test_ends == math.inf:
                self._self_test_ends = self.now + self._timing.self_test
                return None
            case ["*F"]:
                return "*F BUSY"
            case _:
                return None
        return f"{command[:2]} OK"

    def _start(self) -> None:
        self._steps.clear()
        self._queue(self._timing.starting, _Step(1))
        self._rest = _WAITING

    def _launch(self) -> None:
        self._queue(self._timing.launch, _WAITING)
        # After a ball that ran with the rotor, the wheel launches again unasked.
        while self.spin(*(self._plans.popleft() if self._plans else ())).mishap == "same_direction":
            self._queue(self._timing.launch, _Step(2, bits=8))

    def _finish_self_test(self) -> None:
        self._self_test_ends = math.inf
        self._output += f"*F {self.self_test_code}\r\n".encode()
        if self.self_test_code == 0 and self._rest.state == 6:
            self._rest = _IDLE

    def _queue_flight(self, pocket: str, mishap: Mishap | None) -> float | None:
        """Queues a spin's frames. Returns when its ball comes to rest in a pocket, if it does."""
        timing, failure, self._failure = self._timing, self._failure, None
        if failure == "launch_retries":
            self._queue(timing.retries, _Step(2, bits=8))
            return self._end_without_number(_IDLE)
        if mishap == "same_direction":
            self._queue(timing.in_track, _Step(2, bits=2))
            return self._end_without_number(_WAITING)
        flying = _Step(3, turning=mishap != "rotor_stopped")
        self._queue(timing.in_track, flying)
        if mishap == "short_spin":
            return self._end_without_number(_WAITING)
        flying = replace(flying, state=4, line="held" if failure == "stall" else "whole")
        self._queue(timing.no_more_bets, flying)
        if mishap == "ball_out":
            return self._end_without_number(_WAITING)
        match failure:
            case "silent_shutdown":
                return self._end_without_number(_IDLE)
            case "ball_not_sensed":
                self._queue(30, _Step(4, bits=1))
                return self._end_without_number(_IDLE)
            case "sensor_fault":
                self._queue(timing.result, _Step(4, bits=4, turning=False))
                return self._end_without_number(replace(_IDLE, bits=4))
            case "torn_frames":
                self._queue(0, replace(flying, line="torn"))
                self._queue(0, flying)
        landed = replace(flying, state=5, line="lost" if failure == "missed_result" else flying.line)
        rests_at = self._time_of_next_step() - timing.frame
        self._steps.append(replace(landed, pocket=pocket))
        self._queue(timing.result, landed)
        self._queue(0, _WAITING)
        return rests_at

    def _end_without_number(self, rest: _Step) -> float | None:
        self._rest = rest
        self._queue(0, rest)
        return None

    def _queue(self, seconds: float, step: _Step) -> None:
        self._steps.extend([step] * max(2, round(seconds / self._timing.frame)))

    def _time_of_next_step(self) -> float:
        return (self._frames_sent + len(self._steps) + 1) * self._timing.frame

    def _take_step(self, step: _Step) -> None:
        if self._shown.state == 5 and step.state != 5:
            self._counter = self._counter % 256 + 1
            self._clockwise = not self._clockwise
        self._shown = step
        text = ""
        if step.pocket:
            self._number = step.pocket
            text = f"{step.pocket:>2}\r\n"
        text += f"{self._status(step)}\r\n"
        if step.line == "torn":
            text = text[: self._random.randrange(1, 18)]
        if step.line != "lost":
            self._held += text.encode()
        if step.line != "held":
            self._output += self._held
            self._held.clear()

    def _status(self, step: _Step) -> str:
        speed = self._random.randrange(135, 185) if step.turning else 0
        direction = 0 if self._clockwise else 1
        return f"*X;{step.state};{self._counter:03};{self._number:>2};{step.bits:X};{speed:03};{direction}"
