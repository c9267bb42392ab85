"""Exact house edges, found by settling every outcome."""

from fractions import Fraction

from controller.games.roulette import is_zero
from controller.games.rules import Outcome, Rules, Wager
from controller.table.book import Book
from controller.table.settlement import PrisonStake, by_player, settle

_PLAYER = "player"
_STAKE = 2  # even, so that halving leaves no odd unit

Chances = list[tuple[Outcome, Fraction]]


def house_edges(rules: Rules) -> dict[str, Fraction]:
    """For each kind of bet, the edge on its opening stake against a player who always chooses best."""
    # The last of each kind stands for it. Only a complete bet near double zero differs from its kin.
    examples = {
        wager.kind: wager for wager in rules.wagers() if wager.kind != "complete" or "17" in wager.name
    }
    return {kind: house_edge(rules, wager) for kind, wager in examples.items()}


def house_edge(rules: Rules, wager: Wager) -> Fraction:
    gain = Fraction(0)
    for chances in rules.chances():
        seen = rules.seen_when_choosing(chances[0][0])
        choices = rules.choices(wager.name, seen) if wager.chip_count == 1 else ()
        gain += max(_expected_gain(rules, wager, choice, chances) for choice in choices or (None,))
    return -gain / (_STAKE * wager.chip_count)


def _expected_gain(rules: Rules, wager: Wager, choice: str | None, chances: Chances) -> Fraction:
    book = Book()
    book.add("bet", _PLAYER, wager, _STAKE)
    if choice:
        book.choices[wager.name][_PLAYER] = choice
    gain = Fraction(0)
    for outcome, chance in chances:
        settled = settle(rules, book, outcome, [], 1)
        back = settled["payouts"].get(_PLAYER, 0) + _worth_in_prison(rules, settled["imprisoned"])
        gain += chance * (back - book.stakes()[_PLAYER])
    return gain


def _worth_in_prison(rules: Rules, prison: list[PrisonStake]) -> Fraction:
    """Further zeros change nothing, so only the other numbers are weighed."""
    if not prison:
        return Fraction(0)
    deciding = [pair for chances in rules.chances() for pair in chances if not is_zero(pair[0])]
    freed = sum(
        chance * by_player(settle(rules, Book(), outcome, prison, 2)["freed"]).get(_PLAYER, 0)
        for outcome, chance in deciding
    )
    return Fraction(freed) / sum(chance for _, chance in deciding)
