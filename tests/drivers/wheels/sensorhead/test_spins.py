"""What the decoder and the table's judge make of spins whose every pulse is written out."""

import pytest

from drivers.readings import Dropped, Flight, Heard, Landed, Lap, Launched, LikelyPocket, Lost
from tests.support.devices.sensorhead import WHEEL, Bench, carried, lines, riding, rim, spin


def outcomes(events, until=60):
    return Bench().play(events, until)


def without(events, *indices):
    return [event for n, event in enumerate(events) if n not in indices]


@pytest.mark.parametrize("sign", [1, -1])
def test_every_pocket_is_read_in_both_directions(sign):
    for pocket in WHEEL:
        events = rim(13, sign=-sign) + carried("Z", 0, sign=sign) + riding(pocket, 11, sign=sign)
        assert outcomes(events, until=20) == [pocket]


@pytest.mark.parametrize("laps", [(0.34,), (1.5,), (2.8,), (1.0, 1.23, 1.58), (0.92, 0.70, 1.92, 1.55)])
def test_ten_passes_count_and_nine_do_not(laps):
    assert outcomes(spin(rim(10, laps))) == ["17"]
    assert outcomes(spin(rim(9, laps))) == ["too_few_rotations"]


def test_rotations_are_whole_ones_and_laps_need_not_slow_down():
    bench = Bench()
    assert bench.play(spin(rim(13, (0.92, 0.70, 1.92, 1.55)))) == ["17"]
    assert bench.verdicts[0].rotations == 4
    assert bench.verdicts[0].evidence["lap_seconds"] == [0.92, 0.70, 1.92, 1.55]
    assert [r.rotations for r in bench.readings if isinstance(r, Lap)] == [1, 2, 3, 4]


@pytest.mark.parametrize("missed", [*((n,) for n in range(1, 9)), (4, 5), (2, 6), (3, 4, 5)])
@pytest.mark.parametrize("laps", [(1.5,), (1.77, 1.97, 2.13)])
def test_a_missed_pass_counts_where_order_and_timing_prove_it(missed, laps):
    assert outcomes(spin(without(rim(10, laps), *missed))) == ["17"]


def test_a_gap_in_the_order_without_one_in_time_proves_nothing():
    run = rim(5) + [(at - 0.5, message) for at, message in rim(10)[6:]]
    assert outcomes(spin(run)) == ["unreadable"]


@pytest.mark.parametrize("delay", [0.003, 0.05, 0.2])
def test_doubled_passes_never_count(delay):
    run = rim(9)
    assert outcomes(spin(run + [(at + delay, message) for at, message in run])) == ["too_few_rotations"]


def test_a_false_pulse_out_of_order_or_pace_never_makes_nine_passes_ten():
    for station in range(3):
        for tenths in range(1, 90):
            at = tenths / 10 + 0.01
            steps = (at - 2) / 0.5
            nearest = round(steps)
            if station == -nearest % 3 and abs(steps - nearest) < 0.4 and not 0 <= nearest < 9:
                continue  # in order and in pace: nothing can tell it from a pass
            events = [*spin(rim(9)), (at, f"R,{station}")]
            assert set(outcomes(events, until=25)) == {"too_few_rotations"}, (station, at)


def test_a_false_pulse_anywhere_does_not_spoil_ten_passes():
    for message in ("R,0", "R,1", "R,2", "Z,0", "Z,1", "Z,2", "P,0"):
        for tenths in range(1, 150, 3):
            assert outcomes([*spin(rim(10)), (tenths / 10 + 0.01, message)], 25) == ["17"], (message, tenths)


@pytest.mark.parametrize(("passes", "outcome"), [(10, "too_few_rotations"), (11, "17")])
def test_a_rim_with_a_record_of_false_pulses_must_show_a_pass_to_spare(passes, outcome):
    strays = [(3 * n, "R,1") for n in range(6)]
    assert outcomes(strays + spin(rim(passes, start=25))) == [outcome]
    assert outcomes(strays[1:] + spin(rim(passes, start=25))) == ["17"]


def test_one_stray_pulse_is_no_launch_but_holds_the_next_round_for_a_moment():
    bench, in_flight = Bench(), []
    for sent in lines([(2, "R,1"), (2.01, "R,1")], until=6):
        bench.feed(sent)
        assert all(isinstance(reading, Heard) for reading in bench.readings)
        in_flight += [reading.ball_in_flight for reading in bench.readings]
    assert in_flight == [False] * 4 + [True] * 7 + [False] * 11


def test_the_second_pass_is_a_launch():
    bench = Bench()
    bench.play(rim(2), until=2.6)
    assert bench.readings == [Launched(), Heard(ball_in_flight=True)]


def test_a_head_that_gives_false_pulses_needs_a_third_pass_to_launch():
    for passes, launched in ((2, False), (3, True)):
        bench = Bench()
        bench.play([(1, "R,0"), *rim(passes, start=10)], until=11.2)
        assert (Launched() in bench.readings) == launched


def test_nothing_is_heard_until_it_is_known_whether_a_ball_is_in_the_track():
    quiet, busy = Bench(), Bench()
    quiet.play([], until=0.9)
    busy.play([(0.1, "R,0")], until=0.2)
    assert (quiet.readings, busy.readings) == ([], [Heard(ball_in_flight=True)])


def test_readings_follow_the_contract_and_the_ball_is_in_flight_until_it_seems_to_rest():
    bench, story = Bench(), []
    for sent in lines(spin(rim(10)), until=30):
        bench.feed(sent)
        for reading in bench.readings:
            word = reading.ball_in_flight if isinstance(reading, Heard) else type(reading)
            if word is not Lap and story[-1:] != [word]:
                story.append(word)
    assert story == [
        False,
        True,
        Launched,
        True,
        Dropped,
        True,
        Flight,
        True,
        LikelyPocket,
        False,
        Landed,
        False,
    ]


@pytest.mark.parametrize(
    ("events", "reason"),
    [
        (rim(5, sign=1), "too_few_rotations"),
        (spin(rim(5, sign=1)), "too_few_rotations"),
        (rim(20), "rotor_stopped"),
        (rim(20) + carried("Z", 11.6) + riding("17", 14), "rotor_stopped"),
        (rim(10, (0.6,)) + carried("Z", 3.9) + riding("17", 7), "rotor_stopped"),
        (spin(rim(20, sign=1)), "same_direction"),
    ],
)
def test_no_spins_rank_and_are_announced_without_waiting_for_the_ball(events, reason):
    assert outcomes(events, until=15.2) == outcomes(events) == [reason]


def test_a_short_spin_is_announced_within_three_seconds_of_its_last_pass():
    assert outcomes(spin(rim(7)), until=5 + 3) == ["too_few_rotations"]


def test_only_the_rotors_direction_during_the_flight_counts():
    run = rim(13, start=12)
    assert outcomes(run + carried("Z", 0, 11, sign=-1) + carried("Z", 11) + riding("4", 21)) == ["4"]
    reversed_into_the_ball = carried("Z", 0, 11) + carried("Z", 11, sign=-1) + riding("4", 21, sign=-1)
    assert outcomes(run + reversed_into_the_ball) == ["same_direction"]


@pytest.mark.parametrize("lost", range(1, 10))
def test_a_lost_zero_is_no_reversal(lost):
    assert outcomes(rim(10) + without(carried("Z", 0), lost) + riding("17", 9)) == ["17"]


def test_a_slow_rotor_is_not_a_stopped_one():
    assert outcomes(rim(10, (0.8,)) + carried("Z", 0, turn=10) + riding("17", 8, turn=10)) == ["17"]


def test_a_ball_that_leaves_the_wheel_is_lost_thirty_seconds_after_its_last_pass():
    events = rim(10) + carried("Z", 0) + [(9, "P,1"), (20, "P,0")]
    assert outcomes(events, until=36.4) == []
    assert outcomes(events, until=36.6) == ["ball_lost"]


def test_a_ball_that_never_settles_is_lost():
    bounces = [(8 + 0.61 * n + 0.2 * (n % 4), f"P,{n * n % 3}") for n in range(40)]
    assert outcomes(rim(10) + carried("Z", 0) + bounces) == ["ball_lost"]


@pytest.mark.parametrize(("off_centre", "outcome"), [(0.34, "17"), (-0.34, "17"), (0.36, "unreadable")])
def test_a_reading_far_off_centre_is_no_reading(off_centre, outcome):
    assert outcomes(rim(10) + carried("Z", 0) + riding("17", 9, off_centre=off_centre)) == [outcome]


def test_two_readings_that_agree_are_not_rest():
    hesitation = riding("5", 9)[:2]
    assert outcomes(rim(10) + carried("Z", 0) + hesitation + riding("24", 12.5)) == ["unreadable"]
    assert outcomes(rim(10) + carried("Z", 0) + hesitation[:1] + riding("24", 12.5)) == ["24"]
    doubled = [(at + 0.01, message) for at, message in hesitation]
    assert outcomes(rim(10) + carried("Z", 0) + hesitation + doubled) == ["ball_lost"]


def test_three_strays_that_agree_by_chance_are_not_rest():
    flight, strays = rim(10) + carried("Z", 0), riding("30", 9)[:3]
    for settles in (0.3, 1, 2, 3):
        assert outcomes(flight + strays + riding("0", strays[-1][0] + settles)) == ["unreadable"]


def test_a_ball_lifted_after_three_readings_stands_once_the_ring_stays_quiet():
    events = rim(10) + carried("Z", 0) + riding("17", 9)[:3]
    assert outcomes(events, until=events[-1][0] + 4) == []
    assert outcomes(events) == ["17"]


def test_the_last_ball_never_decides_the_next_spin():
    lifted = riding("5", 0, 9.9) + rim(10, start=10) + carried("Z", 0)
    assert outcomes(lifted) == ["ball_lost"]
    assert outcomes(lifted + riding("5", 18)) == ["5"]
    left_in_the_rotor = riding("5", 0) + rim(10, start=10) + carried("Z", 0)
    assert outcomes(left_in_the_rotor) == ["unreadable"]


@pytest.mark.parametrize("pause", [1.6, 2.2, 3.3, 6, 20])
def test_a_ball_thrown_again_ends_the_spin_before_it(pause):
    bench = Bench()
    assert bench.play(rim(7, (2.1,)) + spin(rim(16, (0.7,), 6.2 + pause))) == ["too_few_rotations", "17"]
    story = [type(r) for r in bench.readings if not isinstance(r, Lap | Heard)]
    assert story == [Launched, Dropped, Flight, Lost, Launched, Dropped, Flight, LikelyPocket, Landed]


@pytest.mark.parametrize("pause", [0.3, 0.9, 1.7, 3, 6, 20])
@pytest.mark.parametrize(("passes", "sign"), [(4, -1), (6, 1), (20, 1)])
def test_a_bad_throw_never_lands_on_the_strength_of_a_good_one(pause, passes, sign):
    good = rim(31, (1.8,))
    assert "17" not in outcomes(good + spin(rim(passes, (0.6,), good[-1][0] + pause, sign)), until=90)


def test_a_feeble_throw_ends_a_waiting_spin_even_on_a_noisy_head():
    events = [(0.2, "R,1"), *rim(10, start=5), *spin(rim(2, start=25))]
    assert outcomes(events) == ["ball_lost"]
