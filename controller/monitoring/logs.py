"""Logs for a terminal or for journald, and the table's events told in words."""

import logging
import os
import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import QueueHandler

from controller.games.rules import Outcome
from controller.games.wheels import colour
from controller.journal.records import Record
from controller.table.events import Event

log = logging.getLogger("table")

MAX_WAITING_LINES = 10_000

_SYSLOG_PRIORITY = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4, logging.ERROR: 3}
_LEVELS = {
    "fault": logging.ERROR,
    **dict.fromkeys(("no_spin", "round_void", "round_corrected", "notice", "misread"), logging.WARNING),
    "dolly_disputed": logging.WARNING,
}
# Nothing here names a ball's timing or a card that was not dealt: more people read logs than may see those.
_WORDING = {
    "configured": "new rules are in force",
    "table_opened": "table opened",
    "close_requested": "the table will close after this round",
    "table_closed": "table closed",
    "resumed": "resumed",
    "croupier_changed": "croupier signed in",
    "round_opened": "place your bets",
    "bets_closed": "no more bets ({cause})",
    "no_spin": "no spin",
    "dolly_disputed": "the dolly needs a supervisor ({cause})",
    "card": "card {card}",
    "misread": "misread: rescan the card",
    "shuffled": "shoe shuffled",
    "result": "{outcome}",
    "round_settled": "settled: {staked} staked, {paid} paid",
    "round_void": "void, {paid} given back",
    "round_corrected": "corrected to {outcome}",
    "fault": "FAULT {code}: {message} {remedy}",
    "notice": "{code}: {message}",
}


class _Formatter(logging.Formatter):
    def __init__(self, journald: bool) -> None:
        super().__init__("%(message)s" if journald else "%(asctime)s %(levelname)-7s %(message)s", "%H:%M:%S")
        self._journald = journald

    def formatMessage(self, record: logging.LogRecord) -> str:
        # A name or a reason must not be able to start a line of its own, or move the cursor.
        line = "".join(
            each if each.isprintable() else repr(each)[1:-1] for each in super().formatMessage(record)
        )
        return f"<{_SYSLOG_PRIORITY.get(record.levelno, 2)}>{line}" if self._journald else line


def _stderr_handler() -> logging.Handler:
    handler = logging.StreamHandler(sys.stderr)
    stream = os.fstat(sys.stderr.fileno())
    handler.setFormatter(_Formatter(os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"))
    return handler


class _DroppingHandler(QueueHandler):
    """A log that nobody reads must not stop the table, so past the queue's limit lines are lost."""

    def prepare(self, record: logging.LogRecord) -> logging.LogRecord:
        return record

    def enqueue(self, record: logging.LogRecord) -> None:
        with suppress(queue.Full):
            self.queue.put_nowait(record)


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    waiting: queue.Queue[logging.LogRecord | None] = queue.Queue(MAX_WAITING_LINES)
    logging.basicConfig(level=logging.INFO, handlers=[_DroppingHandler(waiting)])
    logging.getLogger("transitions").setLevel(logging.ERROR)
    logging.getLogger("uvicorn").setLevel(logging.ERROR)
    handler = _stderr_handler()

    def write_lines() -> None:
        while record := waiting.get():
            handler.handle(record)

    writer = threading.Thread(target=write_lines, name="log", daemon=True)
    writer.start()
    try:
        yield
    finally:
        with suppress(queue.Full):
            waiting.put_nowait(None)
        writer.join(timeout=2)


def describe_outcome(outcome: Outcome | None) -> str:
    if outcome is None:
        return "void"
    return (
        f"{outcome['pocket']} {colour(outcome['pocket'])}"
        if "pocket" in outcome
        else " ".join(outcome["cards"])
    )


def describe(event: Event) -> str | None:
    """None for an event that is too frequent or too private for a log."""
    wording = _WORDING.get(event["type"])
    if wording is None:
        return None
    line = f"round {event['round']}: " + wording.format_map(
        {**event, "outcome": describe_outcome(event.get("result"))}
    )
    if event.get("reason"):
        line += f": {event['reason']}"
    return f"{line} (by {event['by']})" if "by" in event else line


def log_records(records: list[Record]) -> None:
    for record in records:
        if line := describe(record.event):
            log.log(_LEVELS.get(record.event["type"], logging.INFO), "%s", line)
