"""A ball whose flight or number the wheel only partly saw is not thrown away."""

import pytest

from controller.games.roulette.commands import CallNoSpin, PlaceDolly
from drivers.wheels.cammegh import CammeghSettings
from simulators.virtual import CROUPIER, VirtualTable
from tests.support.devices.sensorhead import WHEEL


def test_a_supervisor_vouches_for_rotations_that_the_rim_lost(tmp_path):
    with VirtualTable(tmp_path) as table:
        table.open()
        table.wheel.blind("R0")
        table.wheel.spin("17", passes=9)
        table.wait_for("confirming")
        table.do(PlaceDolly, pocket="17", reason="It made four on the video")
        (result,) = table.events_of("result")
        assert (result["rotations"], result["rotations_source"]) == (None, "supervisor")


def test_a_dead_pocket_sensor_delays_neither_the_result_nor_the_next_round(tmp_path):
    with VirtualTable(tmp_path) as table:
        table.open()
        table.wheel.blind("P1")
        for _ in range(4):
            spin = table.wheel.spin("17")
            table.wait(spin.rests_at + 2 - table.wheel.now)
            table.do(PlaceDolly, CROUPIER, pocket="17")
            table.wait_for("result", seconds=4)
            table.wait_for("betting", seconds=table.config.table.result_seconds + 1)


@pytest.mark.parametrize("driver", ["sensorhead", "cammegh"])
def test_a_no_spin_called_as_the_ball_comes_to_rest_is_a_dispute(tmp_path, driver):
    for seed in range(4):
        (tmp_path / str(seed)).mkdir()
        with VirtualTable(tmp_path / str(seed), seed=seed, wheel={"driver": driver}) as table:
            table.open()
            table.wait(table.wheel.spin().left_track_at + 2 - table.wheel.now)
            assert table.do(CallNoSpin, CROUPIER)["status"] == "disputed"


def test_a_cammegh_number_that_was_missed_goes_to_a_supervisor_unless_the_record_is_older(tmp_path):
    with VirtualTable(tmp_path, wheel={"driver": "cammegh"}) as table:
        table.open()
        table.wheel.fail("missed_result")
        table.spin("17")
        (unread,) = table.events_of("pocket_unread")
    del unread["evidence"]["reader"]
    story = [type(each).__name__ for each in CammeghSettings.reread(unread["evidence"], WHEEL)]
    assert story == ["Launched", "Dropped", "Lost"]


@pytest.mark.parametrize(("frames", "event"), [(2, "no_spin"), (20, "pocket_unread")])
def test_a_cammegh_rotor_that_is_held_once_the_ball_may_rest_cancels_nothing(tmp_path, frames, event):
    with VirtualTable(tmp_path, wheel={"driver": "cammegh"}) as table:
        table.open()
        for state, speed in [(3, 150)] * 4 + [(4, 150)] * frames + [(4, 0)] * 4:
            table.clock.now += 0.5
            table.feed([f"*X;{state};001;  ;0;{speed:03};0\r\n".encode()])
            table.step()
        assert table.events_of(event)
