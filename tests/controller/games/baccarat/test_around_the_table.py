"""What every game gets from the commands, the metrics, the floor and the pytest fixture."""

import csv
import io
import json

import pytest

from controller.cli.data.export import export
from controller.cli.setup.configure import Game, init
from controller.cli.setup.odds import odds
from controller.config.load import load_config
from drivers.errors import ConfigError
from simulators.live import wait_until
from simulators.setup import write_config
from simulators.testing import SimulatedTable
from tests.support.network.monitoring import wait_for_metric
from tests.support.network.nats import Server, needs_nats
from tests.support.system.commands import tableside


def test_what_init_writes_is_the_defaults(tmp_path, capsys):
    init(path := tmp_path / "table.toml", Game.baccarat)
    before = load_config(path).stored_rules
    head, tail = path.read_text().split("# inside_min")
    ours, rest = f"# inside_min{tail}".split("[shoe]")
    path.write_text(head + "\n".join(line.removeprefix("# ") for line in ours.split("\n")) + "[shoe]" + rest)
    assert len(load_config(path).game_settings.model_fields_set) == 7
    assert load_config(path).stored_rules == before
    capsys.readouterr()
    odds(path, as_json=True)
    assert [*json.loads(capsys.readouterr().out)] == ["player", "banker", "tie", "player-pair", "banker-pair"]


@pytest.mark.parametrize(
    ("key", "value"), [("decks", 9), ("commission", "none"), ("tie_pays", 10), ("burn", 3)]
)
def test_a_bad_setting_is_named(tmp_path, key, value):
    with pytest.raises(ConfigError, match=f"baccarat.{key}: "):
        write_config(tmp_path, "baccarat", {"baccarat": {key: value}})


def test_an_export_names_the_winner(baccarat, capfd):
    table = baccarat()
    table.bet("a", "banker", 510)
    table.deal("2S", "4H", "3D", "5C")
    export("rounds", table.config.table.state_dir.with_name("table.toml"))
    (row,) = csv.DictReader(io.StringIO(capfd.readouterr().out.removeprefix("\ufeff")))
    assert (row["result"], row["staked"], row["paid"]) == ("2S 4H 3D 5C (banker)", "510", "994")


def test_the_fixture_deals_burns_and_twins_and_the_metrics_count_them(tmp_path):
    with SimulatedTable(tmp_path, "baccarat") as table:
        table.deal("AS", "9C")
        assert (table.state["phase"], table.state["burns_due"]) == ("betting", 0)
        assert table.deal("2S", "4H", "4H", "4C")["result"]["winner"] == "banker"
        wait_for_metric(table._live, "cards_total burnt", 2)
        wait_for_metric(table._live, "rounds_total settled", 1)


@pytest.mark.slow
@needs_nats
def test_the_floor_shows_who_won(tmp_path):
    with (
        Server(tmp_path / "broker") as broker,
        SimulatedTable(
            tmp_path, "baccarat", baccarat={"burn": "none"}, nats={"servers": [broker.url]}
        ) as table,
    ):
        table.deal("2S", "4H", "3D", "5C", "KS", "QH", "7D", "7C")
        config = tmp_path / "table.toml"
        wait_until(lambda: " T B" in tableside("floor", "--once", "-c", config).stdout, "the floor")
        assert "floor" in tableside("verify", "--floor", "-c", config).stdout
