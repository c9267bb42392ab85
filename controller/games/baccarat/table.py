"""What baccarat adds to a card table: a choice of dealer, and the side to which each card belongs."""

from typing import Annotated, TypedDict

from msgspec import Meta

from controller.games.baccarat.angel_eye.dealer import AngelEyeDealer, AngelEyeView
from controller.games.baccarat.hand import Side, deal, total
from controller.games.baccarat.state import BaccaratState
from controller.games.cards.dealer import Dealer
from controller.games.cards.table import CardTable, ShoeView
from drivers.decoder import HandDecoder


class HandsView(TypedDict):
    player: list[str]
    banker: list[str]
    player_total: int
    banker_total: int


class BaccaratView(ShoeView):
    hands: HandsView
    next_card: Annotated[Side | None, Meta(description="Whose it is after any burns, if that is known.")]
    roads_version: Annotated[int, Meta(description="When it changes, so has `GET /v1/roads`.")]
    announced: Annotated[AngelEyeView | None, Meta(description="From an Angel Eye shoe; otherwise null.")]


class BaccaratTable(CardTable[BaccaratState]):
    def new_dealer(self) -> Dealer:
        if isinstance(self.device.decoder, HandDecoder):
            return AngelEyeDealer(self, self.state, self.device)
        return super().new_dealer()

    def _open_round(self) -> None:
        super()._open_round()
        if self.state.first_card_exposed:
            self.end_play("first_card_exposed")

    def view(self) -> BaccaratView:
        shoe, state = super().view(), self.state
        hands = deal(shoe["cards"])
        return {
            **shoe,
            "hands": {
                "player": [*hands.player],
                "banker": [*hands.banker],
                "player_total": total(hands.player),
                "banker_total": total(hands.banker),
            },
            "next_card": state.next_card,
            "roads_version": state.roads_version,
            "announced": self.dealer.view(),
        }
