"""The model against figures that are known without it, so that it is not just a second opinion."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from simulators.soak.model import paytables
from simulators.soak.model.books import Books, Round

PAYS = {"spread_1": 5, "spread_2": 4, "spread_3": 2, "spread_4_or_more": 1, "three_of_a_kind": 11}


def test_the_layout_has_its_145_inside_positions():
    sizes = Counter(name.count("/") + 1 for name in paytables.wagers("single_zero") if name[0].isdigit())
    assert sizes == {1: 37, 2: 60, 3: 14, 4: 23, 6: 11}


def test_every_bet_has_the_edge_of_one_pocket():
    for name, chips in paytables.wagers("single_zero").items():
        back = sum(
            paytables.roulette_return(position, count, pocket, "lose")
            for pocket in paytables.WHEELS["single_zero"]
            for position, count in chips.items()
        )
        assert back == 36 * sum(chips.values()), name


def test_red_dog_has_its_published_edge():
    won = Fraction(0)
    for hand in product(paytables.RANKS, repeat=3):
        ways = 4 * (4 - hand[:1].count(hand[1])) * (4 - hand[:2].count(hand[2]))
        raised = paytables.gap(hand) > 7
        won += ways * (paytables.red_dog_return(1, raised, hand, PAYS) - 1 - raised)
    assert -won / (52 * 51 * 50) == Fraction(523, 16575)


@pytest.mark.parametrize(("second", "won"), [({"pocket": "2"}, -101), (None, -50), ({"pocket": "0"}, -50)])
def test_a_correction_follows_a_prison_stake_through_later_rounds(second, won):
    rules, on_red, books = {"roulette": {"zero_rule": "en_prison"}}, ("ann", "red"), Books()
    books.finish(Round(1, rules, {on_red: 101}, {on_red: "prison"}, {"pocket": "0"}))
    books.finish(Round(2, rules, result={"pocket": "1"}))
    books.close_table()
    assert books.won == {"ann": 0}
    books.correct(2, second)
    assert books.won == {"ann": won}
