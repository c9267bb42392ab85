"""Whether a spare machine could take the table over now."""

from collections.abc import Iterator

from controller.adapters.nats.replica.report import ReplicaReport
from controller.tools.diagnosis.finding import Finding, fail, ok, warn
from controller.tools.diagnosis.health import ask_health
from controller.tools.diagnosis.installation import Installation

LAG_SECONDS = 10


def check_replica(installation: Installation) -> Iterator[Finding]:
    section = installation.config.nats
    if section is None or section.replica == "off":
        return
    if section.replicas < 3:
        remedy = "Run three nats-servers, and set nats.replicas = 3 before the stream is made."
        yield warn("replica", "it would not outlive one nats-server", remedy)
    if reported := ask_health(installation.config).report.get("replica"):
        report = ReplicaReport.model_validate(reported)
        yield _replica(report)
        yield _spare(report, installation.config_path.stem)


def check_standing_by(installation: Installation) -> Iterator[Finding]:
    """On a spare machine, in place of the checks of a running table."""
    unit = f"tableside-spare@{installation.config_path.stem}"
    if installation.running:
        yield ok("spare", "this machine stands by; `tableside floor` tells whether it has caught up")
    else:
        yield fail(
            "spare", "this is a spare's folder, and nothing follows the replica", f"systemctl start {unit}"
        )


def _replica(report: ReplicaReport) -> Finding:
    lacks, remedy = f"it lacks {report.lag_records} records", "Check the broker and the network."
    if report.played_on:
        return fail("replica", f"a supervisor has the table play without it, and {lacks}", remedy)
    if report.problem:
        return fail("replica", f"{lacks}: {report.problem}", remedy)
    if report.lag_seconds >= LAG_SECONDS:
        return warn("replica", f"{lacks}, and is catching up", "Run this again in a minute.")
    return ok("replica", f"it is up to date, in {report.mode}")


def _spare(report: ReplicaReport, name: str) -> Finding:
    unit = f"tableside-spare@{name}"
    if report.spare == "ready":
        return ok("spare", f"{report.spare_machine} has caught up")
    if report.spare == "behind":
        return warn("spare", f"{report.spare_machine} is behind", f"There, read `journalctl -u {unit}`.")
    return warn("spare", "no spare is following", f"On the spare machine: systemctl enable --now {unit}")
