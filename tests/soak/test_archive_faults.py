"""A kill or a full disk, at any moment of archiving, loses nothing, and a second run finishes the work."""

import itertools
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter
from functools import partial

import pytest

from controller.journal.archiving import sealing
from controller.tools.data.archive import archive_rounds
from tests.support.archives import Past
from tests.support.system.mounts import need_mounts, on_a_small_disk

FORK = multiprocessing.get_context("fork")
PASTS = {"first": {}, "second": {"archived": 3}, "released": {"released": True}}
SYSTEM_CALLS = ("write", "pwrite64", "fsync", "fdatasync", "ftruncate", "rename", "unlink")
slow = pytest.mark.slow


def killed_until_it_finishes(past, folder, run, step):
    """`run(n, work)` does the work in a process that is killed at its nth moment, and returns its status."""
    endings = Counter()
    for moment in itertools.count(1, step):
        config, archives = past.copy_to(folder)
        status = run(moment, partial(archive_rounds, config, past.BEFORE_ROUND, archives))
        assert status in (0, -signal.SIGKILL)
        archived = past.check_whole(config, archives)
        past.check_that_a_second_run_finishes(config, archives)
        shutil.rmtree(folder)
        if status == 0:
            break
        endings[archived] += 1
    return endings


def in_a_child(work):
    child = FORK.Process(target=work)
    child.start()
    return child


@pytest.fixture(autouse=True)
def several_blocks(monkeypatch):
    monkeypatch.setattr(sealing, "BLOCK_BYTES", 15_000)


def at_a_write(moment, work):
    moments = itertools.count(1)

    def watch(frame, event, function):
        writes = event == "c_call" and function.__name__ in ("fsync", "write", "executemany", "pragma")
        if writes and next(moments) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    child = in_a_child(lambda: sys.setprofile(watch) or work())
    child.join()
    return child.exitcode


def test_kills(tmp_path):
    endings = killed_until_it_finishes(Past(tmp_path / "past"), tmp_path / "copy", at_a_write, 4)
    assert endings.keys() == {0, 10}


@slow
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("past", PASTS)
def test_a_kill_at_every_system_call_that_changes_a_file(tmp_path, past):
    if not shutil.which("strace") or subprocess.run(["strace", "-o", os.devnull, "true"]).returncode:
        pytest.skip("strace is missing, or may not trace")
    past, endings = Past(tmp_path / "past", **PASTS[past]), Counter()
    traced, go = os.pipe()
    for call in SYSTEM_CALLS:

        def at_that_call(moment, work, call=call):
            child = in_a_child(lambda: os.read(traced, 1) and work())
            options = ["-o", os.devnull, f"--trace={call}", f"--inject={call}:signal=KILL:when={moment}"]
            with subprocess.Popen(
                ["strace", *options, "-p", str(child.pid)], stderr=subprocess.PIPE
            ) as tracer:
                assert b"attached" in tracer.stderr.readline()
                os.write(go, b"1")
                child.join()
            return child.exitcode

        endings += killed_until_it_finishes(past, tmp_path / "copy", at_that_call, 1)
    print(f"{endings.total()} kills, by the last round that was archived then: {dict(endings)}")
    assert len(endings) == 2


@pytest.mark.timeout(3600)
@pytest.mark.parametrize(
    ("full", "step"),
    [
        ("both", 50 * 4096),
        *(
            pytest.param(full, 4096, marks=slow)
            for full in ("both", "the archives", "the journal", "a released journal")
        ),
    ],
)
def test_full_disks(tmp_path, full, step):
    (disk := tmp_path / "disk").mkdir()
    need_mounts(disk)
    run = on_a_small_disk(
        disk, sys.executable, "-m", "tests.soak.archive_faults", disk, tmp_path, full, str(step)
    )
    assert run.returncode == 0, run.stderr
    print(run.stdout)
