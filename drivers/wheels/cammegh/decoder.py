"""Splits the wheel's bytes into lines and hands each to the part that understands it."""

import math
import re
from collections.abc import Sequence

from drivers.decoder import Decoder, DeviceAction
from drivers.readings import Heard, Reading, Send
from drivers.wheels.cammegh.checks import Checks
from drivers.wheels.cammegh.commands import Commander
from drivers.wheels.cammegh.frames import Frame, parse_frame
from drivers.wheels.cammegh.tracker import Tracker

MAX_LINE_BYTES = 128
POLL_SECONDS = 0.75  # a wheel sends its status every 0.5 s unless that has been turned off

_SELF_TEST = re.compile(r"\*F ([0-9]{1,3})")
# The bare number is for displays. The tail of a torn frame looks the same, so it means nothing here.
_HARMLESS = re.compile(r"[ 0-9]?[0-9]|\*[PuRF] (OK|NO|BUSY)")


class CammeghDecoder(Decoder):
    def __init__(self, pockets: Sequence[str], launch: bool = False) -> None:
        super().__init__()
        self._partial = b""
        self._tracker = Tracker(pockets)
        self._checks = Checks(len(pockets), launch)
        self._commander = Commander() if launch else None
        self._status_at = -math.inf
        self._polled_at = -math.inf

    def feed(self, data: bytes, now: float) -> list[Reading]:
        *lines, partial = re.split(rb"[\r\n]", self._partial + data)
        self._partial = partial[-MAX_LINE_BYTES:]
        readings: list[Reading] = []
        last_before = self._tracker.last
        for line in filter(None, lines):
            readings += self._read_line(line[-MAX_LINE_BYTES:].decode("latin-1"), now)
        self.fault = self._tracker.fault or self._checks.fault
        if self._tracker.last is not last_before:
            awaited = self._commander is not None and self._commander.ball_may_come
            readings.append(Heard(self._tracker.ball_in_flight or awaited))
        return readings

    def follow(self, cue: DeviceAction, now: float) -> list[Reading]:
        if self._commander is None:
            return []
        readings: list[Reading] = []
        if now - max(self._status_at, self._polled_at) >= POLL_SECONDS:
            self._polled_at = now
            readings.append(Send(b"*X\r\n"))
        if frame := self._tracker.last:
            readings += self._checks.ask(now)
            self.fault = self._tracker.fault or self._checks.fault
            fit = self._checks.passed and self.fault is None
            readings += self._commander.follow(cue, now, frame, self._tracker.ball_in_flight, fit)
        return readings

    def _read_line(self, line: str, now: float) -> list[Reading]:
        # A torn frame runs into the next, which may still be whole.
        start = max(line.rfind("*X;"), 0)
        if frame := parse_frame(line[start:], round(now * 1000)):
            if start:
                self.frames["corrupt"] += 1
            return self._read_frame(frame, now)
        readings = self._read_reply(line)
        if readings is not None:
            self.frames["ok"] += 1
        else:
            self.frames["unknown" if line.startswith("*") and "*X" not in line else "corrupt"] += 1
        return readings or []

    def _read_frame(self, frame: Frame, now: float) -> list[Reading]:
        self.frames["ok"] += 1
        self._status_at = now
        if self._commander:
            self._commander.see(frame, now)
        return self._tracker.read(frame)

    def _read_reply(self, line: str) -> list[Reading] | None:
        if match := _SELF_TEST.fullmatch(line):
            if self._commander:
                self._commander.self_tested()
            return self._tracker.self_tested(int(match[1]))
        return [] if _HARMLESS.fullmatch(line) else self._checks.hear(line)
