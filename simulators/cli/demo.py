"""`tableside-sim demo`."""

import random
import signal
import tempfile
from contextlib import ExitStack, suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from drivers.errors import UserError
from simulators.demo.floor import run_floor
from simulators.demo.show import run_demo

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Game(StrEnum):
    roulette = "roulette"
    baccarat = "baccarat"
    red_dog = "red-dog"
    floor = "floor"


class Wallet(StrEnum):
    table = "table"
    operator = "operator"


def demo(
    game: Annotated[Game, typer.Argument(help="With floor, four tables play at once.")] = Game.roulette,
    wallet: Annotated[
        Wallet, typer.Option(help="With operator, play from a simulated wallet through a real bridge.")
    ] = Wallet.table,
    rounds: Annotated[int | None, typer.Option(min=1, help="Stop after this many.")] = None,
    seed: Annotated[int | None, typer.Option(help="Seeds the device and the players.")] = None,
    speed: Annotated[float, typer.Option(min=0.25, max=20, help="How many times faster to play.")] = 1,
    keep: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep config and journal in a new folder.")
    ] = None,
    metrics_port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, any free one.")
    ] = None,
    video: Annotated[
        bool, typer.Option("--video", help="Film the table. Needs mediamtx and ffmpeg.")
    ] = False,
) -> None:
    """Play a table with a simulated device, croupier and players around a real `tableside run`."""
    if keep and keep.exists() and any(keep.iterdir()):
        raise UserError(f"--keep {keep}: already holds files. Name a new folder.")
    for flag, given in (("--metrics-port", metrics_port), ("--video", video)):
        if given and game is Game.floor:
            raise UserError(f"{flag} is for one table, and the floor has four. Leave it out.")
    for number in _STOP_SIGNALS:
        signal.signal(number, _interrupt_once)
    with suppress(KeyboardInterrupt), ExitStack() as parts:
        folder = keep or Path(parts.enter_context(tempfile.TemporaryDirectory(prefix="tableside-demo-")))
        seed = random.randrange(2**32) if seed is None else seed
        if game is Game.floor:
            run_floor(folder, wallet.name, seed, speed, rounds)
        else:
            run_demo(folder, game.name, wallet.name, seed, speed, rounds, metrics_port, video)


def _interrupt_once(*_: object) -> None:
    """A second Ctrl-C must not cut the tidying up short."""
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt
