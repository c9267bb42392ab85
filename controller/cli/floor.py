"""`tableside floor`."""

import asyncio
import json
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError
from rich.console import Console

from controller.cli.app import AsJson
from controller.config.load import _describe, parse_config, read_config_text
from controller.config.model import NatsSection
from controller.floor.settings import check_floor, floor_section
from drivers.errors import ConfigError

FloorConfig = Annotated[
    Path, typer.Option("--config", "-c", metavar="FILE", help="A table's file, or one with only [nats].")
]
Once = Annotated[
    bool, typer.Option("--once", help="Print the floor and exit, as when output is no terminal.")
]


def floor(config: FloorConfig, once: Once = False, as_json: AsJson = False) -> None:
    """Show every table's phase, last results and faults, from the broker."""
    section = _section(config)
    from controller.floor import board  # only now is nats-py known to be there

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


def _section(path: Path) -> NatsSection:
    text = read_config_text(path)
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError):
        document = {}  # parse_config says what is wrong with it
    if document.keys() != {"nats"}:
        return floor_section(parse_config(text, path))
    try:
        section = NatsSection.model_validate(document["nats"], context={"folder": path.absolute().parent})
    except ValidationError as error:
        problems = "".join(
            f"\n  {_describe({**each, 'loc': ('nats', *each['loc'])})}" for each in error.errors()
        )
        raise ConfigError(f"{path}: bad configuration:{problems}") from None
    check_floor(section)
    return section
