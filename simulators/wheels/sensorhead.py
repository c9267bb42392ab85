"""A croupier-spun wheel under a sensor head. It shares no code with the driver that reads it."""

import heapq
import random
from binascii import crc_hqx
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import exp, expm1, inf, log1p, pow

from controller.games.roulette.wheels import POCKETS
from simulators.wheels.hands import Action, Hand, pushes
from simulators.wheels.wheel import Mishap, Spin

# Median seconds a lap in filmed spins, up to the drop.
LAP_CURVE = (0.53, 0.57, 0.58, 0.62, 0.63, 0.67, 0.70, 0.75, 0.80, 0.88, 1.00, 1.23, 1.58, 1.77, 1.97, 2.13)
ROTOR_DRAG = 0.009  # the share of its speed that the rotor loses in a turn
HEARTBEAT_SECONDS = 0.25
LAUNCH_DELAY_SECONDS = 1.0  # from lifting the ball and reversing the rotor
GIVE_UP_SECONDS = 30.5  # from the last pass, by when a controller has stopped waiting for the ball
MAX_STIFFNESS = 0.5
MAX_MISALIGNMENT = 4  # pockets
# What can go wrong with one sensor by degrees, and the range of each.
AILMENTS = {
    "wear": (0, 1),  # the share of passes that it misses
    "dirty": (0, 1),  # the chance of a false pulse each time the ball (for R) or the rotor goes round
    "lag": (0, 0.2),  # the seconds by which its pulses are late
    "shift": (-MAX_MISALIGNMENT, MAX_MISALIGNMENT),  # the pockets clockwise by which it is out of place
}
SENSORS = tuple(kind + station for kind in "RZP" for station in "012")
_MESSAGES = {sensor: ",".join(sensor).encode() for sensor in SENSORS}
_ONCE = -1.0  # in place of the rotor's travel, for a pulse that does not come round again
_NOISE = -2.0  # likewise, for a pulse that is itself noise
_HAND = "hand"  # in place of a sensor, for a moment when somebody does something


@dataclass(frozen=True)
class _Rotor:
    """Angles are in turns, clockwise."""

    pushed_at: float
    angle: float  # of the zero, when pushed
    sign: int
    speed: float  # turns a second, when pushed
    stiffness: float = 0.0

    def velocity(self, at: float) -> float:
        if self.stiffness:
            return self.sign * self.speed * exp(-self.stiffness * (at - self.pushed_at))
        return self.sign * self.speed * exp(-ROTOR_DRAG * self.travel(at))

    def travel(self, at: float) -> float:
        if self.stiffness:
            return -self.speed * expm1(-self.stiffness * (at - self.pushed_at)) / self.stiffness
        return log1p(ROTOR_DRAG * self.speed * (at - self.pushed_at)) / ROTOR_DRAG

    def time(self, travel: float) -> float:
        if self.stiffness:
            spent = travel * self.stiffness / self.speed
            return self.pushed_at - log1p(-spent) / self.stiffness if spent < 1 else inf
        return self.pushed_at + expm1(ROTOR_DRAG * travel) / (ROTOR_DRAG * self.speed)


class SensorheadWheel:
    """`noise` is the share, each, of pulses lost, false and doubled and of lines corrupted.

    `laps` is the range of a valid spin's rotations. `misplaced` moves sensors clockwise, in pockets.
    `stiffness` is the share of its speed that a stiff bearing takes from the rotor in a second.
    All four may be changed between spins.
    """

    def __init__(
        self,
        seed: int,
        pockets: Sequence[str] = POCKETS["single_zero"],
        noise: float = 0.0,
        laps: tuple[int, int] = (6, 23),
        misplaced: Mapping[str, float] | None = None,
        stiffness: float = 0.0,
    ) -> None:
        self.now = 0.0
        self.noise = noise
        self.laps = laps
        self.stiffness = stiffness
        self.blinded: set[str] = set()
        self._pockets = pockets
        self.misplaced = dict(misplaced or {})
        self._ailments: dict[str, dict[str, float]] = {"wear": {}, "dirty": {}, "lag": {}}
        self._declines: dict[tuple[str, str], tuple[float, int]] = {}  # the last level, and the spins to it
        self._random = random.Random(seed)
        self._chance = random.Random(f"noise {seed}").random  # apart, so that noise changes no spin
        self._whim = random.Random(f"hands {seed}")  # likewise
        self._deeds: list[Callable[[float], None]] = []  # what hands will do, each given its time
        self._ball: tuple[int, float] | None = None  # the pocket that it rides in, and from when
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
            if sensor == _HAND:
                self._deeds[int(travel)](at)
                continue
            if travel >= 0:
                heapq.heappush(coming, (self._rotor.time(travel + 1), sensor, travel + 1))
            self._beat_until(at)
            lost = self.noise and travel != _NOISE and self._disturb(at, sensor)
            if travel != _NOISE and not lost:
                lost = self._ail(at, sensor)
            if not lost and sensor not in self.blinded:
                self._send(at, _MESSAGES[sensor])
        self._beat_until(self.now)
        sent = b"".join(self._unsent)
        self._unsent.clear()
        return sent

    def spin(
        self,
        pocket: str | None = None,
        mishap: Mishap | None = None,
        passes: int | None = None,
        hand: Hand | None = None,
    ) -> Spin:
        """`passes` sets exactly how often the ball passes a station in the track."""
        draw = self._random
        pocket = draw.choice(self._pockets) if pocket is None else pocket
        index = self._index(pocket)
        moved_to = self._another(pocket, hand.pocket) if hand and hand.action == "move_ball" else None
        if passes is None:
            short = mishap == "short_spin"
            passes = draw.randint(3, 7) if short else 3 * draw.randint(*self.laps) + draw.randint(1, 3)
        for (ailment, sensor), (level, spins) in list(self._declines.items()):
            self._step_towards(ailment, sensor, level, spins)
        self._push_rotor(turning=mishap != "rotor_stopped")
        sign = self._rotor.sign if mishap == "same_direction" else -self._rotor.sign
        launched_at = self.now + LAUNCH_DELAY_SECONDS
        dropped_at = self._throw(launched_at, sign, passes)
        over_at = dropped_at + GIVE_UP_SECONDS
        if mishap == "ball_out":
            if hand and hand.action not in ("move_ball", "drop_in"):
                self._plan(max(launched_at, dropped_at + hand.after_rest), partial(self._handle, hand.action))
            return Spin(None, mishap, launched_at, over_at, left_track_at=dropped_at)
        rests_at = dropped_at + draw.uniform(2, 6)
        if hand and hand.action == "drop_in":
            rests_at = max(dropped_at + 0.5, rests_at + hand.after_rest)
        elif hand and moved_to:
            self._plan(rests_at + max(0, hand.after_rest), partial(self._lift, moved_to))
        elif hand:
            self._plan(max(launched_at, rests_at + hand.after_rest), partial(self._handle, hand.action))
        for _ in range(draw.randint(0, 3)):
            self._expect(draw.uniform(dropped_at + 0.5, rests_at), f"P{draw.randrange(3)}")
        self._put(index, rests_at)
        troubled = self.noise or self.misplaced or self.stiffness or self.blinded or hand
        troubled = troubled or any(self._ailments.values())
        if self._rotor.speed and not troubled:  # four readings, and the zero after them
            over_at = self._rotor.time(self._rotor.travel(rests_at) + 5 / 3) + HEARTBEAT_SECONDS
        return Spin(pocket, mishap, launched_at, over_at, rests_at, moved_to, dropped_at)

    def touch(self, action: Action) -> None:
        """A hand does this to the rotor now. The last spin's `over_at` does not allow for it."""
        if action in ("move_ball", "drop_in"):
            raise ValueError(f"{action} is part of a spin")
        self._handle(Hand(action).action, self.now)

    def blind(self, sensor: str) -> None:
        """The sensor gives no pulse until it is unblinded."""
        self.blinded.add(_known(sensor))

    def stick(self, sensor: str) -> None:
        """The sensor is stuck on. The head says so, and has no pulse from it until it is unblinded."""
        self.blind(sensor)
        self._send(self.now, b"S," + _known(sensor).encode())

    def misalign(self, pockets: float) -> None:
        """From the next spin the stations all read so many pockets clockwise of the truth. 0 mends it."""
        if not abs(pockets) <= MAX_MISALIGNMENT:
            raise ValueError(f"a head is out by at most {MAX_MISALIGNMENT} pockets")
        self.misplaced = dict.fromkeys(("P0", "P1", "P2"), -pockets) if pockets else {}

    def degrade(self, ailment: str, sensor: str, level: float, spins: int = 0) -> None:
        """Takes one of `AILMENTS` to this level, at once or evenly over so many spins. Level 0 mends it."""
        least, most = AILMENTS[ailment]
        if not least <= level <= most:
            raise ValueError(f"{ailment} runs from {least} to {most}")
        if spins:
            self._declines[ailment, _known(sensor)] = level, spins
        else:
            self._step_towards(ailment, _known(sensor), level, 1)

    def _step_towards(self, ailment: str, sensor: str, level: float, spins: int) -> None:
        levels = self.misplaced if ailment == "shift" else self._ailments[ailment]
        if reached := level - (level - levels.pop(sensor, 0)) * (spins - 1) / spins:
            levels[sensor] = reached
        self._declines[ailment, sensor] = level, spins - 1
        if spins == 1:
            del self._declines[ailment, sensor]

    def mount_roughly(self) -> None:
        """From the next spin each Z and P sensor is up to two pockets out, as before calibration."""
        self.misplaced = {sensor: self._whim.uniform(-2, 2) for sensor in SENSORS if sensor[0] != "R"}

    def unblind(self, sensor: str | None = None) -> None:
        """All of them, unless one is named."""
        self.blinded -= {_known(sensor)} if sensor else set(SENSORS)

    def place(self, pocket: str) -> None:
        """Puts the ball in a pocket by hand and pushes the rotor the other way, as for calibration."""
        index = self._index(pocket)
        self._push_rotor(turning=True)
        self._put(index, self.now)

    def reboot(self) -> None:
        """The head loses power for an instant, and its clock and counter begin again."""
        self._sequence, self._clock_ahead = 0, -round(self.now * 1e6)
        self._send(self.now, b"B")

    def clock(self, at: float) -> int:
        """What the head's clock shows at this time of the wheel's."""
        return (round(at * 1e6) + self._clock_ahead) % (1 << 30)

    def receive(self, data: bytes) -> None:
        """The head does not listen."""

    def _index(self, pocket: str) -> int:
        if pocket not in self._pockets:
            raise ValueError(f"this wheel has no pocket {pocket!r}")
        return self._pockets.index(pocket)

    def _place(self, sensor: str) -> float:
        return int(sensor[1]) / 3 + self.misplaced.get(sensor, 0) / len(self._pockets)

    def _push_rotor(self, turning: bool) -> None:
        """Lifts the ball, and reverses or stops the rotor."""
        speed = 1 / self._random.uniform(4.2, 5.5) if turning else 0.0
        self._coming.clear()
        self._deeds.clear()
        self._ball = None
        self._turn(-self._rotor.sign * speed, self.now)

    def _another(self, pocket: str, named: str | None) -> str:
        if named is not None:
            return self._pockets[self._index(named)]
        return self._whim.choice([other for other in self._pockets if other != pocket])

    def _plan(self, at: float, deed: Callable[[float], None]) -> None:
        heapq.heappush(self._coming, (at, _HAND, len(self._deeds)))
        self._deeds.append(deed)

    def _handle(self, action: Action, at: float) -> None:
        for delay, velocity in pushes(action, self._rotor.velocity(at), self._whim):
            self._plan(at + delay, partial(self._turn, velocity))

    def _lift(self, moved_to: str, at: float) -> None:
        self._forget("P")
        self._put(self._index(moved_to), at + self._whim.uniform(0.3, 4))

    def _turn(self, velocity: float, at: float) -> None:
        old = self._rotor
        sign = -old.sign if velocity == 0 else 1 if velocity > 0 else -1
        self._rotor = _Rotor(
            at, (old.angle + old.sign * old.travel(at)) % 1, sign, abs(velocity), self.stiffness
        )
        self._forget("ZP")
        self._carry("Z", 0.0, at)
        if self._ball:
            self._put(self._ball[0], max(at, self._ball[1]))

    def _put(self, index: int, at: float) -> None:
        self._ball = index, at
        self._carry("P", index / len(self._pockets), at)

    def _forget(self, kinds: str) -> None:
        """Drops the pulses that the rotor was going to bring."""
        self._coming[:] = [each for each in self._coming if each[1][0] not in kinds or each[2] < 0]
        heapq.heapify(self._coming)

    def _carry(self, kind: str, from_zero: float, since: float) -> None:
        """From `since` on, the rotor carries something past the three sensors of this kind."""
        rotor = self._rotor
        if not rotor.speed:
            return
        travelled = rotor.travel(since)
        for sensor in (kind + station for station in "012"):
            ahead = (rotor.sign * (self._place(sensor) - from_zero - rotor.angle) - travelled) % 1
            heapq.heappush(self._coming, (rotor.time(travelled + ahead), sensor, travelled + ahead))

    def _throw(self, at: float, sign: int, passes: int) -> float:
        """Runs the ball down the end of the lap curve. Returns the time of its last pass."""
        draw = self._random
        scale = draw.uniform(0.9, 1.2)
        station = draw.randrange(3)
        self._expect(at, f"R{station}")
        for steps_left in range(passes - 2, -1, -1):
            left, station = station, (station + sign) % 3
            turns = sign * (self._place(f"R{station}") - self._place(f"R{left}")) % 1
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

    def _ail(self, at: float, sensor: str) -> bool:
        """Adds what ailing sensors make of a true pulse. True if the pulse is not sent now."""
        chance = self._chance
        for dirty, level in self._ailments["dirty"].items():
            if sensor == dirty.replace("P", "Z") and chance() < level:  # frets glint with no ball there
                self._expect(at + 0.1 + chance() * (0.4 if sensor[0] == "R" else 4), dirty, _NOISE)
        if sensor in self._ailments["wear"] and chance() < self._ailments["wear"][sensor]:
            return True
        if lag := self._ailments["lag"].get(sensor):
            self._expect(at + lag, sensor, _NOISE)
        return bool(lag)

    def _beat_until(self, at: float) -> None:
        while self._last_sent_at + HEARTBEAT_SECONDS <= at:
            self._send(self._last_sent_at + HEARTBEAT_SECONDS, b"H")

    def _send(self, at: float, message: bytes) -> None:
        body = b"%d,%d,%b" % (self._sequence, self.clock(at), message)
        line = b"$%b*%04X\r\n" % (body, crc_hqx(body, 0xFFFF))
        if self.noise and self._chance() < self.noise:
            damaged = bytearray(line)
            damaged[int(self._chance() * (len(line) - 2))] ^= 1 + int(self._chance() * 255)
            line = bytes(damaged)
        self._unsent.append(line)
        self._sequence = (self._sequence + 1) % (1 << 16)
        self._last_sent_at = at


def _known(sensor: str) -> str:
    if sensor.upper() not in SENSORS:
        raise ValueError(f"the sensors are {', '.join(SENSORS)}")
    return sensor.upper()


def _lap_seconds(laps_before_drop: float) -> float:
    place = len(LAP_CURVE) - 1 - laps_before_drop
    if place <= 0:
        return LAP_CURVE[0] * pow(0.95, -place)  # a harder throw than the curve shows
    lap = min(int(place), len(LAP_CURVE) - 2)
    return LAP_CURVE[lap] + (LAP_CURVE[lap + 1] - LAP_CURVE[lap]) * (place - lap)
