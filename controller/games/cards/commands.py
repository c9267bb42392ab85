"""What people say at a shoe."""

from typing import Annotated, Literal

from msgspec import Meta

from controller.core.actors import SUPERVISOR, Actor
from controller.core.commands.base import MAX_INTEGER, CommandReply, Reason, RoundCommand
from controller.core.commands.staff import MAX_CARDS_STATED, Cards
from controller.core.refusal import Refusal
from controller.games.cards.deck import parse_card
from controller.games.cards.table import AnyCardTable

Card = Annotated[str, Meta(max_length=8)]
Draw = Annotated[
    int, Meta(ge=0, le=MAX_INTEGER, description="The card that is meant, as `GET /v1/table` numbered it.")
]


class DrawCommand(RoundCommand):
    """A call about one card. If it names its draw, a late copy cannot reach the next card."""

    def check_current(self, table: AnyCardTable) -> None:
        super().check_current(table)
        if getattr(self, "draw", None) not in (None, table.state.draw):
            raise Refusal("stale_card", "The shoe has moved on since then. Look at the cards again.")


class HandCompared(CommandReply):
    status: Literal["confirmed", "disputed"]


class ConfirmHand(RoundCommand, kw_only=True):
    """Cards: gives the cards on the table, in the order dealt. If others were read, a supervisor decides."""

    path = "table/confirm"
    cards: Annotated[list[Card], Meta(max_length=MAX_CARDS_STATED)]

    def __post_init__(self) -> None:
        self.cards = [parse_card(card) for card in self.cards]

    def act(self, table: AnyCardTable, by: Actor) -> None:
        table.confirm_hand(by, self.cards, self.reason)

    def perform(self, table: AnyCardTable, by: Actor) -> HandCompared:
        done = super().perform(table, by)
        return {**done, "status": "confirmed" if table.state.result else "disputed"}


class CardsDiffer(RoundCommand):
    """Cards: at any moment of a hand, calls a supervisor because the cards are not those that were read."""

    path = "table/cards-differ"

    def act(self, table: AnyCardTable, by: Actor) -> None:
        table.dispute("cards_differ", by, self.reason)


class EnterHand(RoundCommand, kw_only=True):
    """Cards: enters all the cards of a disputed hand, in the order dealt, and settles it."""

    path, roles = "table/hand", (SUPERVISOR,)
    cards: Cards
    reason: Reason

    def act(self, table: AnyCardTable, by: Actor) -> None:
        table.enter_hand(by, self.cards, self.reason)


class ClearCards(RoundCommand):
    """Cards: a void hand's cards have been cleared away, so the next round may open."""

    path = "table/clear"

    def act(self, table: AnyCardTable, by: Actor) -> None:
        table.clear_cards(by)


class EnterCard(DrawCommand, kw_only=True):
    """Cards: enters a card that the shoe cannot read."""

    path, roles = "table/card", (SUPERVISOR,)
    card: Card
    reason: Reason
    draw: Draw | None = None

    def __post_init__(self) -> None:
        self.card = parse_card(self.card)

    def act(self, table: AnyCardTable, by: Actor) -> None:
        table.dealer.enter_card(by, self.card, self.reason)


class CallUnreadCard(DrawCommand, kw_only=True):
    """Cards: a card came out and the scanner missed it. The hand holds, as for a misread."""

    path = "table/unread-card"
    draw: Draw | None = None

    def act(self, table: AnyCardTable, by: Actor) -> None:
        table.dealer.call_unread(by, self.reason)


class RepeatOrTwin(DrawCommand, kw_only=True):
    """Cards: says whether the last scan was the same card again or its twin from another deck."""

    path = "table/repeat-or-twin"
    answer: Literal["repeat", "twin"]
    draw: Draw | None = None

    def act(self, table: AnyCardTable, by: Actor) -> None:
        table.dealer.answer_query(by, self.answer)


class CallExposedCard(DrawCommand, kw_only=True):
    """Cards: a card was seen before its turn. The next scan burns it."""

    path = "table/exposed-card"
    draw: Draw | None = None

    def act(self, table: AnyCardTable, by: Actor) -> None:
        table.dealer.call_exposed(by, self.reason)


class CallCutCard(RoundCommand):
    """Cards: the cut card is out, so a shuffle follows this hand."""

    path = "table/cut-card"

    def act(self, table: AnyCardTable, by: Actor) -> None:
        table.call_cut_card(by)


class ConfirmShuffle(DrawCommand, kw_only=True):
    """Cards: the whole shoe has been shuffled."""

    path = "table/shuffle"
    draw: Draw | None = None

    def act(self, table: AnyCardTable, by: Actor) -> None:
        table.confirm_shuffle(by)
