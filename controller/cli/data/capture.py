"""`tableside capture`."""

import sys
from typing import Annotated

import typer

from controller.adapters.recorder import captures_folder
from controller.adapters.recorder.export import export_round
from controller.cli.app import ConfigFile
from controller.cli.data.options import Output, opened
from controller.config.load import load_config


def capture(
    config: ConfigFile,
    number: Annotated[int, typer.Option("--round", min=1, metavar="N", help="The round to export.")],
    output: Output = None,
) -> None:
    """Export what the wheel or shoe sent during one round, for `tableside replay`."""
    table = load_config(config, needs_driver=False)
    exported = export_round(captures_folder(table), number)
    with opened(output, table.journal_path) as out:
        out.write(exported.text)
    for warning in exported.warnings:
        print(warning, file=sys.stderr)
