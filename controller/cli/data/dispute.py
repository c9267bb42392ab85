"""`tableside dispute`."""

import json
import shutil
import time
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.app import ConfigFile
from controller.cli.data.options import ArchiveDirs, Output, journal_of, opened
from controller.config.load import load_config
from controller.config.model import Config
from controller.core.audience import Shown
from controller.core.commands.base import MAX_INTEGER
from controller.core.refusal import Refusal
from controller.journal import clips
from controller.reports.dispute import make_dispute_file
from controller.tools.data.files import new_file
from drivers.errors import UserError


def dispute(
    config: ConfigFile,
    number: Annotated[int, typer.Option("--round", min=1, max=MAX_INTEGER, metavar="N", help="The round.")],
    output: Output = None,
    archive: ArchiveDirs = None,
) -> None:
    """Write one round's bets, events, evidence, rules, hashes and kept clip. Keep them from players."""
    table = load_config(config, needs_driver=False)
    with journal_of(table, archive) as journal:
        try:
            made = make_dispute_file(journal, number, time.time())
        except Refusal as refusal:
            raise UserError(refusal.message) from None
    with opened(output, table.journal_path) as out:
        out.write(json.dumps(made, indent=2, ensure_ascii=False) + "\n")
    if output and made["clips"]:
        _copy_clip(table, made["clips"][-1], output.parent)


def _copy_clip(table: Config, kept: Shown, destination: Path) -> None:
    """Each part keeps the name that the dispute file gives it."""
    folder = table.table.state_dir / clips.FOLDER
    for part in kept["parts"]:
        source, copy = clips.path_of(folder, part), clips.path_of(destination, part)
        if problem := clips.problem_with(folder, part):
            if clips.has_expired(kept["keep_until"], time.time()):
                print(f"The round's clip was kept until {kept['keep_until']}, and has expired.")
                return
            raise UserError(f"the dispute file is written, but without its clip: {source} {problem}.")
        if clips.problem_with(destination, part):
            with new_file(copy, table.journal_path) as partial:
                shutil.copyfile(source, partial)
        print(f"Its clip is {copy}")
