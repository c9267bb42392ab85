from pathlib import Path

import pytest

from simulators.contract import DecoderContract, Sample
from simulators.testing import SimulatedTable


class TestDecoder(DecoderContract):
    @pytest.fixture
    def sample(self):
        return Sample.recorded(Path(__file__).with_name("spin.jsonl"), "example", results=["17"])


def test_a_round_is_paid(tmp_path):
    with SimulatedTable(tmp_path, wheel={"driver": "example"}) as table:
        platform = table.client("platform")
        platform.post("/v1/buy-ins", json={"id": "1", "player": "ann", "amount": 100})
        bet = {"id": "2", "player": "ann", "on": "17", "stake": 100}
        platform.post("/v1/bets", json={"round": 1, "bets": [bet]})
        assert table.spin("17")["status"] == "settled"
        assert platform.get("/v1/players/ann").json()["balance"] == 3600
