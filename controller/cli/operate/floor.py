"""`tableside floor`."""

import asyncio
import json
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from pydantic import BaseModel
from rich.console import Console

from controller.adapters.nats.settings import NatsSection, check_floor, floor_section
from controller.cli.app import AsJson
from controller.config.load import parse_toml, read_config_text, validate
from controller.config.model import config_model

FloorConfig = Annotated[
    Path,
    typer.Option("--config", "-c", metavar="FILE", help="A table's file, or one with only its nats section."),
]
PrintOnce = Annotated[
    bool, typer.Option("--once", help="Print the floor and exit, as when output is no terminal.")
]


def floor(config: FloorConfig, once: PrintOnce = False, as_json: AsJson = False) -> None:
    """Show every table's phase, last results and faults, from the broker."""
    section = _section(config)
    from controller.tools.floor import board  # only now is nats-py known to be there

    console = Console()
    if console.is_terminal and not (once or as_json):
        with suppress(KeyboardInterrupt):
            asyncio.run(board.watch_floor(section, console))
        return
    rows = asyncio.run(board.read_floor(section))
    if as_json:
        for row in rows:
            print(json.dumps(row))
    else:
        (console if console.is_terminal else Console(width=200)).print(board.board(rows))


class _OnlyNats(BaseModel):
    nats: NatsSection


def _section(path: Path) -> NatsSection:
    document = parse_toml(read_config_text(path), path)
    if document.keys() != {"nats"}:
        return floor_section(validate(config_model(), document, path).nats)
    section = validate(_OnlyNats, document, path).nats
    check_floor(section)
    return section
