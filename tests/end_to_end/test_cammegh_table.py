"""A Cammegh wheel under the real table and journal."""

import pytest

from controller.core.commands.staff import Close, Resume, Void
from controller.core.refusal import Refusal
from controller.games.roulette.commands import CallNoSpin
from simulators.virtual import CROUPIER, VirtualTable
from simulators.wheels.cammegh import CammeghWheel


@pytest.fixture
def automatic(tmp_path):
    """An automatic wheel's table, taking bets, with 100 on 17."""
    with VirtualTable(
        tmp_path, wheel={"driver": "cammegh", "launch": True}, table={"betting_seconds": 12}
    ) as table:
        table.wheel = CammeghWheel(commanded=True)
        table.open()
        table.buy_in("ann", 1000)
        bet_on_17(table)
        yield table


def bet_on_17(table):
    table.wait_for("betting")
    assert table.bet("ann", "17", 100)["status"] == "accepted"


def orders(table) -> list[str]:
    return [command for command in table.wheel.commands if command[:2] in ("*P", "*u", "*R", "*F")]


def results(table) -> list[str]:
    return [event["result"]["pocket"] for event in table.events_of("result")]


def test_it_launches_once_bets_close_and_stops_when_the_table_does(automatic):
    automatic.wheel.plan("17")
    automatic.wheel.plan("4")
    automatic.wait(11)
    assert (automatic.phase, orders(automatic)) == ("betting", ["*P 1"])
    automatic.wait_for("result")
    bet_on_17(automatic)
    automatic.do(Close)
    automatic.wait(120)
    assert (automatic.phase, orders(automatic)) == ("closed", ["*P 1", "*u 1", "*u 1", "*P 0"])
    assert (results(automatic), automatic.balance("ann")) == (["17", "4"], 4400)
    assert {(e["rotations"], e["rotations_source"]) for e in automatic.events_of("result")} == {
        (None, "wheel")
    }
    assert automatic.events_of("notice") == []


@pytest.mark.parametrize("mishap", ["same_direction", "short_spin", "rotor_stopped", "ball_out", "croupier"])
def test_a_no_spin_is_launched_again_and_the_bets_stand(automatic, mishap):
    automatic.wheel.plan("1", None if mishap == "croupier" else mishap)
    automatic.wheel.plan("17")
    if mishap == "croupier":
        automatic.wait_for("spinning")
        automatic.do(CallNoSpin, CROUPIER)
    elif mishap == "ball_out":  # the wheel cannot tell that from a ball that it failed to read
        automatic.wait_for("confirming")
        automatic.do(CallNoSpin, reason="it left the wheel")
    automatic.wait_for("result")
    assert len(automatic.events_of("no_spin")) == 1
    assert (results(automatic), automatic.balance("ann")) == (["17"], 4500)


@pytest.mark.parametrize("phase", ["no_more_bets", "spinning"])
def test_it_restarts_after_a_void_and_that_ball_decides_nothing(automatic, phase):
    automatic.wheel.plan("1")
    automatic.wheel.plan("17")
    automatic.wait_for(phase)
    automatic.wait(1)
    automatic.do(Void, reason="a chip fell into the wheel")
    bet_on_17(automatic)
    automatic.wait_for("result")
    assert orders(automatic) == ["*P 1", "*u 1", "*R", "*u 1"]
    assert (results(automatic), automatic.balance("ann")) == (["17"], 4500)


@pytest.mark.parametrize(
    ("failure", "code"),
    [
        ("silent_shutdown", "wheel_stopped"),
        ("launch_retries", "launch_failed"),
        ("ball_not_sensed", "ball_not_sensed"),
        ("sensor_fault", "wheel_hardware"),
        ("stall", "silent"),
    ],
)
def test_a_fault_gives_the_stakes_back_and_play_resumes(automatic, failure, code):
    automatic.wheel.fail(failure)
    automatic.wait_for("fault")
    assert (automatic.view["fault"]["code"], automatic.balance("ann")) == (code, 1000)
    if failure == "sensor_fault":
        with pytest.raises(Refusal, match="sensor or motor"):
            automatic.do(Resume)
    automatic.resume()
    automatic.wheel.plan("17")
    bet_on_17(automatic)
    automatic.wait_for("result")
    assert (results(automatic), automatic.balance("ann")) == (["17"], 4500)


def test_no_ball_is_launched_while_the_journal_cannot_be_written(automatic):
    automatic.wheel.plan("1", "short_spin")
    automatic.wait_for("spinning")
    while not automatic.events_of("no_spin"):
        automatic.wait(0.1)
    automatic.engine.journal.db.execute("PRAGMA query_only = ON")
    with pytest.raises(Refusal):
        automatic.buy_in("bob", 1)
    launches = orders(automatic).count("*u 1")
    automatic.wait(120)
    assert (automatic.phase, orders(automatic).count("*u 1")) == ("fault", launches)


def test_a_ball_in_flight_on_attaching_decides_nothing(tmp_path):
    with VirtualTable(tmp_path, wheel={"driver": "cammegh"}) as table:
        table.open()
        table.wait_for("betting")
        spin = table.wheel.spin("1")
        table.wait(2)
        table.restart()
        table.wait_for("betting")
        assert table.wheel.now > spin.launched_at + 24
        table.spin("2")
        assert results(table) == ["2"]
        assert not table.wheel.commands
