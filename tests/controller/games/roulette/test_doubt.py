"""A spin that the sensors could not read, a witness beside them, and a card that the scanner missed."""

import pytest

from controller.core.actors import Actor
from controller.core.commands.staff import Close, NoMoreBets, Void
from controller.games.cards.commands import CallUnreadCard, EnterCard
from controller.games.roulette.commands import CallNoSpin, PlaceDolly, WitnessPocket
from controller.tools.data.backup import back_up
from controller.tools.data.restore import restore_backup
from simulators.virtual import CROUPIER, VirtualTable
from tests.support.play import holdings, refused

CAMERA = Actor("camera-1", "witness")


@pytest.fixture
def unread(virtual):
    table = virtual(roulette={"unread": "supervisor"})
    table.bet("a", "17", 100)
    table.spin("17", "ball_out")
    table.wait(200)
    assert (table.phase, table.view["unread"], table.view["reading"]) == ("confirming", True, None)
    return table


def test_a_supervisor_enters_an_unread_pocket_with_a_reason(unread):
    with refused("needs_supervisor"):
        unread.do(PlaceDolly, CROUPIER, pocket="17", reason="I saw it")
    with refused("needs_reason"):
        unread.do(PlaceDolly, pocket="17")
    assert unread.do(PlaceDolly, pocket="17", reason="seen in the pocket")["status"] == "confirmed"
    (result,) = unread.events_of("result")
    assert (result["manual"], result["by"], unread.balance("a")) == (True, "pit-1", 103_500)


def test_an_unread_spin_can_be_voided(unread):
    unread.do(Void, reason="nobody saw it")
    assert holdings(unread) == (100_000, 0, 0)


def test_only_a_supervisor_has_an_unread_ball_spun_again(unread):
    with refused("needs_supervisor"):
        unread.do(CallNoSpin, CROUPIER)
    unread.do(CallNoSpin, reason="it left the wheel")
    unread.spin("17")
    assert unread.balance("a") == 103_500


def test_a_second_ball_does_not_decide_an_unread_spin(unread):
    unread.spin("5")
    assert (unread.phase, unread.view["result"]) == ("confirming", None)


def test_a_bad_flight_is_still_a_no_spin(virtual):
    table = virtual(roulette={"unread": "supervisor"})
    table.spin("17", "short_spin")
    assert (table.phase, table.view["no_spin"]["reason"]) == ("no_more_bets", "too_few_rotations")


def test_three_unread_spins_across_rounds_and_a_restart_lock_the_table(virtual):
    table = virtual(table={"resume": "auto"}, roulette={"unread": "no_spin"})
    table.spin("17", "ball_out")
    table.spin("17", "ball_out")
    table.restart()
    table.wait_for("betting")
    table.bet("a", "17", 100)
    table.spin("17", "ball_out")
    table.wait(10)
    assert (table.view["fault"]["code"], holdings(table)) == ("unread_spins", (100_000, 0, 0))
    table.resume()
    table.spin("17", "ball_out")
    assert table.phase == "no_more_bets"


def test_a_read_spin_ends_the_run(virtual):
    table = virtual(roulette={"unread": "no_spin"})
    for _ in range(2):
        table.wait_for("betting")
        table.spin("17", "ball_out")
        table.spin("17", "ball_out")
        table.spin("17")
    assert (len(table.events_of("result")), table.events_of("fault")) == (2, [])


def test_the_third_unread_spin_is_paid_before_the_table_locks(virtual):
    table = virtual(roulette={"unread": "supervisor"})
    for _ in range(3):
        table.wait_for("betting")
        table.bet("a", "17", 100)
        table.spin("17", "ball_out")
        table.do(PlaceDolly, pocket="17", reason="seen in the pocket")
    table.wait_for("fault")
    assert (table.view["fault"]["code"], table.balance("a")) == ("unread_spins", 110_500)


@pytest.fixture
def watched(virtual):
    table = virtual(roulette={"dolly": "witness"})
    table.bet("a", "17", 100)
    return table


def test_a_witness_that_agrees_after_the_sensors_gives_the_result(watched):
    watched.spin("17")
    assert (watched.phase, watched.view["reading"]) == ("confirming", None)
    with refused("waiting_for_witness"):
        watched.do(PlaceDolly, pocket="17")
    watched.do(WitnessPocket, CAMERA, pocket="17")
    assert watched.balance("a") == 103_500


@pytest.mark.parametrize("seen", ["17", "34"])
def test_a_witness_that_speaks_first_waits_for_the_sensors(watched, seen):
    watched.wheel.spin("17")
    watched.wait_for("spinning")
    watched.do(WitnessPocket, CAMERA, pocket=seen)
    assert watched.phase == "spinning"
    watched.wait_for("result" if seen == "17" else "confirming")
    assert watched.balance("a") == (103_500 if seen == "17" else 99_900)


def test_a_witness_cannot_try_numbers_until_one_fits(watched):
    watched.spin("17")
    watched.do(WitnessPocket, CAMERA, pocket="34")
    with refused("already_witnessed"):
        watched.do(WitnessPocket, CAMERA, pocket="17")
    assert (watched.view["disputed"], watched.view["reading"], watched.view["witnessed"]) == (
        True,
        "17",
        "34",
    )
    watched.do(PlaceDolly, pocket="17", reason="checked on video")
    assert watched.balance("a") == 103_500


def test_a_silent_witness_goes_to_a_supervisor_and_a_late_word_decides_nothing(watched):
    watched.spin("17")
    watched.wait(10.5)
    assert watched.events_of("dolly_disputed")[0]["cause"] == "witness_silent"
    watched.do(WitnessPocket, CAMERA, pocket="17")
    assert (watched.phase, watched.view["result"]) == ("confirming", None)


def test_a_word_on_a_no_spin_does_not_count_for_the_next_ball(watched):
    spin = watched.wheel.spin("17")
    watched.wait_for("spinning")
    watched.do(WitnessPocket, CAMERA, pocket="17")
    assert watched.do(CallNoSpin, CROUPIER)["status"] == "disputed"
    watched.do(CallNoSpin, reason="a chip fell in")
    watched.wait(spin.over_at - watched.wheel.now + 1)
    watched.spin("17")
    assert (watched.phase, watched.view["result"]) == ("confirming", None)


def test_a_witness_is_heard_only_where_it_is_asked_for(virtual, watched):
    with refused("wrong_phase"):
        watched.do(WitnessPocket, CAMERA, pocket="17")
    with refused("no_witness"):
        virtual().do(WitnessPocket, CAMERA, pocket="17")


def test_a_card_called_unread_ends_betting_and_holds_the_hand(virtual):
    table = virtual("red_dog")
    table.do(CallUnreadCard, CROUPIER)
    assert (table.bet("a", "ante", 500)["reason"], table.view["hold"]) == ("betting_closed", "misread")
    with refused("already_held"):
        table.do(CallUnreadCard, CROUPIER)
    table.do(EnterCard, card="2S", reason="will not scan")
    assert (table.view["cards"], table.view["hold"]) == (["2S"], None)


BACKED_UP_WHILE = {
    "betting": lambda table: table.bet("a", "17", 100),
    "spinning": lambda table: table.do(NoMoreBets),
    "result": lambda table: table.spin("17"),
    "fault": lambda table: table.unplug(),
    "closed": lambda table: (table.do(Void, reason="end of shift"), table.do(Close)),
}


@pytest.mark.parametrize("moment", BACKED_UP_WHILE)
def test_after_any_restore_a_supervisor_must_resume(virtual, tmp_path, moment):
    old = virtual(table={"resume": "auto"})
    BACKED_UP_WHILE[moment](old)
    backup, _ = back_up(old.config, tmp_path / "copy.db")
    with VirtualTable(tmp_path / "new", table={"resume": "auto"}) as table:
        table.engine.journal.close()
        restore_backup(table.config, backup)
        for _ in range(3):
            table.restart()
            table.wait(10)
            assert (table.phase, table.view["fault"]["code"]) == ("fault", "restored")
        table.resume()
        table.restart()
        table.wait_for("betting")
