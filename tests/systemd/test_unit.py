import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from controller.tools.diagnosis.hardware import SCANNER_VENDORS
from drivers.errors import ConfigError

FOLDER = Path(__file__).parents[2] / "systemd"
UNIT = (FOLDER / "tableside@.service").read_text()
BRIDGE_UNIT = (FOLDER / "tableside-bridge@.service").read_text()
both_units = pytest.mark.parametrize("unit", [UNIT, BRIDGE_UNIT], ids=["table", "bridge"])
all_units = pytest.mark.parametrize(
    "unit", [pytest.param(path.read_text(), id=path.name) for path in sorted(FOLDER.glob("*.service"))]
)
needs_analyze = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")


def analyze(folder, text, *arguments):
    # `verify` wants the program to exist, and here it is not installed.
    unit = folder / "tableside@one.service"
    unit.write_text(re.sub(r"/(opt/tableside/current|usr/local)/bin/\S+", sys.executable, text))
    return subprocess.run(["systemd-analyze", *arguments, unit], capture_output=True, text=True)


@needs_analyze
@all_units
def test_the_unit_verifies_and_a_misspelt_key_would_not(tmp_path, unit):
    done = analyze(tmp_path, unit, "verify", "--recursive-errors=no")
    assert (done.returncode, done.stderr) == (0, "")
    assert analyze(
        tmp_path, unit.replace("ProtectHome", "ProtectHom"), "verify", "--recursive-errors=no"
    ).returncode


@needs_analyze
@all_units
def test_exposure_is_1_7_or_better(tmp_path, unit):
    report = analyze(tmp_path, unit, "security", "--offline=true").stdout
    assert float(re.search(r"Overall exposure level for \S+ ([\d.]+)", report)[1]) <= 1.7


@needs_analyze
def test_the_nightly_timers_are_enabled_started_and_disabled_with_their_table(tmp_path):
    units = shutil.copytree(FOLDER, tmp_path / "etc/systemd/system")
    timers = ["tableside-backup@one.timer", "tableside-verify@one.timer"]

    def timers_after(verb):
        subprocess.run(["systemctl", "--root", tmp_path, verb, "tableside@one"], check=True)
        return sorted(link.name for link in units.glob("timers.target.wants/*"))

    assert timers_after("enable") == timers
    assert timers_after("disable") == []
    # Enabling starts no timer, and a table that an earlier release enabled has no links for them.
    assert f"\nWants={' '.join(timers)}\n" in UNIT.partition("[Service]")[0].replace("%i", "one")


def test_the_sandbox_leaves_the_network_and_the_devices():
    shutting_out = r"^(IPAddressDeny|PrivateNetwork|SocketBindDeny|PrivateDevices|BindsTo)="
    assert not re.search(shutting_out, UNIT, re.MULTILINE)
    assert re.search(r"^RestrictAddressFamilies=.*AF_INET AF_INET6 AF_NETLINK", UNIT, re.MULTILINE)


@both_units
def test_only_bad_configuration_ends_the_restarts(unit):
    unit_section, service_section = unit.split("\n[Service]\n")
    assert "\nStartLimitIntervalSec=0\n" in unit_section
    assert f"\nRestartPreventExitStatus={ConfigError.exit_status}\n" in service_section


def test_udev_covers_every_scanner_maker_that_devices_knows():
    rules = (FOLDER / "70-tableside.rules").read_text()
    opened = re.search(r'idVendor}=="([^"]+)", GROUP="tableside"', rules)[1]
    unprobed = re.search(r'idVendor}=="([^"]+)", ENV{ID_MM_DEVICE_IGNORE}="1"', rules)[1]
    assert set(opened.split("|")) == SCANNER_VENDORS <= set(unprobed.split("|"))
