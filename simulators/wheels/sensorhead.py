"""A croupier-spun wheel under a sensor head. It shares no code with the driver that reads it."""

import heapq
import random
from binascii import crc_hqx
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import expm1, log1p, pow

from controller.games.wheels import POCKETS
from simulators.wheels.wheel import Mishap, Spin

# Median seconds a lap in filmed spins, up to the drop.
LAP_CURVE = (0.53, 0.57, 0.58, 0.62, 0.63, 0.67, 0.70, 0.75, 0.80, 0.88, 1.00, 1.23, 1.58, 1.77, 1.97, 2.13)
ROTOR_DRAG = 0.009  # the share of its speed that the rotor loses in a turn
HEARTBEAT_SECONDS = 0.25
LAUNCH_DELAY_SECONDS = 1.0  # from lifting the ball and reversing the rotor
GIVE_UP_SECONDS = 30.5  # from the last pass, by when a controller has stopped waiting for the ball
SENSORS = tuple(kind + station for kind in "RZP" for station in "012")
_MESSAGES = {sensor: ",".join(sensor).encode() for sensor in SENSORS}
_ONCE = -1.0  # in place of the rotor's travel, for a pulse that does not come round again
_NOISE = -2.0  # likewise, for a pulse that is itself noise


@dataclass(frozen=True)
class _Rotor:
    """Angles are in turns, clockwise."""

    pushed_at: float
    angle: float  # of the zero, when pushed
    sign: int
    speed: float  # turns a second, when pushed

    def travel(self, at: float) -> float:
        return log1p(ROTOR_DRAG * self.speed * (at - self.pushed_at)) / ROTOR_DRAG

    def time(self, travel: float) -> float:
        return self.pushed_at + expm1(ROTOR_DRAG * travel) / (ROTOR_DRAG * self.speed)


class SensorheadWheel:
    """`noise` is the share, each, of pulses lost, false and doubled and of lines corrupted.

    `laps` is the range of a valid spin's rotations. `misplaced` moves sensors clockwise, in pockets.
    `noise` and `laps` may be changed between spins.
    """

    def __init__(
        self,
        seed: int,
        pockets: Sequence[str] = POCKETS["single_zero"],
        noise: float = 0.0,
        laps: tuple[int, int] = (6, 23),
        misplaced: Mapping[str, float] | None = None,
    ) -> None:
        self.now = 0.0
        self.noise = noise
        self.laps = laps
        self._pockets = pockets
        self._misplaced = dict(misplaced or {})
        self._places = {s: int(s[1]) / 3 + self._misplaced.get(s, 0) / len(pockets) for s in SENSORS}
        self._random = random.Random(seed)
        self._chance = random.Random(f"noise {seed}").random  # apart, so that noise changes no spin
        # A head that has been on for a while, so both counters wrap sooner or later.
        self._sequence = self._random.randrange(1 << 16)
        self._clock_ahead = self._random.randrange(1 << 30)
        self._last_sent_at = 0.0
        self._unsent: list[bytes] = []
        self._coming: list[tuple[float, str, float]] = []  # a heap of time, sensor and the rotor's travel
        self._rotor = _Rotor(0.0, self._random.random(), self._random.choice((1, -1)), 0.0)
        self.place(self._random.choice(pockets))

    def advance(self, seconds: float) -> bytes:
        self.now += seconds
        coming = self._coming
        while coming and coming[0][0] <= self.now:
            at, sensor, travel = heapq.heappop(coming)
            if travel >= 0:
                heapq.heappush(coming, (self._rotor.time(travel + 1), sensor, travel + 1))
            self._beat_until(at)
            if not (self.noise and travel != _NOISE and self._disturb(at, sensor)):
                self._send(at, _MESSAGES[sensor])
        self._beat_until(self.now)
        sent = b"".join(self._unsent)
        self._unsent.clear()
        return sent

    def spin(
        self, pocket: str | None = None, mishap: Mishap | None = None, passes: int | None = None
    ) -> Spin:
        """`passes` sets exactly how often the ball passes a station in the track."""
        draw = self._random
        pocket = draw.choice(self._pockets) if pocket is None else pocket
        index = self._index(pocket)
        if passes is None:
            short = mishap == "short_spin"
            passes = draw.randint(3, 7) if short else 3 * draw.randint(*self.laps) + draw.randint(1, 3)
        self._push_rotor(turning=mishap != "rotor_stopped")
        sign = self._rotor.sign if mishap == "same_direction" else -self._rotor.sign
        launched_at = self.now + LAUNCH_DELAY_SECONDS
        dropped_at = self._throw(launched_at, sign, passes)
        over_at = dropped_at + GIVE_UP_SECONDS
        if mishap == "ball_out":
            return Spin(None, mishap, launched_at, over_at)
        rests_at = dropped_at + draw.uniform(2, 6)
        for _ in range(draw.randint(0, 3)):
            self._expect(draw.uniform(dropped_at + 0.5, rests_at), f"P{draw.randrange(3)}")
        if self._rotor.speed:
            self._carry("P", index / len(self._pockets), rests_at)
            if not (self.noise or self._misplaced):  # four readings, and the zero after them
                over_at = self._rotor.time(self._rotor.travel(rests_at) + 5 / 3) + HEARTBEAT_SECONDS
        return Spin(pocket, mishap, launched_at, over_at)

    def place(self, pocket: str) -> None:
        """Puts the ball in a pocket by hand and pushes the rotor the other way, as for calibration."""
        index = self._index(pocket)
        self._push_rotor(turning=True)
        self._carry("P", index / len(self._pockets), self.now)

    def reboot(self) -> None:
        """The head loses power for an instant, and its clock and counter begin again."""
        self._sequence, self._clock_ahead = 0, -round(self.now * 1e6)
        self._send(self.now, b"B")

    def receive(self, data: bytes) -> None:
        """The head does not listen."""

    def _index(self, pocket: str) -> int:
        if pocket not in self._pockets:
            raise ValueError(f"this wheel has no pocket {pocket!r}")
        return self._pockets.index(pocket)

    def _push_rotor(self, turning: bool) -> None:
        """Lifts the ball, and reverses or stops the rotor."""
        old = self._rotor
        speed = 1 / self._random.uniform(4.2, 5.5) if turning else 0.0
        self._rotor = _Rotor(self.now, (old.angle + old.sign * old.travel(self.now)) % 1, -old.sign, speed)
        self._coming.clear()
        if turning:
            self._carry("Z", 0.0, self.now)

    def _carry(self, kind: str, from_zero: float, since: float) -> None:
        """From `since` on, the rotor carries something past the three sensors of this kind."""
        rotor = self._rotor
        travelled = rotor.travel(since)
        for sensor in (kind + station for station in "012"):
            ahead = (rotor.sign * (self._places[sensor] - from_zero - rotor.angle) - travelled) % 1
            heapq.heappush(self._coming, (rotor.time(travelled + ahead), sensor, travelled + ahead))

    def _throw(self, at: float, sign: int, passes: int) -> float:
        """Runs the ball down the end of the lap curve. Returns the time of its last pass."""
        draw = self._random
        scale = draw.uniform(0.9, 1.2)
        station = draw.randrange(3)
        self._expect(at, f"R{station}")
        for steps_left in range(passes - 2, -1, -1):
            left, station = station, (station + sign) % 3
            turns = sign * (self._places[f"R{station}"] - self._places[f"R{left}"]) % 1
            at += turns * _lap_seconds(steps_left / 3) * scale * draw.uniform(0.97, 1.03)
            self._expect(at, f"R{station}")
        return at

    def _expect(self, at: float, sensor: str, kind: float = _ONCE) -> None:
        heapq.heappush(self._coming, (at, sensor, kind))

    def _disturb(self, at: float, sensor: str) -> bool:
        """Adds noise around a true pulse. True if the pulse itself is lost."""
        chance = self._chance
        if chance() < self.noise:
            self._expect(at + chance(), SENSORS[int(chance() * len(SENSORS))], _NOISE)
        if chance() < self.noise:
            self._expect(at + 0.002 + 0.03 * chance(), sensor, _NOISE)
        return chance() < self.noise

    def _beat_until(self, at: float) -> None:
        while self._last_sent_at + HEARTBEAT_SECONDS <= at:
            self._send(self._last_sent_at + HEARTBEAT_SECONDS, b"H")

    def _send(self, at: float, message: bytes) -> None:
        body = b"%d,%d,%b" % (self._sequence, (round(at * 1e6) + self._clock_ahead) % (1 << 30), message)
        line = b"$%b*%04X\r\n" % (body, crc_hqx(body, 0xFFFF))
        if self.noise and self._chance() < self.noise:
            damaged = bytearray(line)
            damaged[int(self._chance() * (len(line) - 2))] ^= 1 + int(self._chance() * 255)
            line = bytes(damaged)
        self._unsent.append(line)
        self._sequence = (self._sequence + 1) % (1 << 16)
        self._last_sent_at = at


def _lap_seconds(laps_before_drop: float) -> float:
    place = len(LAP_CURVE) - 1 - laps_before_drop
    if place <= 0:
        return LAP_CURVE[0] * pow(0.95, -place)  # a harder throw than the curve shows
    lap = min(int(place), len(LAP_CURVE) - 2)
    return LAP_CURVE[lap] + (LAP_CURVE[lap + 1] - LAP_CURVE[lap]) * (place - lap)
