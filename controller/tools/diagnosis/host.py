"""This machine as /sys, /proc and systemd describe it."""

import contextlib
import ctypes.util
import os
import pwd
import subprocess
from dataclasses import dataclass
from pathlib import Path

from controller.config.neighbours import tables_in
from drivers.errors import ConfigError

CONFIG_FOLDER = Path("/etc/tableside")
COMMAND_SECONDS = 30


def read(path: Path) -> str:
    """Empty if the file is not there: devices and processes come and go while we look."""
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""


@dataclass(frozen=True)
class Process:
    pid: int
    name: str

    def __str__(self) -> str:
        return f"{self.name} (pid {self.pid})"


@dataclass(frozen=True)
class Account:
    name: str
    uid: int
    gids: frozenset[int]

    @classmethod
    def current(cls) -> "Account":
        uid, gids = os.geteuid(), frozenset({os.getegid(), *os.getgroups()})
        try:
            return cls(pwd.getpwuid(uid).pw_name, uid, gids)
        except KeyError:
            return cls(str(uid), uid, gids)

    def obstacle(self, path: Path, access: int) -> Path | None:
        """The file, or the folder above it, whose mode denies this account `access` (os.R_OK and so on)."""
        path = path.resolve()
        for step, needed in (*((folder, os.X_OK) for folder in reversed(path.parents)), (path, access)):
            if not self._may(step, needed):
                return step
        return None

    def _may(self, path: Path, access: int) -> bool:
        if self.uid == os.geteuid():
            return os.access(path, access)
        status = path.stat()
        shift = 6 if status.st_uid == self.uid else 3 if status.st_gid in self.gids else 0
        return self.uid == 0 or (status.st_mode >> shift) & access == access


class Host:
    def __init__(self, root: Path = Path("/")) -> None:
        self.root = root

    def path(self, name: str | Path) -> Path:
        return self.root / Path(name).absolute().relative_to("/")

    def name_of(self, path: Path) -> str:
        return str("/" / path.relative_to(self.root))

    def installed_configs(self) -> list[Path]:
        folder = self.path(CONFIG_FOLDER)
        if folder.exists() and not os.access(folder, os.R_OK):
            raise ConfigError(f"{folder} is closed to you: run this with sudo.")
        if configs := tables_in(folder):
            return configs
        raise ConfigError(f"{folder} holds no table: name one with --config FILE.")

    def account(self, name: str) -> Account | None:
        try:
            user = pwd.getpwnam(name)
        except KeyError:
            return None
        return Account(name, user.pw_uid, frozenset(os.getgrouplist(name, user.pw_gid)))

    def has_libusb(self) -> bool:
        return ctypes.util.find_library("usb-1.0") is not None

    def ask(self, *command: str) -> str:
        """Empty if the command is missing or fails, as it does where systemd is not running."""
        try:
            done = subprocess.run(
                command, capture_output=True, text=True, errors="replace", timeout=COMMAND_SECONDS, check=True
            )
        except (OSError, subprocess.SubprocessError):
            return ""
        return done.stdout

    def properties(self, *command: str) -> dict[str, str]:
        """The KEY=VALUE lines that a command prints. A repeated key's values are joined by spaces."""
        found: dict[str, str] = {}
        for line in self.ask(*command).splitlines():
            key, _, value = line.partition("=")
            found[key] = f"{found[key]} {value}" if key in found else value
        return found

    def processes(self) -> list[Process]:
        return [Process(int(entry.name), read(entry / "comm")) for entry in self.path("/proc").glob("[0-9]*")]

    def holders(self, path: Path) -> list[Process]:
        """Who has this file open. Only root sees other accounts' processes."""
        target = os.path.realpath(path)
        return [process for process in self.processes() if target in self._open_files(process)]

    def state_dirs_in_use(self) -> set[Path]:
        """The folders whose `lock` is open, as a running table's is. Only root sees other accounts'."""
        files = (file for process in self.processes() for file in self._open_files(process))
        return {Path(file).parent for file in files if file.endswith("/lock")}

    def _open_files(self, process: Process) -> set[str]:
        files = set()
        with contextlib.suppress(OSError):
            for descriptor in self.path(f"/proc/{process.pid}/fd").iterdir():
                with contextlib.suppress(OSError):
                    files.add(str(descriptor.readlink()))
        return files
