"""Checks that the installed files are still those that the table started with."""

from pathlib import Path

from controller.core.actors import SUPERVISOR, Actor
from controller.core.commands.base import Command, Reply
from controller.core.round.table import AnyTable
from controller.runtime.engine import Request
from controller.runtime.port import TablePort
from controller.runtime.software import INSTALLED_IN, Software
from drivers.worker import Worker

CHECK_SECONDS = 24 * 3600
MAX_FILES_NAMED = 10


class ReportChangedFiles(Command):
    files: list[str]

    def run(self, table: AnyTable, by: Actor) -> Reply:
        message = (
            f"Installed files differ from those that the table started with: {', '.join(self.files)}. "
            "Close the table, keep a copy of them, and install again from a checkout that you trust."
        )
        table.notice("software_changed", message)
        return {}


class SoftwareWatch(Worker):
    def __init__(self, table: TablePort, at_start: Software, folder: Path = INSTALLED_IN) -> None:
        super().__init__("software watch")
        self.at_start = at_start
        self.changed: list[str] = []  # the first few files that differed at the last check
        self._table, self._folder = table, folder

    def check(self) -> None:
        try:
            changed = Software.installed(self._folder).files_unlike(self.at_start)
        except OSError as error:
            changed = [f"{error.filename} ({error.strerror})"]
        # A name that is not UTF-8 could not be journalled.
        self.changed = [name.encode(errors="replace").decode() for name in changed[:MAX_FILES_NAMED]]
        if self.changed:
            self._table.submit(
                Request(ReportChangedFiles(files=self.changed), Actor("tableside", SUPERVISOR))
            )

    def run(self) -> None:
        while not self.stopping.wait(CHECK_SECONDS):
            self.check()
