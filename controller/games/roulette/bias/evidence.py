"""A sequential test that may be looked at after every spin, for ever.

Think of a gambler for each way in which the wheel might be wrong, betting on it at fair odds. Together they
are given one unit. On a fair wheel their wealth is a martingale, so by Ville's inequality the chance that
it ever reaches 1/rate is at most `rate`. Half of the unit is handed out at the first spin and the rest a
little at every later one, so a wheel that goes bad after years still meets gamblers with money to bet.
"""

import math
from dataclasses import dataclass, field

LATE_SPINS = 100_000  # half of what is held back has been handed out by then
CEILING = 1000  # times the threshold: no more is remembered, so that the alarm ends after a repair


@dataclass(frozen=True)
class Suspicion:
    """One way of being wrong: some outcomes come with another chance than they should."""

    message: str
    pockets: tuple[str, ...] = ()


@dataclass(frozen=True)
class Design:
    rate: float  # the chance of ever raising a false alarm
    suspicions: list[Suspicion]
    ratios: list[list[float]]  # for each outcome, the likelihood ratio of each suspicion


def allowance(seen: int) -> float:
    """The share of the unit handed out after `seen` observations. Over all of them it sums to 1."""
    late = LATE_SPINS / ((LATE_SPINS + seen) * (LATE_SPINS + seen + 1))
    return (late + (seen == 0)) / 2


@dataclass
class Evidence:
    wealth: list[float] = field(default_factory=list)
    seen: int = 0
    alarm: bool = False
    raised_at: int | None = None  # the spin or round at which the latest alarm began

    def observe(self, design: Design, outcome: int, place: int) -> None:
        ratios = design.ratios[outcome]
        gift = allowance(self.seen) / len(ratios)
        before = self.wealth or [0.0] * len(ratios)
        self.wealth = [(held + gift) * ratio for held, ratio in zip(before, ratios, strict=True)]
        self.seen += 1
        total, ceiling = sum(self.wealth), CEILING / design.rate
        if total > ceiling:
            self.wealth = [held * ceiling / total for held in self.wealth]
        if not self.alarm and total >= 1 / design.rate:
            self.alarm, self.raised_at = True, place
        elif total <= 1:  # far below the threshold, so that an alarm cannot flicker
            self.alarm = False

    def strength(self, design: Design) -> float:
        """Log evidence as a fraction of the threshold: 0 is none, and 1 raises the alarm."""
        return math.log(max(1.0, sum(self.wealth))) / -math.log(design.rate)

    def likeliest(self, design: Design) -> Suspicion:
        return design.suspicions[self.wealth.index(max(self.wealth))]
