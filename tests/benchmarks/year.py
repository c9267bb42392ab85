"""What a year's journal costs: a day's report, its size before and after archiving, and memory.

Each command runs as a user would run it, on the whole year and on its first hundredth.
"""

import json
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from controller.config.load import load_config
from controller.journal.database import connect
from controller.journal.reader import open_reader
from controller.journal.schema import copy_whole
from tests.benchmarks import year_journal

RUNS = 3
# A child's own peak: the kernel's figure for it would start from this process's.
_WITH_PEAK = """
import atexit, sys
from controller.cli.main import main
atexit.register(lambda: print(*(l for l in open("/proc/self/status") if "VmHWM" in l), file=sys.stderr))
main()
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    printed: str


def tableside(folder: Path, *arguments: object) -> Run:
    command = [sys.executable, "-c", _WITH_PEAK, *map(str, arguments), "--config", str(folder / "table.toml")]
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Run(time.perf_counter() - started, int(done.stderr.split()[-2]) / 1024, done.stdout)


def show(what: str, runs: list[Run]) -> None:
    seconds, peak = statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs)
    print(f"  {what:<52}{seconds:>8.2f} s{peak:>6.0f} MB", flush=True)


def day_of(folder: Path, number: int) -> str:
    config = load_config(folder / "table.toml")
    with closing(open_reader(config.journal_path)) as journal:
        opened_at = next(journal.rounds_from(number)).opened_at
    return str(config.gaming_days.day_at(datetime.fromisoformat(opened_at).timestamp()))


def report(folder: Path, what: str, day: str, *options: object) -> str:
    runs = [tableside(folder, "report", "--json", "--day", day, *options) for _ in range(RUNS)]
    show(f"report of {what}, {json.loads(runs[0].printed)['rounds']:,} rounds", runs)
    return runs[0].printed


def megabytes_in(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.iterdir() if path.is_file()) / 1e6


def measure(folder: Path, rounds: int, archiving: bool) -> None:
    print(f"{rounds:,} rounds of Red Dog, with {year_journal.BETS_A_ROUND} bets each", flush=True)
    year_journal.build(folder, rounds)
    middle, last = day_of(folder, rounds // 2), day_of(folder, max(1, rounds - 1400))
    before = report(folder, "a day in the middle", middle)
    report(folder, "the last whole day", last)
    show("export of that day's bets", [tableside(folder, "export", "bets", "--day", last)])
    show("dispute file", [tableside(folder, "dispute", "--round", rounds // 2)])
    print(f"  the journal takes {megabytes_in(folder / 'state'):,.1f} MB")
    if archiving:
        measure_archiving(folder, rounds, middle, before)


def measure_archiving(folder: Path, rounds: int, day: str, report_before: str) -> None:
    """On a copy, so that the journal can be used again."""
    copy = folder / "copy"
    shutil.rmtree(copy, ignore_errors=True)
    archives = copy / "archives"
    for each in (archives, copy / "state"):
        each.mkdir(parents=True)
    shutil.copy(folder / "table.toml", copy)
    with closing(connect(folder / "state/journal.db")) as db:
        copy_whole(db, copy / "state/journal.db")
    show("archive of every round", [tableside(copy, "archive", "--before-round", rounds + 1, archives)])
    left, sealed = megabytes_in(copy / "state"), megabytes_in(archives)
    print(f"  then the journal takes {left:,.1f} MB, and the archive {sealed:,.1f} MB")
    if report(copy, "an archived day", day, "--archive", archives) != report_before:
        raise RuntimeError("archiving has changed a day's report")
    shutil.rmtree(copy)


if __name__ == "__main__":
    place, whole = Path(sys.argv[1]), int(sys.argv[2])
    for size in (whole // 100, whole):
        measure(place / str(size), size, archiving=sys.argv[3:] != ["report"])
