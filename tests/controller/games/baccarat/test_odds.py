from collections import Counter

import pytest

from controller.core.money.odds import house_edges
from controller.core.settings import Limits
from controller.games.baccarat.chances import count_hands, sequences
from controller.games.baccarat.hand import hand_outcome
from controller.games.baccarat.rules import Baccarat
from controller.games.baccarat.settings import BaccaratSettings

# In percent, with 8, 6 and 1 decks.
EDGES = {
    ("player", "standard"): "1.2351 1.2374 1.2864",
    ("banker", "standard"): "1.0579 1.0558 1.0117",
    ("banker", "six_pays_half"): "1.4581 1.4548 1.3852",
    ("banker", "ez"): "1.0183 1.0161 0.9678",
    ("tie", "standard"): "14.3596 14.4382 15.7461",
    ("player-pair", "standard"): "10.3614 11.2540 29.4118",
    ("banker-pair", "standard"): "10.3614 11.2540 29.4118",
    ("dragon-7", "ez"): "7.6113 7.6062 7.5795",
    ("panda-8", "ez"): "10.1876 10.2074 10.6114",
}


def edges(**settings):
    return house_edges(Baccarat(BaccaratSettings(**settings), Limits()))


def test_eight_decks_give_the_published_counts():
    wins = Counter()
    for cards, count in count_hands(8).items():
        wins[hand_outcome(cards)["winner"]] += count
    assert wins == {
        "banker": 2_292_252_566_437_888,
        "player": 2_230_518_282_592_256,
        "tie": 475_627_426_473_216,
    }
    assert wins.total() == sequences(8) == 4_998_398_275_503_360


@pytest.mark.parametrize(("column", "decks"), list(enumerate([8, 6, 1])))
def test_the_edges(column, decks):
    found = {name: edges(decks=decks, commission=name) for name in ("standard", "six_pays_half", "ez")}
    assert {(bet, name): f"{float(found[name][bet]) * 100:.4f}" for bet, name in EDGES} == {
        key: figures.split()[column] for key, figures in EDGES.items()
    }
    assert [len(each) for each in found.values()] == [5, 5, 7]


def test_a_tie_that_pays_nine():
    assert f"{float(edges(tie_pays=9)['tie']):.4%}" == "4.8440%"
