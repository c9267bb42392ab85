import pytest

from controller.core.commands.staff import NoMoreBets, SignIn, Void
from controller.core.round.machine import OutOfPhase, RoundMachine
from controller.games.roulette.commands import CallNoSpin, PlaceDolly
from controller.games.roulette.events import SpinResult
from controller.games.roulette.procedure import PROCEDURE
from controller.games.roulette.settings import RouletteSettings
from simulators.virtual import CROUPIER
from tests.support.play import holdings, paid, refused


def launch(table, pocket):
    spin = table.wheel.spin(pocket)
    table.wait_for("spinning")
    return spin


@pytest.mark.parametrize("driver", ["sensorhead", "cammegh"])
def test_a_round_from_bytes_to_payout(virtual, driver):
    table = virtual(wheel={"driver": driver})
    table.wait_for("betting")
    table.bet("a", "17", 100, id="x")
    table.bet("b", "red", 500, id="y")
    table.spin("17")
    assert (table.balance("a"), table.balance("b")) == (103_500, 99_500)
    assert (paid(table, "x"), paid(table, "y")) == (("won", 3600), ("lost", 0))
    (result,) = table.events_of("result")
    assert result["rotations_source"] == {"sensorhead": "counted", "cammegh": "wheel"}[driver]


def test_the_dolly_stays_for_result_seconds(virtual):
    table = virtual()
    table.spin("17")
    table.wait(3.5)
    assert table.phase == "result"
    table.wait(0.75)
    assert (table.phase, table.view["round"]) == ("betting", 2)


@pytest.mark.parametrize(
    ("mishap", "reason"),
    [
        ("short_spin", "too_few_rotations"),
        ("same_direction", "same_direction"),
        ("rotor_stopped", "rotor_stopped"),
        ("ball_out", "ball_lost"),
    ],
)
def test_after_a_no_spin_bets_stay_closed_and_the_next_ball_decides(virtual, mishap, reason):
    table = virtual(roulette={"unread": "no_spin"})
    table.bet("a", "17", 100)
    table.spin("17", mishap)
    assert (table.phase, table.view["no_spin"]["reason"]) == ("no_more_bets", reason)
    assert table.bet("a", "5", 100)["reason"] == "betting_closed"
    table.spin("5")
    assert (table.view["result"], table.balance("a")) == ({"pocket": "5"}, 99_900)


def test_the_third_no_spin_voids_the_round(virtual):
    table = virtual()
    table.bet("a", "17", 100, id="x")
    for _ in range(3):
        table.spin("17", "short_spin")
    assert paid(table, "x") == ("void", 100)
    table.wait_for("betting")
    assert (table.view["round"], holdings(table)) == (2, (100_000, 0, 0))


@pytest.mark.parametrize(("needed", "stands"), [(3, True), (4, False)])
def test_min_rotations_is_a_setting(virtual, needed, stands):
    table = virtual(roulette={"min_rotations": needed})
    table.wheel.laps = (3, 3)
    table.spin("17")
    assert bool(table.view["result"]) == stands


def test_the_machine_itself_refuses_a_result_from_too_few_rotations():
    machine, facts = (
        RoundMachine(PROCEDURE, "spinning"),
        {"result": {"pocket": "1"}, "rotations_source": "counted"},
    )
    with pytest.raises(OutOfPhase):
        machine.fire(SpinResult(rotations=2, **facts), RouletteSettings())
    machine.fire(SpinResult(rotations=3, **facts), RouletteSettings())
    assert machine.phase == "settling"


def test_the_croupiers_no_spin_stands_wherever_the_ball_lands(virtual):
    table = virtual()
    with refused("wrong_phase"):
        table.do(CallNoSpin, CROUPIER)
    spin = launch(table, "17")
    table.do(CallNoSpin, CROUPIER, reason="a chip fell in")
    with refused("already_no_spin"):
        table.do(CallNoSpin, CROUPIER)
    table.wait(spin.over_at - table.wheel.now + 1)
    assert (table.phase, table.view["no_spins"], table.view["result"]) == ("no_more_bets", 1, None)


def test_a_ball_from_a_voided_round_holds_up_the_next_and_never_decides_it(virtual):
    table = virtual(table={"result_seconds": 0})
    spin = launch(table, "17")
    table.do(Void, reason="dispute")
    table.wait(3)
    assert (table.phase, table.view["waiting_for"]["code"]) == ("waiting", "ball_in_flight")
    table.wait(spin.over_at - table.wheel.now + 1)
    assert (table.phase, table.events_of("result")) == ("betting", [])


def test_a_ball_in_flight_at_a_restart_decides_nothing(virtual):
    table = virtual()
    spin = launch(table, "17")
    table.restart()
    table.wait(spin.over_at - table.wheel.now + 1)
    table.wait_for("betting")
    assert (table.view["round"], table.events_of("result")) == (2, [])


def test_a_result_cannot_be_voided(virtual):
    table = virtual()
    table.spin("17")
    with refused("has_result"):
        table.do(Void, reason="second thoughts")


def test_rotations_show_only_once_bets_are_closed(virtual):
    table = virtual()
    assert table.view["rotations"] is None
    launch(table, "17")
    table.wait(4)
    assert table.view["rotations"] >= 1


def test_each_round_names_its_croupier(virtual):
    table = virtual()
    table.do(SignIn, CROUPIER)
    table.do(NoMoreBets, CROUPIER)
    table.spin("4")
    table.wait_for("betting")
    assert [event["croupier"] for event in table.events_of("round_opened")] == [None, "croupier-1"]


@pytest.fixture
def confirming(virtual):
    table = virtual(roulette={"dolly": "croupier"})
    table.bet("a", "17", 100)
    table.spin("17")
    assert (table.phase, table.view["reading"], table.view["result"]) == ("confirming", None, None)
    return table


def test_the_croupier_confirms_the_dolly(confirming):
    with refused("bad_pocket"):
        confirming.do(PlaceDolly, CROUPIER, pocket="00")
    assert confirming.do(PlaceDolly, CROUPIER, pocket="17")["status"] == "confirmed"
    assert confirming.balance("a") == 103_500


@pytest.mark.parametrize("doubt", ["another number", "a minute"])
def test_a_doubtful_dolly_takes_a_supervisor(confirming, doubt):
    if doubt == "a minute":
        confirming.wait(60)
    else:
        assert confirming.do(PlaceDolly, CROUPIER, pocket="34")["status"] == "disputed"
    confirming.wait(200)
    with refused("needs_supervisor"):
        confirming.do(PlaceDolly, CROUPIER, pocket="17")
    confirming.do(PlaceDolly, pocket="34", reason="seen on video")
    assert (confirming.view["result"], confirming.balance("a")) == ({"pocket": "34"}, 99_900)
    assert confirming.events_of("result")[0]["manual"]


def test_a_supervisors_slip_is_not_a_result(confirming):
    assert confirming.do(PlaceDolly, pocket="7")["status"] == "disputed"
    assert confirming.view["result"] is None


def test_an_unconfirmed_reading_does_not_survive_a_restart(confirming):
    confirming.restart()
    assert (confirming.phase, confirming.balance("a")) == ("fault", 100_000)
