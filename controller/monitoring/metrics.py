"""Prometheus metrics. None shows a live ball's or rotor's timing, or which cards are left."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from controller.display import NumberDisplay
from controller.journal.records import Record
from controller.recorder.recorder import FlightRecorder
from controller.service.loop import TableLoop
from controller.table.phases import phases_of

NO_SPIN_REASONS = (
    "too_few_rotations",
    "same_direction",
    "rotor_stopped",
    "ball_lost",
    "unreadable",
    "croupier",
)
_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)


class Metrics:
    def __init__(self, service: TableLoop, recorder: FlightRecorder, display: NumberDisplay | None) -> None:
        self._service = service
        self.registry = registry = CollectorRegistry()
        self._rounds = Counter("tableside_rounds", "Rounds ended.", ["status"], registry=registry)
        self._no_spins = Counter("tableside_no_spins", "No spins.", ["reason"], registry=registry)
        self._faults = Counter("tableside_faults", "Faults.", ["code"], registry=registry)
        self.commit_seconds = Histogram(
            "tableside_commit_seconds", "Time for one durable commit.", buckets=_SECONDS, registry=registry
        )
        self.input_seconds = Histogram(
            "tableside_input_latency_seconds",
            "Time from reading a device's bytes to having what they caused on disk.",
            buckets=_SECONDS,
            registry=registry,
        )
        for status in ("settled", "void"):
            self._rounds.labels(status)
        for reason in NO_SPIN_REASONS:
            self._no_spins.labels(reason)
        registry.register(self)

    def count(self, records: list[Record]) -> None:
        for event in (record.event for record in records):
            match event["type"]:
                case "round_settled" | "round_void":
                    self._rounds.labels(event["type"].removeprefix("round_")).inc()
                case "no_spin":
                    self._no_spins.labels(event["reason"]).inc()
                case "fault":
                    self._faults.labels(event["code"]).inc()

    def collect(self) -> Iterator[Metric]:
        view = self._service.view
        phase = GaugeMetricFamily("tableside_phase", "1 for the present phase.", labels=["phase"])
        for name in phases_of(view["game"]):
            phase.add_metric([name], name == view["phase"])
        yield phase
        frames = CounterMetricFamily("tableside_frames", "Messages from the device.", labels=["status"])
        counts, _ = self._service.engine.device.counts()
        for status in ("ok", "corrupt", "lost", "unknown"):
            frames.add_metric([status], counts[status])
        yield frames
