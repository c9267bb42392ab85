"""All that the tests know of one wheel. It is plain data of a bounded size, so it can be saved."""

from copy import deepcopy
from dataclasses import dataclass, field

from controller.games.roulette.bias import designs
from controller.games.roulette.bias.evidence import Evidence
from controller.games.roulette.bias.feed import Feed
from controller.games.roulette.bias.runs import Runs
from controller.games.roulette.wheels import POCKETS, WheelKind

NOBODY = "(nobody signed in)"
OTHERS = "(others)"


@dataclass
class Numbers:
    """The tests that need only the winning numbers."""

    counts: dict[str, int] = field(default_factory=dict)
    previous: int | None = None
    pockets: Evidence = field(default_factory=Evidence)
    sectors: Evidence = field(default_factory=Evidence)
    order: Evidence = field(default_factory=Evidence)
    runs: Runs = field(default_factory=Runs)

    def add(self, wheel: WheelKind, index: int, place: int) -> None:
        pocket = POCKETS[wheel][index]
        self.counts[pocket] = self.counts.get(pocket, 0) + 1
        self.pockets.observe(designs.pockets(wheel), index, place)
        self.sectors.observe(designs.sectors(wheel), index, place)
        self.runs.observe(index, place, len(POCKETS[wheel]))
        if self.previous is not None:
            step = designs.order_outcome(wheel, self.previous, index)
            self.order.observe(designs.order(wheel), step, place)
        self.previous = index


@dataclass
class Croupier:
    evidence: Evidence = field(default_factory=Evidence)
    no_spins: int = 0
    last_round: int = 0


@dataclass
class WheelHealth:
    wheel: WheelKind
    spins: int = 0
    place: int = 0  # the latest spin of a list, or round of a journal
    feed: Feed = field(default_factory=Feed)
    cleared: Numbers = field(default_factory=Numbers)  # without the results that the feed still holds
    drop_zone: Evidence = field(default_factory=Evidence)
    drops: list[int] = field(default_factory=lambda: [0] * 2 * designs.STATIONS)
    croupiers: dict[str, Croupier] = field(default_factory=dict)

    def add_result(self, pocket: str, place: int) -> None:
        self.spins, self.place = self.spins + 1, place
        if result := self.feed.take(POCKETS[self.wheel].index(pocket), place):
            self.cleared.add(self.wheel, *result)

    def add_drop(self, station: int, clockwise: bool, place: int) -> None:
        outcome = station + (0 if clockwise else designs.STATIONS)
        self.drops[outcome] += 1
        self.drop_zone.observe(designs.drop_zone(), outcome, place)

    def add_throw(self, name: str | None, no_spin: bool, place: int) -> None:
        name = name or NOBODY
        if name not in self.croupiers and len(self.croupiers) >= designs.MAX_CROUPIERS - 1:
            name = OTHERS
        croupier = self.croupiers.setdefault(name, Croupier())
        croupier.no_spins += no_spin
        croupier.last_round = self.place = place
        croupier.evidence.observe(designs.no_spins(), no_spin, place)

    def numbers(self) -> Numbers:
        """The number tests, including the results that the repeat filter still holds back."""
        numbers = deepcopy(self.cleared)
        for result in self.feed.held:
            numbers.add(self.wheel, *result)
        return numbers
