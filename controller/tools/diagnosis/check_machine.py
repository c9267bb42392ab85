"""The disk that holds the journal, and the clock that dates it."""

import os
import shlex
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from controller.core.clock import seconds_of
from controller.journal.reader import reading
from controller.journal.records import JournalError
from controller.reports.accounts import clock_of
from controller.tools.diagnosis.finding import Finding, fail, ok, warn
from controller.tools.diagnosis.host import read
from controller.tools.diagnosis.installation import Installation

STATE_ROOT = "/var/lib"
IN_MEMORY = {"tmpfs", "ramfs"}
NETWORKED = {"nfs", "nfs4", "cifs", "smb3", "9p", "fuse.sshfs", "ceph", "fuse.glusterfs"}
CLOCK_SLACK_SECONDS = 60


def check_state_folder(installation: Installation) -> Iterator[Finding]:
    folder = installation.config.table.state_dir.resolve()
    account, quoted = installation.account.name, shlex.quote(str(folder))
    managed = _inside(
        installation, folder, [f"{STATE_ROOT}/{name}" for name in _words(installation, "StateDirectory")]
    )
    writable = managed or _inside(installation, folder, _words(installation, "ReadWritePaths"))
    if installation.unit.get("ProtectSystem") == "strict" and not writable:
        yield fail(
            "sandbox",
            f"the unit does not let the service write to {folder}",
            f'Set state_dir = "{STATE_ROOT}/tableside/{installation.config_path.stem}", '
            "moving any data there. "
            f"Or: {installation.drop_in(f'ReadWritePaths={folder}')}",
        )
    if folder.is_dir():
        paths = (folder, *folder.glob("journal.db*"), *folder.glob("lock"), *folder.glob("captures"))
        if shut := [path for path in paths if installation.account.obstacle(path, os.R_OK | os.W_OK)]:
            remedy = f"chown -R {account}: {quoted} && chmod -R u+rwX {quoted}"
            yield fail("permissions", f"{account} cannot write to {shut[0]}", remedy)
        else:
            yield ok("permissions", f"{account} may write to {folder}")
    elif not _nearest(folder).is_dir():
        yield fail("disk", f"{_nearest(folder)} is a file", "Set table.state_dir to a folder.")
    elif not managed and installation.account.obstacle(_nearest(folder), os.W_OK | os.X_OK):
        yield fail("permissions", f"{account} cannot create {folder}", f"install -d -o {account} {quoted}")


def _words(installation: Installation, setting: str) -> list[str]:
    return [word.lstrip("-+") for word in installation.unit.get(setting, "").split()]


def _inside(installation: Installation, folder: Path, tops: list[str]) -> bool:
    return any(folder.is_relative_to(installation.host.path(top).resolve()) for top in tops)


def _nearest(folder: Path) -> Path:
    return next(path for path in (folder, *folder.parents) if path.exists())


def check_disk(installation: Installation) -> Iterator[Finding]:
    table = installation.config.table
    folder = _nearest(table.state_dir.resolve())
    kind, options = _mount_of(installation, folder)
    move = "Put table.state_dir on a local disk."
    if kind in IN_MEMORY:
        yield fail("disk", f"{folder} is in memory ({kind}): a power cut would lose every balance", move)
    elif kind in NETWORKED:
        yield fail("disk", f"{folder} is on the network ({kind}), where SQLite's locks do not hold", move)
    elif "ro" in options:
        yield fail("disk", f"{folder} is mounted read-only", "Look for disk errors with `journalctl -k`.")
    elif {"nobarrier", "barrier=0"} & options:
        yield fail(
            "disk", f"{folder} is mounted without write barriers", "Take that option out of /etc/fstab."
        )

    free_mb = shutil.disk_usage(folder).free // 1_000_000
    space = f"{free_mb:,} MB are free, and no round opens below {table.min_free_mb:,}"
    remedy = "Free some space or enlarge the disk. Never delete journal.db or the files beside it."
    if free_mb < table.min_free_mb:
        yield fail("disk", space, remedy)
    elif free_mb < 2 * table.min_free_mb + installation.config.recorder.max_mb:
        yield warn("disk", space, remedy)
    else:
        yield ok("disk", space)


def _mount_of(installation: Installation, folder: Path) -> tuple[str, set[str]]:
    """The file system's type and options. Of mounts on one point, the last hides the others."""
    best: tuple[str, set[str]] = ("", set())
    depth = 0
    for line in read(installation.host.path("/proc/mounts")).splitlines():
        _, name, kind, options, *_ = line.split(" ")
        point = installation.host.path(name.replace("\\040", " "))
        if folder.is_relative_to(point) and len(point.parts) >= depth:
            best, depth = (kind, set(options.split(","))), len(point.parts)
    return best


def check_clock(installation: Installation) -> Iterator[Finding]:
    remedy = "apt-get install systemd-timesyncd && timedatectl set-ntp true"
    written = [file.stat().st_mtime for file in installation.config.table.state_dir.glob("journal.db*")]
    # A table that runs on a wrong clock gives its files wrong times too, so the records must be asked.
    with suppress(JournalError, ValueError), reading(installation.config.journal_path) as journal:
        written.append(seconds_of(clock_of(journal)["latest"]))
    behind = max(written, default=0) - time.time()
    if behind > CLOCK_SLACK_SECONDS:
        yield fail("clock", f"it is {behind / 60:,.0f} min earlier than the journal's last write", remedy)
    elif installation.host.properties("timedatectl", "show").get("NTPSynchronized") == "yes":
        yield ok("clock", "it is synchronised")
    else:
        yield warn(
            "clock", "it is not synchronised: play is safe, but records may carry the wrong time", remedy
        )
