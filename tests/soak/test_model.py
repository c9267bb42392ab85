"""The model against figures that are known without it, so that it is not just a second opinion."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import perm

import pytest

from simulators.soak.model import baccarat, paytables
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


def baccarat_hands(decks):
    """Each hand by what its cards count, with its number of ordered six-card sequences."""
    left = Counter({rank + "S": decks * (16 if rank == "T" else 4) for rank in "A23456789T"})

    def grow(cards, ways):
        if baccarat.is_whole_hand(cards):
            yield cards, ways * perm(52 * decks - len(cards), 6 - len(cards))
            return
        for card, copies in left.items():
            yield from grow([*cards, card], ways * (copies - cards.count(card)))

    return grow([], 1)


@pytest.mark.slow
def test_baccarat_has_its_published_counts_and_edges():
    winners, kinds = Counter(), {}
    for cards, ways in baccarat_hands(8):
        hand = baccarat.result(cards)
        winners[hand["winner"]] += ways
        won_with = hand.get(hand["winner"], [])
        kinds.setdefault((hand["winner"], baccarat.score(won_with), len(won_with)), [hand, 0])[1] += ways
    assert winners == {"banker": 2292252566437888, "player": 2230518282592256, "tie": 475627426473216}
    for position, commission, percent in [
        ("player", "standard", 1.2351),
        ("banker", "standard", 1.0579),
        ("banker", "six_pays_half", 1.4581),
        ("banker", "ez", 1.0183),
        ("tie", "standard", 14.3596),
        ("dragon-7", "ez", 7.6113),
        ("panda-8", "ez", 10.1876),
    ]:
        rules = {"commission": commission, "tie_pays": 8}
        back = sum(ways * baccarat.bet_return(position, 100, hand, rules) for hand, ways in kinds.values())
        assert round(100 - back / winners.total(), 4) == percent


def test_baccarat_winnings_are_rounded_down():
    hand = baccarat.result(["2S", "9S", "3D", "KH"])
    assert baccarat.bet_return("banker", 510, hand, {"commission": "standard"}) == 510 + 484


@pytest.mark.parametrize(("second", "won"), [({"pocket": "2"}, -101), (None, -50), ({"pocket": "0"}, -50)])
def test_a_correction_follows_a_prison_stake_through_later_rounds(second, won):
    rules, on_red, books = {"roulette": {"zero_rule": "en_prison"}}, ("ann", "red"), Books()
    books.finish(Round(1, rules, {on_red: 101}, {on_red: "prison"}, {"pocket": "0"}))
    books.finish(Round(2, rules, result={"pocket": "1"}))
    books.close_table()
    assert books.won == {"ann": 0}
    books.correct(2, second)
    assert books.won == {"ann": won}
