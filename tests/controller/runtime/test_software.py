"""The digest of the installed files, its place in the journal, and the daily check."""

import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from controller.runtime import software_watch
from controller.runtime.software import PACKAGES, Software
from controller.runtime.software_watch import SoftwareWatch
from simulators.live import wait_until
from simulators.virtual import SUPERVISOR

ROOT = Path(__file__).parents[3]


def install(folder):
    for package in PACKAGES:
        (folder / package / "__pycache__").mkdir(parents=True)
        (folder / package / "__pycache__/rules.pyc").write_text(str(folder))
        (folder / package / "rules.py").write_text("PAYS = 35")
        (folder / package / "Z.css").touch()
    return folder


def test_two_installs_have_the_digest_that_the_manuals_command_gives(tmp_path):
    one, other = (Software.installed(install(tmp_path / name)) for name in ("one", "other"))
    (command,) = re.findall(r"^find .*", (ROOT / "docs/operate/install.md").read_text(), re.MULTILINE)
    printed = subprocess.check_output(command, shell=True, cwd=tmp_path / "one", text=True)
    assert one.digest == other.digest == printed.split()[0]


def test_the_digest_covers_every_package_that_is_installed():
    listed = re.search(r"wheel]\npackages = (.*)", (ROOT / "pyproject.toml").read_text())[1]
    assert re.findall(r"\w+", listed) == list(PACKAGES)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("drivers/rules.py", lambda path: path.write_text("PAYS = 36")),
        ("drivers/rules.py", Path.unlink),
        ("controller/added.py", Path.touch),
    ],
)
def test_the_daily_check_finds_a_difference_until_it_is_gone(tmp_path, monkeypatch, name, change):
    monkeypatch.setattr(software_watch, "CHECK_SECONDS", 0.01)
    folder, told = install(tmp_path / "installed"), []
    table = SimpleNamespace(submit=lambda request: told.append(request.command.files))
    watch = SoftwareWatch(table, Software.installed(folder), folder)
    watch.check()
    assert told == []
    change(folder / name)
    watch.start()
    try:
        assert wait_until(lambda: told, "the check")[0] == [name]
        assert Software.installed(folder).digest != watch.at_start.digest
        (folder / "controller/added.py").unlink(missing_ok=True)
        (folder / "drivers/rules.py").write_text("PAYS = 35")
        wait_until(lambda: not watch.changed, "the files to be found as they were")
    finally:
        watch.stop()


def test_a_difference_is_journalled(virtual):
    table = virtual()
    table.do(software_watch.ReportChangedFiles, SUPERVISOR, files=["drivers/rules.py"])
    (notice,) = table.events_of("notice")
    assert notice["code"] == "software_changed" and "drivers/rules.py" in notice["message"]
