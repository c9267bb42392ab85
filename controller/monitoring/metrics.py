"""Prometheus metrics. None shows a live ball's or rotor's timing, or which cards are left.

A scrape runs on a thread of its own. It reads only values that the table loop replaces whole.
"""

import platform
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.metadata import version

from prometheus_client import CollectorRegistry, Histogram, Info, ProcessCollector, disable_created_metrics
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from controller.config.load import config_digest
from controller.display import NumberDisplay
from controller.monitoring.codes import FAULTS, codes_for
from controller.monitoring.device import DeviceMetrics
from controller.monitoring.play import PlayCounters
from controller.recorder.recorder import FlightRecorder
from controller.service.loop import TableLoop
from controller.table.events import Reply
from controller.table.phases import phases_of

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)


class Metrics:
    def __init__(self, loop: TableLoop, recorder: FlightRecorder, display: NumberDisplay | None) -> None:
        config = loop.config
        game, driver = config.table.game, config.device.driver
        self._loop, self._recorder, self._display = loop, recorder, display
        self._fault_codes = codes_for(FAULTS, game, driver)
        self._device = DeviceMetrics(loop.engine.device, driver, time.monotonic())

        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = registry = CollectorRegistry()
        self.count = PlayCounters(registry, game, driver).count
        self.commit_seconds = Histogram(
            "tableside_commit_seconds", "Time for one durable commit.", buckets=_SECONDS, registry=registry
        )
        self.input_seconds = Histogram(
            "tableside_input_latency_seconds",
            "Time from reading a device's bytes to having what they caused on disk.",
            buckets=_SECONDS,
            registry=registry,
        )
        Info("tableside_build", "The release that is running.", registry=registry).info(
            {"version": version("tableside"), "python": platform.python_version()}
        )
        Info("tableside_config", "The configuration that it started with.", registry=registry).info(
            {"id": config.table.id, "game": game, "driver": driver, "digest": config_digest(config)}
        )
        ProcessCollector(namespace="tableside", registry=registry)
        registry.register(self._device)
        registry.register(self)

    def observe(self) -> None:
        """On the table loop, whenever its view changes and at least once a second."""
        self._device.observe(self._loop.engine.table.state, self._loop.last_turn)

    def collect(self) -> Iterator[Metric]:
        yield from self._table(self._loop.view)
        yield from self._service()

    def _table(self, view: Reply) -> Iterator[Metric]:
        fault = view["fault"] or {}
        waiting = (view["waiting_for"] or {}).get("code")
        yield _one_of("phase", "1 for the present phase.", "phase", phases_of(view["game"]), view["phase"])
        yield _gauge("round", "The present round's number.", view["round"])
        yield _one_of(
            "fault_active",
            "1 for the fault that locks the table.",
            "code",
            self._fault_codes,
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

    def _service(self) -> Iterator[Metric]:
        loop = self._loop
        idle = loop.health()["loop_idle_seconds"]
        yield _gauge("loop_idle_seconds", "Whole seconds since the table loop last turned.", idle)
        yield _gauge("requests_waiting", "Requests that the table loop has not taken yet.", len(loop.inbox))
        yield _gauge("journal_writable", "0 while the journal cannot be written.", loop.engine.outage is None)
        yield CounterMetricFamily(
            "tableside_recorder_dropped", "Reads that the flight recorder lost.", self._recorder.dropped
        )
        if self._display:
            yield _gauge("display_up", "1 while the number display's port is open.", self._display.up)
        floor = loop.config.table.min_free_mb * 2**20
        yield _gauge("disk_min_free_bytes", "No round opens with less free space than this.", floor)
        with suppress(OSError):  # a failing disk must not take the other metrics with it
            # In whole MiB, since the flight recorder uses space at the pace of the pulses.
            yield _gauge("disk_free_bytes", "Free space beside the journal.", loop.free_bytes() >> 20 << 20)
            yield _gauge("journal_bytes", "The journal's size.", loop.config.journal_path.stat().st_size)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"tableside_{name}", meaning, value)


def _one_of(name: str, meaning: str, label: str, known: Iterable[str], present: str | None) -> Metric:
    family = GaugeMetricFamily(f"tableside_{name}", meaning, labels=[label])
    for value in dict.fromkeys([*known, present] if present else known):
        family.add_metric([value], value == present)
    return family
