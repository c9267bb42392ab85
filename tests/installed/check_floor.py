"""Uses the `nats` extra for real. `make test-installed` and `make test-lowest` run this."""

import json

from simulators.live import wait_until
from simulators.testing import SimulatedTable
from tests.support.network.nats import Server, journalled, stored
from tests.support.system.commands import tableside


def test_a_round_is_published(tmp_path):
    with (
        Server(tmp_path / "nats") as broker,
        SimulatedTable(tmp_path / "table", nats={"servers": [broker.url]}) as table,
    ):
        live, config = table._live, ("--config", table._live.config_path)
        assert table.spin("17")["status"] == "settled"
        wait_until(lambda: stored([broker.url]) == journalled(live.config), "the stream to catch up")
        assert json.loads(tableside("floor", "--json", *config).stdout)["service"] == "running"
        assert "Tables: 1" in tableside("floor", "--once", *config).stdout
        assert "stream confirms" in tableside("verify", "--floor", *config).stdout
        assert live.terminate() == 0
    assert "Traceback" not in live.log_path.read_text()
