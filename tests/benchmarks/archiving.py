"""How long a running table takes to answer while its journal is being archived."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from controller.journal.verify import verify_journal
from simulators.live import LiveTable
from tests.benchmarks import year_journal

PAUSE_SECONDS = 0.02


def buy_ins_while(table: LiveTable, what: str, busy: Callable[[], bool]) -> int:
    """Each needs the journal's write lock, as a result does."""
    took = []
    while busy():
        started = time.perf_counter()
        table.buy_in("probe", 1)
        took.append(1000 * (time.perf_counter() - started))
        time.sleep(PAUSE_SECONDS)
    median, high = statistics.median(took), statistics.quantiles(took, n=100, method="inclusive")[-1]
    print(
        f"{what}: {len(took):,} buy-ins, median {median:.1f} ms, 99% {high:.1f} ms, worst {max(took):.1f} ms"
    )
    return len(took)


def main(folder: Path, rounds: int) -> None:
    year_journal.build(folder, rounds)
    archives = folder / "archives"
    with LiveTable(folder, "red_dog", table=year_journal.SETTINGS) as table:
        until = time.monotonic() + 5
        bought = buy_ins_while(table, "Before", lambda: time.monotonic() < until)
        options = ["--config", str(table.config_path), "--before-round", str(rounds + 1), str(archives)]
        with subprocess.Popen([sys.executable, *table.program, "archive", *options]) as archiving:
            bought += buy_ins_while(table, "While archiving", lambda: archiving.poll() is None)
        if archiving.returncode or table.view["fault"]:
            raise RuntimeError(f"archiving has failed, or has stopped the table: {table.view['fault']}")
    verified = verify_journal(table.config.journal_path, archive_dirs=[archives])
    if verified.state.ledger.balance("free", "probe") != bought:
        raise RuntimeError("a buy-in was lost")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=sys.argv[1]) as place:
        main(Path(place), int(sys.argv[2]))
