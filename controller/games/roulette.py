"""What roulette pays, with the French rules for zero."""

from collections.abc import Iterator
from fractions import Fraction

from controller.games import layout
from controller.games.rules import HALF_BACK, IMPRISONED, LOSES, Outcome, Rules, Terms, Wager
from controller.games.settings import Limits, RouletteSettings
from controller.games.wheels import POCKETS, ZEROS


class Roulette(Rules):
    def __init__(self, settings: RouletteSettings, limits: Limits) -> None:
        self._zero_rule = settings.zero_rule
        self._pockets = POCKETS[settings.wheel]
        self._positions = layout.positions(settings.wheel)
        self._wagers = layout.wagers(settings.wheel)
        self._inside = (limits.inside_min, limits.inside_max)
        self._outside = (limits.outside_min, limits.outside_max)

    def wager(self, name: str) -> Wager | None:
        return self._wagers.get(name) or self._wagers.get(layout.spell(name))

    def wagers(self) -> list[Wager]:
        return list(self._wagers.values())

    def limits(self, position: str) -> tuple[int, int]:
        return self._inside if self._positions[position].inside else self._outside

    def choices(self, position: str, so_far: Outcome) -> tuple[str, ...]:
        offered = self._zero_rule == "en_prison" and position in layout.EVEN_MONEY and is_zero(so_far)
        return ("half", "prison") if offered else ()

    def terms(self, position: str, outcome: Outcome, choice: str | None) -> Terms:
        place = self._positions[position]
        if outcome["pocket"] in place.pockets:
            return Terms(Fraction(place.pays + 1))
        if self._zero_rule == "lose" or position not in layout.EVEN_MONEY or not is_zero(outcome):
            return LOSES
        return IMPRISONED if choice == "prison" else HALF_BACK

    def outcome(self, stated: Outcome) -> Outcome:
        pocket = stated.get("pocket")
        if set(stated) != {"pocket"} or pocket not in self._pockets:
            raise ValueError('a roulette result names one of this wheel\'s pockets, such as {"pocket": "17"}')
        return {"pocket": pocket}

    def chances(self) -> Iterator[list[tuple[Outcome, Fraction]]]:
        for pocket in self._pockets:
            yield [({"pocket": pocket}, Fraction(1, len(self._pockets)))]


def is_zero(outcome: Outcome) -> bool:
    return outcome.get("pocket") in ZEROS


def frees(position: str, outcome: Outcome) -> bool:
    """Whether a number other than zero frees a stake in prison there. If not, it takes it."""
    return outcome["pocket"] in layout.positions("single_zero")[position].pockets
