"""What baccarat adds to a shoe's state: the hands that its roads are drawn from."""

from typing import Any

from controller.core.events import Event, Outcome, Result, RoundCorrected
from controller.games.baccarat.angel_eye.state import AngelEyeState
from controller.games.baccarat.hand import deal
from controller.games.baccarat.roads import RoadHand, played
from controller.games.cards.events import Shuffled

# A table that shuffles before every hand has no shoe whose end would clear its roads.
HANDS_ON_ENDLESS_ROADS = 90


class BaccaratState(AngelEyeState):
    SNAPSHOT_FIELDS = (*AngelEyeState.SNAPSHOT_FIELDS, "shoe_hands", "shoe_from_round", "roads_version")

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.shoe_hands: list[RoadHand] = []  # oldest first, as they stand after corrections
        self.shoe_from_round = 1
        self.roads_version = 0  # goes up whenever those hands change

    @property
    def hand_is_complete(self) -> bool:
        return deal(self.cards).next_card is None

    def apply(self, event: Event) -> None:
        super().apply(event)
        match event:
            case Shuffled():
                self._clear_roads(self.round if self.in_round else self.round + 1)
            case Result():
                if self.settings.shuffle == "every_hand" and len(self.shoe_hands) >= HANDS_ON_ENDLESS_ROADS:
                    self._clear_roads(self.round)
                self._put_on_roads(self.round, event.result)
            case RoundCorrected() if event.round >= self.shoe_from_round:
                self._put_on_roads(event.round, event.result)

    def _clear_roads(self, next_round: int) -> None:
        self.shoe_hands, self.shoe_from_round = [], next_round
        self.roads_version += 1

    def _put_on_roads(self, number: int, result: Outcome | None) -> None:
        hands = [hand for hand in self.shoe_hands if hand["round"] != number]
        if result:
            hands.append(played(number, result))
        self.shoe_hands = sorted(hands, key=lambda hand: hand["round"])
        self.roads_version += 1
