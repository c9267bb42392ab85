"""What Red Dog adds to a card table: the spread, and the players' choice after two cards."""

from controller.core.events import DecisionsClosed, Event, Outcome, RoundOpened
from controller.core.money.rules import RAISE
from controller.games.cards.deck import rank
from controller.games.cards.events import HandEntered
from controller.games.cards.state import CardState
from controller.games.cards.table import CardTable, ShoeView
from controller.games.red_dog.rules import is_complete, spread
from controller.games.red_dog.settings import RedDogSettings


class RedDogState(CardState[RedDogSettings]):
    decided_in_turn = False  # deciding was over before the croupier was told to draw
    raises_returned = False

    @property
    def hand_is_complete(self) -> bool:
        return is_complete(self.cards)

    @property
    def outcome(self) -> Outcome:
        return super().outcome | ({"raises_returned": True} if self.raises_returned else {})

    def apply(self, event: Event) -> None:
        match event:
            case RoundOpened():
                self.raises_returned = False
            case DecisionsClosed():
                self.decided_in_turn = event.cause in ("timer", "all_decided")
            case HandEntered() if RAISE in self.book.choices["ante"].values():
                self.raises_returned = not self._raises_were_fair(event.cards)
        super().apply(event)  # last, because an entered hand replaces the cards that were read

    def _raises_were_fair(self, hand: list[str]) -> bool:
        """True if players were shown the true spread, and the third card of `hand` was not yet out."""
        same_spread = [*map(rank, self.cards[:2])] == [*map(rank, hand[:2])]
        return same_spread and (self.decided_in_turn or self.cards[2:] == hand[2:])


class SpreadView(ShoeView):
    spread: int | None


class RedDogTable(CardTable[RedDogState]):
    def hand_goes_on(self) -> None:
        if len(self.state.cards) == 2 and not self.offer_choices():
            self.close_decisions("no_choice")

    def view(self) -> SpreadView:
        shoe = super().view()
        cards = shoe["cards"]
        return {**shoe, "spread": spread(cards) if len(cards) >= 2 and spread(cards) > 0 else None}
