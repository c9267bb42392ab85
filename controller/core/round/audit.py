"""Judges a record's money again, from the state before it and under the rules then in force."""

from controller.core import events
from controller.core.audience import declared_fields
from controller.core.events import Event
from controller.core.money import corrections
from controller.core.money.history import History
from controller.core.money.rules import HALF_BACK, cost_of
from controller.core.money.settlement import by_player, round_settled
from controller.core.round.betting import Batch
from controller.core.round.state import AnyState
from controller.core.settings import HouseRules

_ENVELOPE = {field.attribute for field in declared_fields(Event)}


class AuditError(Exception):
    """A record is not what the rules give."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise AuditError(problem)


def expect(name: str, recorded: object, right: object) -> None:
    if recorded != right:
        raise AuditError(f"has {name} {recorded!r:.200} where the rules give {right!r:.200}")


def audit_money(state: AnyState, event: Event, history: History) -> None:
    if not isinstance(event, events.RoundCorrected):
        expect("round", event.round, state.round + isinstance(event, events.RoundOpened))
    match event:
        case events.Configured():
            expect("game", event.rules["game"], state.house.game)
            expect("currency", event.rules["currency"], state.house.currency)
            if state.house.currency_digits is not None:
                expect("decimals", HouseRules.read(event.rules).currency_digits, state.house.currency_digits)
            expect("wallet", HouseRules.read(event.rules).wallet, state.house.wallet)
        case events.BoughtIn() | events.CashedOut() if not state.holds_balances:
            raise AuditError("moves a balance at a table that holds none")
        case events.BoughtIn():
            require(event.amount > 0, "buys in for no positive amount")
        case events.CashedOut():
            expect("amount", event.amount, max(0, state.ledger.balance("free", event.player)))
        case events.RoundHandedOver():
            expect("croupier", event.croupier, state.croupier)
        case events.BetsAccepted():
            batch = Batch(state)
            for bet in event.bets:
                require(bet["stake"] > 0, f"takes bet {bet['id']!r} for no positive stake")
                reason = batch.offer(bet["player"], state.rules.known_wager(bet["on"]), bet["stake"])
                require(not reason, f"takes bet {bet['id']!r}, which the rules refuse: {reason}")
        case events.BetWithdrawn():
            on, stake = state.book.bets[event.player][event.bet]
            expect("on", event.on, on)
            expect("amount", event.amount, stake * state.rules.known_wager(on).chip_count)
        case events.Decided():
            _audit_decision(state, event)
        case events.RoundSettled():
            staked = sum(state.book.stakes().values())
            _same(
                event,
                round_settled(state.rules, state.book, state.result or {}, state.held, state.round, staked),
            )
        case events.RoundVoid():
            expect("payouts", event.payouts, state.book.stakes())
            expect("paid", event.paid, sum(event.payouts.values()))
        case events.TableClosed():
            expect("payouts", event.payouts, by_player(state.held, HALF_BACK))
        case events.RoundCorrected():
            require(event.by and event.reason, "names nobody, or no reason")
            figures = corrections.work_out(history, event.round, event.result)
            _same(event, figures.event(state.held, event.by, event.reason))


def _audit_decision(state: AnyState, event: events.Decided) -> None:
    total = state.book.total(event.on, event.player)
    require(
        total and event.choice in state.rules.choices(event.on, state.known_outcome),
        "makes a choice not on offer",
    )
    require(event.player not in state.book.choices[event.on], "makes a second choice")
    expect("amount", event.amount, total)
    expect("cost", event.cost, cost_of(event.choice, total))
    free = max(0, state.ledger.balance("free", event.player))
    require(event.cost <= free or not state.holds_balances, "raises beyond the balance")


def _same(recorded: Event, right: Event) -> None:
    for field in declared_fields(type(right)):
        if field.attribute not in _ENVELOPE:
            expect(field.name, getattr(recorded, field.attribute), getattr(right, field.attribute))
