"""`make test-lowest` runs this first, and then the checks of an installation."""

import tomllib
from importlib.metadata import version
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]


def test_each_dependency_is_at_its_floor():
    """A floor that cannot be installed beside the others would otherwise go untried."""
    floors, installed = {}, {}
    for needed in map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["nats"]):
        (floors[needed.name],) = (Version(each.version) for each in needed.specifier if each.operator == ">=")
        installed[needed.name] = Version(version(needed.name))
    assert installed == floors
