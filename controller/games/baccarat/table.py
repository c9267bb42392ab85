"""Baccarat's procedure. Nobody chooses anything, so the table only says where each card belongs."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from controller.games.baccarat.announced.table import AnnouncedTable, AnnouncedView
from controller.games.baccarat.hand import Side, deal, total
from controller.games.baccarat.state import BaccaratState
from controller.games.cards.table import ShoeView


class HandsView(TypedDict):
    player: list[str]
    banker: list[str]
    player_total: int
    banker_total: int


class BaccaratView(ShoeView):
    hands: HandsView
    next_card: Annotated[Side | None, Field(description="Whose it is after any burns, if that is known.")]
    extra_cards: Annotated[int, Field(description="How many were drawn after the hand was over.")]
    roads_version: Annotated[int, Field(description="When it changes, so has `GET /v1/roads`.")]
    announced: Annotated[AnnouncedView | None, Field(description="From an Angel Eye shoe; otherwise null.")]


class BaccaratTable(AnnouncedTable[BaccaratState]):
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
            "extra_cards": state.extra_cards,
            "roads_version": state.roads_version,
            "announced": self.announced_view(),
        }
