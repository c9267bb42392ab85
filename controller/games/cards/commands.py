"""What people say at a shoe."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from controller.core.actors import SUPERVISOR, Actor
from controller.core.commands import Call, Reason, table_as
from controller.core.table import AnyTable
from controller.games.cards.deck import parse_card
from controller.games.cards.table import CardTable


def _at_shoe(table: AnyTable) -> CardTable[Any]:
    return table_as(CardTable, table)


class EnterCard(Call):
    """Cards: enters a card that the shoe cannot read."""

    path, roles = "table/card", (SUPERVISOR,)
    card: Annotated[str, Field(max_length=8), AfterValidator(parse_card)]
    reason: Reason

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table).enter_card(by, self.card, self.reason)


class CallUnreadCard(Call):
    """Cards: a card came out and the scanner missed it. The hand holds, as for a misread."""

    path = "table/unread-card"

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table).call_unread(by, self.reason)


class RepeatOrTwin(Call):
    """Cards: says whether the last scan was the same card again or its twin from another deck."""

    path = "table/repeat-or-twin"
    answer: Literal["repeat", "twin"]

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table).answer_query(by, self.answer)


class CallExposedCard(Call):
    """Cards: a card was seen before its turn. The next scan burns it."""

    path = "table/exposed-card"

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table).call_exposed(by, self.reason)


class CallCutCard(Call):
    """Cards: the cut card is out, so a shuffle follows this hand."""

    path = "table/cut-card"

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table).call_cut_card(by)


class ConfirmShuffle(Call):
    """Cards: the whole shoe has been shuffled."""

    path = "table/shuffle"

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table).confirm_shuffle(by)


CARD_COMMANDS = (EnterCard, CallUnreadCard, RepeatOrTwin, CallExposedCard, CallCutCard, ConfirmShuffle)
