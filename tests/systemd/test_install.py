"""The installer's decisions, in a scratch root with stand-ins for pip and systemd.

`make test-system` runs it with the real ones.
"""

import fcntl
import importlib.metadata
import importlib.util
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

import pytest

spec = importlib.util.spec_from_file_location("install", Path(__file__).parents[2] / "systemd/install.py")
install = importlib.util.module_from_spec(spec)
spec.loader.exec_module(install)


class Machine:
    def __init__(self, root):
        self.root = root
        self.current = root / "opt/tableside/current"
        self.running = {}  # the release that each unit runs
        self.trouble = lambda command: None  # what a command raises
        (root / "run/systemd/system").mkdir(parents=True)

    def run(self, *command):
        command = [str(word) for word in command]
        if error := self.trouble(" ".join(command)):
            raise error
        match command:
            case ["install", *_, folder]:
                Path(folder).mkdir(exist_ok=True)
            case ["systemctl", "list-units", *patterns]:
                listed = (unit for unit in self.running if any(fnmatch(unit, each) for each in patterns))
                return "".join(f"{unit} loaded active running\n" for unit in listed)
            case ["systemctl", "restart", unit]:
                self.running[unit] = self.current.resolve()
            case ["systemctl", "stop", *units]:
                self.running = {unit: at for unit, at in self.running.items() if unit not in units}
        return ""

    def install(self, *arguments):
        install.main(list(arguments), self.root)

    def files(self):
        return {
            path: path.readlink() if path.is_symlink() else path.read_bytes()
            for path in self.root.rglob("*")
            if path.is_symlink() or path.is_file()
        }


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Installed once, with two tables and a bridge running."""
    machine = Machine(tmp_path)
    monkeypatch.setattr(install, "run", machine.run)
    monkeypatch.setattr(install.os, "sync", lambda: None)
    monkeypatch.setattr(install.os, "umask", lambda mask: None)
    monkeypatch.setattr(install.signal, "signal", lambda number, handler: None)
    machine.install()
    machine.first = machine.current.resolve()
    for unit in (
        machine.first / "system/tableside@.service",
        tmp_path / "etc/systemd/system/tableside@.service",
    ):
        unit.write_text("the first release's unit")
    for name in ("a", "b"):
        (tmp_path / f"etc/tableside/{name}.toml").write_text(name)
        (tmp_path / f"var/lib/tableside/{name}").mkdir(parents=True)
        (tmp_path / f"var/lib/tableside/{name}/journal.db").write_text("money")
        machine.running[f"tableside@{name}.service"] = machine.first
    (tmp_path / "etc/tableside-bridge/c.toml").write_text("c")
    machine.running["tableside-bridge@c.service"] = machine.first
    return machine


def test_the_check_that_a_release_loads_passes_on_this_one(tmp_path):
    printed = subprocess.check_output(
        [sys.executable, "-c", install.LOAD_EVERYTHING], cwd=tmp_path, text=True
    )
    assert printed.strip() == importlib.metadata.version("tableside")


def test_an_upgrade_moves_every_table_and_keeps_one_release_back(machine):
    machine.install()
    second = machine.current.resolve()
    machine.install()
    third = machine.current.resolve()
    assert set(machine.running.values()) == {third}
    assert set(third.parent.iterdir()) == {second, third}
    assert "Type=notify" in (machine.root / "etc/systemd/system/tableside@.service").read_text()


@pytest.mark.parametrize("error", [install.InstallError("no"), OSError(28, "full"), KeyboardInterrupt()])
@pytest.mark.parametrize(
    "step", ["venv", "pip install", "walk_packages", "sysusers", "restart tableside@b", "bridge check"]
)
def test_a_failed_or_interrupted_upgrade_leaves_everything_as_it_was(machine, step, error):
    before, errors = machine.files(), [error]
    machine.trouble = lambda command: step in command and errors and errors.pop()
    with pytest.raises(SystemExit, match=r"Nothing was changed|back in service"):
        machine.install()
    assert machine.files() == before
    assert set(machine.running.values()) == {machine.first}


def test_going_back_to_a_release_without_a_bridge_leaves_none_of_it(machine):
    del machine.running["tableside-bridge@c.service"]
    for path in machine.files():
        if path.name in ("tableside-bridge@.service", "tableside-bridge", "c.toml"):
            path.unlink()
    before, errors = machine.files(), [install.InstallError("no")]
    machine.trouble = lambda command: "restart tableside@b" in command and errors and errors.pop()
    with pytest.raises(SystemExit, match="back in service"):
        machine.install()
    assert machine.files() == before


def test_every_release_gets_the_studios_own_drivers(machine):
    (driver := machine.root / "etc/tableside/drivers/studio-1.0-py3-none-any.whl").parent.mkdir()
    driver.touch()
    commands = []
    machine.trouble = commands.append
    machine.install()
    assert any("pip install" in command and str(driver) in command for command in commands)


def test_a_table_that_does_not_come_back_is_named(machine):
    machine.trouble = lambda command: "restart tableside@a" in command and install.InstallError("no")
    with pytest.raises(SystemExit, match=r"tableside@a\.service did not start"):
        machine.install()
    assert machine.current.resolve() == machine.first


def test_a_release_that_refuses_a_stopped_tables_configuration_is_not_installed(machine):
    machine.running.clear()
    machine.trouble = lambda command: (
        "b.toml" in command and str(machine.first) not in command and install.InstallError("unknown key")
    )
    with pytest.raises(SystemExit, match="unknown key"):
        machine.install()
    assert machine.current.resolve() == machine.first


def test_a_broken_configuration_stops_an_upgrade_only_if_its_table_runs(machine):
    machine.trouble = lambda command: "b.toml" in command and install.InstallError("half edited")
    with pytest.raises(SystemExit, match="half edited"):
        machine.install()
    del machine.running["tableside@b.service"]
    machine.install()
    assert machine.current.resolve() != machine.first


def test_removal_keeps_configuration_and_data_and_can_be_repeated(machine):
    machine.running["tableside-backup@a.timer"] = machine.first
    machine.install("--remove")
    machine.install("--remove")
    assert machine.running == {}
    left = sorted(path.name for path in machine.files())
    assert left == ["a.toml", "b.toml", "c.toml", "journal.db", "journal.db", "tableside-install.lock"]


def test_refusals(machine):
    with pytest.raises(SystemExit, match="holds no wheels"):
        machine.install("--wheels", str(machine.root))
    with (machine.root / "run/tableside-install.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(SystemExit, match="Another install"):
            machine.install()
    (machine.root / "run/systemd/system").rmdir()
    with pytest.raises(SystemExit, match="systemd is not running"):
        machine.install()
