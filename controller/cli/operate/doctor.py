"""`tableside doctor`"""

import dataclasses
import json
from pathlib import Path

import typer

from controller.cli.app import AsJson, OptionalConfigFile
from controller.tools.diagnosis.examine import examine
from controller.tools.diagnosis.finding import Finding, fail
from controller.tools.diagnosis.host import Host
from controller.tools.terminal import printable
from drivers.errors import ConfigError

COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}


def doctor(config: OptionalConfigFile = None, as_json: AsJson = False) -> None:
    """Check what a table needs of this machine, and say how to mend it. Without --config, every table."""
    host = Host()
    status = 0
    for path in [config] if config else host.installed_configs():
        try:
            findings = examine(host, path)
        except ConfigError as error:
            findings = [fail("config", str(error), "Correct the file, then run this again.")]
            status = error.exit_status
        if any(finding.level == "fail" for finding in findings):
            status = status or 1
        if as_json:
            print(json.dumps({"config": str(path), "findings": list(map(dataclasses.asdict, findings))}))
        else:
            _show(path, findings)
    raise typer.Exit(status)


def _show(path: Path, findings: list[Finding]) -> None:
    typer.secho(printable(path), bold=True)
    for finding in findings:
        level = typer.style(f"{finding.level:4}", fg=COLOURS[finding.level])
        first, *more = map(printable, finding.message.splitlines())
        typer.echo(f"  {level}  {finding.check:12} {first}")
        for line in more:
            typer.echo(f"{'':21}{line}")
        if finding.remedy:
            typer.echo(f"{'':18}-> {printable(finding.remedy)}")  # never wrapped, so that it can be pasted
