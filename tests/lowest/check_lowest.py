"""Uses every direct dependency for real. `make test-lowest` runs this on their lowest versions."""

import json
import re
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from controller.cli.main import COMMANDS
from simulators.cli.main import COMMANDS as SIMULATOR_COMMANDS
from simulators.live import LiveTable, new_id, wait_until
from tests.support.bridge import casino_in
from tests.support.nats import Server, journalled, stored

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]


def run(program, *arguments, status=0):
    command = [Path(sys.executable).with_name(program), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == status and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_each_dependency_is_at_its_floor():
    """A floor that cannot be installed beside the others would otherwise go untried."""
    floors, installed = {}, {}
    for needed in map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["nats"]):
        (floors[needed.name],) = (Version(each.version) for each in needed.specifier if each.operator == ">=")
        installed[needed.name] = Version(version(needed.name))
    assert installed == floors


@pytest.mark.parametrize(
    "program, commands", [("tableside", COMMANDS), ("tableside-sim", SIMULATOR_COMMANDS)]
)
def test_every_command_has_help(program, commands):
    listing = run(program, "--help")
    for command in commands:
        assert command in listing
        assert "--help" in run(program, command, "--help")


@pytest.mark.parametrize("arguments", [["run"], ["status", "--nonsense"], ["nonsense"]], ids=" ".join)
def test_a_wrong_command_line_is_explained(arguments):
    assert re.search("Missing option|No such", run("tableside", *arguments, status=2))


def test_devices_are_listed():
    assert run("tableside", "devices")


def play_roulette(table):
    table.bet("a", "17", 1000)
    table.spin("17")
    return 40_000


def play_red_dog(table):
    table.bet("a", "ante", 1000)
    table.post("croupier", "/v1/table/no-more-bets", id=new_id(), round=1)
    for card in ("7S", "7H", "7D"):
        table.shoe.scan(card)
    return 16_000


def play_baccarat(table):
    table.bet("a", "banker", 1000)
    table.post("croupier", "/v1/table/no-more-bets", id=new_id(), round=1)
    for card in ("2H", "9S", "3C", "KD"):
        table.shoe.scan(card)
    return 5950


@pytest.mark.parametrize(
    "game, play", [("roulette", play_roulette), ("red_dog", play_red_dog), ("baccarat", play_baccarat)]
)
def test_a_round_is_paid_and_published(tmp_path, game, play):
    rules = {"baccarat": {"shuffle": "every_hand", "burn": "none"}} if game == "baccarat" else {}
    with (
        Server(tmp_path / "nats") as broker,
        LiveTable(
            tmp_path / "table", game, table={"betting_seconds": 600}, nats={"servers": [broker.url]}, **rules
        ) as table,
    ):
        config = ("--config", str(table.config_path))
        table.open()
        table.buy_in("a", 5000)
        table.wait_for("betting")
        balance = play(table)
        assert table.wait_for_round(1)["status"] == "settled"
        assert table.balance("a") == balance
        with table.events(after=0) as events:
            assert next(events)["type"] == "journal_created"

        def metrics():
            return table.http.get(f"{table.metrics_url}/metrics").text

        wait_until(lambda: "tableside_floor_lag_records 0.0" in metrics(), "the stream to catch up", 15)
        assert 'tableside_rounds_total{status="settled"} 1.0' in metrics()
        check_the_web_pages(table)
        assert table.config.table.id in run("tableside", "status", *config)
        assert json.loads(run("tableside", "floor", "--json", *config))["service"] == "running"
        assert "Tables: 1" in run("tableside", "floor", "--once", *config)

        assert table.terminate() == 0
        assert stored([broker.url]) == journalled(table.config)
        assert "stream confirms" in run("tableside", "verify", "--floor", *config)
        assert "Traceback" not in table.log_path.read_text()


def test_a_round_is_played_from_a_wallet(tmp_path):
    with casino_in(tmp_path) as casino:
        ann = casino.seat()
        with casino.bridge.http.stream(
            "GET", "/v1/events", headers=casino.table.headers(ann.token)
        ) as stream:
            assert ann.bet(500)["status"] == "accepted"
            assert any("bets_accepted" in line for line in stream.iter_lines())
        casino.deal("2", "K", "5")
        ann.expect(("stake", -500), ("payout", 1000))
        assert casino.bridge.get(f"/v1/players/{quote(ann.name, safe='')}")["balance"] == 100_500
        assert casino.reconcile(status=0)["transfers"] == 2


def check_the_web_pages(table):
    docs = table.http.get("/docs").raise_for_status().text
    files = re.findall(r'(?:src|href)="([^"]+)"', docs)
    assert files and all(name.startswith("./") and table.http.get(name).is_success for name in files)
    assert "/v1/bets" in table.http.get("/openapi.json").json()["paths"]
    assert table.request("platform", "POST", "/v1/bets", json={"round": "x"}).status_code == 422
    assert table.http.get("/v1/table").status_code == 401
