"""`tableside status`"""

import json
import shlex
from pathlib import Path

import typer

from controller.cli.app import AsJson, OptionalConfigFile
from controller.config.load import load_config
from controller.config.model import Config
from controller.tools.diagnosis.finding import printable
from controller.tools.diagnosis.health import Health, ask_health
from controller.tools.diagnosis.host import Host
from drivers.errors import ConfigError

HEADLINES = {
    "running": "running",
    "hung": "hung: its loop has stopped answering",
    "down": "not running: nothing answers on {listen}",
    "stranger": "not running: something else answers on {listen}",
}


def status(config: OptionalConfigFile = None, as_json: AsJson = False) -> None:
    """Show the running table. Without --config, every table on this machine."""
    exit_status = 0
    for path in [config] if config else Host().installed_configs():
        try:
            table = load_config(path)
        except ConfigError as error:
            typer.echo(f"tableside: {error}", err=True)
            exit_status = error.exit_status
            continue
        health = ask_health(table)
        if not health.can_play:
            exit_status = exit_status or 1
        if as_json:
            print(json.dumps({**health.report, "id": table.table.id, "service": health.state}))
        else:
            _show(path, table, health)
    raise typer.Exit(exit_status)


def _show(path: Path, config: Config, health: Health) -> None:
    headline = HEADLINES[health.state].format(listen=config.metrics.listen)
    typer.secho(f"{config.table.id}: {headline}", fg="green" if health.can_play else "red", bold=True)
    report, trouble = health.report, health.waiting_for or health.fault
    rows = {
        "game": report.get("game"),
        "phase": report.get("phase"),
        "round": report.get("round"),
        "device": _device(report.get("device")),
        "fault": health.fault and health.fault.what,
        "waiting": health.waiting_for and health.waiting_for.what,
        "remedy": trouble and trouble.remedy,
        "api": config.api.url if health.state == "running" else None,
        "next": None if health.can_play else f"tableside doctor --config {shlex.quote(str(path))}",
    }
    for name, value in rows.items():
        if value:
            print(f"  {name:8} {printable(value)}")


def _device(device: object) -> str | None:
    if not isinstance(device, dict):
        return None
    state = "ready" if device.get("ready") else "not ready" if device.get("connected") else "not connected"
    return f"{device.get('name')}, {state}"
