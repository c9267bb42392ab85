"""The release under test. `make test-upgrade` installs each in turn, and names it in the environment."""

import os
import subprocess
from pathlib import Path

import pytest

PYTHON = os.environ.get("RELEASED_PYTHON", "")
IS_FIRST = os.environ.get("RELEASE") == "e969e2a"  # it had no baccarat, archives or bridge

NEEDS_A_RELEASE = [pytest.mark.slow, pytest.mark.skipif(not PYTHON, reason="run `make test-upgrade`")]


def released_python(*words, status=0, **options):
    """Runs the release's interpreter, in a folder where its children find no source tree."""
    command = [PYTHON, "-I", *map(str, words)]
    done = subprocess.run(command, cwd=Path(PYTHON).parent, capture_output=True, text=True, **options)
    assert done.returncode == status, done.stderr
    return done


def released_tableside(*words, status=0):
    return released_python("-m", "controller.cli.main", *words, status=status)
