"""Checks that each card could have come from the shoe, and who vouched for each hand that was paid."""

from typing import Any

from controller.core.events import Event, Result, RoundOpened
from controller.core.round.audit import expect, require
from controller.games.cards import events
from controller.games.cards.deck import parse_card
from controller.games.cards.state import CardState, HandPhase


def audit_cards(state: CardState[Any], event: Event) -> None:
    match event:
        case events.CardDealt(card=card) | events.CardBurnt(evidence={"card": str(card)}):
            require(state.shoe_holds(parse_card(card)), f"draws one {card} too many")
            burnt = isinstance(event, events.CardBurnt)
            require(burnt == bool(state.burns_due), "burns a card that was due in the hand, or the reverse")
        case events.HandRead():
            require(state.hand_is_complete, "asks the croupier to confirm a hand that is not complete")
        case events.HandConfirmed():
            require(event.by, "names nobody who confirmed the hand")
            require(not state.doubt, "confirms a hand that was held for a supervisor")
            expect("cards", event.cards, state.cards)
        case events.HandEntered():
            require(state.doubt, "enters a hand that was not held")
            require(event.by and event.reason, "names nobody, or no reason")
            require(event.cards and state.can_have_dealt(event.cards), "has cards that the shoe cannot hold")
            in_time = not state.has_stakes or state.bets_came_before(event.cards)
            require(in_time, "enters a hand whose first card was not heard")
        case RoundOpened():
            require(not state.clear_due, "opens a round while a void hand's cards are out")
        case Result():
            vouched_for = state.phase == HandPhase.CONFIRMED or state.settings.confirm == "auto"
            require(vouched_for, "pays a hand that nobody confirmed")
            require(state.hand_is_complete, "ends a hand that is not complete")
            expect("result", event.result, state.outcome)
