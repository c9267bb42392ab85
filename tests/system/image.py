"""Builds the guest's disk: plain Debian, with this checkout, the last release and their wheels in /root."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
CHECKOUT = HERE.parent.parent
BUILD = CHECKOUT / "build/system"
DEBIAN = BUILD / "debian"
DISK = BUILD / "disk.img"
LAST_RELEASE = "e969e2a"
SOURCES = ("controller", "drivers", "simulators", "systemd")

GUEST_FILES = {
    "etc/hostname": "guest\n",
    "etc/fstab": "/dev/vda / ext4 defaults 0 0\n",
    # QEMU's user network, which reaches nothing: the host comes in through forwarded loopback ports.
    "etc/systemd/network/guest.network": "[Match]\nType=ether\n[Network]\nAddress=10.0.2.15/24\n",
    # On a busy host, emulation is slow enough for the usual 90 s to run out.
    "etc/systemd/system.conf.d/slow.conf": "[Manager]\nDefaultTimeoutStartSec=600\n",
    "etc/systemd/system/agent.service": (
        "[Unit]\nStartLimitIntervalSec=0\n"
        "[Service]\nExecStart=/usr/bin/python3 /root/agent.py\nRestart=always\nRestartSec=1\n"
        "[Install]\nWantedBy=multi-user.target\n"
    ),
}
# Upkeep that would only slow each boot.
MASKED = ("apt-daily.timer", "apt-daily-upgrade.timer", "dpkg-db-backup.timer", "e2scrub_reap.service")


def build_disk() -> None:
    if not DEBIAN.exists():
        subprocess.run([HERE / "bootstrap-debian", DEBIAN], check=True, stdout=subprocess.DEVNULL)
    for name, text in GUEST_FILES.items():
        (DEBIAN / name).parent.mkdir(exist_ok=True)
        (DEBIAN / name).write_text(text)
    shutil.copy(HERE / "agent.py", DEBIAN / "root")
    for change in (["enable", "agent", "systemd-networkd"], ["mask", *MASKED]):
        subprocess.run(["systemctl", "--quiet", f"--root={DEBIAN}", *change], check=True)
    _copy_checkout(DEBIAN / "root/tableside")
    _download_wheels(CHECKOUT, DEBIAN / "root/wheels")
    _copy_last_release(DEBIAN / "root/last-release")
    _download_wheels(DEBIAN / "root/last-release", DEBIAN / "root/last-wheels")
    DISK.unlink(missing_ok=True)
    subprocess.run(["mke2fs", "-q", "-t", "ext4", "-d", DEBIAN, DISK, "4G"], check=True, capture_output=True)


def _copy_checkout(copy: Path) -> None:
    shutil.rmtree(copy, ignore_errors=True)
    for folder in SOURCES:
        shutil.copytree(CHECKOUT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / file, copy)


def _copy_last_release(copy: Path) -> None:
    shutil.rmtree(copy, ignore_errors=True)
    copy.mkdir()
    files = subprocess.check_output(["git", "archive", LAST_RELEASE], cwd=CHECKOUT)
    subprocess.run(["tar", "-x", "-C", copy], input=files, check=True)


def _download_wheels(checkout: Path, folder: Path) -> None:
    requirements = checkout / "systemd/requirements.txt"
    stamp = folder / hashlib.sha256(requirements.read_bytes()).hexdigest()
    if stamp.exists():
        return
    shutil.rmtree(folder, ignore_errors=True)
    # With the guest's own Python, since its very patch release decides which pins apply.
    download = [sys.executable, "-m", "pip", "--python", DEBIAN / "usr/bin/python3", "wheel", "-qq"]
    subprocess.run([*download, "--wheel-dir", folder, "-r", requirements, "hatchling"], check=True)
    stamp.touch()
