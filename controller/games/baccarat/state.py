"""What baccarat adds to a shoe's state: its roads, and what an Angel Eye has said of this hand."""

from typing import Any

from controller.core.events import Event, Outcome, Result, RoundCorrected, RoundOpened
from controller.games.baccarat import events
from controller.games.baccarat.hand import Side, deal
from controller.games.baccarat.roads import RoadHand, played
from controller.games.baccarat.settings import BaccaratSettings
from controller.games.cards.events import CardDealt, Shuffled
from controller.games.cards.state import CardState

# A table that shuffles before every hand has no shoe whose end would clear its roads.
HANDS_ON_ENDLESS_ROADS = 90


class BaccaratState(CardState[BaccaratSettings]):
    SNAPSHOT_FIELDS = (
        *CardState.SNAPSHOT_FIELDS,
        *("first_card_exposed", "shoe_hands", "shoe_from_round", "roads_version"),
    )

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.shoe_hands: list[RoadHand] = []  # oldest first, as they stand after corrections
        self.shoe_from_round = 1
        self.roads_version = 0  # goes up whenever those hands change
        # With a scanner, these three stay empty.
        self.first_card_exposed = False  # of the next hand to begin
        self.sides: list[Side] = []  # where the shoe put each card, shown or not
        self.verdict: events.ShoeVerdict | None = None

    @property
    def hand_is_complete(self) -> bool:
        return deal(self.cards).next_card is None

    @property
    def next_card(self) -> Side | None:
        """The side that gets the next card. After four cards that lie face down, only the shoe knows."""
        if not self.takes_cards:
            return None
        if len(self.sides) <= len(self.cards):
            return deal(self.cards).next_card
        return None if len(self.sides) >= 4 else "banker" if len(self.sides) % 2 else "player"

    def bets_came_before(self, hand: list[str]) -> bool:
        """An Angel Eye numbers its cards, so the first one that it reported was the first of the hand."""
        return bool(self.sides) or super().bets_came_before(hand)

    def apply(self, event: Event) -> None:
        super().apply(event)
        match event:
            case RoundOpened():
                self.sides, self.verdict = [], None
            case events.CardDrawn():
                self.first_card_exposed &= bool(self.sides)
                self.sides.append(event.side)
                self.cards_out = True
            case CardDealt() if not self.sides:  # the shoe has been changed for a scanner
                self.first_card_exposed = False
            case events.ShoeVerdict():
                self.verdict = event
            case events.FirstCardExposed():
                self.first_card_exposed = True
            case events.OverdrawWithdrawn():
                self.first_card_exposed = False
            case events.BurnWaived():
                self.shuffle_burns = 0
            case Shuffled():
                self.first_card_exposed = False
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
