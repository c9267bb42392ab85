"""The examples of "Test your platform", run as they are printed."""

import subprocess
import sys

from simulators.testing import SimulatedTable
from tests.support.printed_code import DOCS, code_blocks

CONFTEST, EXAMPLE_TESTS, EXAMPLE_SCRIPT = code_blocks("integrate/testing.md", "python")


def python(folder, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)


def test_the_example_tests_pass_in_a_project_of_their_own(tmp_path):
    (tmp_path / "conftest.py").write_text(CONFTEST)
    (tmp_path / "test_platform.py").write_text(EXAMPLE_TESTS)
    run = python(tmp_path, "-m", "pytest", "-q", f"--basetemp={tmp_path / 'tables'}")
    assert "4 passed" in run.stdout, run.stdout


def test_the_example_script_runs(tmp_path):
    run = python(tmp_path, "-c", EXAMPLE_SCRIPT)
    assert (run.stdout, run.stderr) == ("{'pocket': '17'}\n", "")


def test_the_reference_lists_every_method():
    text = (DOCS / "reference/simulated-table.md").read_text()
    assert [name for name in vars(SimulatedTable) if name[0] != "_" and f"`{name}" not in text] == []
