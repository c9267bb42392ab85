"""What a shoe adds to the table's state."""

from abc import ABC, abstractmethod
from collections import Counter
from enum import StrEnum
from typing import Any, TypeVar

from controller.core import events as common
from controller.core.events import Event, Outcome
from controller.core.round.machine import Phase
from controller.core.round.state import TableState
from controller.games.cards import events
from controller.games.cards.deck import RANKS, rank
from controller.games.cards.settings import CardSettings

Settings = TypeVar("Settings", bound=CardSettings)

_MOVES_THE_SHOE = (
    *(events.CardDealt, events.CardBurnt, events.Shuffled),
    *(events.TwinQueried, events.TwinAnswered, events.MisreadCleared),
)
_PUTS_A_CARD_OUT = (
    *(events.CardDealt, events.CardMisread, events.CardRefused),
    *(events.TwinQueried, events.HandHeld),
)


class HandPhase(StrEnum):
    DEALING = "dealing"
    DRAWING = "drawing"  # the cards that follow the players' choices
    CONFIRMING = "confirming"
    CONFIRMED = "confirmed"


class CardState(TableState[Settings], ABC):
    SNAPSHOT_FIELDS = (
        *TableState.SNAPSHOT_FIELDS,
        *("cards", "drawn", "shuffle_due", "shuffle_burns", "hand_burns"),
        *("exposed", "last_drawn", "run_in_order", "draw", "extra_cards", "cards_out", "discarded"),
    )

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.cards: list[str] = []
        self.drawn: dict[str, int] = {}  # copies dealt or burnt since the shuffle
        self.in_sight: set[str] = set()  # dealt or burnt in this round
        self.draw = 0  # goes up whenever "the next card" comes to mean another one
        self.shuffle_due = self.settings.shuffle == "cut_card"
        self.shuffle_burns = 0
        self.hand_burns = 0
        self.exposed = False
        self.misread = False
        self.queried: str | None = None  # the card that may be a repeat or a twin
        self.last_drawn: str | None = None
        self.run_in_order = 0  # cards running that followed the one before as in a new deck
        self.extra_cards = 0  # drawn after this round's hand was over or held
        self.cards_out = False  # of a hand that has no result, and nobody has cleared them away
        self.doubt: str | None = None  # why this round's hand is held, or was
        self.bets_closed_by: str | None = None
        self.discarded: str | None = None  # the latest card that counted for nothing, until a hand begins
        self.discarded_before_hand: str | None = None

    @property
    @abstractmethod
    def hand_is_complete(self) -> bool: ...

    @property
    def known_outcome(self) -> Outcome:
        return {"cards": self.cards}

    @property
    def outcome(self) -> Outcome:
        """The result of the hand, which must be complete."""
        return self.rules.outcome(self.known_outcome)

    @property
    def takes_cards(self) -> bool:
        return self.in_round and self.phase != HandPhase.CONFIRMING

    @property
    def disputed(self) -> bool:
        return self.phase == HandPhase.CONFIRMING and self.doubt is not None

    @property
    def clear_due(self) -> bool:
        return self.cards_out and not self.in_round and self.settings.confirm == "croupier"

    @property
    def burns_due(self) -> int:
        return self.shuffle_burns + (self.hand_burns + self.exposed if self.takes_cards else 0)

    def shoe_holds(self, card: str) -> bool:
        return self.drawn.get(card, 0) < self.settings.decks

    def copies_with(self, hand: list[str]) -> dict[str, int]:
        """What has come out since the shuffle, if this round's cards were these."""
        return dict(Counter(self.drawn) - Counter(self.cards) + Counter(hand))

    def can_have_dealt(self, hand: list[str]) -> bool:
        return max(self.copies_with(hand).values()) <= self.settings.decks

    def bets_came_before(self, hand: list[str]) -> bool:
        """True if betting closed no later than the first card of `hand`, which a supervisor gives."""
        read = self.cards
        if not read or read[0] != hand[0] == self.discarded_before_hand:
            return False
        # A first card that was read as another still closed betting. One that was missed left it open.
        only_changed = read[0] not in hand and read[1:2] == hand[1:2]
        return self.bets_closed_by in ("timer", "croupier") or read[0] == hand[0] or only_changed

    def apply(self, event: Event) -> None:
        before = self.settings
        super().apply(event)
        self.draw += isinstance(event, _MOVES_THE_SHOE)
        self.cards_out |= isinstance(event, _PUTS_A_CARD_OUT)
        match event:  # the commonest first, since a replay asks for each record
            case events.CardDealt():
                if not self.cards:
                    self.discarded_before_hand, self.discarded = self.discarded, None
                self.cards = [*self.cards, event.card]
                self._draw(event.card)
            case common.RoundOpened():
                if self.settings.shuffle == "every_hand":
                    self._fresh_shoe()
                self.cards, self.exposed, self.misread, self.queried = [], False, False, None
                self.hand_burns = self.settings.burns_each_hand()
                self.in_sight, self.draw = set(), 0
                self.extra_cards, self.cards_out, self.doubt, self.bets_closed_by = 0, False, None, None
            case common.BetsClosed():
                self.bets_closed_by = event.cause
            case common.Result() | events.CardsCleared():
                self.cards_out = False
            case common.Configured() if (before.decks, before.shuffle) != (
                self.settings.decks,
                self.settings.shuffle,
            ):
                self.shuffle_due = self.settings.shuffle == "cut_card"
            case common.RoundVoid():
                self.misread, self.queried, self.extra_cards = False, None, 0
            case events.HandHeld():
                self.misread, self.queried, self.doubt = False, None, event.cause
            case events.HandEntered():
                self.drawn, self.cards, self.extra_cards = self.copies_with(event.cards), event.cards, 0
            case events.CardDiscarded():
                self.extra_cards += self.phase in (HandPhase.CONFIRMING, Phase.RESULT)
                self.discarded = event.evidence["card"]
            case events.ShuffleDue():
                self.shuffle_due = True
            case events.Shuffled():
                self._fresh_shoe()
                self.run_in_order, self.extra_cards, self.cards_out = 0, 0, False
            case events.CardBurnt():
                self._burn(event.evidence["card"])
            case events.CardExposed():
                self.exposed = True
            case events.CardMisread():
                self.misread = True
            case events.MisreadCleared():
                self.misread = False
            case events.TwinQueried():
                self.queried = event.evidence["card"]
            case events.TwinAnswered():
                self.queried = None

    def _fresh_shoe(self) -> None:
        self.drawn, self.last_drawn, self.shuffle_due = {}, None, False
        self.shuffle_burns = self.settings.burns_after_shuffle(None)

    def _burn(self, card: str) -> None:
        if self.shuffle_burns and not self.drawn:  # the shoe's first card, even if it was exposed
            settings = self.settings
            self.shuffle_burns += settings.burns_after_shuffle(card) - settings.burns_after_shuffle(None)
        if self.exposed and self.in_round:
            self.exposed = False
        elif self.shuffle_burns:
            self.shuffle_burns -= 1
        else:
            self.hand_burns -= 1
        self._draw(card)

    def _draw(self, card: str) -> None:
        self.drawn[card] = self.drawn.get(card, 0) + 1
        self.in_sight.add(card)
        self.misread = False
        if last := self.last_drawn:
            step = (rank(card) - rank(last)) % len(RANKS)
            in_order = card[1] == last[1] and step in (1, len(RANKS) - 1)
            self.run_in_order = self.run_in_order + 1 if in_order else 0
        self.last_drawn = card
