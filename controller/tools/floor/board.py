"""The floor in a terminal."""

import asyncio
import time
from collections.abc import Sequence
from typing import Any

from nats.aio.msg import Msg
from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from controller.adapters.nats.broker import BrokerError, connected
from controller.adapters.nats.messages import Subjects
from controller.adapters.nats.settings import NatsSection
from controller.adapters.nats.status import Floor
from controller.games import GAMES
from controller.tools.terminal import printable

REFRESH_SECONDS = 0.5
POCKETS_SHOWN, HANDS_SHOWN = 8, 2

Row = dict[str, Any]


async def read_floor(section: NatsSection) -> list[Row]:
    floor = Floor(Subjects(section))
    async with connected(section, "tableside floor") as broker:
        await floor.load(broker)
    return floor.tables(time.time())


async def watch_floor(section: NatsSection, console: Console) -> None:
    """Shows the floor until interrupted. While the broker is away it says so, and tries again."""
    subjects = Subjects(section)
    floor = Floor(subjects)

    async def hear(message: Msg) -> None:
        floor.hear(message.data, time.time())

    with Live(console=console, auto_refresh=False) as live:
        while True:
            try:
                async with connected(section, "tableside floor") as broker:
                    await broker.client.subscribe(subjects.all_statuses, cb=hear)
                    await floor.load(broker)
                    while True:
                        live.update(board(floor.tables(time.time())), refresh=True)
                        await asyncio.sleep(REFRESH_SECONDS)
                        await broker.client.flush()  # raises once the broker has gone
            except BrokerError as error:
                live.update(board(floor.tables(time.time()), f"OUT OF DATE: {error}"), refresh=True)
                await asyncio.sleep(1)


def needs_attention(row: Row) -> bool:
    return bool(row["service"] != "running" or row["fault"] or _played_on(row))


def board(rows: Sequence[Row], warning: str = "") -> Table:
    """Tables in trouble come first, since a large floor does not fit on a screen."""
    troubled = sum(map(needs_attention, rows))
    title = _text(warning, "bold red") if warning else _text(f"Tables: {len(rows)}, in trouble: {troubled}")
    table = Table(title=title, title_justify="left", box=None, pad_edge=False)
    for heading in ("table", "phase", "round", "last results"):
        table.add_column(heading, no_wrap=True, justify="right" if heading == "round" else "left")
    with_spares = any(row["replica"] for row in rows)
    if with_spares:
        table.add_column("spare", no_wrap=True)
    table.add_column("trouble", overflow="fold")
    for row in sorted(rows, key=lambda row: not needs_attention(row)):
        style = "bold red" if needs_attention(row) else ""
        phase = row["phase"] if row["service"] == "running" else row["service"]
        table.add_row(
            _text(row["id"], style),
            _text(phase, style),
            str(row["round"]),
            _results(row),
            *([_spare(row)] if with_spares else []),
            _text(_trouble(row)),
        )
    return table


def _results(row: Row) -> Text:
    if winners := [result["winner"] for result in row["recent"][:POCKETS_SHOWN] if result.get("winner")]:
        return _text(" ".join(winner[0].upper() for winner in winners))
    hands = [" ".join(result["cards"]) for result in row["recent"][:HANDS_SHOWN] if "cards" in result]
    game = GAMES.get(row["game"])
    if hands or game is None:
        return _text(" | ".join(hands))
    numbers = [
        game.describe(result).rpartition(" ")
        for result in row["recent"][:POCKETS_SHOWN]
        if "pocket" in result and game.device == "wheel"
    ]
    return Text(" ").join(_text(pocket, "" if colour == "black" else colour) for pocket, _, colour in numbers)


def _played_on(row: Row) -> bool:
    return bool(row["replica"] and row["replica"]["played_on"])


def _spare(row: Row) -> Text:
    state = row["replica"]["spare"] if row["replica"] else ""
    return _text("no spare" if state == "none" else state, "" if state == "ready" else "yellow")


def _trouble(row: Row) -> str:
    waiting = row["waiting_for"] and row["waiting_for"]["code"]
    notes = (
        row["service"] == "silent" and f"last heard {row['heard_seconds_ago']} s ago",
        row["fault"] and row["fault"]["code"],
        waiting not in (None, "ball_in_flight") and f"waiting: {waiting}",
        _played_on(row) and "playing without its replica",
        row["lag_records"] >= 100 and f"{row['lag_records']} records behind",
    )
    return ", ".join(note for note in notes if note)


def _text(words: str, style: str = "") -> Text:
    """Words from the broker are neither markup nor terminal codes."""
    return Text(printable(words), style=style)
