"""`tableside-sim soak`."""

import math
import sys
import time
from contextlib import suppress
from enum import StrEnum
from typing import Annotated

import typer

from simulators.soak.house import GAMES, Conditions
from simulators.soak.run import run_seeds
from simulators.soak.tally import Tally

PROGRESS_SECONDS = 60

Game = StrEnum("Game", list(GAMES))  # type: ignore[misc]


def soak(
    seed: Annotated[int, typer.Option(min=0, help="Picks the game, the rules and all that happens.")] = 0,
    rounds: Annotated[int, typer.Option(min=1, max=100_000, help="For each seed, at least.")] = 500,
    seeds: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many, counting up from --seed.")] = 1,
    jobs: Annotated[int, typer.Option(min=1, max=256, help="Processes to share the seeds among.")] = 1,
    minutes: Annotated[
        float | None, typer.Option(min=0, help="Stop at the first seed to end after this.")
    ] = None,
    game: Annotated[list[Game] | None, typer.Option(help="Play only this game. It may be repeated.")] = None,
    auto: Annotated[
        bool, typer.Option("--auto", help="Take the second source away, to see the soak fail.")
    ] = False,
) -> None:
    """Play whole tables under random faults, and check every cent against a separate model."""
    total, cpu_seconds, finished, failed = Tally(), 0.0, 0, 0
    games = [each.value for each in game or Game]
    options = f"--rounds {rounds}" + "".join(f" --game {each}" for each in game or ()) + " --auto" * auto
    shown_at = time.monotonic()
    stop_at = shown_at + (math.inf if minutes is None else minutes * 60)
    with suppress(KeyboardInterrupt):
        for outcome in run_seeds(range(seed, seed + seeds), rounds, games, jobs, Conditions(auto=auto)):
            total.add(outcome.tally)
            cpu_seconds += outcome.cpu_seconds
            finished += 1
            if outcome.violation:
                failed += 1
                print(f"{outcome.story}\nVIOLATION: {outcome.violation}")
                print(f"Replay it: tableside-sim soak --seed {outcome.seed} {options}\n", flush=True)
            if time.monotonic() >= stop_at:
                break
            if time.monotonic() >= shown_at + PROGRESS_SECONDS:
                shown_at = time.monotonic()
                print(f"{total.rounds.total():,} rounds so far, {failed} violations", file=sys.stderr)
    if not finished:
        raise typer.Abort
    print(f"{total.report()}\n")
    print(
        f"Seeds {seed} to {seed + finished - 1}: {total.rounds.total():,} rounds, "
        f"{total.faults.total():,} faults, {total.total('wrong')} wrong results, "
        f"{total.total('both wrong')} more with both sources wrong alike, "
        f"{failed} violations, {cpu_seconds:,.0f} s of CPU."
    )
    raise typer.Exit(1 if failed else 0)
