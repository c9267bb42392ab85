"""Logs for a terminal or for journald, and the table's events told in words."""

import logging
import os
import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import QueueHandler

from controller.core.actors import AUDITOR
from controller.core.audience import for_staff
from controller.core.events import Event
from controller.core.game import Game

log = logging.getLogger("table")

MAX_WAITING_LINES = 10_000

_SYSLOG_PRIORITY = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4, logging.ERROR: 3}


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


def describe(game: Game, event: Event) -> str | None:
    """None for an event that is too frequent or too private for a log."""
    if event.log_text is None:
        return None
    fields = for_staff(event, AUDITOR, detail=False)
    outcome = game.describe(fields["result"]) if fields.get("result") else "void"
    line = f"round {event.round}: " + event.log_text.format_map(fields | {"outcome": outcome})
    if fields.get("reason"):
        line += f": {fields['reason']}"
    return f"{line} (by {fields['by']})" if "by" in fields else line


def log_event(game: Game, event: Event) -> None:
    if line := describe(game, event):
        log.log(event.log_level, "%s", line)
