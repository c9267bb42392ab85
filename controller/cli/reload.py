"""`tableside reload`."""

import getpass
import os
import signal
import time
from typing import Annotated, Any

import typer

from controller.cli.app import ConfigFile
from controller.config.load import load_config
from controller.config.model import Config
from controller.runtime.notes import RELOAD_ASKED, RUNNING, Notes
from controller.tools.diagnosis.health import find_table
from drivers.errors import ConfigError, UserError

PATIENCE_SECONDS = 90
MAX_CHARACTERS = 1000

Reason = Annotated[str, typer.Option(help="Why, for the journal.")]
By = Annotated[str, typer.Option(help="Who, for the journal. By default, your login name.")]


def reload(config: ConfigFile, reason: Reason = "", by: By = "") -> None:
    """Have the running table read its configuration again, and say what changed."""
    if not all(len(text) <= MAX_CHARACTERS and text.isprintable() for text in (reason, by)):
        raise UserError(f"--reason, --by: write one line of at most {MAX_CHARACTERS:,} characters.")
    table = load_config(config)
    notes, before = Notes(table.table.state_dir), _last_reload(table)
    running = notes.read(RUNNING)
    if running is None:
        raise UserError(f"{table.table.state_dir}: names no process. Use sudo, or `systemctl reload`.")
    notes.leave(RELOAD_ASKED, by=by or os.environ.get("SUDO_USER") or getpass.getuser(), reason=reason)
    try:
        os.kill(running.says["pid"], signal.SIGHUP)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (outcome := _last_reload(table))["reloads"] == before["reloads"]:
            if time.monotonic() > deadline:
                raise UserError("the table has not finished the reload. Read its log.")
            time.sleep(0.1)
    finally:
        notes.remove(RELOAD_ASKED)
    if outcome["problem"]:
        raise ConfigError(f"the table refused it, and goes on as it was: {outcome['problem']}")
    print(f"Reloaded. Changed: {', '.join(outcome['changed']) or 'no setting'}.")
    if outcome["rules_waiting"]:
        print("The new rules apply from the next round.")
    if outcome["needs_restart"]:
        print(f"Left as it was, since only a restart changes it: {', '.join(outcome['needs_restart'])}.")


def _last_reload(config: Config) -> dict[str, Any]:
    health = find_table(config)
    if health.state != "running":
        raise UserError(f"{config.table.id} is not running, or does not answer. A start reads the file.")
    if "configuration" not in health.report:
        raise UserError(f"{config.table.id} runs release 0.1.0, which a reload would kill. Restart it.")
    return dict(health.report["configuration"])
