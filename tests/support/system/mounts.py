"""Runs a command on disks that are really small or read-only. Its mounts are its own, and end with it."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


def after_mounting(script, folder, *command):
    """The script knows the folder as $0."""
    line = ["unshare", "--map-root-user", "--mount", "sh", "-c", f'{script} && exec "$@"', folder, *command]
    return subprocess.run(line, cwd=ROOT, capture_output=True, text=True)


def on_a_small_disk(folder, *command):
    return after_mounting('mount -t tmpfs -o size=16m tmpfs "$0"', folder, *command)


def on_a_read_only_disk(folder, *command):
    return after_mounting('mount --bind -o ro "$0" "$0"', folder, *command)


def need_mounts(folder):
    if not shutil.which("unshare") or on_a_small_disk(folder, "true").returncode:
        pytest.skip("this account may not mount a tmpfs in a namespace of its own")
