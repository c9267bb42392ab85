"""What the driver makes of a wheel's frames."""

import json

import pytest

from controller.games.roulette.spin import SpinJudge
from controller.games.roulette.wheels import POCKETS
from drivers.decoder import DeviceAction
from drivers.readings import DeviceFault, Heard, Launched, Notice
from drivers.wheels.cammegh import CammeghSettings
from simulators.wheels.cammegh import CammeghWheel
from tests.support.devices.cammegh import Bench, flight, frames, game


@pytest.mark.parametrize("kind", POCKETS)
def test_every_pocket_is_read_and_vouched_for(kind):
    wheel, bench = CammeghWheel(1, POCKETS[kind]), Bench(kind)
    for pocket in POCKETS[kind]:
        spin = wheel.spin(pocket)
        bench.feed([wheel.advance(spin.over_at - wheel.now)])
        assert bench.outcomes[-1] == pocket
    assert bench.outcomes == list(POCKETS[kind])
    assert {verdict.rotations for verdict in bench.verdicts} == {None}


def test_double_zero_is_not_zero():
    assert Bench("double_zero").feed(game(1, "", "00") + game(2, "00", "0")).outcomes == ["00", "0"]


def test_double_zero_on_a_single_zero_table_is_a_fault():
    assert Bench().feed(game(1, "", "00")).outcomes == ["wrong_wheel"]


def test_the_counter_wraps():
    reads = game(255, "1", "2") + game(256, "2", "3", results=1) + game(1, "3", "4")
    assert Bench().feed(reads).outcomes == ["2", "3", "4"]


def test_a_power_cycle_brings_the_same_counter_again():
    wheel, bench = CammeghWheel(), Bench()
    for _ in range(2):
        wheel.spin("17")
        bench.run(wheel, 30)
        wheel.power_cycle()
        bench.run(wheel, 2)
    assert bench.outcomes == ["17", "17"]
    assert [verdict.evidence["counter"] for verdict in bench.verdicts] == [1, 1]


def test_a_power_cycle_in_mid_spin_is_a_fault():
    assert Bench().feed(flight(9, "4") + frames(6, 1, times=3) + game(1, "", "8")).outcomes == [
        "wheel_stopped",
        "8",
    ]


@pytest.mark.parametrize(
    ("state", "in_flight", "outcomes"), [(3, True, ["7"]), (4, True, ["unreadable"]), (5, False, [])]
)
def test_attaching_in_mid_spin(state, in_flight, outcomes):
    whole = game(5, "30", "7", results=4)
    rest = whole[next(at for at, line in enumerate(whole) if line.startswith(b"*X;%d" % state)) :]
    bench = Bench().feed(rest[:1])
    assert bench.ball_in_flight is in_flight  # which keeps the table from opening a round on this ball
    assert bench.feed(rest[1:] + game(6, "7", "9")).outcomes == [*outcomes, "9"]


def test_one_result_frame_needs_a_second_with_the_same_number():
    bench = Bench().feed(game(1, "", "17", results=1))
    assert bench.outcomes == []
    assert bench.ball_in_flight
    assert bench.feed(frames(2, 2, "17")).outcomes == ["17"]
    assert not bench.ball_in_flight
    assert Bench().feed(game(1, "", "17", results=1) + frames(2, 2, "18", times=2)).outcomes == ["unreadable"]


@pytest.mark.parametrize("missing", [(3,), (4,), (3, 4)])
def test_a_result_needs_states_3_and_4_and_betting_closes_without_them(missing):
    reads = [line for line in game(1, "", "17") if line[:4] not in [b"*X;%d" % state for state in missing]]
    bench = Bench().feed(reads)
    assert bench.outcomes == ["unreadable"]
    assert Launched() in bench.readings


def test_states_of_different_games_do_not_add_up():
    reads = frames(3, 1, times=3) + frames(4, 2, "5", times=4) + frames(5, 2, "6", times=3)
    assert Bench().feed(reads).results == []


def test_state_7_may_come_before_the_result():
    assert Bench().feed(flight(1, "") + frames(7, 1, times=4) + frames(5, 1, "3", times=2)).outcomes == ["3"]


def test_the_wheel_may_stop_straight_after_a_result():
    assert Bench().feed(game(1, "", "3", results=1) + frames(6, 2, "3", times=2)).outcomes == ["3"]


@pytest.mark.parametrize(("seconds", "outcomes"), [(0, ["3"]), (5, ["3"]), (5.5, ["ball_not_sensed"])])
def test_the_ball_may_go_unsensed_for_five_seconds(seconds, outcomes):
    unsensed = frames(4, 1, bits=1, times=1 + int(seconds * 2))
    bench = Bench().feed(flight(1, "") + unsensed + frames(4, 1) + frames(5, 1, "3", times=3))
    assert bench.outcomes == outcomes
    assert bench.decoder.fault is None


@pytest.mark.parametrize(("seconds", "outcomes"), [(3, ["3"]), (3.5, ["ball_lost"])])
def test_a_failed_launch_may_linger_for_three_seconds(seconds, outcomes):
    reads = frames(2, 1, bits=8, times=4) + frames(3, 1, bits=8, times=1 + int(seconds * 2))
    assert Bench().feed(reads + frames(4, 1, times=3) + frames(5, 1, "3", times=2)).outcomes == outcomes


@pytest.mark.parametrize("state", [3, 4])
def test_a_ball_that_ran_with_the_rotor_means_nothing_wherever_it_lands(state):
    reads = frames(3, 1) + frames(state, 1, bits=2) + frames(state, 1, times=3) + frames(4, 1, times=2)
    bench = Bench().feed(reads)
    assert bench.outcomes == ["same_direction"]
    assert bench.ball_in_flight
    assert bench.feed(frames(5, 1, "3", times=2) + game(2, "3", "4")).outcomes == ["same_direction", "4"]


@pytest.mark.parametrize(
    ("mishap", "reason"),
    [
        ("same_direction", "same_direction"),
        ("rotor_stopped", "rotor_stopped"),
        ("short_spin", "ball_lost"),
        ("ball_out", "ball_lost"),
    ],
)
def test_each_mishap_is_one_no_spin_and_the_next_ball_counts(mishap, reason):
    wheel = CammeghWheel()
    wheel.spin("1", mishap)
    wheel.spin("2")
    assert Bench().run(wheel, 70).outcomes == [reason, "2"]


def test_a_ball_that_never_settles_is_lost():
    assert Bench().feed(flight(1, "") + frames(4, 1, times=400)).outcomes == ["ball_lost"]


def test_a_hardware_fault_lasts_as_long_as_its_bit():
    bench = Bench().feed(flight(1, "") + frames(4, 1, bits=4, times=5) + frames(6, 1, bits=4, times=5))
    assert bench.outcomes == ["wheel_hardware"]
    assert bench.decoder.fault
    assert bench.feed(frames(6, 1)).decoder.fault is None


def test_each_self_test_code_has_its_own_message_and_remedy():
    codes = [1, 2, 3, 4, 5, 6, 11, 12, 13, 21, 22, 23, 100, 77]
    faults = Bench().feed(b"*F %d\r\n" % code for code in codes).readings
    assert all(isinstance(fault, DeviceFault) for fault in faults)
    for field in ("code", "message", "remedy"):
        assert len({getattr(fault, field) for fault in faults}) == len(codes)


def test_it_only_listens_by_default():
    wheel, bench = CammeghWheel(commanded=True), Bench()
    for cue in DeviceAction:
        bench.run(wheel, 20, cue)
    assert not wheel.commands


def test_only_a_status_frame_is_a_heartbeat_and_it_comes_last():
    bench = Bench().feed(
        [b"*Y;1;2\r\n", b"*u OK\r\n", b"17\r\n", b"\xff\xfe\r\n", b"*X;3;000;  ;0;150;1\r\n"]
    )
    assert bench.readings == []
    assert bench.decoder.frames == {"unknown": 1, "ok": 2, "corrupt": 2}
    assert bench.feed([b"".join(frames(3, 1, times=2))]).readings == [Launched(), Heard(True)]


def test_evidence_reads_again_to_the_same_verdict():
    wheel = CammeghWheel()
    for mishap in (None, "same_direction", "rotor_stopped", "short_spin", "ball_out"):
        wheel.spin(mishap=mishap)
    wheel.fail("missed_result")
    spin = wheel.spin()
    bench = Bench().run(wheel, spin.over_at).feed(frames(5, 4, "9", times=2))
    assert len(bench.verdicts) == 7
    for verdict in bench.verdicts:
        judge, stored = SpinJudge(3), json.loads(json.dumps(verdict.evidence))
        readings = CammeghSettings.reread(stored, POCKETS["single_zero"])
        assert [again for again in map(judge.read, readings) if again] == [verdict]


@pytest.mark.parametrize("rows", [None, [], "x", [[0]], [[0, "*X;9"]], [["0", "*X;3;001;  ;0;150;1"]]])
def test_malformed_evidence_is_refused(rows):
    with pytest.raises(ValueError, match="evidence"):
        CammeghSettings.reread({"driver": "cammegh", "frames": rows}, POCKETS["single_zero"])


class TestStudioFailures:
    def test_1_a_repeated_state_acts_once(self):
        bench = Bench().feed(line for line in game(1, "", "5") for _ in range(10))
        assert bench.readings.count(Launched()) == 1
        assert bench.outcomes == ["5"]

    def test_2_the_same_number_wins_twice_running(self):
        assert Bench().feed(game(1, "5", "5") + game(2, "5", "5")).outcomes == ["5", "5"]

    def test_3_a_missed_state_5_is_no_result(self):
        assert self.spin_with("missed_result").outcomes == ["unreadable"]

    def test_4_torn_and_merged_frames_are_passed_over(self):
        torn = [b"6; 9;0;158;0\r\n", b"*X;4;14*X;*X;4;146; 9;0;158;0\r\n", b"*X;5;146; 1*X;5;1\r\n"]
        assert Bench().feed(flight(146, "9") + torn + frames(5, 146, "21", times=2)).outcomes == ["21"]
        assert self.spin_with("torn_frames").outcomes == ["17"]

    def test_5_a_lone_number_is_no_result(self):
        wheel = CammeghWheel()
        wheel.send_fragment()
        assert Bench().run(wheel, 5).outcomes == []
        assert Bench().feed([*flight(1, ""), b"17\r\n", b"17\r\n"]).outcomes == []

    def test_6_a_backlog_is_read_in_one_go_and_in_order(self):
        backlog = b"".join(line for n in range(1, 21) for line in game(n, str(n - 1), str(n)))
        assert Bench().feed([backlog]).outcomes == [str(n) for n in range(1, 21)]
        assert self.spin_with("stall").outcomes == ["17"]

    def test_6_the_first_frame_of_a_spin_closes_betting(self):
        assert Bench().feed(frames(2, 1) + frames(3, 1)).readings == [Heard(False), Launched(), Heard(True)]

    def test_7_state_6_is_a_fault_in_a_spin_and_none_at_start_up(self):
        assert self.spin_with("silent_shutdown").outcomes == ["wheel_stopped"]
        assert Bench().feed(frames(6, 1, times=5) + frames(1, 1) + frames(2, 1) + frames(6, 1)).outcomes == []

    def test_8_launch_retries_are_told_at_once_and_end_in_a_fault(self):
        bench = self.spin_with("launch_retries", seconds=2)
        assert (bench.notices, bench.outcomes) == (["launch_retrying"], [])
        assert self.spin_with("launch_retries", seconds=110).outcomes == ["launch_failed"]
        assert self.spin_with("launch_retries", seconds=250).outcomes == ["launch_failed"]
        assert Bench().feed(frames(2, 1, bits=8) + frames(6, 1, times=3)).outcomes == ["launch_failed"]

    def test_9_each_warning_bit_has_its_own_words(self):
        told = {}
        for bit in (1, 2, 4, 8):
            readings = Bench().feed(flight(1, "") + frames(4, 1, bits=bit, times=12)).readings
            [told[bit]] = [each.message for each in readings if isinstance(each, DeviceFault | Notice)]
            assert f"warning bit {bit}" in told[bit]
        assert "sensor" not in told[2] + told[8]

    def test_10_a_wild_parameter_is_found_on_connecting(self):
        wheel = CammeghWheel(commanded=True)
        wheel.parameters["M"] = "20000.0"
        [notice] = [each for each in Bench(launch=True).run(wheel, 5).readings if isinstance(each, Notice)]
        assert notice.code == "wheel_speed_change"
        assert "20000.0" in notice.message

    @staticmethod
    def spin_with(failure, seconds=40):
        wheel = CammeghWheel()
        wheel.fail(failure)
        wheel.spin("17")
        return Bench().run(wheel, seconds)
