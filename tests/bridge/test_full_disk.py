import sys

from tests.support.system.mounts import need_mounts, on_a_small_disk


def test_a_bridge_answers_503_while_its_disk_is_full_and_then_pays_what_it_missed(tmp_path):
    (disk := tmp_path / "bridge-state").mkdir()
    need_mounts(disk)
    run = on_a_small_disk(disk, sys.executable, "-m", "tests.bridge.full_disk", tmp_path)
    assert run.returncode == 0, run.stderr
