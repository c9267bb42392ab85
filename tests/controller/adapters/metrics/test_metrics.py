import contextlib
import signal
import socket
from pathlib import Path
from types import SimpleNamespace

import pytest

from controller.adapters.metrics.metrics import Metrics
from controller.adapters.metrics.server import MAX_CONNECTIONS
from controller.adapters.metrics.service import ServiceGauges
from controller.config.load import config_digest
from controller.core.commands.staff import Close
from controller.games.cards.commands import EnterCard
from controller.journal.database import connect
from controller.runtime.device_counts import DeviceCounter
from controller.runtime.port import ServiceStatus
from simulators.live import LiveTable, free_ports, new_id, wait_until
from tests.support.network.monitoring import HTTP, families, scrape, wait_for_metric

# Signal handlers run on the main thread, which is the table loop's. This one holds it until it is let go.
HANG_ON_SIGUSR1 = """
import pathlib, signal, time
def hang(*_):
    while not pathlib.Path(__file__).with_name("let-go").exists():
        time.sleep(0.05)
signal.signal(signal.SIGUSR1, hang)
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """A table with every optional part. Its display and its broker are away."""
    folder = tmp_path_factory.mktemp("metrics")
    (folder / "sitecustomize.py").write_text(HANG_ON_SIGUSR1)
    sections = {
        "table": {"betting_seconds": 600, "result_seconds": 0},
        "display": {"port": str(folder / "display")},
        "nats": {"servers": [f"nats://127.0.0.1:{free_ports(1)[0]}"], "replica": "async"},
        "video": {"recordings": f"http://127.0.0.1:{free_ports(1)[0]}", "path": "camera"},
    }
    with contextlib.ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONPATH", str(folder), prepend=":")
            table = stack.enter_context(LiveTable(folder, **sections))
        table.open()
        table.buy_in("a", 1_000_000)
        yield table


@pytest.fixture
def table(running):
    running.wait_for("betting")
    yield running
    if running.view["phase"] == "fault":
        running.resume()


def test_names_types_and_labels_are_the_golden_ones(table):
    suffixes = {"counter": "_total"}
    found = [
        " ".join([family.name + suffixes.get(family.type, ""), family.type, *family.samples[0].labels])
        for family in families(table)
    ]
    assert sorted(found) == (Path(__file__).parent / "metrics.txt").read_text().splitlines()
    now = scrape(table)
    assert now[f"config_info {config_digest(table.config)} sensorhead roulette roulette-1"] == 1
    assert now["faults_total head_restarted"] == now["fault_active disk_full"] == now["display_up"] == 0
    assert now["floor_connected"] == 0 < now["floor_lag_records"]


def test_a_round_is_counted(table):
    before, number = scrape(table), table.view["round"]
    table.bet("a", "red", 1000)
    table.spin(mishap="short_spin")
    table.spin("17")
    table.wait_for("betting", round=number + 1)
    table.post("supervisor", f"/v1/rounds/{number}/corrections", id=new_id(), result=None, reason="test")
    after = wait_for_metric(table, "corrections_total", before["corrections_total"] + 1)
    for name in ("rounds_total settled", "no_spins_total too_few_rotations", "bets_total accepted", "round"):
        assert after[name] == before[name] + 1, name
    for name in (
        "frames_total ok",
        "pulses_total R0 seen",
        "commit_seconds_count",
        "input_latency_seconds_count",
    ):
        assert after[name] > before[name], name


def test_nothing_about_the_wheel_moves_while_bets_are_open(table):
    def changing():
        now = scrape(table) | HTTP.get(f"{table.metrics_url}/healthz").json()
        return {
            name: value
            for name, value in now.items()
            # The journal's file grows up to a second after a commit, when the log is copied into it.
            if not name.startswith(("process", "floor", "replica", "disk", "journal_bytes", "clock", "clips"))
            and name != "loop_idle_seconds"  # whole seconds, so only a busy machine moves it
        }

    def wait_for_the_rotor():
        table.wheel.wait_until(table.wheel.wheel.now + 5)
        return changing()

    table.get("/v1/players/a")  # a turn of the loop, so that the round's opening has been counted
    wait_until(lambda: not table.get("/v1/wheel-health")["catching_up"], "earlier rounds to be tested")
    first = wait_for_the_rotor()
    assert [wait_for_the_rotor() for _ in range(5)] == [first] * 5


def test_a_dead_sensor_is_told_from_a_dead_link(table):
    table.wheel.mute()
    now = wait_for_metric(table, "fault_active silent", 1)
    assert (now["link_up"], now["device_ready"], now["fault_needs_supervisor"]) == (1, 0, 0)
    assert now["device_silent_seconds"] >= 4
    table.wheel.unmute()
    table.resume()
    wait_for_metric(table, "device_silent_seconds", 0)

    number = table.wait_for("betting")["round"]
    table.bet("a", "red", 1000)
    table.post("croupier", "/v1/table/no-more-bets", id=new_id(), round=number)
    table.unplug()
    now = wait_for_metric(table, "fault_active device_lost", 1)
    assert (now["link_up"], now["fault_needs_supervisor"]) == (0, 1)
    wait_for_metric(table, "faults_total device_lost", 1)  # a fault in mid-scrape is counted in the next
    table.plug()


def test_healthz_fails_while_the_loop_hangs(table):
    def health(status):
        reply = HTTP.get(f"{table.metrics_url}/healthz")
        return reply.status_code == status and reply.json()

    well = health(200)
    assert well.keys() >= {"ok", "loop_idle_seconds", "id", "game", "phase", "round", "fault", "device"}
    table.process.send_signal(signal.SIGUSR1)
    try:
        wait_until(lambda: scrape(table)["loop_idle_seconds"] >= 5, "the hang to show")
        assert health(503)["ok"] is False
        assert HTTP.head(f"{table.metrics_url}/healthz").status_code == 503
        assert scrape(table)["device_silent_seconds"] == 0  # the wheel is not to blame
    finally:
        (table.config_path.parent / "let-go").touch()
    assert wait_until(lambda: health(200), "the loop to turn")["ok"] is True


def test_a_fault_that_cannot_be_journalled_shows(table):
    with contextlib.closing(connect(table.config.journal_path)) as db:
        db.execute("CREATE TRIGGER broken BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'no'); END")
        body = {"id": new_id(), "player": "a", "amount": 1}
        assert table.request("platform", "POST", "/v1/buy-ins", json=body).status_code == 503
        now = wait_for_metric(table, "fault_active journal_failed", 1)
        assert (now["journal_writable"], now["phase fault"], now["faults_total journal_failed"]) == (0, 1, 0)
        db.execute("DROP TRIGGER broken")
    wait_for_metric(table, "journal_writable", 1)
    assert scrape(table)["faults_total journal_failed"] == 1


def test_clients_that_never_finish_are_bounded_and_shut_nobody_out(table):
    with contextlib.ExitStack() as stack:
        address = table.config.metrics.listen
        idle = [stack.enter_context(socket.create_connection(address, 5)) for _ in range(3 * MAX_CONNECTIONS)]
        assert HTTP.get(f"{table.metrics_url}/healthz").status_code == 200
        assert [each.recv(1) for each in idle[: 2 * MAX_CONNECTIONS]] == [b""] * 2 * MAX_CONNECTIONS
    assert HTTP.get(f"{table.metrics_url}/other").status_code == 404
    assert "Traceback" not in table.log_path.read_text()


def watch(table):
    """A function that reads the metrics of a table on a virtual clock."""
    metrics, counter = Metrics(table.config, ""), DeviceCounter(table.engine.device, table.clock.now)
    table.engine.on_commit = lambda records: list(map(metrics.count, records))
    port = SimpleNamespace(view=table.engine.view, status=lambda: ServiceStatus(0, 0, True, counter.latest))
    (registry := metrics.registry).register(ServiceGauges(table.config, port, lambda: 0, None))

    def read(name, **labels):
        counter.observe(table.engine.table.state, table.clock.now)
        return registry.get_sample_value(f"tableside_{name}", labels)

    return read


def test_frames_are_held_through_a_round_and_move_slowly_at_a_closed_table(virtual):
    table = virtual(table={"betting_seconds": 100})
    read = watch(table)
    held = read("frames_total", status="ok")
    table.do(Close)
    table.wait(90)
    assert read("frames_total", status="ok") == held
    table.spin("17")
    ended = read("frames_total", status="ok")
    assert ended > held
    table.wait(29)
    assert read("frames_total", status="ok") == ended
    table.wait(2)
    assert read("frames_total", status="ok") > ended


def test_the_shoe_is_counted(virtual):
    table = virtual("red_dog", table={"result_seconds": 0})
    read = watch(table)
    table.deal("2S", "2S")
    table.misread()
    table.do(EnterCard, card="3S", reason="torn")
    table.wait_for("betting")
    table.deal("4S")
    assert read("cards_total", use="dealt") == 3
    for name in ("double_scans_total", "misreads_total", "manual_entries_total"):
        assert read(name) == 1, name
    assert read("frames_total", status="ok") == 3
    table.wait(7)
    assert read("device_silent_seconds") == 7
