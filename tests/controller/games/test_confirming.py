"""The croupier as second source at a card table. The fixture has `verify` judge every journal afterwards."""

import shutil

import pytest

from controller.core.commands.staff import Close, NoMoreBets, Void
from controller.games.cards.commands import (
    CallUnreadCard,
    CardsDiffer,
    ClearCards,
    ConfirmHand,
    ConfirmShuffle,
    EnterCard,
    EnterHand,
    RepeatOrTwin,
)
from controller.journal.records import BadRecord
from controller.journal.verify import verify_journal
from simulators.virtual import CROUPIER, VirtualTable
from tests.controller.journal.test_verify import JournalCopy
from tests.support.play import holdings, paid, refused

PLAYER_WINS = ["9S", "2H", "KD", "3C"]
BANKER_WINS = ["2S", "3H", "3D", "KC", "7D", "4H"]
BY_HAND = {"confirm": "croupier"}  # naming it leaves the croupier's part to the test
BACCARAT = {**BY_HAND, "burn": "none", "shuffle": "every_hand"}


@pytest.fixture
def scanner(virtual):
    """Baccarat, where `a` has 1,000 on the player."""
    table = virtual("baccarat", baccarat=BACCARAT)
    table.bet("a", "player", 1000)
    return table


@pytest.fixture(params=["barcode", "angeleye"])
def table(virtual, request):
    """As `scanner`, with either kind of shoe."""
    table = virtual("baccarat", baccarat=BACCARAT, shoe={"driver": request.param})
    table.bet("a", "player", 1000)
    return table


@pytest.fixture
def red_dog(virtual):
    table = virtual("red_dog", red_dog={**BY_HAND, "decks": 6})
    table.bet("a", "ante", 1000, id="x")
    table.do(NoMoreBets, CROUPIER)
    return table


def confirm(table, cards):
    return table.do(ConfirmHand, CROUPIER, cards=cards)["status"]


def enter(table, cards):
    table.do(EnterHand, cards=cards, reason="read from the table")


def notices(table):
    return [event["code"] for event in table.events_of("notice")]


def restart_the_shoe(table):
    if table.view["announced"]:
        table.feed(table.scanner.mishap("restart"))
        table.step()


@pytest.mark.parametrize("game", ["baccarat", "red_dog"])
def test_the_croupier_confirms_by_default(virtual, game):
    assert virtual(game).view["rules"]["confirm"] == "croupier"


def test_auto_pays_on_the_shoes_word_and_asks_for_no_clearing(virtual):
    table = virtual("red_dog", red_dog={"confirm": "auto"})
    table.deal("5S")
    table.do(Void, reason="a spilt drink")
    table.wait_for("betting")
    table.deal("5S", "6H")
    assert (table.phase, table.events_of("hand_confirmed")) == ("result", [])


def test_a_hand_shows_as_it_is_dealt_and_is_paid_once_confirmed(table):
    with refused("wrong_phase"):
        confirm(table, PLAYER_WINS)
    table.deal(*PLAYER_WINS[:3])
    with refused("wrong_phase"):
        confirm(table, table.view["cards"])
    table.deal(PLAYER_WINS[3])
    view = table.view
    assert (view["phase"], view["cards"], view["result"]) == ("confirming", PLAYER_WINS, None)
    assert (view["disputed"], table.balance("a")) == (False, 99_000)
    with refused("wrong_phase"):
        enter(table, BANKER_WINS)
    typed = {"id": "tap", "cards": ["9s", "2h", "kd", "3c"]}
    reply = table.do(ConfirmHand, CROUPIER, **typed)
    assert (reply["status"], table.do(ConfirmHand, CROUPIER, **typed)) == ("confirmed", reply)
    with refused("wrong_phase"):
        confirm(table, PLAYER_WINS)
    assert table.balance("a") == 101_000


@pytest.mark.parametrize("said", [BANKER_WINS, PLAYER_WINS[::-1], PLAYER_WINS[:3], []])
def test_other_cards_go_to_a_supervisor_and_cannot_be_taken_back(table, said):
    table.deal(*PLAYER_WINS)
    assert confirm(table, said) == "disputed"
    with refused("needs_supervisor"):
        confirm(table, PLAYER_WINS)
    with refused("already_held"):
        table.do(CardsDiffer, CROUPIER)
    assert (table.view["disputed"], table.events_of("hand_held")[0]["cards"]) == (True, said)
    enter(table, ["9S", "2H", "KD", "7C"])
    assert (table.view["result"]["winner"], table.balance("a")) == ("tie", 100_000)


@pytest.mark.parametrize("dealt", range(5))
def test_the_croupier_can_say_that_the_cards_differ_at_any_moment(table, dealt):
    table.deal(*PLAYER_WINS[:dealt])
    table.do(CardsDiffer, CROUPIER)
    assert (table.phase, table.view["disputed"]) == ("confirming", True)
    assert "not those that were read" in table.view["doubt"]
    assert table.bet("b", "player", 1000)["reason"] == "betting_closed"


@pytest.mark.parametrize("wait", ["misread", "repeat_or_twin"])
def test_also_while_the_table_asks_about_a_card(scanner, wait):
    scanner.deal("9S")
    scanner.misread() if wait == "misread" else scanner.deal("9S", "KD")
    assert scanner.view["hold"] == wait
    scanner.do(CardsDiffer, CROUPIER)
    assert (scanner.view["hold"], len(scanner.events_of("card_discarded"))) == (None, wait != "misread")
    enter(scanner, PLAYER_WINS)
    assert scanner.balance("a") == 101_000


@pytest.mark.parametrize(
    "read",
    [
        "9S 2H 3C",  # a card was missed, so the table waits for ever
        "9S 2H 5D 3C",  # one was changed, so the table asks for a card too many
        "9S 2H 9S KD 3C",  # one was read twice, so the table ends the hand too soon
    ],
)
def test_a_silent_error_is_caught_and_the_true_hand_is_paid(scanner, read):
    scanner.deal(*read.split())
    assert confirm(scanner, PLAYER_WINS) == "disputed"
    enter(scanner, PLAYER_WINS)
    assert (scanner.view["cards"], scanner.view["cards_drawn"]) == (PLAYER_WINS, 4)
    assert scanner.balance("a") == 101_000


def test_a_card_that_comes_while_the_hand_waits_never_starts_the_next(table):
    table.scanner.dialect = "open"
    table.deal(*PLAYER_WINS, "3C", "5D")
    assert (table.view["cards"], table.view["hold"], table.phase) == (PLAYER_WINS, None, "confirming")
    assert table.view["extra_cards"] == 2
    assert confirm(table, PLAYER_WINS) == "confirmed"
    restart_the_shoe(table)
    table.wait_for("betting")
    assert (table.view["round"], table.view["cards"], table.view["extra_cards"]) == (2, [], 0)


def test_a_card_that_a_supervisor_entered_is_confirmed_like_any_other(scanner):
    scanner.deal(*PLAYER_WINS[:3])
    scanner.do(EnterCard, card="3C", reason="torn")
    for call, fields in ((EnterCard, {"card": "4C"}), (CallUnreadCard, {})):
        with refused("wrong_phase"):
            scanner.do(call, reason="one more", **fields)
    assert confirm(scanner, PLAYER_WINS) == "confirmed"


# Waiting


def test_a_hand_waits_for_the_croupier_for_ever_and_the_pit_is_told_once(table):
    table.deal(*PLAYER_WINS)
    table.wait(500)
    assert (notices(table), confirm(table, PLAYER_WINS)) == (["hand_waiting"], "confirmed")


def test_a_misread_fourth_card_waits_for_its_rescan(scanner):
    scanner.deal(*PLAYER_WINS[:3])
    scanner.misread()
    scanner.wait(500)
    scanner.deal("3C")
    assert (notices(scanner), confirm(scanner, PLAYER_WINS)) == (["hand_waiting"], "confirmed")


def test_a_twin_waits_for_its_answer_and_the_next_card_then_has_its_own_time(scanner):
    scanner.deal("9S", "9S")
    scanner.wait(500)
    scanner.do(RepeatOrTwin, CROUPIER, answer="repeat")
    scanner.wait(119)
    assert scanner.phase == "dealing"
    scanner.wait(2)
    assert (scanner.events_of("hand_held")[0]["cause"], scanner.view["fault"]) == ("timed_out", None)


def test_dealing_on_without_answering_holds_the_hand(scanner):
    scanner.deal("9S", "9S", *(f"{rank}H" for rank in "23456789T"))
    assert (scanner.events_of("hand_held")[0]["cause"], scanner.view["extra_cards"]) == ("too_many_scans", 9)


# Stakes that may have followed a card


@pytest.mark.parametrize("read", ["", "2H", "2H KD 3C", "5H KD 3C", "8S"])
def test_bets_that_may_have_followed_a_missed_first_card_are_never_paid(scanner, read):
    scanner.bet("b", "player", 50_000)  # on a nine that lies face up
    scanner.deal(*read.split())
    scanner.do(CardsDiffer, CROUPIER)
    with refused("hand_begun_unseen"):
        enter(scanner, PLAYER_WINS)
    scanner.do(Void, reason="the first card was missed")
    assert holdings(scanner, "b") == (100_000, 0, 0)


def test_nor_are_bets_on_a_first_card_that_came_before_the_round_opened(scanner):
    scanner.deal(*BANKER_WINS)
    confirm(scanner, BANKER_WINS)
    scanner.deal("9S")
    scanner.wait_for("betting")
    scanner.bet("b", "player", 50_000)
    scanner.do(NoMoreBets, CROUPIER)
    scanner.deal("2H", "KD", "3C")
    assert confirm(scanner, PLAYER_WINS) == "disputed"
    with refused("hand_begun_unseen"):
        enter(scanner, PLAYER_WINS)


@pytest.mark.parametrize(("closed_first", "read"), [(True, "2H KD 3C"), (False, "8S 2H KD 3C")])
def test_bets_stand_if_they_closed_before_the_deal_or_at_a_changed_first_card(scanner, closed_first, read):
    if closed_first:
        scanner.do(NoMoreBets, CROUPIER)
    scanner.deal(*read.split())
    scanner.do(CardsDiffer, CROUPIER)
    enter(scanner, PLAYER_WINS)
    assert scanner.balance("a") == 101_000


@pytest.mark.parametrize(
    ("read", "true", "outcome"),
    [
        ("2S KH 7D", "2S KH 8D", ("won", 4000)),  # only the third card was changed
        ("2S KH 7D", "2S KH AD", ("lost", 0)),
        ("2S KH 7D", "2C KH 7D", ("won", 4000)),  # a suit changes no spread
        ("2S KH", "2S KH 7D", ("won", 4000)),  # the third card was missed after all had chosen
        ("2S KH 3D", "2S 4H 3D", ("won", 7000)),  # a wrong spread: the ante wins 5, and the raise goes back
        ("2S KH 7D", "2S 4H 7D", ("lost", 1000)),
        ("2S KH", "2S 7D KH", ("lost", 1000)),  # the second was missed, so all three were out
        ("2S KH 7D", "2S 3H", ("push", 2000)),
        ("2S KH 2D", "2S 2H 2D", ("won", 13_000)),
    ],
)
def test_a_raise_stands_only_on_the_spread_that_was_shown(red_dog, read, true, outcome):
    red_dog.deal(*read.split()[:2])
    red_dog.decide("x", "raise")
    red_dog.deal(*read.split()[2:])
    assert confirm(red_dog, true.split()) == "disputed"
    enter(red_dog, true.split())
    assert (paid(red_dog, "x"), red_dog.balance("a")) == (outcome, 98_000 + outcome[1])


@pytest.mark.parametrize("next_read", [[], ["8D"]])
def test_a_raise_on_a_missed_third_card_goes_back(virtual, next_read):
    table = virtual("red_dog", red_dog=BY_HAND)
    table.bet("a", "ante", 1000, id="x")
    table.bet("b", "ante", 1000, id="y")  # who has not chosen, so deciding stays open
    table.deal("2S", "KH")
    table.decide("x", "raise")  # on a seven that lies face up
    table.deal(*next_read)
    table.do(CardsDiffer, CROUPIER)
    with refused("too_late"):
        table.decide("y", "raise")
    enter(table, ["2S", "KH", "7D"])
    assert table.view["result"] == {"cards": ["2S", "KH", "7D"], "raises_returned": True}
    assert [paid(table, bet) for bet in "xy"] == [("won", 3000), ("won", 2000)]
    table.wait_for("betting")
    table.deal("5S", "6H")
    confirm(table, ["5S", "6H"])
    assert table.view["result"] == {"cards": ["5S", "6H"]}


def test_a_choice_that_was_never_offered_counts_as_a_call(red_dog):
    red_dog.deal("2S", "3H")
    red_dog.do(CardsDiffer, CROUPIER)
    enter(red_dog, ["2S", "KH", "7D"])
    assert (paid(red_dog, "x"), red_dog.view["result"]) == (("won", 2000), {"cards": ["2S", "KH", "7D"]})


# After a void


@pytest.mark.parametrize("dealt", [1, 4])
@pytest.mark.parametrize("cause", ["void", "restart", "unplug"])
def test_no_bet_is_taken_until_a_void_hands_cards_are_cleared(table, cause, dealt):
    table.deal(*PLAYER_WINS[:dealt])
    if cause == "void":
        table.do(Void, reason="a spilt drink")
    else:
        table.restart() if cause == "restart" else (table.unplug(), table.plug())
        table.resume()
    table.restart()
    table.wait(30)
    assert table.bet("b", "player", 1000)["reason"] == "betting_closed"
    waiting_for = table.view["waiting_for"]
    assert (waiting_for["code"], table.view["clear_due"]) == ("clear_cards", True)
    assert ("Finish that hand" in waiting_for["remedy"]) == bool(table.view["announced"])
    table.deal(*PLAYER_WINS[dealt:])
    table.do(ClearCards, CROUPIER)
    assert (table.phase, table.view["round"], table.view["cards"]) == ("betting", 2, [])
    assert table.balance("a") == 100_000


def test_with_no_bets_down_the_old_hands_next_card_opens_no_new_one(virtual):
    table = virtual("red_dog", red_dog=BY_HAND)
    table.deal("5S")
    table.restart()
    table.deal("9H")
    assert (table.phase, table.view["fault"], len(table.events_of("card"))) == ("waiting", None, 1)


def test_an_angel_eye_must_be_out_of_its_hand_first(virtual):
    table = virtual("baccarat", baccarat=BACCARAT, shoe={"driver": "angeleye"})
    table.deal("9S")
    table.do(Void, reason="a spilt drink")
    with refused("shoe_in_hand"):
        table.do(ClearCards, CROUPIER)
    restart_the_shoe(table)
    table.do(ClearCards, CROUPIER)
    table.wait_for("betting")


def test_closing_does_not_clear_the_cards_and_a_shuffle_does(virtual):
    table = virtual("red_dog", red_dog={**BY_HAND, "shuffle": "cut_card"})
    table.do(ConfirmShuffle, CROUPIER)
    table.wait_for("betting")
    table.misread()
    table.do(Void, reason="a torn card")
    table.do(Close)
    table.open()
    assert table.view["waiting_for"]["code"] == "clear_cards"
    table.do(ConfirmShuffle, CROUPIER)
    table.wait_for("betting")


def test_a_void_with_no_card_out_needs_no_clearing(table):
    table.do(NoMoreBets, CROUPIER)
    table.do(Void, reason="a fire drill")
    with refused("wrong_phase"):
        table.do(ClearCards, CROUPIER)
    table.wait_for("betting")


# Verifying


@pytest.fixture(scope="module")
def journal(tmp_path_factory):
    """A confirmed hand, an entered one, a void one, and the round after it."""
    with VirtualTable(tmp_path_factory.mktemp("good"), "baccarat", baccarat=BACCARAT) as table:
        table.open()
        table.buy_in("a", 10_000)
        for said in (PLAYER_WINS, []):
            table.bet("a", "player", 1000)
            table.deal(*PLAYER_WINS)
            if confirm(table, said) == "disputed":
                enter(table, PLAYER_WINS)
            table.wait_for("betting")
        table.deal("9S")
        table.do(Void, reason="a spilt drink")
        table.do(ClearCards, CROUPIER)
        table.wait_for("betting")
    return table.config.journal_path


def forged(journal, folder, without=(), kind=None, **change):
    copy = JournalCopy(shutil.copyfile(journal, folder / "journal.db"))
    for tag in without:
        copy.events.remove(copy.first(tag))
    if kind:
        copy.first(kind).update(change)
    return copy


@pytest.mark.parametrize(
    ("forgery", "objection"),
    [
        ({"without": ["hand_confirmed"]}, "nobody confirmed"),
        ({"without": ["hand_read", "hand_confirmed"]}, "nobody confirmed"),
        ({"without": ["hand_entered"]}, "nobody confirmed"),
        ({"without": ["hand_held"]}, "was not held"),
        ({"without": ["cards_cleared"]}, "a void hand's cards are out"),
        ({"kind": "hand_confirmed", "cards": BANKER_WINS}, "has cards"),
        ({"kind": "hand_confirmed", "by": ""}, "names nobody"),
        ({"kind": "hand_entered", "cards": ["KS", "9S", "2H", "KD"]}, "first card was not heard"),
    ],
)
def test_verify_finds_a_hand_that_nobody_vouched_for(journal, tmp_path, forgery, objection):
    copy = forged(journal, tmp_path, **forgery)
    copy.forge_chain()
    with pytest.raises(BadRecord, match=objection):
        verify_journal(copy.path)


def test_rules_that_were_stored_without_the_setting_mean_auto(tmp_path):
    with VirtualTable(tmp_path / "old", "red_dog", red_dog={"confirm": "auto"}) as table:
        table.open()
        table.deal("5S", "6H")
        table.wait_for("betting")
        table.deal("5S")
        table.do(Void, reason="a spilt drink")
        table.wait_for("betting")
    copy = forged(table.config.journal_path, tmp_path)
    del copy.first("journal_created")["rules"]["red_dog"]["confirm"]
    copy.forge_chain()
    assert verify_journal(copy.path).state.settings.confirm == "auto"
