"""What each single bet of a round gets back. Statements and transfers both come from here."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from controller.core.events import Outcome
from controller.core.money.history import History, held_stake_outcome_since
from controller.core.money.rules import HELD, AnyRules, PayoutRule, cost_of
from controller.core.money.settlement import held_stake_outcome

HeldRule = Callable[[str], PayoutRule]  # what becomes of a stake that is held on a position
Totals = dict[tuple[str, str], int]  # by player and position


class UnitPayout(NamedTuple):
    """What one wager with one choice comes to, for each unit of its stake."""

    status: str
    cost: int
    returns: int  # from the positions that pay whole multiples
    rounded: list[tuple[str, int, PayoutRule]]  # the other positions, each with its chips


class BetPayouts:
    """Shares out each player's payout among their bets, which must be asked for in the order taken."""

    def __init__(self, rules: AnyRules, outcome: Outcome | None, if_held: HeldRule = lambda on: HELD) -> None:
        """No outcome is a void round."""
        self._rules, self._outcome, self._if_held = rules, outcome, if_held
        self._unit_payouts: dict[tuple[str, str | None], UnitPayout] = {}
        self.totals: Totals = {}  # of the bets so far, where a payout is rounded

    def of(self, player: str, on: str, stake: int, choice: str | None) -> tuple[str, int, int]:
        """The next bet's status, all that it cost, and all that it gets back."""
        status, cost, returns, rounded = self._unit_payouts.get((on, choice)) or self._work_out(on, choice)
        paid = stake * returns
        for position, chips, payout_rule in rounded:
            before = self.totals.get((player, position), 0)
            self.totals[player, position] = before + stake * chips
            paid += share(payout_rule, before, stake * chips)
        return status, stake * cost, paid

    def _work_out(self, on: str, choice: str | None) -> UnitPayout:
        wager = self._rules.known_wager(on)
        cost = wager.chip_count + cost_of(choice, wager.chip_count)
        if self._outcome is None:
            unit_payout = UnitPayout("void", cost, cost, [])
        else:
            applied, returns, rounded = [], 0, []
            for position, chips in wager.chips:
                at_first = self._rules.payout_rule(position, self._outcome, choice)
                applied.append(payout_rule := self._if_held(position) if at_first is HELD else at_first)
                if at_first is HELD or payout_rule.returns.denominator != 1:  # a held stake may be halved
                    rounded.append((position, chips, payout_rule))
                else:
                    returns += payout_rule.paid_on(chips)
            unit_payout = UnitPayout(
                max(applied, key=lambda each: each.returns).status, cost, returns, rounded
            )
        self._unit_payouts[on, choice] = unit_payout
        return unit_payout


def share(payout_rule: PayoutRule, before: int, amount: int) -> int:
    """A player's total on a position is rounded once, so a bet gets what it adds to the payout on that."""
    return payout_rule.paid_on(before + amount) - payout_rule.paid_on(before)


def held_rule(history: History, rules: AnyRules, number: int, outcome: Outcome | None) -> HeldRule:
    """What a stake that is held on a position has come to by now, had that round ended so."""

    @cache
    def payout_rule(position: str) -> PayoutRule:
        then = held_stake_outcome(rules, position, outcome) if outcome else HELD
        return held_stake_outcome_since(history, rules, number, position) if then is HELD else then

    return payout_rule
