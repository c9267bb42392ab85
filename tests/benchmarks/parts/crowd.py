"""Each player holds a token and a stream with `table=true`, and requests share at most 4,000 connections.

A figure is the median of three rounds. "Told" runs from the last sensor byte to the last player's
`round_settled`. This part also draws build/bench/crowd.svg, which the manual shows.
"""

from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure

from tests.benchmarks.crowd import (
    BETS_EACH,
    BETTING_SECONDS,
    MOST_PLAYERS,
    ROUNDS,
    Round,
    bare_rounds,
    median_round,
    play_rounds,
    run,
)
from tests.benchmarks.rig import BenchTable
from tests.benchmarks.rows import FOLDER, Folders, Row, against, timed, verdict

SIZES = (100, 500, 2000, 5000, MOST_PLAYERS)


def rows(folder: Folders) -> Iterator[Row]:
    floors, played = [], []
    for players in SIZES:
        bare = median_round(run(bare_rounds(folder(), players, ROUNDS)))
        ours, megabytes = run(play_rounds(BenchTable(folder(), result_seconds=1), players))
        floors.append(bare)
        played.append(ours)
        bets = f"{players:,} players: {players * BETS_EACH:,} single bets", ours.bet_seconds
        told = f"{players:,} players: the last is told", ours.told_seconds
        for work, floor, times, seconds in ((bets, bare[0], 3, BETTING_SECONDS), (told, bare[1], 2, 1)):
            row = against(*work, floor, "times bare", times if players == 2000 else None)
            yield (*row[:3], timed(*work, seconds)[3]) if players == MOST_PLAYERS else row
    yield (
        f"{MOST_PLAYERS:,} players: peak memory",
        f"{megabytes:.0f} MB",
        "",
        verdict("1 GB", megabytes < 1000),
    )
    _plot(FOLDER / "crowd.svg", {"tableside": played, "bare server": floors})


def _plot(path: Path, curves: dict[str, list[Round]]) -> None:
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    titles = ("Five single bets from each player", "From the result to the last player")
    for part, axes in enumerate(figure.subplots(1, 2)):
        for (name, rounds), style in zip(curves.items(), ("o-", "s--"), strict=True):
            axes.plot(SIZES, [each[part] for each in rounds], style, label=name)
        axes.set(title=titles[part], xlabel="players", ylabel="seconds", xlim=0, ylim=0)
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(path)
