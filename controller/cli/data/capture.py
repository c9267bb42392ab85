"""`tableside capture`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from controller.adapters.recorder import captures_folder
from controller.adapters.recorder.export import export_round
from controller.adapters.recorder.ring import open_private
from controller.cli.app import ConfigFile
from controller.config.load import load_config
from drivers.errors import UserError


def capture(
    config: ConfigFile,
    number: Annotated[int, typer.Option("--round", min=1, metavar="N", help="The round to export.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A new file to write; otherwise it is printed."),
    ] = None,
) -> None:
    """Export what the wheel or shoe sent during one round, for `tableside replay`."""
    exported = export_round(captures_folder(load_config(config, needs_driver=False)), number)
    if output is None:
        sys.stdout.write(exported.text)
    else:
        _write_new(output, exported.text)
    for warning in exported.warnings:
        print(warning, file=sys.stderr)


def _write_new(path: Path, text: str) -> None:
    try:
        with open(path, "x", encoding="utf-8", opener=open_private) as file:
            file.write(text)
    except FileExistsError:
        raise UserError(f"{path}: is there already. Name a new file.") from None
