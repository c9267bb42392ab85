"""The registry, and the counters of what the journal records. No metric shows a live ball's timing."""

import platform
from importlib.metadata import version

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    Info,
    ProcessCollector,
    disable_created_metrics,
)

from controller.adapters.metrics.codes import NO_SPIN_REASONS, fault_codes, notice_codes
from controller.journal.records import Record
from controller.runtime.settings import TableConfig

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)


class Metrics:
    def __init__(self, config: TableConfig, config_digest: str) -> None:
        game, driver = config.game, config.device.driver
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = registry = CollectorRegistry()
        self._counters: dict[str, Counter] = {}
        self._counter("rounds", "Rounds ended.", "status", "settled", "void")
        self._counter("corrections", "Results that a supervisor corrected.")
        self._counter("bets", "Bets accepted or withdrawn.", "status", "accepted", "withdrawn")
        self._counter("faults", "Faults that locked the table.", "code", *fault_codes(game, driver))
        self._counter("notices", "Warnings that did not stop play.", "code", *notice_codes(game, driver))
        self._counter("no_spins", "Spins that did not count.", "reason", *NO_SPIN_REASONS)
        self._counter("unread_spins", "Spins in which the sensors named no pocket, however they ended.")
        self._counter("manual_entries", "Cards and pockets that a supervisor typed in.")
        self._counter("cards", "Cards drawn from the shoe.", "use", "dealt", "burnt", "discarded", "refused")
        self._counter("misreads", "Scans in a hand that were no card.")
        self._counter("double_scans", "Scans that repeated the card before.")
        self._counter("shuffles", "Shuffles confirmed.")
        self._commit_seconds = Histogram(
            "tableside_commit_seconds", "Time for one durable commit.", buckets=_SECONDS, registry=registry
        )
        self._input_seconds = Histogram(
            "tableside_input_latency_seconds",
            "Time from reading a device's bytes to having what they caused on disk.",
            buckets=_SECONDS,
            registry=registry,
        )
        Info("tableside_build", "The release that is running.", registry=registry).info(
            {"version": version("tableside"), "python": platform.python_version()}
        )
        self._config = Info(
            "tableside_config", "The configuration that the table last read.", registry=registry
        )
        self._identity = {"id": config.table.id, "game": game.name, "driver": driver}
        self.configured(config_digest)
        ProcessCollector(namespace="tableside", registry=registry)

    def configured(self, digest: str) -> None:
        self._config.info({**self._identity, "digest": digest})

    def _counter(self, name: str, meaning: str, label: str = "", *values: str) -> None:
        counter = Counter(f"tableside_{name}", meaning, [label] if label else [], registry=self.registry)
        for value in values:
            counter.labels(value)
        self._counters[name] = counter

    def count(self, record: Record) -> None:
        for name, label, amount in record.event.counts():
            counter = self._counters[name]
            (counter.labels(label) if label else counter).inc(amount)

    def commit_took(self, seconds: float) -> None:
        self._commit_seconds.observe(seconds)

    def input_took(self, seconds: float) -> None:
        self._input_seconds.observe(seconds)
