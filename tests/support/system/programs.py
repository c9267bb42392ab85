"""The other programs that some tests drive."""

import os
import shutil

import pytest


def find_program(*names):
    """The first of these that is installed. Without one the test skips, and in CI it fails."""
    path = f"{os.environ['PATH']}:/usr/sbin"
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    if found is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"needs {names[0]}, which is not installed")
    return found
