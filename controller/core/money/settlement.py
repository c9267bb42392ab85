"""The one way to work out a player's payout. Play, `verify`, corrections and `odds` all use it."""

from collections.abc import Iterable
from typing import NamedTuple

from controller.core.events import Amounts, HeldStake, Outcome, RoundSettled
from controller.core.money.book import Book
from controller.core.money.rules import FORFEITED, FREED, HELD, LOSES, AnyRules, PayoutRule


class Settlement(NamedTuple):
    payouts: Amounts  # stakes included
    held: list[HeldStake]  # over to later rounds


def settle(rules: AnyRules, book: Book, outcome: Outcome, number: int) -> Settlement:
    """What the bets of round `number` come to."""
    payouts: Amounts = {}
    held: list[HeldStake] = []
    for position, totals in book.totals.items():
        choices = book.choices[position]
        payout_rule = {
            choice: rules.payout_rule(position, outcome, choice) for choice in {None, *choices.values()}
        }
        if all(each is LOSES for each in payout_rule.values()):
            continue
        for player, total in totals.items():
            own = payout_rule[choices.get(player)]
            if own is HELD:
                held.append({"player": player, "on": position, "amount": total, "round": number})
            elif paid := own.paid_on(total):
                payouts[player] = payouts.get(player, 0) + paid
    return Settlement(payouts, in_order(held))


def held_stake_outcome(rules: AnyRules, position: str, outcome: Outcome) -> PayoutRule:
    """What an outcome does to a stake that is held from an earlier round."""
    if rules.keeps_held_stakes(outcome):
        return HELD
    return FREED if rules.frees(position, outcome) else FORFEITED


def round_settled(
    rules: AnyRules, book: Book, outcome: Outcome, held: list[HeldStake], number: int, staked: int
) -> RoundSettled:
    """Settles the round's own bets, and the stakes that were `held` when it began."""
    settlement = settle(rules, book, outcome, number)
    return RoundSettled(
        result=outcome,
        staked=staked,
        paid=sum(settlement.payouts.values()),
        payouts=settlement.payouts,
        held=settlement.held,
        freed=[stake for stake in held if held_stake_outcome(rules, stake["on"], outcome) is FREED],
        forfeited=[stake for stake in held if held_stake_outcome(rules, stake["on"], outcome) is FORFEITED],
    )


def by_player(stakes: Iterable[HeldStake], payout_rule: PayoutRule = FREED) -> Amounts:
    """What held stakes come to on these terms. By default that is their whole amount."""
    amounts: Amounts = {}
    for stake in stakes:
        amounts[stake["player"]] = amounts.get(stake["player"], 0) + payout_rule.paid_on(stake["amount"])
    return amounts


def in_order(stakes: Iterable[HeldStake]) -> list[HeldStake]:
    return sorted(stakes, key=lambda stake: (stake["round"], stake["player"], stake["on"]))
