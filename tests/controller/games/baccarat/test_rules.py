from itertools import product

import pytest

from controller.core.settings import Limits
from controller.games.baccarat.hand import deal, hand_outcome
from controller.games.baccarat.rules import Baccarat, describe
from controller.games.baccarat.settings import BaccaratSettings

COUNTING = [rank + "S" for rank in "KA23456789"]  # by what each counts

# The printed tableau: a row for each total of the banker's, and a column for the player's third card.
TABLEAU = """
    DDDDDDDDDD
    DDDDDDDDDD
    DDDDDDDDDD
    DDDDDDDD.D
    ..DDDDDD..
    ....DDDD..
    ......DD..
    ..........
""".split()


def test_every_case_of_the_drawing_rules():
    for player, banker in product(range(10), repeat=2):
        hands = deal([COUNTING[player], COUNTING[banker], "TH", "JH"])
        if max(player, banker) >= 8:
            assert hands.next_card is None
        elif player >= 6:
            assert hands.next_card == ("banker" if banker <= 5 else None)
        else:
            assert hands.next_card == "player"
            draws = "".join({"banker": "D", None: "."}[hands.after(card).next_card] for card in COUNTING)
            assert draws == TABLEAU[banker]


def test_the_fifth_card_is_the_bankers_if_the_player_stood():
    hand = hand_outcome(["KS", "2H", "7D", "3C", "4S"])
    assert describe(hand) == "banker wins: player 7 (KS 7D), banker 9 (2H 3C 4S)"


DRAGON, PANDA = "KS 2H 6D 3C 2S", "2S KH 3D 7C 3S"
TIE = {"player": 510, "banker": 510, "tie": 4590}


@pytest.mark.parametrize(
    ("settings", "cards", "returns"),
    [
        ({}, DRAGON, {"banker": 994}),
        ({}, "KS QH 7D 7C", TIE),
        ({"tie_pays": 9}, "KS QH 7D 7C", {**TIE, "tie": 5100}),
        ({}, "KS 4H QD 4C", {"banker": 994, "banker-pair": 6120}),
        ({}, "4S 4H 4D 4C", {**TIE, "player-pair": 6120, "banker-pair": 6120}),
        ({}, "2S KH 3D 7C 2C", TIE),  # a third card makes no pair
        ({"commission": "six_pays_half"}, DRAGON, {"banker": 1020}),
        ({"commission": "six_pays_half"}, "2S KH 3D 6C TS", {"banker": 765}),
        ({"commission": "six_pays_half"}, "KS QH 6D 6C", TIE),
        ({"commission": "ez"}, DRAGON, {"banker": 510, "dragon-7": 20_910}),
        ({"commission": "ez"}, "KS QH 6D 7C", {"banker": 1020}),
        ({"commission": "ez"}, "KS 2H 7D 3C 2S", TIE),
        ({"commission": "ez"}, PANDA, {"player": 1020, "panda-8": 13_260}),
        ({"commission": "ez"}, "KS QH 8D 7C", {"player": 1020}),
        ({"commission": "ez"}, "2S KH 3D 2C 3S 7H", {"banker": 1020}),
    ],
)
def test_what_comes_back_from_510_on_each_bet(settings, cards, returns):
    rules = Baccarat(BaccaratSettings(**settings), Limits())
    outcome = rules.outcome({"cards": cards.split()})
    paid = {on: rules.payout_rule(on, outcome, None).paid_on(510) for on in rules.wagers()}
    assert {on: amount for on, amount in paid.items() if amount} == returns


def test_half_of_an_odd_total_is_rounded_down():
    rules = Baccarat(BaccaratSettings(commission="six_pays_half"), Limits())
    assert rules.payout_rule("banker", hand_outcome(["2S", "KH", "3D", "6C", "TS"]), None).paid_on(501) == 751


@pytest.mark.parametrize(
    ("cards", "why"),
    [
        ("2S 3S 4S", "at least four cards"),
        ("2S KH 3D 4C", "the player must draw another card at player 5, banker 4"),
        ("2S KH 3D 4C 6H", "the banker must draw"),
        ("2S 4H 3D 5C 9D", "over at player 5, banker 9, so 9D is a card too many"),
        ("4S 4S 5D 3C", "more copies"),
    ],
)
def test_an_impossible_hand_is_refused_with_its_reason(cards, why):
    with pytest.raises(ValueError, match=why):
        Baccarat(BaccaratSettings(decks=1), Limits()).outcome({"cards": cards.split()})
