"""A baccarat table with an Angel Eye shoe. The fixture has `verify` judge every journal afterwards."""

import shutil

import pytest

from controller.core.commands.staff import NoMoreBets, Void
from controller.games.cards.commands import CallExposedCard, CallUnreadCard, EnterCard, EnterHand
from controller.journal.records import BadRecord
from controller.journal.verify import verify_journal
from drivers.errors import ConfigError
from simulators.shoes.angeleye import DIALECTS, ERRORS, AngelEyeShoe
from simulators.virtual import CROUPIER, VirtualTable
from tests.controller.journal.test_verify import JournalCopy
from tests.support.play import refused

PLAYER_WINS = ("9S", "2H", "KD", "3C")
BANKER_WINS = ("2S", "3H", "3D", "KC", "7D", "4H")  # 2 against 7, after both draw


@pytest.fixture(params=DIALECTS)
def dialect(request):
    return request.param


@pytest.fixture
def table(baccarat, dialect):
    """`a` has 1,000 on the player."""
    table = baccarat(shoe={"driver": "angeleye"})
    table.scanner.dialect = dialect
    table.bet("a", "player", 1000)
    return table


def happen(table, mishap):
    table.feed(table.scanner.mishap(mishap))
    table.step()


def notices(table):
    return [event["code"] for event in table.events_of("notice")]


def enter(table, cards):
    table.do(EnterHand, cards=list(cards), reason="read from the table")


def test_the_first_card_ends_betting_and_the_verdict_pays(table, dialect):
    table.deal("9S")
    assert table.bet("b", "player", 1000)["reason"] == "betting_closed"
    seen = table.view["cards"], table.view["announced"]["face_down"], table.view["next_card"]
    assert seen == ((["9S"], [], "banker") if dialect == "open" else ([], ["player"], "banker"))
    table.deal("2H", "KD")
    table.feed(table.scanner.draw("3C"))
    table.wait(5)
    assert (table.phase, table.view["next_card"], table.balance("a")) == ("dealing", None, 99_000)
    table.feed(table.scanner.finish())
    table.step()
    table.play_croupier()
    assert (table.view["result"]["cards"], table.balance("a")) == ([*PLAYER_WINS], 101_000)


def test_twins_need_no_question(table):
    table.deal("9S", "9S", "9S", "9S")
    assert table.view["result"]["winner"] == "tie"


def test_another_verdict_holds_until_a_supervisor_enters_the_hand(table):
    happen(table, "wrong_verdict")
    table.deal(*PLAYER_WINS)
    table.wait(600)
    announced = table.view["announced"]
    assert (table.phase, table.balance("a"), notices(table)[0]) == ("confirming", 99_000, "hand_held")
    assert "winner or pairs" in announced["doubt"]
    assert announced["verdict"] != {"winner": "player", "player_pair": False, "banker_pair": False}
    for cards in (PLAYER_WINS[:3], (*PLAYER_WINS, "2D"), ("9S", "2H", "KD", "1X"), ()):
        with refused("bad_result"):
            enter(table, cards)
    enter(table, BANKER_WINS)
    assert (table.view["result"]["winner"], table.view["cards_drawn"]) == ("banker", 6)
    with refused("wrong_phase"):
        enter(table, PLAYER_WINS)


def test_a_shoe_that_draws_by_other_rules_is_held(table, monkeypatch):
    right = AngelEyeShoe._next_side
    monkeypatch.setattr(AngelEyeShoe, "_next_side", lambda it: 0x80 if len(it.hand) == 4 else right(it))
    table.deal(*PLAYER_WINS, "5D")
    assert (table.events_of("hand_held")[0]["cause"], table.view["cards"]) == (
        "drawing_differs",
        [*PLAYER_WINS],
    )
    table.do(Void, reason="the shoe is set up wrongly")
    assert table.balance("a") == 100_000


def test_a_lost_message_holds_the_hand(table):
    table.deal("9S")
    happen(table, "lost_message")
    table.deal("2H", "KD", "3C")
    assert (table.phase, table.events_of("hand_held")[0]["cause"]) == ("confirming", "messages_lost")
    enter(table, PLAYER_WINS)
    assert table.balance("a") == 101_000


def test_a_cut_cable_is_no_way_out_of_a_hand(table):
    table.deal("9S")
    table.wait(121)
    assert (table.phase, table.events_of("hand_held")[0]["cause"]) == ("confirming", "timed_out")


def test_a_hand_dealt_behind_a_cut_cable_cannot_be_entered(table):
    table.scanner.draw("9S")  # its message never arrives
    table.bet("b", "player", 5000)
    table.do(CallUnreadCard, CROUPIER)
    with refused("hand_begun_unseen"):
        enter(table, PLAYER_WINS)
    table.do(Void, reason="the cable was cut")
    assert (table.balance("a"), table.balance("b")) == (100_000, 100_000)


def test_a_restart_of_the_controller_gives_a_held_hands_stakes_back(table):
    table.do(CallUnreadCard, CROUPIER)
    with refused("already_held"):
        table.do(CallUnreadCard, CROUPIER)
    table.restart()
    assert (table.view["fault"]["needs_supervisor"], table.balance("a")) == (True, 100_000)


def test_calls_about_single_cards_are_refused(table):
    table.do(NoMoreBets, CROUPIER)
    with refused("wrong_device"):
        table.do(EnterCard, card="9S", reason="unread")
    with refused("wrong_device"):
        table.do(CallExposedCard, CROUPIER)


def test_a_hand_whose_first_card_was_not_heard_is_void(table):
    happen(table, "lost_message")
    table.deal("9S")
    table.bet("b", "player", 5000)  # on a nine that lies face up
    table.deal("2H")
    assert (table.view["fault"]["code"], table.balance("b")) == ("hand_begun_unseen", 100_000)
    table.resume()
    table.wait(10)
    assert table.view["waiting_for"]["code"] == "shoe_in_hand"
    table.deal("KD", "3C")
    assert (table.phase, table.view["round"], table.events_of("result")) == ("betting", 2, [])


def test_no_round_opens_in_a_hand_that_began_too_soon(table):
    table.deal(*PLAYER_WINS, *BANKER_WINS[:5])
    assert (table.view["round"], table.view["waiting_for"]["code"]) == (1, "shoe_in_hand")
    table.deal(BANKER_WINS[5])
    assert (table.phase, notices(table)) == ("betting", ["hand_outside_round"])
    assert len(table.events_of("card_discarded")) == 6


@pytest.mark.parametrize(("mishap", "code"), [("restart", "shoe_restarted"), ("abandon", "hand_abandoned")])
def test_a_hand_that_is_broken_off_is_void_and_takes_a_supervisor(table, mishap, code):
    happen(table, mishap)
    assert table.phase == "betting"
    table.deal("9S", "2H")
    happen(table, mishap)
    fault = table.view["fault"]
    assert (fault["code"], fault["needs_supervisor"], table.balance("a")) == (code, True, 100_000)


def test_after_a_dropped_overdraw_the_next_hand_takes_bets(table):
    happen(table, "overdraw_dropped")
    table.deal(*PLAYER_WINS)
    table.wait_for("betting")
    assert (table.balance("a"), notices(table)) == (101_000, ["shoe_overdraw"])
    assert table.events_of("overdraw_withdrawn")[0]["evidence"] == {"card": "7S"}


def test_a_carried_card_opens_a_hand_that_takes_no_bets(table):
    happen(table, "overdraw_kept")
    table.deal(*PLAYER_WINS, "2H")
    assert (table.phase, table.balance("a")) == ("result", 101_000)
    assert table.view["announced"]["no_bets"] == "next_hand"
    table.wait(4)
    assert table.view["announced"]["no_bets"] == "this_hand"
    assert table.bet("a", "player", 1000)["reason"] == "betting_closed"
    table.deal("2D", "3C")
    assert (table.view["round"], table.view["result"]["cards"]) == (2, ["7S", "2H", "2D", "3C"])
    table.wait_for("betting")


def test_that_hand_takes_none_though_the_shoe_is_slow_to_say_so_and_the_controller_restarts(table):
    happen(table, "overdraw_kept")
    table.deal(*PLAYER_WINS[:3])
    sent = b"".join(table.scanner.scan("3C"))
    table.feed([sent[:-24]])
    table.step()
    table.play_croupier()
    table.restart()
    table.wait_for("no_more_bets")
    table.feed([sent[-24:]])
    table.deal("2H", "2D", "3C")
    assert table.view["result"]["cards"] == ["7S", "2H", "2D", "3C"]


def test_a_card_carried_without_warning_gives_the_stakes_back(table):
    table.feed(table.scanner._place("R", "9S"))
    table.step()
    assert (table.view["fault"]["code"], table.balance("a")) == ("card_carried_into_bets", 100_000)


@pytest.mark.parametrize("mishap", [*ERRORS, "line_noise", "locked_draw"])
def test_trouble_ends_betting_and_the_hand_goes_on(table, mishap):
    happen(table, mishap)
    assert table.bet("b", "player", 1000)["status"] == "refused"
    table.wait(1)
    assert (table.phase, bool(table.view["announced"]["error"])) == ("no_more_bets", mishap in ERRORS)
    table.deal(*PLAYER_WINS)
    table.wait_for("betting")
    assert (table.balance("a"), len(notices(table))) == (101_000, 1)


def test_a_card_that_is_pushed_back_between_hands_takes_no_bets(table):
    table.deal(*PLAYER_WINS)
    happen(table, "pushed_back")
    table.wait(10)
    assert table.view["waiting_for"]["code"] == "shoe_in_error"
    table.feed(table.scanner.clear())
    table.step()
    assert (table.view["round"], table.phase) == (2, "no_more_bets")


def test_the_key_a_setting_and_an_unknown_message_are_only_noted(table):
    for mishap in ("key", "setting", "unknown_message"):
        happen(table, mishap)
    assert (table.phase, notices(table)) == ("betting", ["shoe_key", "shoe_setting", "shoe_message"])


def test_a_foreign_card_is_a_fault(baccarat):
    table = baccarat(shoe={"driver": "angeleye"}, decks=1)
    table.deal("9S", "9S", "KD", "3C")
    assert (table.view["fault"]["code"], table.view["shuffle_due"]) == ("too_many_copies", True)


def test_the_shoes_cut_card_and_burn_need_no_button(baccarat):
    table = baccarat(shoe={"driver": "angeleye"}, burn="first_card")
    happen(table, "cut_card")
    table.deal(*PLAYER_WINS)
    table.wait(10)
    assert (table.view["waiting_for"]["code"], notices(table)) == ("shuffle", ["burn_missed"])
    table.feed(table.scanner.new_shoe())
    table.deal("2C", "JD")
    assert (table.phase, table.view["burns_due"]) == ("betting", 1)
    table.deal("2C")
    assert (table.phase, table.view["cards_drawn"]) == ("betting", 3)
    assert table.events_of("shuffled")[-1]["by"] == "the shoe"


def test_red_dog_cannot_be_dealt_from_it(tmp_path):
    with pytest.raises(ConfigError, match=r"shoe\.driver: the angeleye shoe runs baccarat itself"):
        VirtualTable(tmp_path, "red_dog", shoe={"driver": "angeleye"})


@pytest.fixture(scope="module")
def journal(tmp_path_factory):
    """A hand with a dropped overdraw, and then one that a supervisor enters."""
    sections = {"shoe": {"driver": "angeleye"}, "baccarat": {"shuffle": "every_hand", "burn": "none"}}
    with VirtualTable(tmp_path_factory.mktemp("good"), "baccarat", **sections) as table:
        table.open()
        table.buy_in("a", 10_000)
        for mishap in ("overdraw_dropped", "wrong_verdict"):
            table.wait_for("betting")
            table.bet("a", "player", 1000)
            happen(table, mishap)
            table.deal(*PLAYER_WINS)
        enter(table, PLAYER_WINS)
    return table.config.journal_path


@pytest.mark.parametrize(
    ("kind", "change", "objection"),
    [
        ("shoe_verdict", {"winner": "banker"}, "without the shoe's agreement"),
        ("shoe_verdict", {"banker_pair": True}, "without the shoe's agreement"),
        ("shoe_verdict", {"with_six": True}, "without the shoe's agreement"),
        ("shoe_verdict", None, "without the shoe's agreement"),
        ("card_drawn", {"side": "banker"}, "without the shoe's agreement"),
        ("card_drawn", {"carried": True}, "into a hand that has bets"),
        ("overdraw_withdrawn", None, "first card may have been seen"),
        ("hand_held", None, "was not held"),
        ("hand_entered", None, "nobody confirmed"),
        ("hand_entered", {"cards": [*BANKER_WINS]}, "where the rules give"),
        ("hand_entered", {"reason": ""}, "no reason"),
    ],
)
def test_verify_finds_a_forged_hand(journal, tmp_path, kind, change, objection):
    copy = JournalCopy(shutil.copyfile(journal, tmp_path / "journal.db"))
    copy.first(kind).update(change) if change else copy.events.remove(copy.first(kind))
    copy.forge_chain()
    with pytest.raises(BadRecord, match=objection):
        verify_journal(copy.path)
