"""The health of a table's parts, wherever it is shown."""

import time
from collections import Counter

import pytest
import typer

from controller.adapters.device_health import DeviceMonitor
from controller.adapters.metrics.metrics import Metrics
from controller.cli.operate.status import status
from controller.core.commands.staff import Void
from controller.games.cards.commands import ConfirmHand
from controller.games.roulette.commands import PlaceDolly
from controller.runtime.device_counts import DeviceCounter
from controller.tools.diagnosis.check_service import check_table
from controller.tools.diagnosis.host import Host
from controller.tools.diagnosis.installation import Installation
from simulators.live import LiveTable, wait_until
from simulators.wheels.sensorhead import SENSORS
from simulators.wheels.typed import TypedCroupier
from tests.support.network.monitoring import prometheus, scrape


def monitored(table, tally=Counter):
    monitor = DeviceMonitor(table.config, tally)
    collect = table.engine.on_commit
    table.engine.on_commit = lambda records: (
        collect(records),
        [monitor.take(each.event) for each in records],
    )
    return monitor


def test_a_shoe_loses_health_for_each_hand_with_a_misread_or_a_rescan(virtual):
    table = virtual("red_dog", table={"result_seconds": 0})
    monitor, healths = monitored(table), []
    for hand, (low, high) in enumerate(["23", "45", "67", "89", "TJ", "QK"]):
        table.wait_for("betting")
        table.deal(low + "S")
        if hand == 1:
            table.deal(low + "S")
        elif hand:
            table.misread()
        table.deal(high + "S")
        table.wait_for("betting")
        healths.append(monitor.latest()["sensors"][0]["health"])
    assert healths == [1, 0.97, 0.95, 0.93, 0.9, 0.88]
    (advice,) = monitor.latest()["advice"]
    assert (advice["part"], advice["problem"]) == ("shoe", "had 4 of its last 6 hands misread (health 0.88)")


def test_a_disputed_hand_counts_against_the_shoe(virtual):
    table = virtual("red_dog", red_dog={"confirm": "croupier"})
    monitor = monitored(table)
    table.deal("2S", "3S")
    table.wait_for("confirming")
    assert table.do(ConfirmHand, cards=["2S", "4S"])["status"] == "disputed"
    table.do(Void, reason="the cards differ")
    assert monitor.latest()["sensors"][0]["health"] == 0.97


@pytest.mark.parametrize("sensor", SENSORS)
def test_a_dead_sensor_is_named_within_two_spins_and_never_while_bets_are_open(virtual, sensor):
    table = virtual(table={"betting_seconds": 30}, roulette={"dolly": "croupier"})
    counter = DeviceCounter(table.engine.device, table.clock.now)
    monitor = monitored(table, lambda: counter.latest.tally)

    def wait(seconds):
        for _ in range(4 * round(seconds)):
            table.wait(0.25)
            counter.observe(table.engine.table.state, table.clock.now)

    table.wheel.blind(sensor)
    for _ in range(2):
        while table.phase != "betting":
            wait(1)
        shown = monitor.latest()
        wait(20)
        assert monitor.latest() == shown
        wait(table.wheel.spin("17").rests_at + 2 - table.wheel.now)
        table.do(PlaceDolly, pocket="17")
    assert [each["part"] for each in monitor.latest()["advice"]] == [sensor]


@pytest.mark.parametrize("unread", ["supervisor", "no_spin"])
def test_an_unread_spin_is_counted_however_it_ends(virtual, unread):
    table = virtual(roulette={"dolly": "auto", "unread": unread})
    metrics = Metrics(table.config, "")
    table.engine.on_commit = lambda records: list(map(metrics.count, records))
    table.spin(mishap="short_spin")
    table.wheel.blind("P1")
    table.spin("17")
    assert metrics.registry.get_sample_value("tableside_unread_spins_total") == 1


@pytest.mark.integration("prometheus")
def test_a_dead_sensor_and_a_moved_one_are_named_alike_everywhere(tmp_path, capsys):
    def play(spins):
        for _ in range(spins):
            number = table.wait_for("betting")["round"]
            table.spin("17")
            table.wait_for("betting", round=number + 1)

    def alert(name):
        return wait_until(lambda: time.sleep(0.5) or server.firing().get(name), name, 90)

    with (
        LiveTable(tmp_path / "table", table={"result_seconds": 0, "betting_seconds": 600}) as table,
        prometheus(tmp_path, {"roulette-1": str(table.config.metrics.listen)}) as server,
    ):
        typed = TypedCroupier(table.wheel, table.config.game_settings.pockets, pause=None)
        table.open()
        typed.ask("shift z0 -0.3 2")
        assert list(typed.work()) == ["done: shift z0 -0.3 2"]
        play(10)
        assert alert("TablesideSensorOutOfPlace").startswith("roulette-1 has sensor Z0 out of place. Tighten")
        assert "TablesideSensorFailing" not in server.firing()

        typed.ask("wear R1 100%")
        assert list(typed.work()) == ["done: wear r1 100%"]
        play(2)
        assert alert("TablesideSensorFailing").startswith("roulette-1 has a failing sensor, R1. Clean it")
        now = scrape(table)
        assert (now["sensor_health R1"], now["sensor_health R0"], now["sensor_drift_pockets Z0"]) == (
            0,
            1,
            -0.3,
        )
        assert table.get("/v1/wheel-health")["parts"]["drag"] == now["bearing_drag_ratio"] == 0.002

        findings = check_table(Installation.find(Host(), table.config_path, table.config))
        assert [each.message for each in findings if each.level == "warn"] == [
            "R1 misses passes (health 0.00)",
            "Z0 is 0.30 pocket anticlockwise of its place",
        ]
        with pytest.raises(typer.Exit):
            status(table.config_path)
        printed = capsys.readouterr().out
        assert "  health   R0 1.00, R1 0.00, R2 1.00, Z0 1.00" in printed
        assert "  drift    Z0 -0.30, Z1 +0.00" in printed
        assert "  R1       misses passes (health 0.00). Clean it" in printed
