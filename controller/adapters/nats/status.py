"""Each table's latest status, kept in a small stream of its own.

A floor is then read in one message a table, however long the journals are. It also shows what no journal can:
a table that has died, or one whose disk has.
"""

import time
from typing import Any, Literal

from nats.js.api import StreamConfig
from pydantic import BaseModel, ValidationError

from controller.adapters.nats.broker import Broker
from controller.adapters.nats.messages import Subjects
from controller.adapters.nats.replica.report import ReplicaReport

HEARTBEAT_SECONDS = 10
SILENT_AFTER_SECONDS = 35
KEPT_SECONDS = 7 * 86_400  # a table that was taken away leaves the floor after this
MAX_TABLES = 10_000


class Trouble(BaseModel):
    code: str
    message: str
    remedy: str


class Result(BaseModel):
    round: int
    pocket: str | None = None
    cards: list[str] | None = None
    winner: str | None = None


class Status(BaseModel):
    """The fields of a table's view that are published to the broker."""

    id: str
    game: str
    journal_id: str
    service: Literal["running", "hung", "stopped", "silent"]
    phase: str
    round: int
    fault: Trouble | None
    waiting_for: Trouble | None
    recent: list[Result]
    lag_records: int
    replica: ReplicaReport | None = None


def status_stream(subjects: Subjects, replicas: int) -> StreamConfig:
    return StreamConfig(
        name=subjects.status_stream,
        subjects=[subjects.all_statuses],
        num_replicas=replicas,
        max_msgs_per_subject=1,
        max_age=KEPT_SECONDS,
    )


class Floor:
    """What is known of every table."""

    def __init__(self, subjects: Subjects) -> None:
        self._subjects = subjects
        self._tables: dict[str, tuple[Status, float]] = {}

    async def load(self, broker: Broker) -> None:
        stream, subject = self._subjects.status_stream, self._subjects.all_statuses
        place = 1
        for _ in range(2 * MAX_TABLES):  # tables go on publishing meanwhile, so some come twice
            message = await broker.message(stream, subject, seq=place)
            if message is None or message.seq is None:
                return
            self.hear(message.data or b"", message.time.timestamp() if message.time else time.time())
            place = message.seq + 1

    def hear(self, body: bytes, at: float) -> None:
        try:
            status = Status.model_validate_json(body)
        except ValidationError:
            return  # no table's
        if status.id in self._tables or len(self._tables) < MAX_TABLES:
            self._tables[status.id] = status, at

    def tables(self, now: float) -> list[dict[str, Any]]:
        rows = []
        for _, (status, at) in sorted(self._tables.items()):
            age = max(0, int(now - at))
            silent = age >= SILENT_AFTER_SECONDS and status.service != "stopped"
            row = status.model_dump() | {"heard_seconds_ago": age}
            row["recent"] = [result.model_dump(exclude_none=True) for result in status.recent]
            rows.append(row | {"service": "silent"} if silent else row)
        return rows
