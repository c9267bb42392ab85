"""Scripted Cammegh frames, and a decoder with a judge to read them."""

import json
from collections.abc import Iterable
from pathlib import Path

from controller.games.roulette.spin import SpinJudge, ValidSpin, Verdict
from controller.games.roulette.wheels import POCKETS
from drivers.decoder import DeviceAction
from drivers.readings import DeviceFault, Heard, Notice, Reading, Send
from drivers.wheels.cammegh import CammeghSettings
from simulators.wheels.cammegh import CammeghWheel


def frames(state: int, counter: int, number: str = "", bits: int = 0, times: int = 1, speed: int = 150):
    return [f"*X;{state};{counter:03};{number:>2};{bits:X};{speed:03};1\r\n".encode()] * times


def flight(counter: int, last: str) -> list[bytes]:
    return (
        frames(2, counter, last, times=3)
        + frames(3, counter, last, times=3)
        + frames(4, counter, last, times=3)
    )


def game(counter: int, last: str, pocket: str, results: int = 2) -> list[bytes]:
    return [*flight(counter, last), f"{pocket:>2}\r\n".encode(), *frames(5, counter, pocket, times=results)]


def write_capture(
    path: Path, reads: Iterable[bytes | float | dict], driver: str = "cammegh", **header
) -> Path:
    """Reads come every half second. A number adds that many seconds, and a dict is an event."""
    lines, t = [{"capture": 1, "driver": driver, **header}], 0.0
    for read in reads:
        t += read if isinstance(read, int | float) else 0.5
        if isinstance(read, bytes):
            lines.append({"t": t, "rx": read.hex()})
        elif isinstance(read, dict):
            lines.append({"t": t, "tx": "", **read})
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


class Bench:
    """One connection. `outcomes` holds each pocket, no-spin reason and fault code, in order."""

    def __init__(self, kind: str = "single_zero", launch: bool = False) -> None:
        self.decoder = CammeghSettings(driver="cammegh", port="unused", launch=launch).decoder(POCKETS[kind])
        self.now = 0.0
        self.readings: list[Reading] = []
        self.verdicts: list[Verdict] = []
        self.outcomes: list[str] = []
        self._judge = SpinJudge(3)

    @property
    def results(self) -> list[str]:
        return [verdict.pocket for verdict in self.verdicts if isinstance(verdict, ValidSpin)]

    @property
    def notices(self) -> list[str]:
        return [reading.code for reading in self.readings if isinstance(reading, Notice)]

    @property
    def ball_in_flight(self) -> bool:
        return next(each.ball_in_flight for each in reversed(self.readings) if isinstance(each, Heard))

    def feed(self, reads: Iterable[bytes], every: float = 0.5) -> "Bench":
        for data in reads:
            self.now += every
            self._take(self.decoder.feed(data, self.now))
        return self

    def run(self, wheel: CammeghWheel, seconds: float, cue: DeviceAction = DeviceAction.HOLD) -> "Bench":
        """Connects a simulated wheel for a while. As at a table, a result or a fault ends the spin."""
        for _ in range(round(seconds * 4)):
            results, seen = len(self.results), len(self.readings)
            self.feed([wheel.advance(0.25)], every=0.25)
            if cue is DeviceAction.SPIN and len(self.results) > results:
                cue = DeviceAction.HOLD
            self._take(self.decoder.follow(cue, self.now))
            for reading in self.readings[seen:]:
                if isinstance(reading, Send):
                    wheel.receive(reading.data)
            if cue is DeviceAction.SPIN and any(
                isinstance(each, DeviceFault) for each in self.readings[seen:]
            ):
                cue = DeviceAction.RESET
        return self

    def _take(self, readings: list[Reading]) -> None:
        self.readings += readings
        for reading in readings:
            if isinstance(reading, DeviceFault):
                self.outcomes.append(reading.code)
            elif verdict := self._judge.read(reading):
                self.verdicts.append(verdict)
                self.outcomes.append(verdict.pocket if isinstance(verdict, ValidSpin) else verdict.reason)
