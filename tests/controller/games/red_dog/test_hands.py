import pytest

from controller.core.commands.staff import NoMoreBets
from controller.games.cards.commands import (
    CallCutCard,
    CallExposedCard,
    ConfirmShuffle,
    EnterCard,
    RepeatOrTwin,
)
from controller.games.roulette.commands import CallNoSpin
from simulators.virtual import CROUPIER
from tests.support.play import holdings, paid, refused


@pytest.fixture
def red_dog(virtual):
    def make(shoe=None, **settings):
        table = virtual("red_dog", red_dog=settings, shoe=shoe or {})
        if settings.get("shuffle") == "cut_card":
            assert table.view["waiting_for"]["code"] == "shuffle"
            table.do(ConfirmShuffle, CROUPIER)
            table.wait_for("betting")
        table.bet("a", "ante", 1000, id="x")
        return table

    return make


def scan_again(table, card):
    table.wait(0.25)
    table.feed(table.scanner.scan(card))
    table.step()


@pytest.mark.parametrize(
    ("cards", "outcome"),
    [("5S 6H", ("push", 1000)), ("5S 5H 9D", ("push", 1000)), ("5S 5H 5D", ("won", 12_000))],
)
def test_hands_that_offer_no_choice(red_dog, cards, outcome):
    table = red_dog()
    table.deal(*cards.split())
    assert (paid(table, "x"), table.events_of("decisions_opened")) == (outcome, [])


def test_a_raise_doubles_the_whole_ante(red_dog):
    table = red_dog()
    table.bet("a", "ANTE", 500, id="y")
    table.bet("b", "ante", 500, id="z")
    table.deal("2S", "5H")
    assert (table.phase, table.view["spread"]) == ("deciding", 2)
    table.decide("y", "raise")
    assert holdings(table) == (97_000, 3000, 0)
    table.wait(10)
    assert table.phase == "drawing"
    table.deal("4D")
    assert [paid(table, bet) for bet in "xyz"] == [("won", 10_000), ("won", 5000), ("won", 2500)]
    assert table.balance("a") == 112_000


def test_a_raise_needs_the_balance(red_dog):
    table = red_dog()
    table.bet("b", "ante", 50_001, id="big")
    table.deal("2S", "KH")
    with refused("insufficient_funds"):
        table.decide("big", "raise")
    table.decide("big", "call")
    table.decide("x", "call")
    assert table.phase == "drawing"


@pytest.mark.parametrize("misread", [False, True])
def test_any_scan_ends_betting(red_dog, misread):
    table = red_dog()
    table.feed(table.scanner.misread() if misread else table.scanner.scan("2S"))
    assert table.bet("b", "ante", 500)["reason"] == "betting_closed"


@pytest.mark.parametrize("misread", [False, True])
def test_any_scan_ends_deciding(red_dog, misread):
    table = red_dog()
    table.deal("2S", "KH")
    table.feed(table.scanner.misread() if misread else table.scanner.scan("7D"))
    with refused("too_late"):
        table.decide("x", "raise")
    if misread:
        assert table.view["hold"] == "misread"
        table.deal("7D")
    table.play_croupier()
    assert paid(table, "x") == ("won", 2000)
    assert table.events_of("card")[-1]["out_of_turn"] != misread


def test_a_supervisor_enters_a_card_that_will_not_read(red_dog):
    table = red_dog()
    with refused("wrong_phase"):
        table.do(EnterCard, card="9S", reason="too early")
    table.deal("9S")
    table.misread()
    with refused("too_many_copies"):
        table.do(EnterCard, card="9S", reason="a slip")
    table.do(EnterCard, card="10h", reason="torn barcode")
    table.play_croupier()
    assert table.view["result"] == {"cards": ["9S", "TH"]}
    assert table.events_of("card")[-1]["manual"]


def test_an_unplugged_shoe_gives_back_ante_and_raise(red_dog):
    table = red_dog()
    table.deal("2S", "KH")
    table.decide("x", "raise")
    table.unplug()
    assert (table.phase, holdings(table), paid(table, "x")) == ("fault", (100_000, 0, 0), ("void", 2000))


def test_with_one_deck_the_same_card_again_is_a_double_scan(red_dog):
    table = red_dog()
    table.deal("2S", "2S", "KH", "KH")
    assert (table.view["cards"], table.phase) == (["2S", "KH"], "deciding")


def test_with_several_decks_only_a_quick_repeat_is_a_double_scan(red_dog):
    table = red_dog(decks=6)
    table.deal("2S")
    scan_again(table, "2S")
    assert (table.view["cards"], table.view["hold"]) == (["2S"], None)


@pytest.mark.parametrize(("answer", "cards"), [("repeat", ["2S", "9D"]), ("twin", ["2S", "2S", "9D"])])
def test_a_slow_repeat_waits_for_the_croupier_and_later_scans_keep_their_place(red_dog, answer, cards):
    table = red_dog(decks=6)
    table.deal("2S", "2S", "9D")
    assert (table.view["cards"], table.view["hold"]) == (["2S"], "repeat_or_twin")
    table.do(RepeatOrTwin, CROUPIER, answer=answer)
    assert table.view["cards"] == cards


def test_after_a_stall_twins_that_arrive_together_are_not_taken_for_a_double_scan(red_dog):
    table = red_dog(decks=6)
    table.feed(table.scanner.scan("2S") + table.scanner.scan("2S"))
    table.wait(3, frozen=True)
    table.step()
    assert table.view["hold"] == "repeat_or_twin"


@pytest.mark.parametrize("first_read", [0, 3])
def test_a_stall_is_remembered_until_all_that_waited_has_been_read(virtual, first_read):
    table = virtual("red_dog", table={"result_seconds": 0})
    table.deal("5S", "6H")
    again = b"".join(table.scanner.scan("6H"))
    table.feed([again[:first_read]])
    table.wait(3, frozen=True)
    if first_read:
        table.step()
    else:
        table.engine.step([], backlog=True)
    table.feed([again[first_read:]])
    table.step()
    assert (table.view["round"], table.view["cards"], table.view["hold"]) == (2, [], "repeat_or_twin")


def test_a_card_too_many_is_a_fault(red_dog):
    table = red_dog()
    table.deal("2S", "KH", "2S")
    assert (table.view["fault"]["code"], table.balance("a")) == ("too_many_copies", 100_000)


def test_cards_between_hands_are_discarded_and_the_deck_is_fresh_each_hand(red_dog):
    table = red_dog()
    table.deal("5S", "6H", "QD")
    assert len(table.events_of("card_discarded")) == 1
    table.wait_for("betting")
    table.deal("6H", "5S")
    assert table.view["result"] == {"cards": ["6H", "5S"]}


def test_burns_end_nothing(red_dog):
    table = red_dog(decks=2, shuffle="cut_card", burn_after_shuffle=2, burn_each_hand=1)
    table.deal("AS", "9C", "QD")
    assert (table.phase, table.view["cards"], table.view["burns_due"]) == ("betting", [], 0)
    table.deal("5S", "6H")
    table.wait_for("betting")
    assert table.view["burns_due"] == 1


def test_an_exposed_card_is_burnt(red_dog):
    table = red_dog()
    table.deal("2S", "KH")
    table.do(CallExposedCard, CROUPIER)
    table.deal("7D")
    table.decide("x", "raise")
    table.deal("AD")
    assert (table.view["result"], table.balance("a")) == ({"cards": ["2S", "KH", "AD"]}, 98_000)


@pytest.mark.parametrize("called", [True, False])
def test_the_cut_card_holds_the_next_hand_for_a_shuffle(red_dog, called):
    table = red_dog(shuffle="cut_card", cut_card_percent=10)
    if called:
        table.do(CallCutCard, CROUPIER)
    else:
        for hand in (["2S", "3H"], ["8C", "9D"]):
            table.deal(*hand)
            table.wait_for("betting")
    with refused("wrong_phase"):
        table.do(ConfirmShuffle, CROUPIER)
    table.deal("5S", "6H")
    table.wait(30)
    assert table.view["waiting_for"]["code"] == "shuffle"
    table.do(ConfirmShuffle, CROUPIER)
    table.wait_for("betting")
    table.deal("5S", "6H")
    assert table.phase == "result"


def test_the_shoe_remembers_its_cards_across_hands_and_restarts(red_dog):
    table = red_dog(shuffle="cut_card")
    table.deal("5S", "6H")
    table.restart()
    table.wait_for("betting")
    table.deal("5S")
    assert (table.view["fault"]["code"], table.view["shuffle_due"]) == ("too_many_copies", True)


def test_a_deck_in_its_new_order_gives_a_warning(red_dog):
    table = red_dog(shuffle="cut_card")
    for hand in (["2S", "3S"], ["4S", "5S"], ["6S"]):
        assert not table.view["unshuffled"]
        table.wait_for("betting")
        table.deal(*hand)
    assert [event["code"] for event in table.events_of("notice")] == ["unshuffled"]


def test_an_idle_shoe_is_no_fault_until_a_card_is_two_minutes_late(red_dog):
    table = red_dog()
    table.do(NoMoreBets)
    table.wait(119)
    assert table.view["fault"] is None
    table.wait(1)
    assert table.view["fault"]["code"] == "no_card"


def test_a_hand_whose_next_card_is_two_minutes_late_goes_to_a_supervisor(red_dog):
    table = red_dog()
    table.do(NoMoreBets)
    table.wait(100)
    table.deal("2S")
    table.wait(119)
    assert table.phase == "dealing"
    table.wait(1)
    assert (table.view["disputed"], holdings(table)) == (True, (99_000, 1000, 0))


def test_roulettes_calls_are_refused(red_dog):
    with refused("wrong_game"):
        red_dog().do(CallNoSpin, CROUPIER)


def test_half_a_scan_already_stops_bets_and_raises(red_dog):
    table = red_dog()
    table.feed([b"10"])
    assert table.bet("b", "ante", 500)["reason"] == "shoe_not_heard"
    table.feed([b"20\r"])
    table.deal("KH")
    table.feed([b"10"])
    with refused("shoe_not_heard"):
        table.decide("x", "raise")


@pytest.mark.parametrize("doubt", ["stall", "resend"])
def test_a_doubtful_repeat_of_the_last_hands_card_is_neither_dealt_nor_dropped(virtual, doubt):
    table = virtual("red_dog", table={"result_seconds": 0}, shoe={"driver": "zebra_ssi"})
    table.deal("5S", "6H")
    if doubt == "stall":
        table.feed(table.scanner.scan("6H"))
        table.wait(3, frozen=True)
    else:
        table.wait(3)
        table.scanner.scan("6H")  # lost on the wire
        table.feed(table.scanner.resend())
    table.step()
    assert (table.view["round"], table.view["cards"], table.view["hold"]) == (2, [], "repeat_or_twin")
