"""`tableside replay`, and the script that checks a folder of captures."""

import json
import subprocess
import sys

import pytest

from controller.cli.data.replay import replay
from controller.config.load import parse_config
from controller.tools.replay import replay_capture
from drivers.errors import UserError
from simulators.shoes.scanners import SCANNERS
from simulators.wheels.sensorhead import SensorheadWheel
from tests import replay_captures
from tests.support.devices.cammegh import flight, frames, game, write_capture

OPENED, ENDED = {"event": "opened", "round": 7}, {"event": "ended", "round": 7}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "capture.jsonl"


def outcomes(path, config=None) -> list[str]:
    keys = ("pocket", "reason", "card", "outcome")
    return [next(each[key] for key in keys if key in each) for each in replay_capture(path, config).outcomes]


def config_with(path, roulette: str, driver: str = "sensorhead"):
    text = f"""
        table = {{id = "t", game = "roulette", currency = "EUR", state_dir = "state"}}
        wheel = {{driver = "{driver}", port = "unused"}}
        roulette = {{{roulette}}}
    """
    return parse_config(text, path)


def sensorhead_capture(path, *spins, **header):
    wheel = SensorheadWheel(1)
    reads = [wheel.advance(0.5) for _ in range(20)]
    for spin in spins:
        over_at = wheel.spin(*spin).over_at
        while wheel.now < over_at:
            reads.append(wheel.advance(0.5))
    return write_capture(path, reads, "sensorhead", **header)


def test_the_command_prints_a_line_an_outcome(path):
    write_capture(path, game(1, "", "17") + frames(2, 2, "17", bits=2) + frames(2, 2, "17", bits=4))
    command = [sys.executable, "-m", "controller.cli.main", "replay", str(path), "--json"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert [json.loads(line) for line in printed.splitlines()] == [
        {"outcome": "result", "pocket": "17", "rotations": None, "t": 6.0},
        {"outcome": "no_spin", "reason": "same_direction", "t": 6.5},
        {"outcome": "fault", "reason": "wheel_hardware", "t": 7.0},
    ]


def test_it_explains_each_spin_in_words(path, capsys):
    replay(sensorhead_capture(path, ("1", "short_spin"), ("2", "same_direction"), ("32",)))
    short, wrong_way, result, summary = capsys.readouterr().out.splitlines()
    assert "No spin: the ball made" in short and "where 3 are needed" in short
    assert "No spin: the ball ran the same way as the rotor" in wrong_way
    assert "Result: 32 red. The ball made" in result
    assert summary == "In all: 2 no spins, 1 result."


def test_a_captures_text_cannot_drive_the_terminal(path, capsys):
    replay(write_capture(path, [b"x", {"event": "disconnected", "message": "\x1b[2J[bold]"}]))
    assert "\\x1b[2J[bold]" in capsys.readouterr().out


def test_nothing_is_printed_from_a_malformed_capture(path, capsys):
    write_capture(path, game(1, "", "17"))
    path.write_text(path.read_text() + "oops\n")
    with pytest.raises(UserError, match="line 14"):
        replay(path, as_json=True)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(("gap", "first"), [(4.4, "17"), (4.5, "silent"), (1e9, "silent")])
def test_silence_ends_the_spin_and_the_next_is_judged_alone(path, gap, first):
    spin = game(1, "", "17")
    assert outcomes(write_capture(path, [*spin[:4], gap, *spin[4:], *game(2, "17", "3")])) == [first, "3"]


def test_noise_is_silence_and_the_end_of_the_file_is_not(path):
    assert outcomes(write_capture(path, flight(1, "") + [b"noise\r\n"] * 10)) == ["silent"]
    assert outcomes(write_capture(path, [600, *flight(1, ""), 600, {"tx": "2a58"}])) == []


def test_a_round_says_whether_the_table_took_a_gap_for_silence(path):
    waiting, spin = frames(2, 1), b"".join(game(1, "", "17"))
    assert outcomes(write_capture(path, [*waiting, OPENED, 5, ENDED], round=7)) == ["silent"]
    assert outcomes(write_capture(path, [*waiting, OPENED, 40, spin, ENDED], round=7)) == ["17"]


def test_a_rounds_lead_in_decides_nothing(path):
    early = game(2, "5", "6")
    reads = [*game(1, "", "5"), *early[:4], OPENED, *early[4:], *game(3, "6", "7"), ENDED]
    assert outcomes(write_capture(path, reads, round=7)) == ["7"]
    assert outcomes(write_capture(path, reads)) == ["5", "6", "7"]


@pytest.mark.parametrize(("event", "fault"), [("disconnected", "device_lost"), ("dropped", "recording_gap")])
def test_nothing_joins_up_across_a_break(path, event, fault):
    reads = [*flight(1, ""), {"event": event}, {"event": "connected"}, *frames(5, 1, "17", times=3)]
    assert outcomes(write_capture(path, reads)) == [fault]


def test_double_zero_needs_no_configuration_but_obeys_one(path):
    write_capture(path, game(1, "", "00"))
    assert outcomes(path) == ["00"]
    assert outcomes(path, config_with(path, 'wheel = "single_zero"', "cammegh")) == ["wrong_wheel"]


def test_rules_come_from_the_configuration_or_else_from_the_header(path):
    sensorhead_capture(path, ("32",), roulette={"min_rotations": 20})
    assert outcomes(path) == ["too_few_rotations"]
    assert outcomes(path, config_with(path, "min_rotations = 4")) == ["32"]
    with pytest.raises(UserError, match="vouches for only 3"):
        outcomes(write_capture(path, []), config_with(path, "min_rotations = 4"))


@pytest.mark.parametrize("driver", SCANNERS)
def test_every_shoe_driver_replays(path, driver):
    scanner = SCANNERS[driver]()
    reads = []
    for scan in (scanner.scan("QS"), scanner.misread(), scanner.scan("TH")):
        reads += [step for data in scan for step in (-0.499, data)] + [3]
    assert outcomes(write_capture(path, [1, *reads], driver)) == ["QS", "misread", "TH"]


@pytest.mark.parametrize(
    ("header", "complaint"),
    [
        ({"driver": "abacus"}, "'abacus' is none of angeleye, barcode"),
        ({"settings": []}, "must be JSON objects"),
        ({"settings": {"colour": 1}}, "setting 'colour'"),
        ({"roulette": {"wheel": "triple_zero"}}, "setting 'wheel'"),
        ({"driver": "barcode", "settings": {"card_map": "cards.csv"}}, "card_map must be"),
        ({"driver": "barcode", "settings": {"card_map": {"1": "ZZ"}}}, "card_map must be"),
    ],
)
def test_a_bad_header_is_refused(path, header, complaint):
    with pytest.raises(UserError, match=complaint):
        replay_capture(write_capture(path, [], **header))


def test_a_capture_keeps_its_start_and_only_what_the_table_discarded_is_passed_over(path):
    old = {"event": "discarded", "data": b"1020\r".hex()}
    write_capture(
        path, [{"event": "connected"}, b"1050\r", {"event": "connected"}, old, b"2060\r"], "barcode"
    )
    assert [each["card"] for each in replay_capture(path).outcomes] == ["5S", "6H"]


@pytest.mark.parametrize(
    ("expected", "status"),
    [
        ({"capture": {"results": ["17"], "fault": False}}, 0),
        ({"capture": {"results": ["17"], "fault": None}}, 0),
        ({"capture": {"results": ["17"], "fault": True}}, 1),
        ({"capture": {"results": ["18"], "fault": None}}, 1),
        ({"capture": {"results": ["17"], "fault": None}, "absent": {"results": [], "fault": None}}, 1),
        ({}, 1),
    ],
)
def test_a_folder_is_checked_against_its_answers(path, expected, status):
    write_capture(path, game(1, "", "17"))
    (path.parent / "expected.json").write_text(json.dumps(expected))
    assert replay_captures.main(path.parent) == status


@pytest.mark.parametrize(
    ("reads", "complaint"),
    [
        ([b"1050", 2, b"2060\t"], None),
        ([b"10", 2, b"2060\t"], "lacks its notice"),
        ([b"2060\t"], "should give"),
    ],
)
def test_a_capture_of_an_old_fault_is_held_to_its_answer(tmp_path, reads, complaint):
    found = replay_captures.fault_problem(
        write_capture(tmp_path / "barcode-no-ending.jsonl", reads, "barcode")
    )
    assert found is None if complaint is None else complaint in found
