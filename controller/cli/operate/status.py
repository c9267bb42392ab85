"""`tableside status`"""

import json
import shlex
from pathlib import Path

import typer

from controller.cli.app import AsJson, OptionalConfigFile
from controller.config.load import load_config
from controller.config.model import Config
from controller.tools.diagnosis.health import Health, find_table, find_table_despite_bad_config
from controller.tools.diagnosis.host import Host
from controller.tools.terminal import printable
from drivers.errors import ConfigError

HEADLINES = {
    "running": "running",
    "hung": "hung: its loop or its API has stopped answering",
    "down": "not running: nothing answers on {listen}",
    "stranger": "not running: something else answers on {listen}",
}


def status(config: OptionalConfigFile = None, as_json: AsJson = False) -> None:
    """Show the running table. Without --config, every table on this machine."""
    exit_status = 0
    for path in [config] if config else Host().installed_configs():
        table: Config | None = None
        try:
            table = load_config(path, needs_driver=False)
        except ConfigError as error:
            typer.echo(f"tableside: {error}", err=True)
            exit_status = error.exit_status
        # A table goes on running when its file goes bad.
        health = find_table(table) if table else find_table_despite_bad_config(path)
        if health is None:
            continue
        if not health.can_play:
            exit_status = exit_status or 1
        name = table.table.id if table else health.report["id"]
        if as_json:
            print(json.dumps({**health.report, "id": name, "service": health.state}))
        else:
            _show(path, name, table, health)
    raise typer.Exit(exit_status)


def _show(path: Path, name: str, config: Config | None, health: Health) -> None:
    headline = HEADLINES[health.state].format(listen=config and config.metrics.listen)
    typer.secho(f"{name}: {headline}", fg="green" if health.can_play else "red", bold=True)
    report, trouble = health.report, health.waiting_for or health.fault
    software = report.get("software")
    rows = {
        "game": report.get("game"),
        "phase": report.get("phase"),
        "round": report.get("round"),
        "device": _device(report.get("device")),
        **health.figures,
        **{each["part"]: f"{each['problem']}. {each['remedy']}" for each in health.parts["advice"]},
        "fault": health.fault and health.fault.what,
        "waiting": health.waiting_for and health.waiting_for.what,
        "remedy": trouble and trouble.remedy,
        "api": config.api.url if config and health.state == "running" else None,
        "software": software and f"{software['version']}, digest {software['digest'][:12]}",
        "backup": software and (report["last_backup"] or "none yet"),
        "rules": report.get("configuration", {}).get("rules_waiting") and "new ones wait for the next round",
        **{label: concern.what for label, concern in health.concerns.items()},
        "next": None if health.can_play else f"tableside doctor --config {shlex.quote(str(path))}",
    }
    for label, value in rows.items():
        if value:
            print(f"  {label:8} {printable(value)}")


def _device(device: object) -> str | None:
    if not isinstance(device, dict):
        return None
    state = "ready" if device.get("ready") else "not ready" if device.get("connected") else "not connected"
    return f"{device.get('name')}, {state}"
