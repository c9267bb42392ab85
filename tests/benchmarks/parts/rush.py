"""Taps, choices, reconnections, and an overload in which 20,000 players bet without a pause for 15 s."""

from collections.abc import Iterator
from pathlib import Path

from tests.benchmarks.crowd import (
    BETTING_SECONDS,
    MOST_CONNECTIONS,
    MOST_PLAYERS,
    overload,
    run,
    seated,
)
from tests.benchmarks.rig import BenchTable
from tests.benchmarks.rows import Folders, Row, timed, verdict


def rows(folder: Folders) -> Iterator[Row]:
    yield from run(_other_rounds(folder()))
    yield from run(_too_many(folder()))


async def _other_rounds(folder: Path) -> list[Row]:
    async with seated(BenchTable(folder, result_seconds=1), MOST_PLAYERS) as crowd:
        crowd.table.open()
        spread = await crowd.play(over_seconds=BETTING_SECONDS - 1)
        rows = [
            timed("50,000 single bets, spread evenly over 14 s", spread.bet_seconds, BETTING_SECONDS),
            timed("The slowest reply among them", crowd.slowest_reply),
        ]
        tapped = await crowd.play(as_terminal=True)
        decision_seconds = crowd.table.view["rules"]["decision_seconds"]
        return [
            *rows,
            timed("50,000 taps, as the terminal sends them", tapped.bet_seconds, BETTING_SECONDS),
            timed("From a zero until 10,000 have chosen", await crowd.decide(), decision_seconds),
            timed("10,000 reconnect a round behind", await crowd.come_back(restart=False), 10),
            timed("The same after a restart", await crowd.come_back(restart=True), 10),
        ]


async def _too_many(folder: Path) -> list[Row]:
    table = BenchTable(folder, result_seconds=1, betting_seconds=BETTING_SECONDS)
    async with seated(table, 2 * MOST_PLAYERS, connections=2 * MOST_CONNECTIONS) as crowd:
        seen = await overload(crowd, BETTING_SECONDS)
    answers = ", ".join(f"{count:,} {answer}" for answer, count in seen.answers.most_common())
    heard = "wheel_not_heard" not in seen.answers
    return [
        ("Overload: answers", answers, "", verdict("the wheel is heard", heard)),
        timed("Overload: betting closes late by", seen.closed_late_seconds, 0.1),
        timed("Overload: the slowest answer to staff", seen.slowest_staff_seconds, 0.5),
        timed("Overload: the slowest 429 or 503", seen.slowest_refusal_seconds),
    ]
