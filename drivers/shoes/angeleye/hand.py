"""Follows one hand through the shoe's messages, and passes on only what fits.

One dialect names each card as it is drawn. The other withholds them all until the hand is over.
Both come out of here as `Drawn` and then `Shown`.
"""

from itertools import pairwise
from typing import Literal

from drivers.readings import Doubt, Drawn, Reading, Shown, Verdict
from drivers.shoes.angeleye.messages import Place

OPENING = (Place("player", 1), Place("banker", 1), Place("player", 2), Place("banker", 2))
PLAYERS_THIRD, BANKERS_THIRD = Place("player", 3), Place("banker", 3)

_MAY_FOLLOW: dict[Place, tuple[Place, ...]] = {
    **{place: (following,) for place, following in pairwise(OPENING)},
    OPENING[-1]: (PLAYERS_THIRD, BANKERS_THIRD),
    PLAYERS_THIRD: (BANKERS_THIRD,),
    BANKERS_THIRD: (),
}


class Hand:
    def __init__(self) -> None:
        self._cards: dict[Place, str | None] = {}  # in the order drawn
        self._shown = 0
        self.spoilt = False  # it is in doubt, so no more of it is passed on

    @property
    def is_open(self) -> bool:
        return self.spoilt or bool(self._cards)

    def draw(self, place: Place, card: str | None, carried: bool) -> list[Reading]:
        if place == OPENING[0]:
            readings = self.cut_short()
        elif self.spoilt or not self._cards or place not in _MAY_FOLLOW[[*self._cards][-1]]:
            return self.doubt("out_of_order")
        else:
            readings = []
        self._cards[place] = card
        return [*readings, Drawn(place.side, first=place == OPENING[0], carried=carried), *self._show()]

    def reveal(self, place: Place, card: str) -> list[Reading]:
        if self.spoilt or place not in self._cards or self._cards[place] not in (None, card):
            return self.doubt("out_of_order")
        self._cards[place] = card
        return self._show()

    def finish(self, verdict: Verdict) -> list[Reading]:
        whole = not self.spoilt and len(OPENING) <= self._shown == len(self._cards)
        readings: list[Reading] = [verdict] if whole else self.doubt("out_of_order")
        self.forget()
        return readings

    def doubt(self, cause: Literal["messages_lost", "out_of_order", "unknown_message"]) -> list[Reading]:
        already_told, self.spoilt = self.spoilt, True
        return [] if already_told else [Doubt(cause)]

    def cut_short(self) -> list[Reading]:
        """Something else has begun, so any hand that is still open will never end."""
        readings = self.doubt("out_of_order") if self.is_open else []
        self.forget()
        return readings

    def forget(self) -> None:
        self._cards, self._shown, self.spoilt = {}, 0, False

    def _show(self) -> list[Reading]:
        readings: list[Reading] = []
        for place, card in [*self._cards.items()][self._shown :]:
            if card is None:
                break
            readings.append(Shown(place.side, card))
        self._shown += len(readings)
        return readings
