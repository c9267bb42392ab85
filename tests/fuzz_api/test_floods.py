"""Far too much input, into a real `tableside run` behind nginx. With -s each test prints its figures."""

import contextlib
import os
import resource
import ssl
import time
import tty

import pytest

from controller.adapters.http import limits
from drivers.registry import SHOES, WHEELS
from simulators.live import LiveTable, new_id, wait_until
from simulators.shoes.server import SERIAL_DRIVERS
from tests.support.network.api_clients import (
    LONG_ROUNDS,
    connect,
    head,
    is_held,
    make_certificate,
    peak_mb,
    refusal,
    reply_on,
)
from tests.support.network.nginx import ProxiedTable

pytestmark = pytest.mark.slow

MOST_MB = 300
LINE_SECONDS = 20
TERMINALS = 4000


@pytest.fixture
def table(tmp_path):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with ProxiedTable(tmp_path, table=LONG_ROUNDS) as live:
        yield live
        print(f"peak {peak_mb(live.process):.0f} MB")
        assert peak_mb(live.process) < MOST_MB
    assert "Traceback" not in live.log_path.read_text()


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_of_100_mb(table, chunked):
    body = iter([b"[" * 100_000] * 1000) if chunked else b"[" * 100_000_000
    started = time.monotonic()
    assert refusal(table.request("platform", "POST", "/v1/bets", content=body)) == (413, "too_large")
    print(f"\n100 MB, {chunked=}: sent and refused in {time.monotonic() - started:.2f} s", end=", ")


@pytest.mark.parametrize("who", ["platform", None])
def test_a_thousand_unfinished_bodies(table, who):
    request = head(table, who, "POST /v1/bets", "Content-Length: 2000000") + bytes(1_999_999)
    with contextlib.ExitStack() as held:
        for _ in range(1000):
            held.enter_context(connect(table, request))
        table.buy_in("still served", 1)
    print(f"\n1,000 unfinished bodies from {who}", end=", ")


def test_strangers_who_flood_over_tls(tmp_path):
    pair = make_certificate(tmp_path)
    trust = ssl.create_default_context(cafile=pair["tls_cert"])
    with LiveTable(tmp_path, api=pair) as table, contextlib.ExitStack() as held:
        request = head(table, None, "POST /v1/bets", "Content-Length: 2000000") + bytes(1_000_000)
        for _ in range(500):
            client = held.enter_context(trust.wrap_socket(connect(table), server_hostname="127.0.0.1"))
            client.sendall(request)
        table.buy_in("still served", 1)
        print(f"\n500 unfinished bodies over TLS, peak {peak_mb(table.process):.0f} MB")
        assert peak_mb(table.process) < MOST_MB


def test_thousands_of_terminals(table):
    with contextlib.ExitStack() as held:
        tokens = [
            table.post("platform", "/v1/player-tokens", player=new_id())["token"] for _ in range(TERMINALS)
        ]
        streams = [
            held.enter_context(connect(table, head(table, token, "GET /v1/events"))) for token in tokens
        ]
        others = [held.enter_context(connect(table, head(table, token, "GET /v1/table"))) for token in tokens]
        assert {reply_on(client).status for client in others} == {200}
        table.open()
        for stream in streams:
            assert any(b"table_opened" in line for line in reply_on(stream))
    print(f"\n{TERMINALS:,} players with a stream and a second connection each", end=", ")


def test_a_subscriber_that_stops_reading(table):
    with connect(table, head(table, "platform", "GET /v1/events"), receive_buffer=2048) as stalled:
        stalled.recv(12)
        started, events = time.monotonic(), 0
        # The kernel sizes the buffers on the way, so no fixed number of events is sure to fill them.
        while is_held(table, stalled):
            assert time.monotonic() - started < 10 * limits.UNREAD_SECONDS, "it was never dropped"
            for _ in range(100):
                table.buy_in("a", 1)
            events += 100
    seconds = time.monotonic() - started
    print(f"\na stalled subscriber: dropped after {events:,} events and {seconds:.0f} s", end=", ")


@pytest.mark.parametrize("driver", [*WHEELS, *SERIAL_DRIVERS])
def test_an_endless_serial_line(tmp_path, driver):
    game, section = ("red_dog", "shoe") if driver in SHOES else ("roulette", "wheel")
    game, rules = (
        ("baccarat", {"baccarat": {"shuffle": "every_hand"}}) if driver == "angeleye" else (game, {})
    )
    with LiveTable(tmp_path, game, table=LONG_ROUNDS, **rules, **{section: {"driver": driver}}) as table:
        table.unplug()
        wait_until(lambda: not table.view["device"]["connected"], "the device to be missed")
        ours, theirs = os.openpty()
        tty.setraw(theirs)
        os.set_blocking(ours, False)
        (tmp_path / "port").symlink_to(os.ttyname(theirs))
        wait_until(lambda: table.view["device"]["connected"], "the port to be opened")
        if section == "shoe":
            table.open()
            table.wait_for("betting")
        sent, slowest, misread_after, started = 0, 0.0, None, time.monotonic()
        while (now := time.monotonic()) < started + LINE_SECONDS:
            while time.monotonic() < now + 0.1:
                try:
                    sent += os.write(ours, b"7" * 65_536)
                except BlockingIOError:
                    time.sleep(0.001)
            asked, view = time.monotonic(), table.view
            slowest = max(slowest, time.monotonic() - asked)
            if view.get("hold") == "misread" or (view.get("announced") and view["phase"] == "no_more_bets"):
                misread_after = misread_after or time.monotonic() - started
        peak = peak_mb(table.process)
        print(f"\n{driver}: {sent / 1e6:.0f} MB, {misread_after=}", end=", ")
        print(f"slowest reply {slowest:.2f} s, peak {peak:.0f} MB")
        assert (view["result"], view.get("cards", [])) == (None, [])
        # A shoe's line is a misread. A wheel's never counts as hearing it, so the table cannot open.
        assert misread_after or table.request("supervisor", "POST", "/v1/table/open").status_code == 409
        assert peak < MOST_MB
        os.close(ours)
        os.close(theirs)
    assert "Traceback" not in table.log_path.read_text()
