#!/usr/bin/python3
"""Installs or upgrades tableside from this checkout, or removes it. Configuration and data are kept."""

# Each install is a new release: a virtual environment with its own copy of the system files. Nothing in
# use changes until the release is complete, and going back is activating the release before it.

import argparse
import contextlib
import fcntl
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
# Each is a command, a unit, an account, and a folder in /etc and in /var/lib.
SERVICES = ("tableside", "tableside-bridge")
COMMANDS = (*SERVICES, "tableside-sim")
NIGHTLY = ("tableside-backup", "tableside-verify")  # each is a unit and its timer
LASTING = (*SERVICES, "tableside-spare")  # the units that an upgrade restarts
UNITS = (
    *(f"{name}@.service" for name in (*LASTING, *NIGHTLY, "tableside-video")),
    *(f"{name}@.timer" for name in NIGHTLY),
)
SYSTEM_FILES = {
    **{unit: f"etc/systemd/system/{unit}" for unit in UNITS},
    "tableside.sysusers": "etc/sysusers.d/tableside.conf",
    "70-tableside.rules": "etc/udev/rules.d/70-tableside.rules",
}
INTERRUPTS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

# Proves that the release loads, and writes the bytecode that the sandboxed service cannot.
LOAD_EVERYTHING = """
import importlib.metadata, pkgutil, controller
for module in pkgutil.walk_packages(controller.__path__, "controller."):
    importlib.import_module(module.name)
print(importlib.metadata.version("tableside"))
"""


class InstallError(Exception):
    pass


def say(text: str) -> None:
    with contextlib.suppress(OSError):  # a dropped SSH session must not stop a rollback
        print(text, flush=True)


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", cwd="/")
    if done.returncode:
        name = " ".join(str(word) for word in command if "\n" not in str(word))
        output = (done.stdout + done.stderr).strip()[-2000:]
        killed = f" ({signal.strsignal(-done.returncode)})" if done.returncode < 0 else ""
        raise InstallError(f"`{name}` failed{killed}:\n{output}")
    return done.stdout


def replace_link(link: Path, target: Path) -> None:
    link.parent.mkdir(parents=True, exist_ok=True)
    draft = link.with_name(f".{link.name}.new")
    draft.unlink(missing_ok=True)
    draft.symlink_to(target)
    draft.replace(link)


def replace_file(path: Path, source: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    with draft.open("wb") as file:
        file.write(source.read_bytes())
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


class Installation:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.home = root / "opt/tableside"
        self.current = self.home / "current"
        self.releases = self.home / "releases"

    def configs(self, service: str) -> list[Path]:
        return sorted((self.root / "etc" / service).glob("*.toml"))

    def install(self, wheels: Path | None) -> None:
        previous = self.current.resolve() if self.current.exists() else None
        self.releases.mkdir(parents=True, exist_ok=True)
        release = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=self.releases))
        try:
            version = self.build(release, wheels)
            if previous:
                for service in SERVICES:
                    self.check_configs(service, release, previous)
        except (InstallError, OSError, KeyboardInterrupt) as error:
            shutil.rmtree(release)
            raise InstallError(f"{str(error) or 'Interrupted.'}\nNothing was changed.") from None
        self.switch(release, previous)
        for old in set(self.releases.iterdir()) - {release, previous}:
            shutil.rmtree(old)
        say(f"Installed tableside {version} in {release}.")
        if not self.configs("tableside"):
            say("Next: `tableside devices`, then `tableside init --config /etc/tableside/NAME.toml`.")

    def build(self, release: Path, wheels: Path | None) -> str:
        """Returns its version."""
        say(f"Building {release}")
        release.chmod(0o755)
        try:
            run(sys.executable, "-m", "venv", release)
        except InstallError as error:
            raise InstallError(f"{error}\nOn Debian: apt-get install python3-venv") from None
        python = release / "bin/python"
        source = ["--no-index", "--find-links", str(wheels)] if wheels else []
        pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
        drivers = sorted(self.root.glob("etc/tableside/drivers/*.whl"))
        run(python, *pip, *source, *drivers, "-r", CHECKOUT / "systemd/requirements.txt", CHECKOUT)
        (release / "system").mkdir()
        for name in SYSTEM_FILES:
            shutil.copyfile(CHECKOUT / "systemd" / name, release / "system" / name)
        return run(python, "-c", LOAD_EVERYTHING).strip()

    def check_configs(self, service: str, release: Path, previous: Path) -> None:
        """Stopped tables count too, or they would fail at the next boot. One already broken does not."""
        for config in self.configs(service):
            try:
                run(release / "bin" / service, "check", "--config", config)
            except InstallError as refusal:
                try:
                    run(previous / "bin" / service, "check", "--config", config)
                except (InstallError, FileNotFoundError):
                    if f"{service}@{config.stem}.service" not in self.running_units():
                        say(f"{config} was invalid before this upgrade, and still is.")
                        continue
                raise refusal

    def switch(self, release: Path, previous: Path | None) -> None:
        """Tables and bridges restart one at a time, so a bad release stops at the first."""
        restarted = []
        try:
            self.activate(release)
            for unit in self.running_units():
                say(f"Restarting {unit}; a round with closed bets finishes first.")
                restarted.append(unit)
                run("systemctl", "restart", unit)
        except (InstallError, OSError, KeyboardInterrupt) as error:
            cause = str(error) or "Interrupted."
            if previous is None:
                raise InstallError(f"{cause}\nCorrect that and run this again.") from None
            for interrupt in INTERRUPTS:
                signal.signal(interrupt, signal.SIG_IGN)
            say(f"{cause}\nGoing back to {previous}")
            self.go_back(previous, restarted)
            shutil.rmtree(release)
            raise InstallError("The upgrade failed. The release before it is back in service.") from None

    def go_back(self, previous: Path, units: list[str]) -> None:
        self.activate(previous)
        down = []
        for unit in units:
            try:
                run("systemctl", "restart", unit)
            except InstallError:
                down.append(unit)
        if down:
            raise InstallError(
                f"The release before is back, but {', '.join(down)} did not start: run `tableside doctor`."
            )

    def activate(self, release: Path) -> None:
        os.sync()  # after a power cut, `current` must not name a release that is half on disk
        for name, path in SYSTEM_FILES.items():
            if (release / "system" / name).exists():
                replace_file(self.root / path, release / "system" / name)
            else:  # going back to a release from before it
                (self.root / path).unlink(missing_ok=True)
        run("systemd-sysusers", self.root / SYSTEM_FILES["tableside.sysusers"])
        replace_link(self.current, release)
        for command in COMMANDS:
            replace_link(self.root / "usr/local/bin" / command, self.current / "bin" / command)
        for service in SERVICES:
            if (release / f"system/{service}@.service").exists():
                # Setgid, so that the service can read the files that root makes here.
                run("install", "-d", "-m", "2750", "-g", service, self.root / "etc" / service)
            else:
                (self.root / "usr/local/bin" / service).unlink()
        os.sync()
        self.reload()

    def reload(self) -> None:
        run("systemctl", "daemon-reload")
        try:
            run("udevadm", "control", "--reload")
            run("udevadm", "trigger", "--settle", "--subsystem-match=usb", "--subsystem-match=tty")
        except (InstallError, FileNotFoundError):
            say("udev is not running here: its rules will apply once it is.")

    def running_units(self) -> list[str]:
        """Not those that are failing already: they say nothing about a new release."""
        return self.units("--state=active", [f"{service}@*.service" for service in LASTING])

    def units(self, which: str, patterns: list[str]) -> list[str]:
        listing = run("systemctl", "list-units", "--plain", "--no-legend", which, *patterns)
        return [line.split()[0] for line in listing.splitlines()]

    def remove(self) -> None:
        patterns = [unit.replace("@", "@*") for unit in UNITS]
        wanted = (f"etc/systemd/system/*.wants/{pattern}" for pattern in patterns)
        enabled = [link.name for pattern in wanted for link in self.root.glob(pattern)]
        if units := self.units("--all", patterns):
            say(f"Stopping {', '.join(units)}; a round with closed bets finishes first.")
            run("systemctl", "stop", *units)
        if enabled:
            run("systemctl", "disable", *enabled)
        for path in (*SYSTEM_FILES.values(), *(f"usr/local/bin/{command}" for command in COMMANDS)):
            (self.root / path).unlink(missing_ok=True)
        self.current.unlink(missing_ok=True)
        if self.releases.exists():
            shutil.rmtree(self.releases)
        with contextlib.suppress(OSError):  # it stays if someone keeps files of their own there
            self.home.rmdir()
        self.reload()
        kept = [self.root / top / service for top in ("etc", "var/lib") for service in SERVICES]
        kept.append(self.root / "var/lib/tableside-backups")
        say(f"Removed. Kept: the accounts, and {', '.join(str(path) for path in kept if path.exists())}.")


def check_host(root: Path, wheels: Path | None) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs on whatever Python the host has
        raise InstallError("tableside needs Python 3.11 or later, as in Debian 12.")
    if not os.access(root, os.W_OK):
        raise InstallError("This changes the system: run it with sudo.")
    if not (root / "run/systemd/system").is_dir():
        raise InstallError("systemd is not running here. Without it, use `tableside run --config FILE`.")
    if wheels and not any(wheels.glob("*.whl")):
        raise InstallError(f"{wheels} holds no wheels: docs/operate/install.md says how to build them.")


def main(arguments: list[str], root: Path = Path("/")) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--wheels", type=Path, action="append", metavar="DIR", help="take packages from DIR, with no network"
    )
    choice.add_argument("--remove", action="store_true", help="stop every service and remove the program")
    options = parser.parse_args(arguments)
    if options.wheels and len(options.wheels) > 1:
        parser.error("--wheels is given more than once. Put all the wheels in one folder.")
    wheels = options.wheels and options.wheels[0].resolve()
    os.umask(0o022)  # the service's account must be able to read the release
    for interrupt in INTERRUPTS:
        signal.signal(interrupt, signal.default_int_handler)
    try:
        check_host(root, wheels)
        with (root / "run/tableside-install.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InstallError("Another install is running: wait for it.") from None
            if options.remove:
                Installation(root).remove()
            else:
                Installation(root).install(wheels)
    except (InstallError, OSError) as error:
        sys.exit(f"install: {error}")
    except KeyboardInterrupt:
        sys.exit("install: Interrupted. Run it again to finish.")


if __name__ == "__main__":
    main(sys.argv[1:])
