"""Exact house edges, found by settling every outcome."""

from fractions import Fraction
from math import lcm

from controller.core.events import HeldStake, Outcome
from controller.core.money.book import Book
from controller.core.money.rules import HELD, AnyRules, Wager
from controller.core.money.settlement import held_stake_outcome, settle

_PLAYER = "player"
_STAKE = lcm(*range(1, 21))  # so that no half or commission leaves an odd unit

Chances = list[tuple[Outcome, Fraction]]


def house_edges(rules: AnyRules) -> dict[str, Fraction]:
    """For each kind of bet, the edge on its opening stake against a player who always chooses best."""
    return {kind: house_edge(rules, wager) for kind, wager in rules.typical_wagers().items()}


def house_edge(rules: AnyRules, wager: Wager) -> Fraction:
    gain = Fraction(0)
    for chances in rules.chances():
        seen = rules.seen_when_choosing(chances[0][0])
        choices = rules.choices(wager.name, seen) if wager.chip_count == 1 else ()
        gain += max(_expected_gain(rules, wager, choice, chances) for choice in choices or (None,))
    return -gain / (_STAKE * wager.chip_count)


def _expected_gain(rules: AnyRules, wager: Wager, choice: str | None, chances: Chances) -> Fraction:
    book = Book()
    book.add("bet", _PLAYER, wager, _STAKE)
    if choice:
        book.choices[wager.name][_PLAYER] = choice
    gain = Fraction(0)
    for outcome, chance in chances:
        payouts, held = settle(rules, book, outcome, 1)
        back = payouts.get(_PLAYER, 0) + sum(_worth(rules, stake) for stake in held)
        gain += chance * (back - book.stakes()[_PLAYER])
    return gain


def _worth(rules: AnyRules, stake: HeldStake) -> Fraction:
    """Outcomes that keep it held change nothing, so only the others are weighed."""
    fates = [
        (held_stake_outcome(rules, stake["on"], outcome), chance)
        for each in rules.chances()
        for outcome, chance in each
    ]
    deciding = [(payout_rule, chance) for payout_rule, chance in fates if payout_rule is not HELD]
    paid = sum(chance * payout_rule.paid_on(stake["amount"]) for payout_rule, chance in deciding)
    return Fraction(paid) / sum(chance for _, chance in deciding)
