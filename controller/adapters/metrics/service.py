"""Gauges of the table, its device and the service, read from the port at each scrape."""

import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from controller.adapters.metrics.codes import fault_codes
from controller.core.commands.base import Reply
from controller.runtime.device_counts import DeviceCounts
from controller.runtime.port import ServiceStatus, TablePort
from controller.runtime.settings import TableConfig
from drivers.wheels.sensorhead.wire import SENSORS

SEEN_STEP = 10  # exact counts would tell which station the zero passed last


class ServiceGauges:
    def __init__(
        self,
        config: TableConfig,
        table: TablePort,
        reads_dropped: Callable[[], int],
        display_up: Callable[[], bool] | None,
    ) -> None:
        self._config, self._port = config, table
        self._reads_dropped, self._display_up = reads_dropped, display_up

    def health(self) -> Reply:
        view: Reply = self._port.view()
        status, shown = (
            self._port.status(),
            ("id", "game", "phase", "round", "fault", "waiting_for", "device", "closing"),
        )
        return {
            "ok": not status.hung,
            "loop_idle_seconds": status.idle_seconds,
            "api_up": status.api.up,
            **{key: view[key] for key in shown},
        }

    def collect(self) -> Iterator[Metric]:
        status = self._port.status()
        yield from self._table(self._port.view())
        yield from self._device(status.device)
        yield from self._service(status)

    def _table(self, view: Reply) -> Iterator[Metric]:
        game, fault = self._config.game, view["fault"] or {}
        waiting = (view["waiting_for"] or {}).get("code")
        yield _one_of(
            "phase", "1 for the present phase.", "phase", map(str, game.procedure.phases), view["phase"]
        )
        yield _gauge("round", "The present round's number.", view["round"])
        yield _one_of(
            "fault_active",
            "1 for the fault that locks the table.",
            "code",
            fault_codes(game, self._config.device.driver),
            fault.get("code"),
        )
        yield _gauge(
            "fault_needs_supervisor",
            "1 if only a supervisor may end the fault, as when it voided stakes after bets had closed.",
            fault.get("needs_supervisor", False),
        )
        yield _one_of(
            "waiting",
            "1 for what keeps the next round from opening.",
            "code",
            ["connecting"],
            None if waiting == "ball_in_flight" else waiting,
        )
        yield _gauge(
            "dolly_disputed", "1 while the dolly waits for a supervisor.", view.get("disputed", False)
        )
        yield _gauge(
            "shoe_unshuffled", "1 while cards come in a new deck's order.", view.get("unshuffled", False)
        )
        yield _gauge("link_up", "1 while the device's port is open.", view["device"]["connected"])
        yield _gauge("device_ready", "1 while the device is fit for play.", view["device"]["ready"])

    def _device(self, counts: DeviceCounts) -> Iterator[Metric]:
        yield CounterMetricFamily(
            "tableside_link_connections", "Times that the port was opened.", counts.connections
        )
        yield _gauge("device_silent_seconds", "Time since the device was last heard.", counts.silent_seconds)
        frames = CounterMetricFamily("tableside_frames", "Messages from the device.", labels=["status"])
        for status in ("ok", "corrupt", "lost", "unknown"):
            frames.add_metric([status], counts.frames[status])
        yield frames
        if self._config.device.driver == "sensorhead":
            pulses = CounterMetricFamily("tableside_pulses", "Sensor pulses.", labels=["sensor", "status"])
            for sensor in SENSORS:
                for status, step in (("seen", SEEN_STEP), ("missed", 1), ("false", 1)):
                    pulses.add_metric([sensor, status], counts.pulses[sensor, status] // step * step)
            yield pulses

    def _service(self, status: ServiceStatus) -> Iterator[Metric]:
        config = self._config
        yield _gauge(
            "loop_idle_seconds", "Whole seconds since the table loop last turned.", status.idle_seconds
        )
        yield _gauge(
            "requests_waiting", "Requests that the table loop has not taken yet.", status.requests_waiting
        )
        yield CounterMetricFamily(
            "tableside_api_restarts",
            "Times that the API hung or died, and was replaced.",
            status.api.restarts,
        )
        yield _gauge("clock_timestamp_seconds", "What the computer's clock shows.", int(time.time()))
        yield _gauge(
            "clock_behind_seconds", "How far the clock is behind the journal.", status.clock_behind_seconds
        )
        yield _gauge("journal_writable", "0 while the journal cannot be written.", status.journal_writable)
        yield CounterMetricFamily(
            "tableside_recorder_dropped", "Reads that the flight recorder lost.", self._reads_dropped()
        )
        if self._display_up:
            yield _gauge("display_up", "1 while the number display's port is open.", self._display_up())
        floor = config.table.min_free_mb * 2**20
        yield _gauge("disk_min_free_bytes", "No round opens with less free space than this.", floor)
        with suppress(OSError):  # a failing disk must not take the other metrics with it
            # In whole MiB, since the flight recorder uses space at the pace of the pulses.
            free = shutil.disk_usage(config.table.state_dir).free >> 20 << 20
            yield _gauge("disk_free_bytes", "Free space beside the journal.", free)
            yield _gauge("journal_bytes", "The journal's size.", config.journal_path.stat().st_size)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"tableside_{name}", meaning, value)


def _one_of(name: str, meaning: str, label: str, known: Iterable[str], present: str | None) -> Metric:
    family = GaugeMetricFamily(f"tableside_{name}", meaning, labels=[label])
    for value in dict.fromkeys([*known, present] if present else known):
        family.add_metric([value], value == present)
    return family
