"""Follows one thing round the three stations, through lost, doubled and false pulses.

Ball and rotor are followed alike. Every way of chaining the pulses is scored, in both directions: a
pulse that is used earns, and a pass assumed, a pulse ignored and a change of pace cost. The best wins.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log
from typing import NamedTuple

from drivers.readings import Direction

Pulse = tuple[float, int]  # seconds, station
Offsets = tuple[float, float, float]  # how far clockwise of its place each station's sensor is, in steps
ALIGNED: Offsets = (0.0, 0.0, 0.0)

_PULSE_EARNS = 5.0
_MISSED_PASS_COSTS = 2.0
_IGNORED_PULSE_COSTS = 2.5  # or a slow track could be picked out of the pulses of any fast one
_MAX_STEPS = 5  # four passes in a row may be missed
_LOOK_BACK = 6  # five pulses in a row may be false
_CHAINS_KEPT = 3  # of those that end in the same pulse


@dataclass(frozen=True, slots=True)
class Gait:
    """How a thing moves. A step is a third of a turn, a pace its seconds, a change the log of two paces."""

    paces: tuple[float, float]
    changes: tuple[float, float]
    changes_at_gap: tuple[float, float]  # tighter, since timing must prove a missed pass
    usual_change: float


# Wide, because real laps do not always slow down and real stations are not evenly spaced.
BALL = Gait(paces=(0.05, 1.5), changes=(-0.8, 1.2), changes_at_gap=(-0.3, 0.45), usual_change=0.1)
ROTOR = Gait(paces=(0.4, 4.0), changes=(-0.75, 0.75), changes_at_gap=(-0.25, 0.25), usual_change=0.03)


class Pass(NamedTuple):
    at: float
    station: int
    travel: int  # steps, counted from any start


@dataclass(frozen=True, slots=True)
class Track:
    sign: int  # 1 clockwise, -1 anticlockwise
    passes: list[Pass]  # at least two

    @property
    def direction(self) -> Direction:
        return "clockwise" if self.sign > 0 else "anticlockwise"

    @property
    def start(self) -> float:
        return self.passes[0].at

    @property
    def end(self) -> float:
        return self.passes[-1].at

    @property
    def steps(self) -> int:
        return self.passes[-1].travel - self.passes[0].travel

    @property
    def mean_pace(self) -> float:
        return (self.end - self.start) / self.steps

    def paces(self) -> list[float]:
        return [(b.at - a.at) / (b.travel - a.travel) for a, b in pairwise(self.passes)]

    def missed_stations(self) -> list[int]:
        """The station of each pass that gave no pulse."""
        return [
            (a.station + self.sign * step) % 3
            for a, b in pairwise(self.passes)
            for step in range(1, b.travel - a.travel)
        ]


class _Chain(NamedTuple):
    score: float
    last: int  # index of its last pulse
    steps: int  # to that pulse from the one before
    pace: float  # smoothed; 0 while it has one pulse
    before: "_Chain | None"


def follow(pulses: Sequence[Pulse], gait: Gait, offsets: Offsets = ALIGNED) -> Track | None:
    """The track that best explains pulses in time order, or None if no two belong together."""
    if len(pulses) < 2:
        return None
    if track := flawless(pulses, gait):  # as nearly all are, which spares the search
        return track
    clockwise, anticlockwise = (_best_chain(pulses, gait, offsets, sign) for sign in (1, -1))
    sign, best = (1, clockwise) if clockwise.score >= anticlockwise.score else (-1, anticlockwise)
    passes = []
    travel = 0
    chain: _Chain | None = best
    while chain:
        passes.append(Pass(*pulses[chain.last], travel))
        travel -= chain.steps
        chain = chain.before
    return Track(sign, passes[::-1]) if len(passes) > 1 else None


def flawless(pulses: Sequence[Pulse], gait: Gait) -> Track | None:
    """The track of two or more pulses, if every one of them is in order and in pace."""
    turn = (pulses[1][1] - pulses[0][1]) % 3
    previous = pulses[1][0] - pulses[0][0]
    for (earlier, left), (later, reached) in pairwise(pulses):
        pace = later - earlier
        in_pace = gait.paces[0] <= pace <= gait.paces[1] and 0.85 * previous < pace < 1.35 * previous
        if not (turn and in_pace and (reached - left) % 3 == turn):
            return None
        previous = pace
    return Track(1 if turn == 1 else -1, [Pass(at, station, n) for n, (at, station) in enumerate(pulses)])


def _best_chain(pulses: Sequence[Pulse], gait: Gait, offsets: Offsets, sign: int) -> _Chain:
    ending_in: list[list[_Chain]] = []
    for last, (at, station) in enumerate(pulses):
        chains = []
        earned = _PULSE_EARNS
        for index in reversed(range(max(0, last - _LOOK_BACK), last)):
            earlier, left = pulses[index]
            shift = sign * (offsets[station] - offsets[left])
            for steps in range(sign * (station - left) % 3 or 3, _MAX_STEPS + 1, 3):
                pace = (at - earlier) / (steps + shift)
                if gait.paces[0] <= pace <= gait.paces[1]:
                    chains += _extend(ending_in[index], last, steps, pace, earned, gait)
            if index and pulses[index - 1][1] != left != pulses[index + 1][1]:  # a doubled one is free
                earned -= _IGNORED_PULSE_COSTS
        chains.sort(key=_score, reverse=True)
        ending_in.append([*chains[:_CHAINS_KEPT], _Chain(0.0, last, 0, 0.0, None)])
    return max((chain for chains in ending_in for chain in chains), key=_score)


def _extend(
    chains: list[_Chain], last: int, steps: int, pace: float, earned: float, gait: Gait
) -> list[_Chain]:
    earned -= _MISSED_PASS_COSTS * (steps - 1)
    extended = []
    for chain in chains:
        usual = chain.pace or pace
        change = log(pace / usual)
        least, most = gait.changes if steps == 1 and chain.steps <= 1 else gait.changes_at_gap
        if least <= change <= most:
            # Grows slowly, so that uneven stations cost less than leaving their pulses out.
            cost = 1.3 * log(1 + abs(change) / gait.usual_change)
            extended.append(_Chain(chain.score + earned - cost, last, steps, (usual + pace) / 2, chain))
    return extended


def _score(chain: _Chain) -> float:
    return chain.score
