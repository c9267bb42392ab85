import sys

import pytest

from tests.soak.full_disk import SCENARIOS
from tests.support.system.mounts import need_mounts, on_a_small_disk

QUICK = "under_a_spin"


@pytest.mark.parametrize(
    "scenario", [name if name == QUICK else pytest.param(name, marks=pytest.mark.slow) for name in SCENARIOS]
)
def test_a_full_disk_says_so_and_loses_nothing(tmp_path, scenario):
    disk = tmp_path / "state"
    disk.mkdir()
    need_mounts(disk)
    run = on_a_small_disk(disk, sys.executable, "-m", "tests.soak.full_disk", scenario, tmp_path)
    assert run.returncode == 0, f"{run.stderr}\n{(tmp_path / 'controller.log').read_text()}"
