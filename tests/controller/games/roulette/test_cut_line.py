"""A line that is cut for a few seconds, too few for a fault, must not throw a good ball away."""

import pytest

from controller.games.roulette.commands import CallNoSpin, PlaceDolly
from controller.journal.verify import verify_journal
from simulators.virtual import CROUPIER
from simulators.wheels.cammegh import Timing


def cut_the_line(table, at, seconds):
    table.wait(at - table.wheel.now)
    table.muted = True
    table.wait(seconds)
    table.muted = False


def supervisor_pays(table, pocket):
    table.wait(35)
    assert table.view["disputed"] and not table.events_of("no_spin")
    table.do(PlaceDolly, pocket=pocket, reason="seen on video")
    (result,) = table.events_of("result")
    assert result["result"] == {"pocket": pocket}
    verify_journal(table.config.journal_path)
    return result


@pytest.mark.parametrize("after_launch", [-0.5, 3.5])
def test_a_sensor_heads_lost_laps_go_to_a_supervisor(virtual, after_launch):
    table = virtual()
    spin = table.wheel.spin("17", passes=10)
    cut_the_line(table, spin.launched_at + after_launch, 4)
    assert supervisor_pays(table, "17")["rotations_source"] == "supervisor"


def test_a_cammegh_spin_whose_start_was_lost_goes_to_a_supervisor(virtual):
    table = virtual(wheel={"driver": "cammegh"})
    table.wheel._timing = Timing(in_track=2)
    spin = table.wheel.spin("17")
    cut_the_line(table, spin.launched_at - 0.5, 3.5)
    assert supervisor_pays(table, "17")["rotations_source"] == "supervisor"


@pytest.mark.parametrize("driver", ["sensorhead", "cammegh"])
def test_a_no_spin_while_the_line_is_cut_goes_to_a_supervisor(virtual, driver):
    table = virtual(wheel={"driver": driver})
    if driver == "cammegh":
        table.wheel._timing = Timing(no_more_bets=4.5)
    spin = table.wheel.spin("17")
    table.wait(spin.rests_at - 4 - table.wheel.now)
    table.muted = True
    table.wait(4.2)
    assert table.do(CallNoSpin, CROUPIER)["status"] == "disputed"
    table.muted = False
    supervisor_pays(table, "17")
