"""The way out of a hold."""

from typing import Annotated

from pydantic import Field

from controller.core.actors import SUPERVISOR, Actor
from controller.core.commands import Call, Reason, table_as
from controller.core.table import AnyTable
from controller.games.baccarat.announced.table import AnnouncedTable


class EnterHand(Call):
    """Baccarat: enters all the cards of a hand that is held in doubt, in the order dealt, and settles it."""

    path, roles = "table/hand", (SUPERVISOR,)
    cards: Annotated[list[Annotated[str, Field(max_length=8)]], Field(max_length=12)]
    reason: Reason

    def act(self, table: AnyTable, by: Actor) -> None:
        table_as(AnnouncedTable, table).enter_hand(by, self.cards, self.reason)
