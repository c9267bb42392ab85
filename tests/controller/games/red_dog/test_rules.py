from fractions import Fraction

import pytest

from controller.core.money.odds import house_edges
from controller.core.settings import Limits
from controller.games.red_dog.rules import RedDog
from controller.games.red_dog.settings import PayTable, RedDogSettings


def rules(**settings):
    return RedDog(RedDogSettings(**settings), Limits())


@pytest.mark.parametrize(
    ("decks", "edge"),
    [(1, "523/16575"), (2, "2101/68289"), (4, "7993/277173"), (6, "17533/626665"), (8, "30721/1116765")],
)
def test_exact_edges(decks, edge):
    assert house_edges(rules(decks=decks)) == {"ante": Fraction(edge)}


@pytest.mark.parametrize(
    ("hand", "called", "raised"),
    [
        ("5S 6H", 1, 2),
        ("KS AH", 1, 2),
        ("5S 5H 5D", 12, 13),
        ("5S 5H 6D", 1, 2),
        ("5S 7H 6D", 6, 12),
        ("5S 2H 3D", 5, 10),
        ("5S 9H 8D", 3, 6),
        ("5S TH 8D", 2, 4),
        ("AS 2H KD", 2, 4),
        ("5S TH 5D", 0, 0),
        ("5S TH TD", 0, 0),
        ("2S KH AD", 0, 0),
    ],
)
def test_returns_for_each_ante(hand, called, raised):
    outcome = {"cards": hand.split()}
    assert rules().payout_rule("ante", outcome, None).returns == called
    assert rules().payout_rule("ante", outcome, "raise").returns == raised


def test_the_pay_table_is_a_setting():
    game = rules(pays=PayTable(spread_1=6, three_of_a_kind=10))
    assert game.payout_rule("ante", {"cards": ["5S", "7H", "6D"]}, None).returns == 7
    assert game.payout_rule("ante", {"cards": ["5S", "5H", "5D"]}, None).returns == 11
    assert house_edges(game) != house_edges(rules())


@pytest.mark.parametrize(
    "cards", [[], ["5S"], ["5S", "9H"], ["5S", "6H", "7D"], ["5S", "5S", "2D"], ["5S", "1H"]]
)
def test_impossible_hands(cards):
    with pytest.raises(ValueError, match=r"hand|no card"):
        rules().outcome({"cards": cards})
