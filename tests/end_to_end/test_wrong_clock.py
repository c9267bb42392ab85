"""A table, its bridge and a wallet, which believe a clock that the test can set."""

import time

import httpx
import pytest

from simulators.live import wait_until
from tests.support.network.bridge import casino_in
from tests.support.system.commands import tableside

WRONG_CLOCK = """
import pathlib, time
real, offset = time.time, pathlib.Path(__file__).with_name("offset")
time.time = lambda: real() + float(offset.read_text())
"""
HOUR = 3600


@pytest.fixture
def set_offset(tmp_path, monkeypatch):
    def set_to(seconds):
        (tmp_path / "next").write_text(str(seconds))
        (tmp_path / "next").replace(tmp_path / "offset")

    set_to(0)
    (tmp_path / "sitecustomize.py").write_text(WRONG_CLOCK)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return set_to


def test_a_clock_that_is_set_back_revives_no_token_and_is_reported(tmp_path, set_offset):
    with casino_in(tmp_path) as casino:
        table, bridge = casino.table, casino.bridge

        def issue():
            return bridge.post("platform", "/v1/player-tokens", player="ann", session="s", seconds=HOUR)[
                "token"
            ]

        def answers(token):
            return {each.request(token, "GET", "/v1/players/ann").status_code for each in (table, bridge)}

        def metric(name):
            lines = httpx.get(f"{table.metrics_url}/metrics", trust_env=False).text.splitlines()
            return next(float(line.split()[-1]) for line in lines if line.startswith(f"tableside_{name}"))

        token = issue()
        assert answers(token) == {200}
        set_offset(2 * HOUR)
        assert answers(token) == {401}
        casino.seat()  # so that the journal sees this time
        set_offset(0)
        assert answers(token) == {401}
        wait_until(lambda: "clock_set_back" in table.log_path.read_text(), "the notice")
        assert answers(token) == {401}
        token = issue()
        assert answers(token) == {200}

        assert table.terminate() == 0
        set_offset(-14 * 24 * HOUR)
        table.start()
        wait_until(lambda: answers(token) == {401}, "the bridge to reach the table")
        assert answers(issue()) == {200}
        assert metric("clock_behind_seconds") == pytest.approx((14 * 24 + 2) * HOUR, abs=600)
        assert metric("clock_timestamp_seconds") == pytest.approx(time.time() - 14 * 24 * HOUR, abs=600)
        assert "OK" in tableside("verify", "-c", table.config_path).stdout
