"""Red Dog's procedure: two cards, the players' choice, and a third."""

from controller.games.cards.state import CardState
from controller.games.cards.table import CardTable, ShoeView
from controller.games.red_dog.rules import is_complete, spread
from controller.games.red_dog.settings import RedDogSettings


class RedDogState(CardState[RedDogSettings]):
    @property
    def hand_is_complete(self) -> bool:
        return is_complete(self.cards)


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
