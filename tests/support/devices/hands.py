"""Spins with hands on the wheel, by both wheel models, and a tally of what the reader makes of them.

The second model's hands share nothing with the simulator's. Its rotor is a table of speeds with even
acceleration between them, its hands can hold, rock and jerk, and its stiff bearing is dry friction.
"""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from math import ceil, floor, sqrt

from drivers.readings import Landed, LikelyPocket
from simulators.wheels.hands import random_hand
from simulators.wheels.sensorhead import SensorheadWheel
from tests.support.devices.sensorhead import WHEEL, Bench, Event, damaged, disturbed, lines, rim

ROUGH_ACTIONS = "reverse reverse_twice stop_and_push brake speed_up move_ball drop_in stiff_bearing".split()
_PULSE_CLOCK = re.compile(rb",(\d+),[RZP],")
Speeds = list[tuple[float, float]]  # seconds, and turns a second clockwise


@dataclass(frozen=True)
class Trial:
    data: bytes
    action: str
    pocket: str  # where the ball first came to rest
    rests_at: int  # by the head's clock
    moved_to: str | None = None


def simulated_hands(count: int, noise: float, seed: int = 1, touched: bool = True) -> Iterator[Trial]:
    wheel, draw = SensorheadWheel(seed, noise=noise), random.Random(seed)
    for _ in range(count):
        stiff = touched and draw.random() < 1 / 8
        hand = random_hand(draw) if touched and not stiff else None
        wheel.stiffness = draw.uniform(0.015, 0.04) if stiff else 0.0
        spin = wheel.spin(hand=hand)
        data = wheel.advance(spin.over_at + 2 - wheel.now)
        action = hand.action if hand else "stiff_bearing" if stiff else "none"
        yield Trial(data, action, spin.pocket, wheel.clock(spin.rests_at), spin.moved_to)


def rough_hands(count: int, noise: float, seed: int = 1, touched: bool = True) -> Iterator[Trial]:
    draw = random.Random(seed)
    sequence = micros = 0
    for _ in range(count):
        action, sign = draw.choice(ROUGH_ACTIONS) if touched else "none", draw.choice((1, -1))
        lap_count, first, last = draw.randint(6, 23), draw.uniform(0.34, 0.93), draw.uniform(1.8, 2.6)
        laps = [
            first * (last / first) ** (n / lap_count) ** 1.5 * draw.uniform(0.92, 1.08)
            for n in range(lap_count)
        ]
        run = rim(3 * lap_count + 1, laps, 2, -sign)
        drop = run[-1][0]
        rest, until = drop + draw.uniform(2, 6), drop + 33
        bounces = [(draw.uniform(drop, rest), f"P,{draw.randrange(3)}") for _ in range(draw.randint(0, 5))]
        speeds = _speeds(action, sign / draw.uniform(3, 5.5), max(2, rest + draw.uniform(-7, 8)), until, draw)
        zero, (pocket, other) = draw.random(), draw.sample(WHEEL, 2)
        if action == "drop_in":
            rest = drop + draw.uniform(0.3, 14)
            bounces = [(rest - draw.uniform(0, 0.3), f"P,{draw.randrange(3)}")][: draw.randrange(2)]
        lifted = rest + draw.uniform(0, 8) if action == "move_ball" else until
        rides = [
            [event for event in passing("P", speeds, zero + _place(each, draw)) if since <= event[0] < end]
            for each, since, end in ((pocket, rest, lifted), (other, lifted + draw.uniform(0.2, 5), until))
        ]
        heard = disturbed(
            [*run, *bounces, *passing("Z", speeds, zero), *rides[0], *rides[1]], noise, until, draw
        )
        sent = lines(heard, until, sequence, micros)
        data = b"".join(damaged(each, noise, draw) for each in sent)
        yield Trial(
            data, action, pocket, micros + round(rest * 1e6), other if action == "move_ball" else None
        )
        sequence, micros = sequence + len(sent), micros + round((until + draw.uniform(0, 100)) * 1e6)


def passing(kind: str, speeds: Speeds, angle: float) -> list[Event]:
    """The pulses of a point that starts `angle` turns clockwise of station 0."""
    events, place = [], 3 * angle
    for (start, before), (end, after) in pairwise(_split_at_standstill(speeds)):
        reached = place + 1.5 * (before + after) * (end - start)
        speed, gain = 3 * abs(before), 3 * (abs(after) - abs(before)) / (end - start)
        for station in range(floor(min(place, reached)) + 1, ceil(max(place, reached))):
            way = abs(station - place)
            events.append(
                (start + 2 * way / (speed + sqrt(speed**2 + 2 * gain * way)), f"{kind},{station % 3}")
            )
        place = reached
    return sorted(events)


def _split_at_standstill(speeds: Speeds) -> Speeds:
    stops = [(a + (b - a) * u / (u - v), 0.0) for (a, u), (b, v) in pairwise(speeds) if u * v < 0]
    return sorted(speeds + stops)


def _speeds(action: str, speed: float, at: float, until: float, draw: random.Random) -> Speeds:
    if action == "stiff_bearing":
        stops = 1 / draw.uniform(0.012, 0.025)
        return (
            [(0, speed), (stops, 0)] if stops < until else [(0, speed), (until, speed * (1 - until / stops))]
        )

    def anew() -> float:
        """Half, the same and twice the speed are the ones that can pass for lost or false pulses."""
        return draw.choice((0.5, 1, 2, draw.uniform(0.4, 2), draw.uniform(0.4, 2)))

    factors = {
        "reverse": [-anew()],
        "reverse_twice": [-anew(), anew()],
        "stop_and_push": [0, draw.choice((1, -1)) * anew()],
        "brake": [draw.choice((0, 0.25, draw.random(), draw.uniform(0.8, 1)))],
        "speed_up": [draw.choice((2, draw.uniform(1, 1.2), draw.uniform(1, 3)))],
    }.get(action, [])
    speeds, now = [(0.0, speed)], speed * (1 - 0.002 * at)
    coasted = now
    for factor in factors:
        done = at + draw.choice((0.02, draw.uniform(0.1, 2)))
        speeds += [(at, now), (done, coasted * factor)]
        now, at = coasted * factor, done + draw.uniform(0.05, 4)
    end = max(until, at)
    return [*speeds, (end, speeds[-1][1] * (1 - 0.002 * (end - speeds[-1][0])))]


def _place(pocket: str, draw: random.Random) -> float:
    return (WHEEL.index(pocket) + draw.uniform(-0.2, 0.2)) / len(WHEEL)


@dataclass
class Tally:
    """`counts` is by action and outcome: right, none or wrong."""

    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    likely: Counter[bool] = field(default_factory=Counter)  # by whether it was right
    to_likely: list[float] = field(default_factory=list)  # seconds from an untouched ball's rest
    to_landed: list[float] = field(default_factory=list)

    def total(self, outcome: str) -> int:
        return sum(count for (_, each), count in self.counts.items() if each == outcome)


def tally(trials: Iterable[Trial]) -> Tally:
    bench, sums = Bench(), Tally()
    for trial in trials:
        results = [outcome for outcome in bench.feed(trial.data) if outcome in WHEEL]
        outcome = "none" if not results else "right" if results == [trial.pocket] else "wrong"
        sums.counts[trial.action, outcome] += 1
        named = [each for each in bench.readings if isinstance(each, LikelyPocket | Landed)]
        sums.likely.update(each.pocket == trial.pocket for each in named if isinstance(each, LikelyPocket))
        if outcome == "right" and trial.action == "none":
            delays = [_delay(each, trial) for each in named if each.pocket == trial.pocket]
            sums.to_likely.append(delays[0])
            sums.to_landed.append(delays[-1])
    return sums


def _delay(reading: LikelyPocket | Landed, trial: Trial) -> float:
    """Evidence has a clock of its own, so its last pulse is found by the gap to the one before."""
    *_, before, last = (int(pulse[3:]) for pulse in reading.evidence["pulses"].split())
    clocks = [int(clock) for clock in _PULSE_CLOCK.findall(trial.data)]
    known = set(clocks)
    decided = next(clock for clock in clocks if (clock - last + before) % 2**30 in known)
    waited = (decided + reading.evidence["until"] - last - trial.rests_at + 2**29) % 2**30 - 2**29
    return waited / 1e6
