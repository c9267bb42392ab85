"""The demo of a floor: four tables play at once, and now and then one needs a supervisor."""

import itertools
import queue
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

from rich.console import Console

from simulators.demo.croupier import WHEEL_SPEED
from simulators.demo.lobby import Lobby
from simulators.demo.narrator import Narrator
from simulators.demo.show import play, sections_for, staffed
from simulators.floor import floor_of, running

GAMES = ("roulette", "roulette", "baccarat", "red_dog")
TROUBLES = ((1, "slip"), (2, "unplug"), (3, "miss"))  # a table's place above, and its lobby's button
TROUBLE_SECONDS = 25


def run_floor(folder: Path, wallet: str, seed: int, pace: float, rounds: int | None) -> None:
    plans = [
        {"game": game, "seed": seed + place, "speed": WHEEL_SPEED * pace, **sections_for(game, wallet, pace)}
        for place, game in enumerate(GAMES)
    ]
    say = Console(markup=False, highlight=False, soft_wrap=True).print
    with running(floor_of(folder, plans)) as tables, ExitStack() as parts:
        lobbies = [
            parts.enter_context(staffed(table, Narrator(table.config.game, True), seed + place, pace, parts))
            for place, table in enumerate(tables)
        ]
        say(
            f"Watch the floor at {tables[0].url}/floor#token={tables[0].tokens['visitor']}", style="bold cyan"
        )
        say("Press a tile to open that table's pit. Ctrl-C stops the demo. To play, or to cause trouble:")
        ended: queue.Queue[Exception | None] = queue.Queue()
        for lobby in lobbies:
            say(f"  {lobby.table.config.table.id:<11} {lobby.url}")
            threading.Thread(target=_play, args=(lobby, rounds, ended), daemon=True).start()

        troubles, playing = itertools.cycle(TROUBLES), len(lobbies)
        while playing:
            with suppress(queue.Empty):
                if error := ended.get(timeout=TROUBLE_SECONDS / pace):
                    raise error
                playing -= 1
                continue
            place, button = next(troubles)
            trouble = lobbies[place].troubles[button]
            trouble.pressed.set()
            say(f"At {tables[place].config.table.id}: {trouble.label}. {trouble.promise}", style="yellow")
        for table in tables:
            table.terminate()


def _play(lobby: Lobby, rounds: int | None, ended: queue.Queue[Exception | None]) -> None:
    """An error goes to the main thread, which ignores those that its own stopping causes."""
    try:
        play(lobby, rounds)
    except Exception as error:
        ended.put(error)
    else:
        ended.put(None)
