"""Copies the write-ahead log into the journal on a thread of its own, so that no commit has to."""

import logging
import threading
from contextlib import closing
from pathlib import Path

import apsw

from controller.journal.database import connect

log = logging.getLogger(__name__)

EVERY_SECONDS = 1


class Checkpointer:
    """Runs passive checkpoints, which neither wait for the writer nor make it wait."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="checkpoints", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        failing = False
        with closing(connect(self._path)) as db:
            while not self._stopping.wait(EVERY_SECONDS):
                try:
                    db.pragma("synchronous", "FULL")
                    db.pragma("wal_checkpoint", "PASSIVE")
                    failing = False
                except apsw.Error as error:  # nothing is lost: the log holds it
                    if not failing:
                        log.warning("The journal's log could not be copied into it: %s", error)
                    failing = True
