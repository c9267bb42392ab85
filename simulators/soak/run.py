"""Runs seeds, and says how each went."""

import logging
import multiprocessing
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from unittest.mock import patch

from controller.journal import writer
from simulators.soak.house import GAMES, SOAK, Conditions
from simulators.soak.model.truth import Violation
from simulators.soak.session import Session
from simulators.soak.tally import Tally

MEMORY_DISK = Path("/dev/shm")
MAX_LINE = 400
# Mostly far more snapshots than in production, so that they are taken, and started from, in every state.
SNAPSHOT_BYTES = (writer.SNAPSHOT_EVERY_BYTES, 5_000, *[15_000] * 5)


@dataclass(frozen=True)
class Outcome:
    seed: int
    tally: Tally
    cpu_seconds: float
    violation: str | None = None
    story: str = ""  # what led up to it


def run_seed(
    seed: int, rounds: int, games: Collection[str] = GAMES, conditions: Conditions = SOAK
) -> Outcome:
    started = time.process_time()
    parent = MEMORY_DISK if MEMORY_DISK.is_dir() else None
    with (
        tempfile.TemporaryDirectory(prefix="tableside-soak-", dir=parent) as folder,
        patch.object(writer, "SNAPSHOT_EVERY_BYTES", SNAPSHOT_BYTES[seed % len(SNAPSHOT_BYTES)]),
        _bugs_raised(),
    ):
        session = Session(seed, games, Path(folder), conditions)
        try:
            session.play(rounds)
        except Violation as violation:
            problem = str(violation)
        except (Exception, _Bug):
            problem = f"an unexpected error:\n{traceback.format_exc()}"
        else:
            return Outcome(seed, session.tally, time.process_time() - started)
    rig = session.rig
    story = [
        f"{session.setup}, {rig.referee.rules}",
        *(f"{at:9.2f} {what}"[:MAX_LINE] for at, what in rig.lately),
    ]
    return Outcome(seed, session.tally, time.process_time() - started, problem, "\n".join(story))


def run_seeds(
    seeds: range, rounds: int, games: Collection[str], jobs: int, conditions: Conditions
) -> Iterator[Outcome]:
    """In the order of the seeds."""
    run = partial(run_seed, rounds=rounds, games=games, conditions=conditions)
    if jobs == 1:
        yield from map(run, seeds)
        return
    with multiprocessing.Pool(jobs, _leave_signals_to_parent) as pool:
        yield from pool.imap(run, seeds)


def _leave_signals_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the seed's folder is removed


class _Bug(BaseException):
    """The controller met an error of its own. It would recover, but here that counts as a failure."""


class _RaiseBugs(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info:
            raise _Bug(record.getMessage())


@contextmanager
def _bugs_raised() -> Iterator[None]:
    """Also keeps the controller's log of the faults that we cause off the terminal."""
    log, handler = logging.getLogger("controller"), _RaiseBugs()
    propagated, log.propagate = log.propagate, False
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.propagate = propagated
