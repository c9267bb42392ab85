"""What people say at a shoe."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from controller.core.actors import SUPERVISOR, Actor
from controller.core.commands.base import MAX_INTEGER, CommandReply, Reason, RoundCommand, table_as
from controller.core.commands.staff import MAX_CARDS_STATED, Cards
from controller.core.refusal import Refusal
from controller.core.round.table import AnyTable
from controller.games.cards.deck import parse_card
from controller.games.cards.table import CardTable

Card = Annotated[str, Field(max_length=8), AfterValidator(parse_card)]
Draw = Annotated[
    int, Field(ge=0, le=MAX_INTEGER, description="The card that is meant, as `GET /v1/table` numbered it.")
]


def _at_shoe(table: AnyTable, draw: int | None = None) -> CardTable[Any]:
    """A call that names its draw cannot reach the next card."""
    shoe = table_as(CardTable, table)
    if draw not in (None, shoe.state.draw):
        raise Refusal("stale_card", "The shoe has moved on since then. Look at the cards again.")
    return shoe


class HandCompared(CommandReply):
    status: Literal["confirmed", "disputed"]


class ConfirmHand(RoundCommand):
    """Cards: gives the cards on the table, in the order dealt. If others were read, a supervisor decides."""

    path = "table/confirm"
    cards: Annotated[list[Card], Field(max_length=MAX_CARDS_STATED)]

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table).confirm_hand(by, self.cards, self.reason)

    def perform(self, table: AnyTable, by: Actor) -> HandCompared:
        done = super().perform(table, by)
        return {**done, "status": "confirmed" if table.state.result else "disputed"}


class CardsDiffer(RoundCommand):
    """Cards: at any moment of a hand, calls a supervisor because the cards are not those that were read."""

    path = "table/cards-differ"

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table).dispute("cards_differ", by, self.reason)


class EnterHand(RoundCommand):
    """Cards: enters all the cards of a disputed hand, in the order dealt, and settles it."""

    path, roles = "table/hand", (SUPERVISOR,)
    cards: Cards
    reason: Reason

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table).enter_hand(by, self.cards, self.reason)


class ClearCards(RoundCommand):
    """Cards: a void hand's cards have been cleared away, so the next round may open."""

    path = "table/clear"

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table).clear_cards(by)


class EnterCard(RoundCommand):
    """Cards: enters a card that the shoe cannot read."""

    path, roles = "table/card", (SUPERVISOR,)
    card: Card
    reason: Reason
    draw: Draw | None = None

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table, self.draw).dealer.enter_card(by, self.card, self.reason)


class CallUnreadCard(RoundCommand):
    """Cards: a card came out and the scanner missed it. The hand holds, as for a misread."""

    path = "table/unread-card"
    draw: Draw | None = None

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table, self.draw).dealer.call_unread(by, self.reason)


class RepeatOrTwin(RoundCommand):
    """Cards: says whether the last scan was the same card again or its twin from another deck."""

    path = "table/repeat-or-twin"
    answer: Literal["repeat", "twin"]
    draw: Draw | None = None

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table, self.draw).dealer.answer_query(by, self.answer)


class CallExposedCard(RoundCommand):
    """Cards: a card was seen before its turn. The next scan burns it."""

    path = "table/exposed-card"
    draw: Draw | None = None

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table, self.draw).dealer.call_exposed(by, self.reason)


class CallCutCard(RoundCommand):
    """Cards: the cut card is out, so a shuffle follows this hand."""

    path = "table/cut-card"

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table).call_cut_card(by)


class ConfirmShuffle(RoundCommand):
    """Cards: the whole shoe has been shuffled."""

    path = "table/shuffle"
    draw: Draw | None = None

    def act(self, table: AnyTable, by: Actor) -> None:
        _at_shoe(table, self.draw).confirm_shuffle(by)


CARD_COMMANDS = (
    *(ConfirmHand, CardsDiffer, EnterHand, ClearCards),
    *(EnterCard, CallUnreadCard, RepeatOrTwin, CallExposedCard, CallCutCard, ConfirmShuffle),
)
