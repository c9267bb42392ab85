"""Commands over several tables, each run as a user would run it, start-up included.

Each of 40 journals holds a gaming day of Red Dog. They are built once and kept.
"""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from controller.reports.day_cache import FILE_NAME
from simulators.live import LiveTable
from tests.benchmarks import year_journal
from tests.benchmarks.rows import FOLDER, Folders, Row, against, timed
from tests.support.system.commands import tableside

TABLES, RUNNING, ROUNDS, DAY = 40, 8, 1300, "2027-01-15"
KEPT = FOLDER.resolve() / "studio"


def rows(folder: Folders) -> Iterator[Row]:
    yield from reports()
    yield from removals(folder())


def build() -> list[Path]:
    folders = [KEPT / f"table-{number}" for number in range(TABLES)]
    for each in folders:
        year_journal.build(each, ROUNDS, id=each.name)
    return folders


def reports() -> Iterator[Row]:
    folders = build()
    seconds = {count: _report(folders[:count]) for count in (1, 2, TABLES)}
    yield timed("`report` of one table's day, not cached", seconds[1])
    for count in (2, TABLES):
        yield against(f"`report` of {count} tables", seconds[count], seconds[1], "times one's")


def _report(folders: list[Path]) -> float:
    for each in folders:
        (each / "state" / FILE_NAME).unlink(missing_ok=True)
    started = time.perf_counter()
    done = tableside("report", "--json", "--day", DAY, *(f"--config={each}/table.toml" for each in folders))
    seconds, made = time.perf_counter() - started, json.loads(done.stdout)
    if not all(report["rounds"] > ROUNDS / 2 for report in made.get("tables", [made])):
        raise RuntimeError("a report lacks rounds")
    return seconds


def removals(folder: Path) -> Iterator[Row]:
    staff, seconds = folder / "staff.toml", []
    staff.write_text("users = []")
    with ExitStack() as running:
        for count in range(1, RUNNING + 1):
            section = {"id": f"table-{count}", "users_file": str(staff)}
            table = running.enter_context(LiveTable(folder / section["id"], table=section))
            if count in (1, RUNNING):
                tableside("add-user", "anna", "--role", "supervisor", "--config", staff)
                table.reload()
                started = time.perf_counter()
                said = tableside("remove-user", "anna", "--config", staff).stdout
                seconds.append(time.perf_counter() - started)
                if said.count("refuses their token") != count:
                    raise RuntimeError(f"a table was not asked:\n{said}")
    yield timed("`remove-user` with one table running", seconds[0])
    yield against(f"`remove-user` with {RUNNING} tables running", seconds[1], seconds[0], "times one's")
