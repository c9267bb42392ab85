"""No command may drop a repeated option in silence."""

import subprocess
import sys
from pathlib import Path

import pytest

from controller.cli import main
from tests.support.system.commands import tableside


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("tableside", "remove-user ben --config a.toml -c b.toml"),
        ("tableside", "add-user ben --role=viewer --config a.toml --role supervisor"),
        ("tableside-bridge", "waiting --config a.toml --config b.toml"),
        ("tableside-sim", "soak --seed 1 --seed 2"),
    ],
)
def test_a_repeated_option_is_refused(program, words):
    assert "more than once" in tableside(*words.split(), status=2, program=program).stderr


def test_a_value_that_looks_like_an_option_and_an_option_for_several_values_pass(tmp_path):
    config = tmp_path / "missing.toml"
    for words in ("reload --reason --reason", "verify --archive a --archive b"):
        assert "missing.toml" in tableside(*words.split(), "-c", config, status=78).stderr


def test_the_installer_refuses_two_folders_of_wheels(tmp_path):
    installer = Path(main.__file__).parents[2] / "systemd/install.py"
    words = ["--wheels", tmp_path / "a", "--wheels", tmp_path / "b"]
    done = subprocess.run([sys.executable, installer, *words], capture_output=True, text=True, check=False)
    assert (done.returncode, "more than once" in done.stderr) == (2, True)
