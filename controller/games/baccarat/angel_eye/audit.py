"""Checks that an announced hand was paid only on the shoe's agreement or a supervisor's word."""

from controller.core.events import BetsAccepted, Event, Result
from controller.core.round.audit import expect, require
from controller.games.baccarat import events
from controller.games.baccarat.angel_eye.opinion import doubt_about
from controller.games.baccarat.state import BaccaratState
from controller.games.cards.audit import audit_cards
from controller.games.cards.events import CardDealt


def audit_hand(state: BaccaratState, event: Event) -> None:
    audit_cards(state, event)
    match event:
        case BetsAccepted():
            require(not state.first_card_exposed, "takes bets on a hand whose first card may have been seen")
        case events.CardDrawn():
            require(not (event.carried and state.has_stakes), "carries a card into a hand that has bets")
            require(len(state.cards) <= len(state.sides), "mixes the shoe's cards with others")
        case CardDealt() if state.sides:
            require(len(state.cards) < len(state.sides), "deals a card that the shoe did not draw")
        case events.ShoeVerdict():
            require(state.verdict is None, "gives the shoe a second verdict")
        case events.BurnWaived():
            expect("burns", event.burns, state.shuffle_burns)
        case Result() if state.sides and not state.doubt:  # the only way on from a doubt is a supervisor's
            verdict = state.verdict
            agrees = verdict and not doubt_about(state.sides, state.cards, verdict)
            require(agrees, "ends a hand without the shoe's agreement")
