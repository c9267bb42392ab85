"""The protocol has no checksum, and damage to the stream must still never give a wrong result."""

import random

import pytest

from drivers.readings import DeviceFault, Landed, Launched, Lost
from tests.support.devices.cammegh import Bench, flight, frames, game

# One changed byte can turn each of these numbers into its neighbour in the stream.
GAMES = {
    "plain": (game(11, "26", "27") + frames(2, 12, "27", times=2), ["27"]),
    "one result frame": (game(11, "17", "7", results=1) + frames(2, 12, "7", times=2), ["7"]),
    "zero": (game(256, "10", "0", results=3) + frames(2, 1, "0", times=2), ["0"]),
    "shutdown": (flight(11, "26") + frames(6, 11, "26", times=2), []),
    "missed result": (flight(11, "26") + frames(2, 12, "27", times=2), []),
    "mis-spin": (
        frames(3, 11, "26", times=2)
        + frames(3, 11, "26", bits=2, times=2)
        + frames(4, 11, "26", times=2)
        + frames(5, 11, "27", times=2),
        [],
    ),
}
MEANINGFUL = b"01234567 ;\n"  # the slow test tries all 256


def change_each_byte(name: str, values) -> int:
    lines, right = GAMES[name]
    stream, streams = b"".join(lines), 0
    for at in range(len(stream)):
        for value in values:
            bench = Bench("double_zero").feed([stream[:at] + bytes([value]) + stream[at + 1 :]])
            assert bench.results in ([], right), (at, value)
            streams += 1
    return streams


@pytest.mark.parametrize("name", GAMES)
def test_the_undamaged_games(name):
    lines, right = GAMES[name]
    assert Bench().feed(lines).results == right


@pytest.mark.parametrize("name", ["plain", "mis-spin"])
def test_no_changed_byte_gives_a_wrong_result(name):
    change_each_byte(name, MEANINGFUL)


@pytest.mark.slow
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("name", GAMES)
def test_no_byte_changed_to_any_value_gives_a_wrong_result(name):
    print(name, change_each_byte(name, range(256)), "streams")


def test_a_stream_split_anywhere_reads_the_same():
    stream = b"".join(game(11, "26", "27") + game(12, "27", "2"))
    for at in range(len(stream)):
        assert Bench().feed([stream[:at], stream[at:]]).outcomes == ["27", "2"]
    assert Bench().feed((bytes([byte]) for byte in stream), every=0.001).outcomes == ["27", "2"]


def cut_out(step: int) -> int:
    stream = b"".join(game(11, "26", "17") + game(12, "17", "28") + frames(2, 13, "28", times=2))
    cuts = [(0, end) for end in range(len(stream))] + [(start, len(stream)) for start in range(len(stream))]
    cuts += [(start, end) for start in range(len(stream)) for end in range(start, len(stream))][::step]
    for start, end in cuts:
        bench = Bench().feed([stream[:start], stream[end:]])
        read = [
            (each.evidence["counter"], each.pocket) for each in bench.readings if isinstance(each, Landed)
        ]
        assert read in ([], [(11, "17")], [(12, "28")], [(11, "17"), (12, "28")]), (start, end)
    return len(cuts)


def test_no_piece_cut_out_gives_a_wrong_result():
    cut_out(step=293)


@pytest.mark.slow
@pytest.mark.timeout(1200)
def test_no_piece_at_all_cut_out_gives_a_wrong_result():
    print(cut_out(step=1), "streams")


def test_a_ball_called_a_no_spin_by_one_damaged_frame_never_wins_after_all():
    lines, _ = GAMES["plain"]
    for at in range(3, 9):  # the frames of the flight
        for column in (3, 7, 12):  # state, counter, warning bits
            for value in b"0123456789":
                damaged = lines[at][:column] + bytes([value]) + lines[at][column + 1 :]
                outcomes = Bench().feed([*lines[:at], damaged, *lines[at + 1 :]]).outcomes
                assert "27" not in outcomes[1:], (damaged, outcomes)


def test_any_frames_in_any_order_keep_the_order_of_readings():
    chance = random.Random(4)
    reads = []
    for _ in range(4000):
        bits = chance.choice([0] * 12 + [1, 2, 4, 8, 15])
        number, times = chance.choice(["", "1", "2"]), chance.randint(1, 3)
        reads += frames(chance.randint(1, 7), chance.choice([1, 1, 1, 2]), number, bits, times)
        reads.append(chance.randbytes(chance.choice([0, 0, 0, 200])))
    spinning, faulted, spins = False, False, 0
    for reading in Bench().feed(reads).readings:
        if isinstance(reading, Launched | Landed | Lost):
            assert spinning != isinstance(reading, Launched) or faulted
            spinning, faulted, spins = isinstance(reading, Launched), False, spins + 1
            assert not isinstance(reading, Landed) or reading.pocket in ("1", "2")
        elif isinstance(reading, DeviceFault):
            faulted = True
    assert spins > 500
