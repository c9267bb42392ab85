"""The steps of an announced hand, and what it adds to the table's state."""

from abc import ABC
from collections import Counter
from typing import Any

from controller.core.events import BetsClosed, Event, RoundOpened, RoundVoid
from controller.core.phases import Step
from controller.games.baccarat.announced import events
from controller.games.baccarat.hand import Side, deal
from controller.games.baccarat.settings import BaccaratSettings
from controller.games.cards.events import CardDealt, Shuffled
from controller.games.cards.state import CardState

ANNOUNCED_STEPS = (
    Step(events.CardDrawn, "no_more_bets", "dealing"),
    Step(events.CardDrawn, "dealing", None),
    Step(events.ShoeVerdict, "dealing", None),
    Step(events.HandHeld, "no_more_bets dealing", "confirming"),
    Step(events.HandEntered, "confirming", "dealing"),
    Step(RoundVoid, "confirming", "waiting"),
)


class AnnouncedState(CardState[BaccaratSettings], ABC):
    LASTING = (*CardState.LASTING, "first_card_exposed")

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.first_card_exposed = False  # of the next hand to begin
        self._clear_hand()

    def _clear_hand(self) -> None:
        self.sides: list[Side] = []  # where the shoe put each card, shown or not
        self.verdict: events.ShoeVerdict | None = None
        self.doubt: str | None = None  # why the hand is held, or was
        self.took_no_bets = False

    @property
    def next_card(self) -> Side | None:
        """Whose it is. After four cards that lie face down, only the shoe knows."""
        if not self.in_round or self.doubt:
            return None
        if len(self.sides) <= len(self.cards):
            return deal(self.cards).next_card
        return None if len(self.sides) >= 4 else "banker" if len(self.sides) % 2 else "player"

    def copies_with(self, hand: list[str]) -> dict[str, int]:
        """What has come out since the shuffle, if this round's cards were these."""
        return dict(Counter(self.drawn) - Counter(self.cards) + Counter(hand))

    def can_have_dealt(self, hand: list[str]) -> bool:
        return max(self.copies_with(hand).values()) <= self.settings.decks

    def apply(self, event: Event) -> None:
        super().apply(event)
        match event:
            case RoundOpened():
                self._clear_hand()
            case BetsClosed():
                self.took_no_bets = event.cause == "first_card_exposed"
            case events.CardDrawn():
                self.first_card_exposed &= bool(self.sides)
                self.sides.append(event.side)
            case CardDealt() if not self.sides:  # the shoe has been changed for a scanner
                self.first_card_exposed = False
            case events.ShoeVerdict():
                self.verdict = event
            case events.HandHeld():
                self.doubt = event.cause
            case events.HandEntered():
                self.drawn, self.cards = self.copies_with(event.cards), event.cards
            case events.FirstCardExposed():
                self.first_card_exposed = True
            case events.OverdrawWithdrawn() | Shuffled():
                self.first_card_exposed = False
            case events.BurnWaived():
                self.shuffle_burns = 0
