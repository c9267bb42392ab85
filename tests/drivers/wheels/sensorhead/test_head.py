"""The line, the head's clock, restarts, and sensors that fail."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drivers.readings import Heard, Notice
from tests.support.devices.sensorhead import Bench, carried, line, lines, riding, rim, rough_spins, spin

GOOD = spin(rim(13))


def notices(bench):
    return [reading.code for reading in bench.readings if isinstance(reading, Notice)]


def test_the_checksum_is_ccitt_false():
    bench = Bench()
    bench.feed(b"$1,350000,H*DFE1\r\n$2,350000,H*DFE1\r\n")
    assert bench.decoder.frames == {"ok": 1, "corrupt": 1}


def test_readings_and_counts_do_not_depend_on_how_the_bytes_are_cut():
    data = b"".join(sent for sent, _ in rough_spins(4, noise=0.05))
    stories = []
    for size in (len(data), 1, 7, 64):
        bench, story = Bench(), []
        for start in range(0, len(data), size):
            bench.feed(data[start : start + size])
            story += [reading for reading in bench.readings if not isinstance(reading, Heard)]
        stories.append((story, bench.decoder.frames, bench.decoder.pulses))
    assert len(stories[0][0]) > 12
    assert stories[1:] == stories[:1] * 3


@pytest.mark.parametrize("wraps_at", [3, 9, 13])
def test_clock_and_counter_may_wrap_in_mid_spin(wraps_at):
    bench = Bench()
    sent = lines(GOOD, sequence=65536 - 5 * wraps_at, micros=2**30 - wraps_at * 10**6)
    assert bench.feed(b"".join(sent)) == ["17"]
    assert bench.decoder.frames == {"ok": len(sent)}


@pytest.mark.parametrize("jump", [60, 700, 1000])
def test_the_clock_may_jump_between_spins(jump):
    first = lines(GOOD, until=20)
    second = lines(spin(rim(13), "0"), 20, 500 + len(first), (20 + jump) * 10**6)
    assert Bench().feed(b"".join(first + second)) == ["17", "0"]


def test_lines_delivered_twice_count_once():
    assert Bench().feed(b"".join(sent * 2 for sent in lines(spin(rim(9))))) == ["too_few_rotations"]


def test_joining_or_leaving_the_stream_anywhere_gives_no_wrong_result():
    data = b"".join(lines(GOOD, until=18))
    for cut in range(0, len(data), 11):
        assert Bench().feed(data[:cut]) in ([], ["17"])
        assert Bench().feed(data[cut:]) in ([], ["17"], ["too_few_rotations"])


def test_frames_and_pulses_are_counted():
    run = rim(13)
    sent = lines([*spin(run[:4] + run[5:]), (3.2, "R,0"), (0.1, "V,2"), (0.2, "R,3")], until=20)
    sent[5] = sent[5].replace(b",H", b",X")
    bench = Bench()
    assert bench.feed(b"".join(sent)) == ["17"]
    assert bench.decoder.frames == {"ok": len(sent) - 3, "unknown": 2, "corrupt": 1, "lost": 1}
    flaws = {key: count for key, count in bench.decoder.pulses.items() if key[1] in ("missed", "false")}
    assert flaws == {("R2", "missed"): 1, ("R0", "false"): 1}
    assert bench.decoder.pulses["R0", "seen"] == 6


def test_garbage_is_not_heard_and_does_not_hide_the_next_line():
    bench = Bench()
    bench.feed(random.Random(1).randbytes(200_000) + b"$" + b"9" * 100_000)
    assert bench.readings == []
    assert bench.play(GOOD) == ["17"]


MESSAGES = [f"{kind},{n}" for kind in "RRRZP" for n in range(3)] + ["H", "B", "S,R0", "S,Z1"]
GAPS = st.sampled_from([-900_000, -1, 0, 1, 60_000, 300_000, 300_000, 700_000, 1_500_000, 5_000_000])


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.tuples(GAPS, st.sampled_from(MESSAGES)), min_size=30, max_size=120))
def test_any_pulses_at_all_give_readings_in_the_order_of_the_contract(steps):
    bench, clock, sent = Bench(), 0, []
    for n, (gap, message) in enumerate(steps):
        clock += gap
        sent.append(line(n, clock, message))
    bench.feed(b"".join(sent))
    may_follow = {
        "Launched": {"idle"},
        "Lap": {"Launched", "Lap", "Dropped"},
        "Dropped": {"Launched", "Lap"},
        "Flight": {"Launched", "Lap", "Dropped"},
        "Landed": {"Flight"},
        "Lost": {"Launched", "Lap", "Dropped", "Flight"},
    }
    state = "idle"
    for name in (type(reading).__name__ for reading in bench.readings):
        if name in may_follow:
            assert state in may_follow[name]
            state = name
        if name in ("Landed", "Lost", "DeviceFault"):
            state = "idle"


def test_a_restart_between_spins_is_only_a_notice():
    bench = Bench()
    assert bench.feed(b"".join([*lines([], 3, micros=10**8), line(0, 0, "B"), *lines(GOOD, sequence=1)])) == [
        "17"
    ]
    assert notices(bench) == ["head_started"]


@pytest.mark.parametrize("announced", [True, False])
@pytest.mark.parametrize("at", [3.1, 18])
def test_a_restart_in_mid_spin_is_a_fault_and_that_ball_gives_no_result(at, announced):
    events = spin(rim(31))
    after = [(time - at, message) for time, message in events] + [(t + 30, m) for t, m in rim(5)]
    sent = [*lines(events, until=at), *[line(0, 0, "B")] * announced, *lines(after, sequence=1)]
    bench = Bench()
    assert bench.feed(b"".join(sent)) == ["head_restarted", "too_few_rotations"]
    assert bench.decoder.fault is None


def test_a_covered_sensor_is_only_a_notice():
    bench = Bench()
    assert bench.play([(0.5, "S,R0"), (1, "S,R0"), *GOOD]) == ["17"]
    assert notices(bench) == ["sensor_covered"]


@pytest.mark.parametrize("sensor", ["R0", "P2"])
def test_two_stuck_sensors_are_a_fault_until_they_pulse_again(sensor):
    events = [event for event in spin(rim(31)) if event[1] not in (",".join(sensor), "Z,1")]
    bench, sent = Bench(), lines([(0.1, f"S,{sensor}"), (0.2, "S,Z1"), *events])
    assert bench.feed(b"".join(sent)) == ["sensor_stuck"]
    assert sensor in bench.decoder.fault.message
    bench.feed(b"".join(lines(GOOD, sequence=500 + len(sent), micros=60 * 10**6)))
    assert bench.decoder.fault is None


@pytest.mark.parametrize(("sensor", "outcome"), [("R1", "17"), ("Z2", "17"), ("P0", "unreadable")])
def test_a_dead_sensor_is_named(sensor, outcome):
    bench = Bench()
    assert bench.play([event for event in spin(rim(19)) if event[1] != ",".join(sensor)]) == [outcome]
    (notice,) = [reading for reading in bench.readings if isinstance(reading, Notice)]
    assert (notice.code, sensor in notice.message) == ("sensor_silent", True)


@pytest.mark.parametrize("kind", "RZP")
def test_a_chattering_sensor_ends_the_spin_with_bounded_evidence(kind):
    bench = Bench()
    chatter = [(3 + n / 50, f"{kind},1") for n in range(2000)]
    assert bench.play(rim(13) + carried("Z", 0) + riding("17", 11) + chatter) == ["unreadable"]
    assert len(json.dumps(bench.verdicts[0].evidence)) < 10_000
