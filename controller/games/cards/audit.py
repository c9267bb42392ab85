"""Checks that each card could have come from the shoe, and that each hand follows from its cards."""

from typing import Any

from controller.core.audit import expect, require
from controller.core.events import Event, Result
from controller.games.cards import events
from controller.games.cards.deck import parse_card
from controller.games.cards.state import CardState


def audit_cards(state: CardState[Any], event: Event) -> None:
    match event:
        case events.CardDealt(card=card) | events.CardBurnt(evidence={"card": str(card)}):
            require(state.shoe_holds(parse_card(card)), f"draws one {card} too many")
            burnt = isinstance(event, events.CardBurnt)
            require(burnt == bool(state.burns_due), "burns a card that was due in the hand, or the reverse")
        case Result():
            require(state.hand_is_complete, "ends a hand that is not complete")
            expect("result", event.result, state.rules.outcome(state.so_far))
