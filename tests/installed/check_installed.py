"""Uses every direct dependency for real. `make test-installed` and `make test-lowest` run this."""

import re
from urllib.parse import quote

import pytest

from controller.cli.main import COMMANDS
from simulators.cli.main import COMMANDS as SIMULATOR_COMMANDS
from simulators.live import new_id
from simulators.testing import SimulatedTable
from simulators.wallet.live import LiveBridge, LiveWallet
from tests.support.network.bridge import OPENING_BALANCE, PATIENT, Casino
from tests.support.system.commands import tableside

# For each game: a wager, how the round goes, and what a stake of 1,000 gets back.
ROUNDS = {
    "roulette": ("17", lambda table: table.spin("17"), 36_000),
    "red_dog": ("ante", lambda table: table.deal("7S", "7H", "7D"), 12_000),
    "baccarat": ("banker", lambda table: table.deal("2H", "9S", "3C", "KD"), 1950),
}


def table_for(game, folder, **sections):
    rules = {"baccarat": {"shuffle": "every_hand", "burn": "none"}} if game == "baccarat" else {}
    return SimulatedTable(folder, game, **rules, **sections)


@pytest.mark.parametrize(
    "program, commands", [("tableside", COMMANDS), ("tableside-sim", SIMULATOR_COMMANDS)]
)
def test_every_command_has_help(program, commands):
    listing = tableside("--help", program=program).stdout
    for command in commands:
        assert command in listing
        assert "--help" in tableside(command, "--help", program=program).stdout


@pytest.mark.parametrize("arguments", [["run"], ["status", "--nonsense"], ["nonsense"]], ids=" ".join)
def test_a_wrong_command_line_is_explained(arguments):
    assert re.search("Missing option|No such", tableside(*arguments, status=2).stderr)


def test_devices_are_listed():
    assert tableside("devices").stdout


@pytest.mark.parametrize("game", ROUNDS)
def test_a_round_is_paid(tmp_path, game):
    wager, play, payout = ROUNDS[game]
    with table_for(game, tmp_path) as table:
        platform, live = table.client("platform"), table._live
        platform.post("/v1/buy-ins", json={"id": new_id(), "player": "a", "amount": 1000}).raise_for_status()
        assert live.bet("a", wager, 1000)["status"] == "accepted"
        assert play(table)["status"] == "settled"
        assert platform.get("/v1/players/a").json()["balance"] == payout
        with live.events(after=0) as events:
            assert next(events)["type"] == "journal_created"
        metrics = live.http.get(f"{live.metrics_url}/metrics").text
        assert 'tableside_rounds_total{status="settled"} 1.0' in metrics
        check_the_web_pages(live)
        assert live.config.table.id in tableside("status", "--config", live.config_path).stdout
        assert live.terminate() == 0
    assert "head " in tableside("verify", "--config", live.config_path).stdout
    assert "Traceback" not in live.log_path.read_text()


@pytest.mark.parametrize("game", ROUNDS)
def test_a_round_is_paid_through_the_bridge(tmp_path, game):
    wager, play, payout = ROUNDS[game]
    with (
        LiveWallet(tmp_path) as wallet,
        table_for(game, tmp_path, table={"wallet": "operator"}) as table,
        LiveBridge(table._live, wallet, wallet=PATIENT) as bridge,
    ):
        casino = Casino(table._live, None, bridge, wallet)
        ann = casino.seat()
        with bridge.http.stream("GET", "/v1/events", headers=casino.table.headers(ann.token)) as stream:
            assert ann.bet(1000, wager)["status"] == "accepted"
            assert any("bets_accepted" in line for line in stream.iter_lines())
        play(table)
        ann.expect(("stake", -1000), ("payout", payout))
        casino.wait_until_paid()
        balance = bridge.get(f"/v1/players/{quote(ann.name, safe='')}")["balance"]
        assert balance == OPENING_BALANCE - 1000 + payout
        assert casino.reconcile(status=0)["transfers"] == 2
    assert "Traceback" not in bridge.log_path.read_text()


def check_the_web_pages(table):
    for page in ("/docs", "/croupier"):
        files = re.findall(r'(?:src|href)="(?!data:)([^"]+)"', table.http.get(page).raise_for_status().text)
        assert files and all("//" not in name and table.http.get(name).is_success for name in files)
    assert "/v1/bets" in table.http.get("/openapi.json").json()["paths"]
    assert table.request("platform", "POST", "/v1/bets", json={"round": "x"}).status_code == 422
    assert table.http.get("/v1/table").status_code == 401
