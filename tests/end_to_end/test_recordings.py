"""A real service: its exported rounds replay as they were played, and its display gets the numbers."""

import json
import signal
import subprocess
import sys

import pytest

from controller.adapters.recorder import captures_folder
from controller.adapters.recorder.export import export_round
from controller.tools.replay import replay_capture
from simulators.live import LiveTable, new_id, wait_until
from simulators.pty_port import PtyPort
from tests.support.devices.links import read_from

QUICK = {"betting_seconds": 600, "result_seconds": 0}


def live_outcomes(table, number: int) -> list[tuple]:
    outcomes = []
    with table.events(after=0) as events:
        for event in (each for each in events if each["round"] == number):
            match event["type"]:
                case "no_spin":
                    outcomes.append(("no_spin", event["reason"]))
                case "round_void":
                    return [*outcomes, ("fault", event["reason"])]
                case "result":
                    return [*outcomes, ("result", event["result"]["pocket"])]
    raise AssertionError("the event stream ended")


def replayed_outcomes(table, number: int) -> list[tuple]:
    folder, path = captures_folder(table.config), table.config_path.with_name(f"round-{number}.jsonl")
    mark = f'"ended", "round": {number}}}'
    wait_until(lambda: any(mark in each.read_text() for each in folder.iterdir()), "the recorder")
    path.write_text(export_round(folder, number).text)
    return [(each["outcome"], each.get("pocket") or each["reason"]) for each in replay_capture(path).outcomes]


@pytest.mark.parametrize("driver", ["cammegh", "sensorhead"])
def test_rounds_replay_as_they_were_played_and_reach_the_display(tmp_path, driver):
    with (
        PtyPort(tmp_path / "display") as display,
        LiveTable(
            tmp_path,
            speed=200,
            table=QUICK,
            wheel={"driver": driver},
            roulette={"wheel": "double_zero"},
            display={"port": str(display.path)},
        ) as table,
    ):
        wait_until(lambda: "display is connected" in table.log_path.read_text(), "the display")
        table.open()
        table.wait_for("betting", 1)
        table.spin("1", "same_direction")
        table.spin("00")
        assert read_from(display, 4) == b"00\r\n"
        assert table.get("/v1/rounds/1")["result"] == {"pocket": "00"}

        display.unplug()
        table.wait_for("betting", 2)
        table.spin("7")
        table.wait_for("betting", 3)
        table.unplug()
        table.wait_for("fault")

        played = [
            [("no_spin", "same_direction"), ("result", "00")],
            [("result", "7")],
            [("fault", "device_lost")],
        ]
        assert [live_outcomes(table, number) for number in (1, 2, 3)] == played
        assert [replayed_outcomes(table, number) for number in (1, 2, 3)] == played


@pytest.mark.slow
def test_silence_and_a_frozen_controller_replay_as_they_were_played(tmp_path):
    sections = {"table": QUICK, "wheel": {"driver": "cammegh"}, "roulette": {"dolly": "auto"}}
    with LiveTable(tmp_path, speed=4, **sections) as table:
        table.open()
        table.wait_for("betting", 1)
        table.process.send_signal(signal.SIGSTOP)
        table.spin("9")  # seven real seconds
        table.process.send_signal(signal.SIGCONT)
        table.wait_for_round(1)
        assert replayed_outcomes(table, 1) == live_outcomes(table, 1)

        if table.view["phase"] == "fault":
            table.resume()
        table.wait_for("betting", 2)
        table.wheel.mute()
        table.wait_for("fault")
        assert replayed_outcomes(table, 2) == live_outcomes(table, 2) == [("fault", "silent")]


@pytest.mark.slow
def test_the_commands_export_and_replay_a_hand_of_red_dog(tmp_path):
    def tableside(*words, **options) -> str:
        command = [sys.executable, "-m", "controller.cli.main", *map(str, words)]
        return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout

    with LiveTable(tmp_path, "red_dog", table=QUICK) as table:
        table.open()
        table.wait_for("betting", 1)
        table.post("croupier", "/v1/table/no-more-bets", id=new_id(), round=1)
        table.shoe.scan("5S")
        table.shoe.scan("6H")
        cards = table.wait_for_round(1)["result"]["cards"]
        assert table.terminate() == 0
    exported = tableside("capture", "--config", table.config_path, "--round", 1)
    printed = tableside("replay", "/dev/stdin", "--json", input=exported)
    assert [json.loads(line)["card"] for line in printed.splitlines()] == cards == ["5S", "6H"]
