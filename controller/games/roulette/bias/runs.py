"""Tests for one number that comes again and again, as from a magnet, a trap in a pocket or a stuck sensor.

The other tests take dozens of spins to notice that on a wheel with a long record. Here each run is one
gambler of `evidence.py`, who lets everything ride on the same number until it loses.
"""

import math
from dataclasses import dataclass, replace

from controller.games.roulette.bias.designs import RATES
from controller.games.roulette.bias.evidence import allowance


@dataclass(frozen=True)
class Run:
    index: int  # of its pocket, round the wheel
    first: int  # the spin or round
    last: int
    length: int = 1
    raised_at: int | None = None  # where it became too long for chance


@dataclass
class Runs:
    seen: int = 0
    current: Run | None = None
    too_long: Run | None = None  # the latest such

    def observe(self, index: int, place: int, pockets: int) -> None:
        self.seen += 1
        run = self.current
        if run is None or run.index != index:
            self.current = Run(index, place, place)
            return
        self.current = replace(run, last=place, length=run.length + 1)
        if self.strength(pockets) >= 1:
            self.too_long = self.current = replace(self.current, raised_at=run.raised_at or place)

    def strength(self, pockets: int) -> float:
        """The current run's log evidence as a fraction of the threshold."""
        repeats = self.current.length - 1 if self.current else 0
        stake = allowance(self.seen - repeats)
        return repeats * math.log(pockets) / -math.log(RATES["runs"] * stake)
