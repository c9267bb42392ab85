import signal
import subprocess
import sys
import time

import pytest

from simulators.live import LiveTable, free_ports, wait_until
from tests.support.network.monitoring import SHIPPED, prometheus

pytestmark = pytest.mark.integration("prometheus", "promtool")


def eventually(condition, what):
    return wait_until(lambda: time.sleep(0.5) or condition(), what, 90)


def wait_for_every_panel(server, table):
    eventually(lambda: server.query("rate(tableside_input_latency_seconds_count[5m]) > 0"), "play to be seen")
    eventually(lambda: server.query("tableside:counted:10m"), "the recording rules")
    assert server.queries_without_data(table) == []
    assert server.broken_rules() == []


@pytest.mark.parametrize(
    "command", ["check config prometheus.yml", "test rules alerts_test.yml bridge-alerts_test.yml"]
)
def test_promtool_passes(command):
    done = subprocess.run(["promtool", *command.split()], cwd=SHIPPED, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_dashboards_have_data_and_unplugging_the_wheel_fires_its_alert(tmp_path):
    with (
        LiveTable(tmp_path / "table", table={"result_seconds": 0, "betting_seconds": 600}) as table,
        prometheus(tmp_path, {"roulette-1": str(table.config.metrics.listen)}) as server,
    ):
        table.open()
        eventually(lambda: server.query("tableside_round"), "the first scrape")
        table.spin("17")
        table.wait_for("betting", round=2)
        wait_for_every_panel(server, "roulette-1")
        assert not {"TablesideLinkDown", "TablesideFault", "TablesideDown"} & server.firing().keys()

        table.unplug()
        eventually(lambda: {"TablesideLinkDown", "TablesideFault"} <= server.firing().keys(), "the alerts")
        firing = server.firing()
        assert firing["TablesideLinkDown"] == "roulette-1 has lost its wheel or shoe."
        assert firing["TablesideFault"] == "roulette-1 is locked by the fault device_lost."
        assert not {"TablesideDown", "TablesideLoopHung", "TablesideDeviceNotReady"} & firing.keys()
        assert server.queries_without_data("roulette-1") == []

        table.plug()
        eventually(lambda: "TablesideLinkDown" not in server.firing(), "the alert to end")


@pytest.mark.slow
def test_faults_from_before_the_first_scrape_of_each_start_are_counted(tmp_path):
    def crash_in_a_round():
        table.wait_for("betting")
        table.bet("a", "17", 100)
        table.kill()
        table.start()
        table.wait_for("fault")

    def faults():
        found = server.query('tableside:counted:30m{counter="tableside_faults_total",code="restart"}')
        return [float(series["value"][1]) for series in found]

    with LiveTable(tmp_path / "table", table={"betting_seconds": 600}) as table:
        table.open()
        table.buy_in("a", 1000)
        crash_in_a_round()
        with prometheus(tmp_path, {"roulette-1": str(table.config.metrics.listen)}) as server:
            eventually(lambda: faults() == [1], "the first fault")
            for count in (2, 3):
                table.resume()
                crash_in_a_round()
                eventually(lambda count=count: faults() == [count], "the next fault")
            eventually(lambda: "TablesideRepeatedFaults" in server.firing(), "the alert")
            assert server.query("sum(increase(tableside_faults_total[30m])) == 0")
            assert server.broken_rules() == []


@pytest.mark.slow
def test_dashboards_have_data_on_the_demo(tmp_path):
    (port,) = free_ports(1)
    command = [sys.executable, "-m", "simulators.cli.main", "demo", "--metrics-port", str(port)]
    with (
        prometheus(tmp_path, {"demo": f"127.0.0.1:{port}"}) as server,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as demo,
    ):
        try:
            wait_for_every_panel(server, "demo")
        finally:
            demo.send_signal(signal.SIGINT)
