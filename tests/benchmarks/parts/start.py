"""Start-up time, with an empty journal and with a long one."""

from collections.abc import Iterator

from tests.benchmarks import long_journal, measures
from tests.benchmarks.rows import FOLDER, Folders, Row, against, timed

LONG_JOURNAL_ROUNDS = 1_000_000


def rows(folder: Folders) -> Iterator[Row]:
    long = FOLDER / "long-journal"  # kept between runs: it takes minutes to build
    long_journal.build(long, LONG_JOURNAL_ROUNDS)
    empty = measures.start_seconds(folder())
    yield timed("Start-up, empty journal", empty)
    yield against("Start-up, 1,000,000 rounds", measures.start_seconds(long), empty, "times", 2)
