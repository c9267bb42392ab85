"""The firmware under the real MicroPython interpreter, with simulated pins, feeding the real driver."""

import os
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

import drivers.wheels
from drivers.wheels.sensorhead.wire import Wire
from tests.support.devices import sensorhead
from tests.support.devices.sensorhead import Bench, rim, spin

MICROPYTHON = os.environ.get("MICROPYTHON") or shutil.which("micropython")
FIRMWARE = Path(drivers.wheels.__file__).parent / "firmware" / "main.py"
BOARD = Path(sensorhead.__file__).with_name("pico_board.py")
GPIO = {f"{kind},{station}": 2 + 3 * n + station for n, kind in enumerate("RZP") for station in range(3)}
WIDTH = {"R": 0.004, "Z": 0.03, "P": 0.07}

pytestmark = pytest.mark.skipif(
    not MICROPYTHON, reason="needs MicroPython: put `micropython` on PATH, or its path in MICROPYTHON"
)


def pulse(middle, sensor, width, bouncy=False):
    """Edges as (seconds, pin, level). A bouncy pulse flickers just inside both ends."""
    on, off = middle - width / 2, middle + width / 2
    times = [on, on + 0.0001, on + 0.0003, off - 0.0003, off - 0.0001, off] if bouncy else [on, off]
    return [(at, GPIO[sensor], n % 2) for n, at in enumerate(times)]


@pytest.fixture
def board(tmp_path):
    def run(edges, seconds, clock=0, line_cost=0.002, host_deaf=(0, 0)):
        script = tmp_path / "edges"
        script.write_text("".join(f"{round(at * 1e6)} {pin} {level}\n" for at, pin, level in sorted(edges)))
        numbers = [str(n) for n in (round(seconds * 1e6), clock, round(line_cost * 1e6), *host_deaf)]
        done = subprocess.run(
            [MICROPYTHON, BOARD, FIRMWARE, script, *numbers], capture_output=True, stdin=subprocess.DEVNULL
        )
        assert (done.returncode, done.stderr) == (0, b""), done.stdout[-500:]
        return done.stdout

    return run


def messages(sent, with_heartbeats=False):
    """(microseconds, message), by the board's own clock."""
    rows = [row.split("*")[0].split(",", 2) for row in sent.decode().splitlines()]
    return [(int(micros), text) for _, micros, text in rows if with_heartbeats or text not in "HB"]


@pytest.mark.parametrize(("passes", "outcome"), [(10, "17"), (9, "too_few_rotations")])
def test_a_spin_on_bouncy_pins_is_read_across_the_clocks_wrap(board, passes, outcome):
    events = [event for event in spin(rim(passes, (0.6,), start=0.5)) if 0.1 < event[0] < 13.5]
    edges = [edge for at, sensor in events for edge in pulse(at, sensor, WIDTH[sensor[0]], bouncy=True)]
    sent, bench = board(edges, 14, clock=2**30 - 1_500_000), Bench()
    assert bench.feed(sent) == [outcome]
    assert bench.decoder.frames == {"ok": sent.count(b"\r\n")}
    assert messages(sent) == [((round(at * 1e6) - 1_500_000) % 2**30, text) for at, text in sorted(events)]


def test_it_announces_itself_and_then_beats_four_times_a_second(board):
    sent = messages(board([], 1.1), with_heartbeats=True)
    assert [text for _, text in sent] == ["B", "H", "H", "H", "H"]
    assert [round(at / 250_000, 1) for at, _ in sent] == [0, 1, 2, 3, 4]


def test_pulses_are_sent_in_the_order_of_their_middles(board):
    edges = pulse(0.3, "P,0", 0.3) + pulse(0.35, "R,1", 0.004) + pulse(0.29, "Z,2", 0.01)
    sent = board(edges, 1)
    assert messages(sent) == [(290_000, "Z,2"), (300_000, "P,0"), (350_000, "R,1")]
    times = [at for at, _ in messages(sent, with_heartbeats=True)]
    assert times == sorted(times)


def test_spikes_and_long_shadows_are_no_pulses(board):
    assert messages(board(pulse(0.1, "R,0", 0.0001) + pulse(0.7, "R,1", 0.9), 1.5)) == []


def test_a_stuck_sensor_is_reported_while_it_lasts_and_holds_up_no_other(board):
    edges = [(0, GPIO["R,0"], 0), (4.5, GPIO["R,0"], 1), *pulse(1, "Z,1", 0.03), *pulse(4.7, "R,0", 0.004)]
    sent = board(edges, 6.5)
    assert [text for _, text in messages(sent)] == ["Z,1", "S,R0", "S,R0", "R,0"]


def test_a_slow_line_changes_no_timestamp(board):
    middles = [100_000 + 90_000 * n for n in range(6)]
    edges = [edge for at in middles for edge in pulse(at / 1e6, "R,2", 0.004)]
    assert messages(board(edges, 3, line_cost=0.2)) == [(at, "R,2") for at in middles]


def test_a_host_that_stops_reading_holds_up_nothing_and_then_gets_whole_lines(board, tmp_path):
    middles = [100_000 + 50_000 * n for n in range(58)]
    edges = [edge for at in middles for edge in pulse(at / 1e6, "R,2", 0.004)]
    frames = Counter()
    Wire(frames).feed(sent := board(edges, 3, host_deaf=(200_000, 2_800_000)))
    assert messages((tmp_path / "edges.uart").read_bytes()) == [(at, "R,2") for at in middles]
    assert (frames["corrupt"], frames["lost"] > 30, messages(sent)[-1]) == (0, True, (middles[-1], "R,2"))


def test_a_storm_of_edges_shows_as_a_lost_line_and_the_head_goes_on(board):
    storm = [(0.1 + n * 1e-6, GPIO["P,1"], n % 2) for n in range(2000)]
    sent, frames = board(storm + pulse(0.5, "P,1", 0.05), 1), Counter()
    Wire(frames).feed(sent)
    assert frames["lost"] > 0
    assert messages(sent) == [(500_000, "P,1")]


def test_the_service_jumper_leaves_the_board_at_its_prompt(board):
    assert board([(0, 22, 0)], 1) == b""
