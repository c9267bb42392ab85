"""How a table's replica and spare stand, for the metrics, `doctor` and `floor`. This needs no nats-py."""

from collections.abc import Iterator
from typing import Literal

from prometheus_client.core import GaugeMetricFamily, Metric
from pydantic import BaseModel

SpareState = Literal["ready", "behind", "none"]


class ReplicaReport(BaseModel):
    mode: Literal["async", "sync"]
    connected: bool
    problem: str | None  # why it is not connected
    played_on: bool
    lag_records: int
    lag_seconds: int
    spare: SpareState
    spare_machine: str | None

    def gauges(self) -> Iterator[Metric]:
        for name, meaning, value in (
            ("replica_connected", "1 while the table can write to its replica.", self.connected),
            ("replica_lag_records", "Records that a takeover would lose now.", self.lag_records),
            ("replica_lag_seconds", "How long the oldest unsent record has waited.", self.lag_seconds),
            ("replica_played_on", "1 while a supervisor plays on without the replica.", self.played_on),
            ("spare_ready", "1 while a warm spare has caught up.", self.spare == "ready"),
        ):
            yield GaugeMetricFamily(f"tableside_{name}", meaning, value)
