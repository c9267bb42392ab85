"""Whether systemd keeps the table running, and how the running table says it is."""

from collections.abc import Iterator

from controller.tools.diagnosis.finding import Finding, fail, ok, warn
from controller.tools.diagnosis.health import Health, Trouble, find_table
from controller.tools.diagnosis.host import CONFIG_FOLDER
from controller.tools.diagnosis.installation import Installation
from drivers.errors import ConfigError

# What a sound table waits for in ordinary play. A new shoe starts by waiting for a shuffle.
ROUTINE_WAITS = ("shuffle", "ball_in_flight")


def check_unit(installation: Installation) -> Iterator[Finding]:
    unit, name = installation.unit, installation.unit_name
    if not unit:
        yield warn(
            "service",
            "no systemd unit runs this file, so nothing restarts the table",
            f"Run systemd/install.py, and keep the file as {CONFIG_FOLDER}/NAME.toml.",
        )
        return
    if unit["LoadState"] != "loaded":
        remedy = f"systemctl {'unmask' if unit['LoadState'] == 'masked' else 'status'} {name}"
        yield fail("service", f"{name} cannot start: it is {unit['LoadState']}", remedy)
        return
    yield _state(installation)
    if unit.get("StartLimitIntervalUSec") != "0":
        yield warn(
            "service",
            "systemd will give up after a few failed starts",
            installation.drop_in("StartLimitIntervalSec=0", "Unit"),
        )
    if unit.get("UnitFileState") != "enabled":
        yield warn("service", f"{name} will not start at boot", f"systemctl enable {name}")
    if unit.get("NeedDaemonReload") == "yes":
        yield warn("service", "the unit was edited and not reloaded", "systemctl daemon-reload")


def _state(installation: Installation) -> Finding:
    unit, name = installation.unit, installation.unit_name
    read_log = f"Read why with `journalctl -u {name} -n 30`"
    if unit.get("ActiveState") == "active":
        return ok("service", f"{name} is active, and was restarted {unit.get('NRestarts')} times")
    if unit.get("Result") == "start-limit-hit":
        return fail(
            "service",
            f"{name} failed too often, and systemd has given up on it",
            f"{read_log}, then: systemctl reset-failed {name} && systemctl start {name}",
        )
    if unit.get("ActiveState") == "failed" and unit.get("ExecMainStatus") == str(ConfigError.exit_status):
        return fail(
            "service", f"{name} stopped on bad configuration", f"{read_log}, then: {installation.restart}"
        )
    if unit.get("ActiveState") == "failed" or unit.get("SubState") == "auto-restart":
        return fail("service", f"{name} fails ({unit.get('Result')})", f"{read_log}.")
    if unit.get("ActiveState") == "inactive":
        return warn("service", f"{name} is not running", f"systemctl enable --now {name}")
    return warn("service", f"{name} is {unit.get('ActiveState')}", "Run this again in a minute.")


def _unusual_wait(health: Health) -> Trouble | None:
    waiting = health.waiting_for
    return waiting if waiting and health.report["waiting_for"].get("code") not in ROUTINE_WAITS else None


def check_table(installation: Installation) -> Iterator[Finding]:
    health = find_table(installation.config)
    listen = installation.config.metrics.listen
    if health.state == "stranger":
        yield fail("table", f"something else listens on {listen}", "Choose another port for metrics.listen.")
    elif health.state == "hung":
        part = "loop" if health.report.get("api_up", True) else "API"
        remedy = f"If it is not started again within a minute: {installation.restart}"
        yield fail("table", f"its {part} has stopped answering", remedy)
    elif health.state == "down":
        if installation.running:
            yield warn(
                "table",
                f"{installation.running[0]} has the state folder, and nothing answers on {listen}",
                f"It may still be starting. If metrics.listen was changed: {installation.restart}",
            )
    elif trouble := health.fault or _unusual_wait(health):
        state = "in a fault" if health.fault else "waiting"
        yield fail("table", f"it is {state}, {trouble.what}", trouble.remedy or "See the runbook.")
    else:
        yield ok("table", f"it answers, in phase {health.report.get('phase')}")
    for label, concern in health.concerns.items():
        yield warn("table", f"{label}: {concern.what}", concern.remedy)
    for advice in health.parts["advice"]:
        yield warn("parts", f"{advice['part']} {advice['problem']}", advice["remedy"])
    if health.figures and not health.parts["advice"]:
        yield ok("parts", "; ".join(f"{label} {text}" for label, text in health.figures.items()))
