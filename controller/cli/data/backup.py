"""`tableside backup` and `tableside restore`."""

from pathlib import Path
from typing import Annotated

import typer

from controller.cli.app import ConfigFile
from controller.cli.progress import progress_bar
from controller.config.load import load_config
from controller.tools.data.backup import back_up
from controller.tools.data.nightly import delete_old_backups, note_backup
from controller.tools.data.restore import restore_backup
from drivers.errors import UserError


def backup(
    destination: Annotated[
        str, typer.Argument(help="A new file, or a folder in which to make one named by table and time.")
    ],
    config: ConfigFile,
    keep: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Keep only the table's last N backups in the folder."),
    ] = None,
) -> None:
    """Copy the journal and verify the copy. Safe beside a running table."""
    if (keep or destination.endswith("/")) and not Path(destination).is_dir():
        raise UserError(f"{destination}: there is no such folder. Make it, or mount its disk.")
    table = load_config(config, needs_driver=False)
    with progress_bar() as progress:
        path, verified = back_up(table, Path(destination), progress)
    note_backup(table, path)
    print(f"Backed up and verified {verified.records} records and {verified.state.round} rounds: {path}")
    if verified.archives:
        print(f"Rounds 1 to {verified.archives[-1].last_round} are archived, and a backup holds no archives.")
    for old in delete_old_backups(table, path, keep) if keep else ():
        print(f"Deleted {old}")
    print(f"head {verified.records}:{verified.head}")


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `tableside backup` wrote.")], config: ConfigFile
) -> None:
    """Put a backup in place of a stopped table's journal, which is kept aside."""
    with progress_bar() as progress:
        restored = restore_backup(load_config(config, needs_driver=False), file, progress)
    state = restored.backup.state
    print(f"Verified and restored {restored.backup.records} records and {state.round} rounds.")
    print(f"The new journal_id is {restored.journal_id}.")
    if restored.kept_in:
        print(f"The journal that was there is kept in {restored.kept_in}.")
    print(
        "Balances are as they were at the backup. Before the table starts, have the platform "
        "account for every buy-in, bet and cash-out since then."
    )
