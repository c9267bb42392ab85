"""What roulette pays, with the French rules for zero."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TypedDict

from controller.core.events import Outcome
from controller.core.money.rules import HALF_BACK, HELD, LOSES, PayoutRule, Rules, Wager
from controller.games.roulette import layout
from controller.games.roulette.settings import RouletteSettings
from controller.games.roulette.wheels import ZEROS, colour


class WinningNumber(TypedDict):
    pocket: str


def describe(outcome: Outcome) -> str:
    return f"{outcome['pocket']} {colour(outcome['pocket'])}"


def is_zero(outcome: Outcome) -> bool:
    return outcome.get("pocket") in ZEROS


class Roulette(Rules[RouletteSettings]):
    def _place(self, position: str) -> layout.Position:
        return layout.positions(self.settings.wheel)[position]

    def wagers(self) -> dict[str, Wager]:
        return layout.wagers(self.settings.wheel)

    def spell(self, name: str) -> str:
        return layout.spell(name)

    def limits(self, position: str) -> tuple[int, int]:
        return self._limits.inside if self._place(position).inside else self._limits.outside

    def choices(self, position: str, known_outcome: Outcome) -> tuple[str, ...]:
        offered = (
            self.settings.zero_rule == "en_prison"
            and position in layout.EVEN_MONEY
            and is_zero(known_outcome)
        )
        return ("half", "prison") if offered else ()

    def payout_rule(self, position: str, outcome: Outcome, choice: str | None) -> PayoutRule:
        place = self._place(position)
        if outcome["pocket"] in place.pockets:
            return PayoutRule.win(place.pays)
        if self.settings.zero_rule == "lose" or position not in layout.EVEN_MONEY or not is_zero(outcome):
            return LOSES
        return HELD if choice == "prison" else HALF_BACK

    def keeps_held_stakes(self, outcome: Outcome) -> bool:
        """A stake in prison stays there through further zeros."""
        return is_zero(outcome)

    def frees(self, position: str, outcome: Outcome) -> bool:
        """The first other number frees it, without winnings, if it would have won."""
        return outcome["pocket"] in self._place(position).pockets

    def outcome(self, stated: Outcome) -> Outcome:
        pocket = stated.get("pocket")
        if set(stated) != {"pocket"} or pocket not in self.settings.pockets:
            raise ValueError('a roulette result names one of this wheel\'s pockets, such as {"pocket": "17"}')
        return {"pocket": pocket}

    def chances(self) -> Iterator[list[tuple[Outcome, Fraction]]]:
        pockets = self.settings.pockets
        for pocket in pockets:
            yield [({"pocket": pocket}, Fraction(1, len(pockets)))]

    def typical_wagers(self) -> dict[str, Wager]:
        # A complete bet near double zero differs from its kin.
        return super().typical_wagers() | {"complete": self.known_wager("complete-17")}
