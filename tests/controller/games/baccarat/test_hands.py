import pytest

from controller.core.commands.staff import Correct
from controller.games.cards.commands import (
    CallCutCard,
    CallExposedCard,
    ConfirmShuffle,
    EnterCard,
    RepeatOrTwin,
)
from simulators.virtual import CROUPIER
from tests.support.play import paid, refused

BANKER_NATURAL = ["2S", "4H", "3D", "5C"]
PLAYER_NATURAL = ["4H", "2S", "5C", "3D"]


def test_each_card_goes_to_its_side(baccarat):
    table = baccarat()
    told = []
    for card in ("2S", "KH", "3D", "4C", "6H", "5S"):
        told.append(table.view["next_card"])
        table.deal(card)
    assert told == ["player", "banker"] * 3
    assert (table.phase, table.view["next_card"]) == ("result", None)
    assert table.view["result"] == {
        "cards": ["2S", "KH", "3D", "4C", "6H", "5S"],
        "player": ["2S", "3D", "6H"],
        "banker": ["KH", "4C", "5S"],
        "winner": "banker",
    }
    assert (table.view["hands"]["player_total"], table.view["hands"]["banker_total"]) == (1, 9)


def test_the_commission_is_rounded_once_on_a_players_total(baccarat):
    table = baccarat()
    table.bet("a", "banker", 510, id="x")
    table.bet("b", "banker", 510, id="y")
    table.bet("b", " Banker ", 510, id="z")
    table.deal(*BANKER_NATURAL)
    assert (table.balance("a"), table.balance("b")) == (100_484, 100_969)
    assert [paid(table, bet) for bet in "xyz"] == [("won", 994), ("won", 994), ("won", 995)]


def test_only_player_and_banker_have_the_outside_limits(baccarat):
    table = baccarat()
    refusals = {on: table.bet("a", on, 100)["reason"] for on in ("player", "tie", "player-pair", "dragon-7")}
    assert refusals == {
        "player": "below_minimum",
        "tie": None,
        "player-pair": None,
        "dragon-7": "unknown_bet",
    }
    assert [table.bet("b", on, 10_001)["reason"] for on in ("banker", "tie")] == [None, "above_maximum"]


@pytest.mark.parametrize(("first", "more"), [("AS", 1), ("7S", 7), ("TS", 10), ("KS", 10)])
def test_the_first_card_says_how_many_more_are_burnt(baccarat, first, more):
    table = baccarat(burn="first_card")
    assert table.view["burns_due"] == 1
    table.deal(first)
    assert table.view["burns_due"] == more
    table.deal(*(["9C", "2D"] * 5)[:more])
    assert (table.view["burns_due"], table.view["cards"]) == (0, [])
    assert table.bet("a", "player", 500)["status"] == "accepted"
    table.deal(*PLAYER_NATURAL)
    table.wait_for("betting")
    assert (table.balance("a"), table.view["burns_due"]) == (100_500, 0)


def test_an_exposed_first_card_still_sets_the_burn(baccarat):
    table = baccarat(burn="first_card")
    table.do(CallExposedCard, CROUPIER)
    table.deal("5S")
    assert (table.view["burns_due"], table.view["cards_drawn"]) == (6, 1)


def test_a_restart_keeps_the_count_of_burns(baccarat):
    table = baccarat(burn="first_card")
    table.deal("3S", "9C")
    table.restart()
    table.wait_for("betting")
    assert table.view["burns_due"] == 2


def test_a_card_too_many_leaves_the_hand_as_it_was(baccarat):
    table = baccarat()
    table.bet("a", "player", 500)
    table.deal(*PLAYER_NATURAL, "4S")
    assert (table.view["result"]["cards"], table.view["extra_cards"]) == (PLAYER_NATURAL, 1)
    table.wait_for("betting")
    assert (table.view["cards"], table.view["extra_cards"], table.balance("a")) == ([], 0, 100_500)


@pytest.mark.parametrize("driver", ["barcode", "zebra_ssi", "beetek", "hid_keyboard", "hid_pos"])
def test_every_scanner_deals_it(baccarat, driver):
    table = baccarat({"driver": driver, **({"usb": "05e0:1200"} if driver.startswith("hid") else {})})
    table.bet("a", "banker", 1000)
    table.deal(*BANKER_NATURAL)
    assert table.balance("a") == 100_950


def test_a_misread_a_twin_and_an_exposed_card_in_one_hand(baccarat):
    table = baccarat()
    table.bet("a", "banker-pair", 100)
    table.misread()
    assert (table.view["hold"], table.bet("b", "tie", 100)["reason"]) == ("misread", "betting_closed")
    table.do(EnterCard, card="2S", reason="torn")
    table.deal("4H", "4H")
    assert table.view["hold"] == "repeat_or_twin"
    table.do(RepeatOrTwin, CROUPIER, answer="twin")
    table.do(CallExposedCard, CROUPIER)
    table.deal("KD", "4C")
    assert (table.view["result"]["cards"], table.balance("a")) == (["2S", "4H", "4H", "4C"], 101_100)


def test_the_cut_card_ends_the_shoe_after_this_hand(baccarat):
    table = baccarat(burn="first_card")
    table.deal("AS", "9C", "2S")
    table.do(CallCutCard, CROUPIER)
    table.deal(*BANKER_NATURAL[1:])
    table.wait(10)
    assert (table.view["round"], table.view["waiting_for"]["code"]) == (1, "shuffle")
    table.do(ConfirmShuffle, CROUPIER)
    table.wait_for("betting")
    assert table.view["burns_due"] == 1


@pytest.mark.parametrize("trouble", ["restart", "unplug"])
def test_trouble_in_mid_hand_gives_every_stake_back(baccarat, trouble):
    table = baccarat()
    table.bet("a", "banker", 700, id="x")
    table.deal("2S", "KH", "3D", "4C", "6H")
    getattr(table, trouble)()
    assert (table.phase, table.view["next_card"], paid(table, "x")) == ("fault", None, ("void", 700))


def test_a_correction_needs_only_the_cards(baccarat):
    table = baccarat()
    table.bet("a", "banker", 1000)
    table.bet("b", "player", 1000)
    table.deal(*BANKER_NATURAL)
    table.do(Correct, round=1, result={"cards": ["4h", "2s", "5c", "3d"]}, reason="video")
    assert (table.balance("a"), table.balance("b")) == (99_000, 101_000)
    assert (table.view["result"]["winner"], table.view["hands"]["player"]) == ("player", ["4H", "5C"])
    for cards in (["2S"], [*PLAYER_NATURAL, "2C"], ["2S", "KH", "3D", "4C"]):
        with refused("bad_result"):
            table.do(Correct, round=1, result={"cards": cards}, reason="video")


def test_a_correction_that_says_more_must_agree_with_its_cards(baccarat, virtual):
    table = baccarat()
    table.deal(*BANKER_NATURAL)
    whole = {"cards": PLAYER_NATURAL, "player": ["4H", "5C"], "banker": ["2S", "3D"], "winner": "player"}
    for wrong in ({"winner": "banker"}, {"player": ["4H", "2S"]}):
        with refused("bad_result"):
            table.do(Correct, round=1, result=whole | wrong, reason="video")
    assert table.do(Correct, round=1, result=whole, reason="video")["result"] == whole

    red_dog = virtual("red_dog")
    red_dog.deal("5S", "6H")
    with refused("bad_result"):
        red_dog.do(Correct, round=1, result={"cards": ["5S", "4H"], "winner": "tie"}, reason="video")
