"""What people say at a shoe."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from controller.core.actors import SUPERVISOR, Actor
from controller.core.commands import MAX_INTEGER, Call, Reason, table_as
from controller.core.refusal import Refusal
from controller.core.table import AnyTable
from controller.games.cards.deck import parse_card
from controller.games.cards.table import CardTable

Draw = Annotated[
    int, Field(ge=0, le=MAX_INTEGER, description="The card that is meant, as `GET /v1/table` numbered it.")
]


def _at_shoe(table: AnyTable, draw: int | None = None) -> CardTable[Any]:
    """A call that names its draw cannot reach the next card."""
    shoe = table_as(CardTable, table)
    if draw not in (None, shoe.state.draw):
        raise Refusal("stale_card", "The shoe has moved on since then. Look at the cards again.")
    return shoe


class EnterCard(Call):
    """Cards: enters a card that the shoe cannot read."""

    path, roles = "table/card", (SUPERVISOR,)
    card: Annotated[str, Field(max_length=8), AfterValidator(parse_card)]
    reason: Reason
    draw: Draw | None = None

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table, self.draw).enter_card(by, self.card, self.reason)


class CallUnreadCard(Call):
    """Cards: a card came out and the scanner missed it. The hand holds, as for a misread."""

    path = "table/unread-card"
    draw: Draw | None = None

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table, self.draw).call_unread(by, self.reason)


class RepeatOrTwin(Call):
    """Cards: says whether the last scan was the same card again or its twin from another deck."""

    path = "table/repeat-or-twin"
    answer: Literal["repeat", "twin"]
    draw: Draw | None = None

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table, self.draw).answer_query(by, self.answer)


class CallExposedCard(Call):
    """Cards: a card was seen before its turn. The next scan burns it."""

    path = "table/exposed-card"
    draw: Draw | None = None

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table, self.draw).call_exposed(by, self.reason)


class CallCutCard(Call):
    """Cards: the cut card is out, so a shuffle follows this hand."""

    path = "table/cut-card"

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table).call_cut_card(by)


class ConfirmShuffle(Call):
    """Cards: the whole shoe has been shuffled."""

    path = "table/shuffle"
    draw: Draw | None = None

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table, self.draw).confirm_shuffle(by)


CARD_COMMANDS = (EnterCard, CallUnreadCard, RepeatOrTwin, CallExposedCard, CallCutCard, ConfirmShuffle)
