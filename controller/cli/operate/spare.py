"""`tableside spare` and `tableside takeover`."""

import logging
import signal
import threading
from pathlib import Path
from typing import Annotated

import typer

from controller.adapters.log import logging_to_stderr
from controller.adapters.nats.settings import replica_section
from controller.cli.app import ConfigFile
from controller.cli.progress import progress_bar
from controller.config.load import load_config
from controller.tools.terminal import login_name
from drivers.errors import UserError

log = logging.getLogger(__name__)

MAX_REASON = 1000

Backup = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="A backup to begin with, if the replica's older messages have expired."
    ),
]
Reason = Annotated[str | None, typer.Option(help="Why, for the journal.")]
Overrule = Annotated[
    bool, typer.Option("--overrule", help="Take the table from a machine that took it over and never ran it.")
]


def spare(config: ConfigFile, backup: Backup = None) -> None:
    """Follow the replica and verify it, so that a takeover on this machine is quick. Runs until stopped."""
    table, stopped = load_config(config), threading.Event()
    section = replica_section(table.nats)
    from controller.tools.spare.warm import follow  # only now is nats-py known to be there

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopped.set())
    with logging_to_stderr():
        follow(table, section, backup, stopped.is_set)
        log.info("The spare has stopped.")


def takeover(
    config: ConfigFile, reason: Reason = None, backup: Backup = None, overrule: Overrule = False
) -> None:
    """Build this machine's journal from the replica, and shut the old machine out. Then start the table."""
    table = load_config(config)
    section = replica_section(table.nats)
    from controller.tools.spare.takeover import Request, take_over

    if reason and (len(reason) > MAX_REASON or not reason.isprintable()):
        raise UserError(f"--reason: write one line of at most {MAX_REASON:,} characters.")
    request = Request(login_name(), reason, backup, overrule)
    with progress_bar() as progress:
        taken = take_over(table, section, request, progress)
    state, (records, head) = taken.state, taken.head
    print(f"Took {state.table_id} over from {taken.previous}, which is now shut out.")
    print(f"Verified {records} records and {state.round} rounds. The journal_id stays {state.journal_id}.")
    if taken.waited:
        print("Nothing that it told is lost, unless a supervisor had it play on without the replica.")
    else:
        print(
            "WARNING: the old machine did not wait for the replica, so it may have told of later records. "
            f"Before the table starts, have the platform account for all that followed event {records}."
        )
        print("Every player needs a new token, since the end of an old one may be among those records.")
    print(f"head {records}:{head}")
