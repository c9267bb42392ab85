"""`tableside dispute`."""

import json
import time
from typing import Annotated

import typer

from controller.cli.app import ConfigFile
from controller.cli.data.options import ArchiveDirs, Output, journal_of, opened
from controller.config.load import load_config
from controller.core.commands.base import MAX_INTEGER
from controller.core.refusal import Refusal
from controller.reports.dispute import make_dispute_file
from drivers.errors import UserError


def dispute(
    config: ConfigFile,
    number: Annotated[int, typer.Option("--round", min=1, max=MAX_INTEGER, metavar="N", help="The round.")],
    output: Output = None,
    archive: ArchiveDirs = None,
) -> None:
    """Write one round's bets, events, evidence, corrections, rules and hashes. Keep the file from players."""
    table = load_config(config, needs_driver=False)
    with journal_of(table, archive) as journal:
        try:
            made = make_dispute_file(journal, number, time.time())
        except Refusal as refusal:
            raise UserError(refusal.message) from None
    with opened(output, table.journal_path) as out:
        out.write(json.dumps(made, indent=2, ensure_ascii=False) + "\n")
