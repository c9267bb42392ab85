"""`tableside reload`, and how `remove-user` reaches a running table."""

import os
import signal
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from controller.adapters.nats.replica.files import ReplicaFiles
from controller.cli.app import ConfigFile
from controller.config.load import load_config
from controller.config.model import Config
from controller.runtime.status_files import RELOAD_ASKED, REMOVAL_ASKED, RUNNING, StatusFiles
from controller.tools.diagnosis.health import Whereabouts, find_table
from controller.tools.diagnosis.host import Host
from controller.tools.terminal import login_name
from drivers.errors import ConfigError, UserError

PATIENCE_SECONDS = 90
REMOVAL_SECONDS = 15
MAX_CHARACTERS = 1000

Reason = Annotated[str, typer.Option(help="Why, for the journal.")]
By = Annotated[str, typer.Option(help="Who, for the journal. By default, your login name.")]


def signature(reason: str, by: str) -> dict[str, str]:
    """Who asks and why, for the journal."""
    if not all(len(text) <= MAX_CHARACTERS and text.isprintable() for text in (reason, by)):
        raise UserError(f"--reason, --by: write one line of at most {MAX_CHARACTERS:,} characters.")
    return {"by": by or login_name(), "reason": reason}


def reload(config: ConfigFile, reason: Reason = "", by: By = "") -> None:
    """Have the running table read its configuration again, and say what changed."""
    signed, table = signature(reason, by), load_config(config)
    status_files, before = StatusFiles(table.table.state_dir), _last_reload(table)
    try:
        _signal(table.table.state_dir, RELOAD_ASKED, signed)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (outcome := _last_reload(table))["reloads"] == before["reloads"]:
            if time.monotonic() > deadline:
                raise UserError("the table has not finished the reload. Read its log.")
            time.sleep(0.1)
    finally:
        status_files.remove(RELOAD_ASKED)
    if outcome["problem"]:
        raise ConfigError(f"the table refused it, and goes on as it was: {outcome['problem']}")
    print(f"Reloaded. Changed: {', '.join(outcome['changed']) or 'no setting'}.")
    if outcome["rules_waiting"]:
        print("The new rules apply from the next round.")
    if outcome["needs_restart"]:
        print(f"Left as it was, since only a restart changes it: {', '.join(outcome['needs_restart'])}.")


def shut_out(name: str, table: Whereabouts, signed: dict[str, str]) -> bool:
    """Has the running table refuse that user's token. Returns False if no table runs, or raises."""
    state_dir, health = table.state_dir, table.health()
    if not health.report:
        lock = state_dir / "lock"
        starting = (
            lock.exists()
            and Host().holders(lock)
            and not ReplicaFiles(state_dir).is_a_spares(state_dir / "journal.db")
        )
        if starting or health.state == "hung":
            raise UserError("the table is starting, or does not answer.")
        return False
    status_files, deadline = StatusFiles(state_dir), time.monotonic() + REMOVAL_SECONDS
    try:
        _signal(state_dir, REMOVAL_ASKED, {"user": name, **signed})
        while status_files.read(REMOVAL_ASKED):
            if time.monotonic() > deadline:
                raise UserError("the table has not confirmed it. Read its log.")
            time.sleep(0.05)
    finally:
        status_files.remove(REMOVAL_ASKED)
    return True


def _signal(state_dir: Path, status_file: str, fields: dict[str, str]) -> None:
    status_files = StatusFiles(state_dir)
    running = status_files.read(RUNNING)
    if running is None:
        raise UserError(f"{state_dir}: names no process. Use sudo, or `systemctl reload`.")
    status_files.write(status_file, **fields)
    os.kill(running.fields["pid"], signal.SIGHUP)


def _last_reload(config: Config) -> dict[str, Any]:
    health = find_table(config)
    if health.state != "running":
        raise UserError(f"{config.table.id} is not running, or does not answer. A start reads the file.")
    return dict(health.report["configuration"])
