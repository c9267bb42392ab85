"""Runs every check on one table."""

import os
from pathlib import Path

from controller.adapters.nats.replica.files import ReplicaFiles
from controller.config.load import load_config
from controller.tools.diagnosis.check_device import check_devices
from controller.tools.diagnosis.check_floor_page import check_floor_page
from controller.tools.diagnosis.check_machine import check_clock, check_disk, check_state_folder
from controller.tools.diagnosis.check_replica import check_replica, check_standing_by
from controller.tools.diagnosis.check_service import check_table, check_unit
from controller.tools.diagnosis.check_setup import (
    check_config,
    check_currency,
    check_expiry,
    check_nats,
    check_neighbours,
    check_tls,
)
from controller.tools.diagnosis.check_video import check_clips, check_video
from controller.tools.diagnosis.finding import Finding, warn
from controller.tools.diagnosis.host import Host
from controller.tools.diagnosis.installation import Installation

# Causes come before their effects, so the first failure is the one to mend.
CHECKS = (
    check_config,
    check_expiry,
    check_currency,
    check_tls,
    check_nats,
    check_neighbours,
    check_devices,
    check_state_folder,
    check_disk,
    check_clock,
    check_unit,
    check_replica,
    check_video,
    check_clips,
    check_table,
    check_floor_page,
)
SPARES_CHECKS = (
    check_config,
    check_expiry,
    check_tls,
    check_nats,
    check_state_folder,
    check_disk,
    check_clock,
    check_standing_by,
)


def examine(host: Host, config_path: Path) -> list[Finding]:
    """Raises ConfigError if the file does not load, since every check depends on it."""
    installation = Installation.find(host, config_path, load_config(config_path))
    findings: list[Finding] = []
    config = installation.config
    for check in (
        SPARES_CHECKS if ReplicaFiles(config.table.state_dir).is_a_spares(config.journal_path) else CHECKS
    ):
        try:
            findings.extend(check(installation))
        except OSError as error:
            remedy = "Run this with sudo." if os.geteuid() else "Run this again: something changed meanwhile."
            findings.append(warn(check.__name__.removeprefix("check_"), f"not checked: {error}", remedy))
    return findings
