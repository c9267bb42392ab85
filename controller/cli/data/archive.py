"""`tableside archive`."""

import signal
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.app import ConfigFile
from controller.cli.progress import progress_bar
from controller.config.load import load_config
from controller.tools.data.archive import archive_rounds
from controller.tools.data.files import MEGABYTE


def archive(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder for the sealed file.")],
    config: ConfigFile,
    before_round: Annotated[int, typer.Option(min=1, metavar="N", help="The first round that stays.")],
) -> None:
    """Move old rounds into a sealed, compressed file, and free the disk. Safe beside a running table."""
    signal.signal(signal.SIGTSTP, signal.SIG_IGN)  # paused in mid-transaction, it would lock the table out
    with progress_bar() as progress:
        done = archive_rounds(load_config(config, needs_driver=False), before_round, folder, progress)
    if done.file:
        size = _megabytes(done.file.stat().st_size)
        print(f"Sealed rounds {done.first_round} to {done.last_round} in {done.file} ({size}).")
        print("No backup from now on holds them, so keep a second copy of that file.")
    else:
        print(f"Nothing to archive: the journal already begins with round {done.first_round}.")
    if done.remark:
        print(done.remark)
    if done.shrunk:
        print(f"The journal went from {_megabytes(done.bytes_before)} to {_megabytes(done.bytes_after)}.")
    else:
        print(
            "New rounds will use the space that is now free inside the journal. Release 0.1.0 began it, so "
            "to give that space back to the disk, run this command once more while the table is stopped."
        )


def _megabytes(size: int) -> str:
    return f"{size / MEGABYTE:,.2f} MB"
