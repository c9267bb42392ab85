"""The layout and pay table, checked against a statement of the rules that shares nothing with them."""

from collections import Counter
from fractions import Fraction

import pytest

from controller.core.money.book import Book
from controller.core.money.odds import house_edge, house_edges
from controller.core.money.settlement import settle
from controller.core.settings import Limits
from controller.games.roulette.rules import Roulette
from controller.games.roulette.settings import RouletteSettings
from controller.games.roulette.wheels import POCKETS

REDS = {1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36}
OUTSIDE = {
    "red": (1, lambda n: n in REDS),
    "black": (1, lambda n: n not in REDS),
    "odd": (1, lambda n: n % 2 == 1),
    "even": (1, lambda n: n % 2 == 0),
    "low": (1, lambda n: n <= 18),
    "high": (1, lambda n: n >= 19),
    **{f"dozen-{k}": (2, lambda n, k=k: (n + 11) // 12 == k) for k in (1, 2, 3)},
    **{f"column-{k}": (2, lambda n, k=k: n % 3 == k % 3) for k in (1, 2, 3)},
}
ODDS_BY_SIZE = {1: 35, 2: 17, 3: 11, 4: 8, 5: 6, 6: 5}
ZERO_POSITIONS = {
    "single_zero": "0 0/1 0/2 0/3 0/1/2 0/2/3 0/1/2/3",
    "double_zero": "0 00 0/00 0/1 0/2 00/2 00/3 0/1/2 0/00/2 00/2/3 0/00/1/2/3",
}


def inside(wheel):
    groups = [[n] for n in range(1, 37)]
    groups += [[n, n + 1] for n in range(1, 36) if n % 3] + [[n, n + 3] for n in range(1, 34)]
    groups += [range(n, n + 3) for n in range(1, 35, 3)] + [range(n, n + 6) for n in range(1, 32, 3)]
    groups += [[n, n + 1, n + 3, n + 4] for n in range(1, 33) if n % 3]
    return {"/".join(map(str, group)) for group in groups} | set(ZERO_POSITIONS[wheel].split())


def rules(**settings):
    return Roulette(RouletteSettings(**settings), Limits())


def returned(game, on, stake, pocket):
    book = Book()
    book.add("x", "a", game.wager(on), stake)
    return settle(game, book, {"pocket": pocket}, 1).payouts.get("a", 0)


def right_return(position, stake, pocket, zero_rule="lose"):
    if position not in OUTSIDE:
        numbers = position.split("/")
        return stake * (ODDS_BY_SIZE[len(numbers)] + 1) if pocket in numbers else 0
    odds, wins = OUTSIDE[position]
    if pocket in ("0", "00"):
        return (stake + 1) // 2 if odds == 1 and zero_rule != "lose" else 0
    return stake * (odds + 1) if wins(int(pocket)) else 0


@pytest.mark.parametrize("zero_rule", ["lose", "la_partage", "en_prison"])
@pytest.mark.parametrize("wheel", POCKETS)
def test_every_position_pays_right_on_every_pocket(wheel, zero_rule):
    game = rules(wheel=wheel, zero_rule=zero_rule)
    for position in inside(wheel) | set(OUTSIDE):
        for pocket in POCKETS[wheel]:
            assert returned(game, position, 101, pocket) == right_return(position, 101, pocket, zero_rule)


@pytest.mark.parametrize("wheel", POCKETS)
def test_only_positions_on_the_layout_are_bets(wheel):
    offered = {wager.name for wager in rules(wheel=wheel).wagers().values() if wager.name[0].isdigit()}
    assert offered == inside(wheel)
    assert len(inside("single_zero")) == 145


@pytest.mark.parametrize(
    "name",
    ["1/36", "3/4", "16/17/18/19", "00", "0/00", "17/17", "017", "37", "", "/", "neighbours-17-10", "ante"],
)
def test_refused(name):
    assert rules().wager(name) is None


@pytest.mark.parametrize("name", ["voisins", "tiers", "orphelins", "jeu-zero", "0/3", "0/1/2/3"])
def test_refused_on_double_zero(name):
    assert rules(wheel="double_zero").wager(name) is None


@pytest.mark.parametrize(
    ("typed", "name"), [("20/17", "17/20"), (" RED ", "red"), ("10/7", "7/10"), ("2/00/0", "0/00/2")]
)
def test_any_order_and_case(typed, name):
    assert rules(wheel="double_zero").wager(typed).name == name


CALL_BETS = {
    "voisins": "0/2/3 0/2/3 4/7 12/15 18/21 19/22 25/26/28/29 25/26/28/29 32/35",
    "tiers": "5/8 10/11 13/16 23/24 27/30 33/36",
    "orphelins": "1 6/9 14/17 17/20 31/34",
    "jeu-zero": "0/3 12/15 26 32/35",
    "neighbours-17-2": "2 25 17 34 6",
    "neighbours-0-1": "26 0 32",
    "finale-7": "7 17 27",
    "finale-0": "0 10 20 30",
}


@pytest.mark.parametrize("name", CALL_BETS)
def test_call_bets_have_their_chips(name):
    assert dict(rules().wager(name).chips) == Counter(CALL_BETS[name].split())


def test_every_call_bet_pays_as_its_chips_do():
    game = rules()
    for wager in game.wagers().values():
        for pocket in POCKETS["single_zero"]:
            right = sum(right_return(position, 3 * chips, pocket) for position, chips in wager.chips)
            assert returned(game, wager.name, 3, pocket) == right


def test_complete_17_is_forty_chips_and_wins_392():
    assert rules().wager("complete-17").chip_count == 40
    assert returned(rules(), "complete-17", 1, "17") == 40 + 392


@pytest.mark.parametrize(("zero_rule", "even_money"), [("lose", 37), ("la_partage", 74), ("en_prison", 74)])
def test_exact_edges(zero_rule, even_money):
    edges = house_edges(rules(zero_rule=zero_rule))
    for kind in ("red", "black", "odd", "even", "low", "high"):
        assert edges.pop(kind) == Fraction(1, even_money)
    assert set(edges.values()) == {Fraction(1, 37)}
    assert {"straight", "split", "corner", "dozen", "voisins", "neighbours", "complete"} <= set(edges)


def test_double_zero_edges():
    game = rules(wheel="double_zero")
    assert house_edge(game, game.wager("0/00/1/2/3")) == Fraction(3, 38)
    assert house_edge(game, game.wager("00")) == house_edge(game, game.wager("red")) == Fraction(1, 19)
