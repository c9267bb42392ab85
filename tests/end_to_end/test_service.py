"""The real process, on a real pty, meeting signals and pulled cables."""

import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from simulators.live import LiveTable, new_id, wait_until
from tests.support.system.commands import tableside

LONG = {"betting_seconds": 600, "result_seconds": 0}


@pytest.fixture
def table(tmp_path):
    """Open, with 100 of `a`'s 1,000 on 17."""
    with LiveTable(tmp_path, table=LONG) as live:
        live.open()
        live.wait_for("betting")
        live.buy_in("a", 1000)
        assert live.bet("a", "17", 100)["status"] == "accepted"
        yield live


def test_unplugging_and_kill_9_give_stakes_back_and_lock_the_table(table):
    def crash():
        table.kill()
        table.start()

    for blow, code in ((table.unplug, "device_lost"), (crash, "restart")):
        blow()
        assert table.wait_for("fault")["fault"]["code"] == code
        table.plug()
        table.wait_for_device()
        assert (table.balance("a"), table.bet("a", "17", 100)["status"]) == (1000, "refused")
        table.resume()
        table.wait_for("betting")
        assert table.bet("a", "17", 100)["status"] == "accepted"
    table.spin("17")
    table.wait_for_round(3)
    assert table.balance("a") == 4500
    assert "head " in tableside("verify", "--config", table.config_path).stdout


def test_a_bet_sent_while_the_service_is_frozen_through_a_spin_is_refused(table):
    table.wheel.wheel.laps = (4, 5)  # so that the whole spin fits in the pty
    table.process.send_signal(signal.SIGSTOP)
    table.wheel.speed = 200
    spin = table.wheel.spin("17")
    table.wheel.wait_until_over(spin)
    table.wheel.speed = 1
    slip = {"id": "late", "player": "a", "on": "17", "stake": 900}
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(table.post, "platform", "/v1/bets", round=1, bets=[slip])
        table.wheel.wait_until(spin.over_at + 0.5)
        table.process.send_signal(signal.SIGCONT)
        assert reply.result()["results"][0]["status"] == "refused"
    table.wait_for("confirming")
    table.post("croupier", "/v1/table/dolly", id=new_id(), round=1, pocket="17")
    assert (table.wait_for_round(1)["result"], table.balance("a")) == ({"pocket": "17"}, 4500)


def test_sigterm_finishes_a_closed_round_and_a_second_controller_is_refused(table):
    assert "already running" in tableside("run", "--config", table.config_path, status=1).stderr
    table.post("croupier", "/v1/table/no-more-bets", id=new_id(), round=1)
    with table.events("platform") as events:
        table.process.send_signal(signal.SIGTERM)
        table.spin("17")
        assert [event["type"] for event in events][-2:] == ["result", "round_settled"]
    assert table.process.wait(60) == 0
    table.start()
    table.wait_for("betting", round=2)
    assert table.balance("a") == 4500


def test_systemd_hears_ready_and_the_watchdog_without_any_hardware(tmp_path, monkeypatch):
    name = f"tableside-test-{os.getpid()}"
    monkeypatch.setenv("NOTIFY_SOCKET", f"@{name}")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{name}")
        systemd.settimeout(60)
        with LiveTable(tmp_path) as table:
            table.unplug()
            assert systemd.recv(999) == b"READY=1"
            wait_until(
                lambda: systemd.recv(999) == b"WATCHDOG=1\nSTATUS=round 0, closed: port_missing", "a status"
            )
            assert table.terminate() == 0
