"""Copies the write-ahead log into the journal on a thread of its own, so that no commit has to."""

import logging
from contextlib import closing
from pathlib import Path

import apsw

from controller.journal.database import connect
from drivers.worker import Worker

log = logging.getLogger(__name__)

EVERY_SECONDS = 1


class Checkpointer(Worker):
    """Runs passive checkpoints, which neither wait for the writer nor make it wait."""

    def __init__(self, path: Path) -> None:
        super().__init__("checkpoints")
        self._path = path

    def run(self) -> None:
        failing = False
        with closing(connect(self._path)) as db:
            while not self.stopping.wait(EVERY_SECONDS):
                try:
                    db.pragma("synchronous", "FULL")
                    db.pragma("wal_checkpoint", "PASSIVE")
                    failing = False
                except apsw.Error as error:  # nothing is lost: the log holds it
                    if not failing:
                        log.warning("The journal's log could not be copied into it: %s", error)
                    failing = True
