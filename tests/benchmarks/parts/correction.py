"""A supervisor corrects the result of a round with 100,000 bets."""

from collections.abc import Iterator

from tests.benchmarks import measures
from tests.benchmarks.rows import Folders, Row, timed


def rows(folder: Folders) -> Iterator[Row]:
    correction = measures.correction(folder())
    yield timed("Preview and make a correction of 100,000 bets", correction.seconds)
    yield timed("The table's thread works for the longer of the two", correction.held_seconds, 0.05)
