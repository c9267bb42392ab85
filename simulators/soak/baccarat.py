"""Baccarat from a scanner."""

from random import Random
from typing import Any

from simulators.shoes.deck import CARDS
from simulators.soak.model import baccarat
from simulators.soak.model.truth import require
from simulators.soak.scanner import ScannerCroupier


def any_hand(random: Random) -> dict[str, Any]:
    """A correction. One in five has a card too many or too few, and must be refused."""
    cards = random.sample(CARDS, 7)
    size = len(baccarat.sides(cards))
    return {"cards": cards[: size + random.choice([-1, 1, *[0] * 8])]}


class BaccaratCroupier(ScannerCroupier):
    game = "baccarat"

    def _draw(self) -> str:
        hand, told = self.rig.truth.hand, self.rig.view["next_card"]
        if not (self._not_on_screen or self._misread):
            due = baccarat.sides(hand)[len(hand) :]
            require(due[:1] == [told], f"the drawing rules do not give the {told} a card after {hand}")
        return super()._draw()

    def _deal(self, card: str) -> None:
        super()._deal(card)
        scanned_once = not (self._unread_card or self._bounced or self._misread)
        if scanned_once and self.slips(0.02) and baccarat.is_whole_hand(self.rig.truth.hand):
            self._overdraw(card)

    def _overdraw(self, last: str) -> None:
        if self._shoe and self._shoe[-1] != last:
            self.rig.feed(self.scanner.scan(self._shoe.pop()))
            self.rig.tally.counts["cards too many past a scanner"] += 1

    def any_result(self) -> dict[str, Any]:
        return any_hand(self.random)
