"""Red Dog from a scanner."""

from typing import Any

from simulators.shoes.deck import CARDS
from simulators.soak.model.paytables import is_whole_hand
from simulators.soak.scanner import ScannerCroupier


class RedDogCroupier(ScannerCroupier):
    game = "red_dog"

    def any_result(self) -> dict[str, Any]:
        # Half of them from a few neighbouring ranks, for pairs, trips and narrow spreads.
        cards = self.random.sample(self.random.choice([CARDS, [c for c in CARDS if c[0] in "2345"]]), 3)
        return {"cards": cards if is_whole_hand(cards) else cards[:2]}
