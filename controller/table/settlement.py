"""The one piece of code that settles. Live play, corrections, `verify` and `odds` all call it."""

from collections.abc import Iterable
from typing import TypedDict

from controller.games.roulette import frees, is_zero
from controller.games.rules import HALF_BACK, LOSES, Outcome, Rules
from controller.table.book import Book


class PrisonStake(TypedDict):
    player: str
    on: str
    amount: int
    round: int  # in which it was placed


class Settlement(TypedDict):
    payouts: dict[str, int]  # for this round's bets, stakes included
    imprisoned: list[PrisonStake]
    freed: list[PrisonStake]
    forfeited: list[PrisonStake]


def settle(rules: Rules, book: Book, outcome: Outcome, prison: list[PrisonStake], number: int) -> Settlement:
    """Settles round `number`, and the stakes that were in prison when it began."""
    payouts: dict[str, int] = {}
    imprisoned: list[PrisonStake] = []
    for position, totals in book.totals.items():
        choices = book.choices[position]
        terms = {choice: rules.terms(position, outcome, choice) for choice in {None, *choices.values()}}
        if all(each == LOSES for each in terms.values()):
            continue
        for player, total in totals.items():
            own = terms[choices.get(player)]
            if own.imprisoned:
                imprisoned.append({"player": player, "on": position, "amount": total, "round": number})
            elif paid := own.paid_on(total):
                payouts[player] = payouts.get(player, 0) + paid
    judged = [] if is_zero(outcome) else prison
    return {
        "payouts": payouts,
        "imprisoned": in_order(imprisoned),
        "freed": [stake for stake in judged if frees(stake["on"], outcome)],
        "forfeited": [stake for stake in judged if not frees(stake["on"], outcome)],
    }


def halves(prison: Iterable[PrisonStake]) -> dict[str, int]:
    """What closing the table gives each player back."""
    return by_player({**stake, "amount": HALF_BACK.paid_on(stake["amount"])} for stake in prison)


def by_player(stakes: Iterable[PrisonStake]) -> dict[str, int]:
    amounts: dict[str, int] = {}
    for stake in stakes:
        amounts[stake["player"]] = amounts.get(stake["player"], 0) + stake["amount"]
    return amounts


def in_order(stakes: Iterable[PrisonStake]) -> list[PrisonStake]:
    return sorted(stakes, key=lambda stake: (stake["round"], stake["player"], stake["on"]))
