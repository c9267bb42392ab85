"""The API's process: how it starts, and what happens when it hangs or dies."""

import contextlib
import os
import signal
import socket

import pytest

from controller.core.actors import token_digest
from simulators.live import LiveTable, wait_until
from tests.support.network.api_clients import LONG_ROUNDS, processes_of


@pytest.fixture
def systemd(monkeypatch):
    name = f"tableside-test-api-{os.getpid()}"
    monkeypatch.setenv("NOTIFY_SOCKET", f"@{name}")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(f"\0{name}")
        listener.settimeout(60)
        yield listener


@contextlib.contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)


def health(table):
    return table.http.get(f"{table.metrics_url}/healthz")


def wait_for_new_api(table):
    def replaced():
        metrics = table.http.get(f"{table.metrics_url}/metrics").text
        return "tableside_api_restarts_total 1.0" in metrics and health(table).is_success

    wait_until(replaced, "a new API")


def test_a_hung_api_is_unhealthy_starves_the_watchdog_and_is_replaced_in_mid_round(tmp_path, systemd):
    with LiveTable(tmp_path, table=LONG_ROUNDS) as table:
        table.open()
        table.wait_for("betting")
        table.buy_in("a", 1000)
        table.bet("a", "17", 100)
        with frozen(processes_of(table.process)[1]):
            wait_until(lambda: systemd.recv(999) == b"STATUS=the API does not answer", "no watchdog")
            reply = health(table)
            assert (reply.status_code, reply.json()["api_up"]) == (503, False)
            wait_for_new_api(table)
        wait_until(lambda: systemd.recv(999).startswith(b"WATCHDOG=1"), "the watchdog")
        assert (table.view["round"], table.view["phase"], table.balance("a")) == (1, "betting", 900)
        assert table.terminate() == 0
    assert "The API has hung" in table.log_path.read_text()
    assert "Traceback" not in table.log_path.read_text()


def test_a_dead_api_is_replaced_by_one_that_knows_the_last_reload(tmp_path):
    with LiveTable(tmp_path) as table:

        def change_token(old, new):
            text = table.config_path.read_text()
            table.config_path.write_text(text.replace(token_digest(old), token_digest(new)))
            assert table.reload()["problem"] is None

        def let_in(*tokens):
            return [table.request(token, "GET", "/v1/me").is_success for token in tokens]

        change_token(table.tokens["viewer"], "second")
        os.kill(processes_of(table.process)[1], signal.SIGKILL)
        wait_for_new_api(table)
        assert let_in("viewer", "second") == [False, True]
        change_token("second", "third")
        assert let_in("second", "third") == [False, True]


def test_the_service_exits_if_a_new_api_cannot_start(tmp_path):
    with LiveTable(tmp_path) as table:
        table.config.journal_path.rename(tmp_path / "moved.db")
        os.kill(processes_of(table.process)[1], signal.SIGKILL)
        assert table.process.wait(60) == 1
    assert "The API could not be started again" in table.log_path.read_text()
    assert "Traceback" not in table.log_path.read_text()
