import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.soak.full_disk import SCENARIOS

ROOT = Path(__file__).parents[2]
QUICK = "under_a_spin"


def on_a_small_disk(folder, *command):
    """The mount is in a namespace of the command's own, and goes when it ends."""
    script = 'mount -t tmpfs -o size=16m tmpfs "$0" && exec "$@"'
    line = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder, *command]
    return subprocess.run(line, cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize(
    "scenario", [name if name == QUICK else pytest.param(name, marks=pytest.mark.slow) for name in SCENARIOS]
)
def test_a_full_disk_says_so_and_loses_nothing(tmp_path, scenario):
    disk = tmp_path / "state"
    disk.mkdir()
    if not shutil.which("unshare") or on_a_small_disk(disk, "true").returncode:
        pytest.skip("this account may not mount a tmpfs in a namespace of its own")
    run = on_a_small_disk(disk, sys.executable, "-m", "tests.soak.full_disk", scenario, tmp_path)
    assert run.returncode == 0, f"{run.stderr}\n{(tmp_path / 'controller.log').read_text()}"
