"""The steps of an announced hand, and what it adds to the table's state."""

from abc import ABC
from typing import Any

from controller.core.events import Event, RoundOpened
from controller.core.round.machine import Step
from controller.games.baccarat.angel_eye import events
from controller.games.baccarat.hand import Side, deal
from controller.games.baccarat.settings import BaccaratSettings
from controller.games.cards.events import CardDealt, Shuffled
from controller.games.cards.state import CardState

ANNOUNCED_STEPS = (
    Step(events.CardDrawn, "no_more_bets", "dealing"),
    Step(events.CardDrawn, "dealing", None),
    Step(events.ShoeVerdict, "dealing", None),
)


class AngelEyeState(CardState[BaccaratSettings], ABC):
    SNAPSHOT_FIELDS = (*CardState.SNAPSHOT_FIELDS, "first_card_exposed")

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.first_card_exposed = False  # of the next hand to begin
        self._clear_hand()

    def _clear_hand(self) -> None:
        self.sides: list[Side] = []  # where the shoe put each card, shown or not
        self.verdict: events.ShoeVerdict | None = None

    @property
    def next_card(self) -> Side | None:
        """Whose it is. After four cards that lie face down, only the shoe knows."""
        if not self.takes_cards:
            return None
        if len(self.sides) <= len(self.cards):
            return deal(self.cards).next_card
        return None if len(self.sides) >= 4 else "banker" if len(self.sides) % 2 else "player"

    def bets_came_before(self, hand: list[str]) -> bool:
        """The shoe gives each card's place, so a hand that it was heard to begin began with that card."""
        return bool(self.sides) or super().bets_came_before(hand)

    def apply(self, event: Event) -> None:
        super().apply(event)
        match event:
            case RoundOpened():
                self._clear_hand()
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
            case events.OverdrawWithdrawn() | Shuffled():
                self.first_card_exposed = False
            case events.BurnWaived():
                self.shuffle_burns = 0
