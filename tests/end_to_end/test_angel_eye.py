"""The Angel Eye shoe through real ports and commands: the fixture, the simulator, `devices` and `replay`."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from controller.cli.data.replay import replay
from controller.tools.diagnosis.inventory import after_listening, candidates
from drivers.readings import Shown, Verdict
from simulators.shoes.angeleye import AngelEyeShoe
from simulators.shoes.server import ShoeServer
from simulators.testing import SimulatedTable
from tests import replay_captures
from tests.support.devices.cammegh import write_capture
from tests.support.devices.shoes import listening, shoe_settings, wait_until
from tests.support.system.fake_host import FakeHost

HAND = ("9S", "2H", "KD", "3C")


def test_a_platform_can_try_each_dialect_and_mishap(tmp_path):
    with SimulatedTable(tmp_path, "baccarat", shoe={"driver": "angeleye"}) as table:
        table.deal("AS", "5D")  # the burn
        for dialect in ("open", "withheld"):
            table.shoe_dialect(dialect)
            assert table.deal(*HAND)["result"]["winner"] == "player"

        table.shoe_mishap("wrong_verdict")
        held = table.deal(*HAND)
        entry = {"id": "hand-1", "round": held["round"], "cards": HAND, "reason": "read from the table"}
        assert table.client("croupier").post("/v1/table/hand", json=entry).status_code == 403
        assert table.client("supervisor").post("/v1/table/hand", json=entry).is_success

        table.wait_for("betting")
        table.shoe_mishap("overdraw_kept")
        table.deal(*HAND)
        assert table.deal("2H", "2D", "3C")["result"]["cards"] == ["7S", "2H", "2D", "3C"]

        assert table.shoe_mishap("unreadable")["phase"] == "no_more_bets"
        table.deal("4S")
        assert table.shoe_mishap("restart")["fault"]["code"] == "shoe_restarted"
        table.resume()
        table.deal("4S")
        table.crash()
        assert table.deal(*HAND)["status"] == "settled"
        with pytest.raises(ValueError, match="the mishaps are restart"):
            table.shoe_mishap("flood")


def test_the_simulator_deals_what_is_typed(tmp_path):
    settings = shoe_settings("angeleye", port=str(tmp_path / "shoe"))
    command = [
        sys.executable,
        "-m",
        "simulators.cli.main",
        "shoe",
        "--driver",
        "angeleye",
        "--dialect",
        "open",
    ]
    with (
        subprocess.Popen([*command, "--port", settings.address], stdin=subprocess.PIPE) as process,
        listening(settings) as heard,
    ):
        try:
            heard.until(lambda: heard.connections)
            process.stdin.write(b"9s\n")
            process.stdin.flush()
            heard.until(lambda: Shown("player", "9S") in heard.readings)
            process.stdin.write(b"again\nkey\n2h\nkd\n3c\n")
            process.stdin.close()
            heard.until(lambda: Verdict("player") in heard.readings)
        finally:
            process.terminate()
    assert "shoe_key" in [getattr(each, "code", None) for each in heard.readings]


@pytest.mark.parametrize("driver", ["angeleye", "beetek"])
def test_devices_knows_the_shoe_by_its_frames(tmp_path, driver):
    host = FakeHost(tmp_path)
    host.plug_adapter()
    host.path("/dev/ttyUSB0").unlink()
    with ShoeServer(host.path("/dev/ttyUSB0"), driver) as shoe, ThreadPoolExecutor() as pool:
        host.holders = lambda path: []  # the simulator holds both ends of its pty
        heard = pool.submit(
            after_listening, host, candidates(host), 9600, 60 if driver == "angeleye" else 0.3
        )
        wait_until(lambda: shoe.scan("9S") or heard.done())
    (port,) = heard.result()
    if driver == "angeleye":
        assert (port.section, port.settings) == (
            "shoe",
            {"driver": "angeleye", "port": port.node, "baud": 9600},
        )
    else:
        assert port.settings["driver"] == "sensorhead"


def test_devices_does_not_listen_on_a_port_that_is_in_use(tmp_path):
    host = FakeHost(tmp_path)
    host.plug_adapter()
    assert "cannot be opened" in after_listening(host, candidates(host), 4800, 1)[0].note
    host.holders = lambda path: ["tableside"]
    assert after_listening(host, candidates(host), 4800, 1) == candidates(host)


def test_replay_gives_hands_doubts_and_faults(tmp_path, capsys):
    shoe, reads = AngelEyeShoe(), []
    for mishap in ("overdraw_dropped", "wrong_verdict", "lost_message"):
        reads += [
            *shoe.scan("9S"),
            *shoe.mishap(mishap),
            *(read for card in HAND[1:] for read in shoe.scan(card)),
        ]
    reads += [*shoe.scan("9S"), *shoe.new_shoe(), *shoe.scan("AS")]
    path = write_capture(tmp_path / "shoe.jsonl", [b"".join(reads)], "angeleye")
    replay(path, as_json=True)
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    hand, *others = [line for line in lines if line["outcome"] != "card"]
    assert (hand["outcome"], hand["cards"], hand["winner"]) == ("hand", [*HAND], "player")
    assert [(line["outcome"], line.get("reason") or line["card"]) for line in others] == [
        *(
            ("doubt", "verdict_differs"),
            ("doubt", "messages_lost"),
            ("fault", "shoe_restarted"),
            ("burn", "AS"),
        )
    ]
    replay(path)
    assert "Hand: player wins: player 9 (9S KD), banker 5 (2H 3C)" in capsys.readouterr().out


def test_the_check_of_recorded_hands_can_fail(tmp_path):
    shoe = AngelEyeShoe()
    path = write_capture(
        tmp_path / "shoe.jsonl", [read for card in HAND for read in shoe.scan(card)], "angeleye"
    )
    right = replay_captures.listed_hands("| 1 | 9S KD | 2H 3C | player |")
    assert replay_captures.hands_problem(path, right) is None
    assert "should give" in replay_captures.hands_problem(path, [(["9S", "KD"], ["2H", "3C"], "banker")])
