"""`tableside-sim wheel`, run as a user runs it."""

import os
import subprocess
import sys

import pytest

from drivers.errors import UserError
from simulators.cli.wheel import Driver, wheel
from tests.support.devices.sensorhead import listening

COMMAND = [sys.executable, "-m", "simulators.cli.main", "wheel", "--speed", "200"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}


def test_typed_commands_reach_a_controller_as_spins_and_faults(tmp_path):
    port = tmp_path / "wheel"
    with subprocess.Popen([*COMMAND, "--manual", "--port", port], **PIPES) as sim, listening(port) as host:
        try:
            host.wait_for("connected")
            print(
                "\ufeffSpin 17\r\n\nspin 37\nnoise much\nShort-Spin\nball_out\nspin 0",
                file=sim.stdin,
                flush=True,
            )
            assert host.wait_for("0") == ["17", "too_few_rotations", "ball_lost"]
            print("unplug", file=sim.stdin, flush=True)
            host.wait_for("disconnected")
            said, _ = sim.communicate("plug\nquit\n", timeout=60)
        finally:
            sim.kill()
    assert f'port = "{port}"' in said
    assert "cannot 'spin 37': this wheel has no such pocket" in said
    assert "cannot 'noise much': give a share" in said
    assert (sim.returncode, os.path.lexists(port)) == (0, False)


@pytest.mark.parametrize("driver", ["sensorhead", "cammegh"])
def test_it_spins_by_itself_with_no_keyboard_until_it_is_stopped(tmp_path, driver):
    port = tmp_path / "wheel"
    options = ["--port", port, "--driver", driver]
    with subprocess.Popen([*COMMAND, *options], **PIPES | {"stdin": subprocess.DEVNULL}) as sim:
        try:
            landings = (row for row in sim.stdout if row.startswith("landed in"))
            assert next(landings) and next(landings)
        finally:
            sim.terminate()
            sim.communicate(timeout=60)
    assert (sim.returncode, os.path.lexists(port)) == (0, False)


@pytest.mark.parametrize(
    "options",
    [
        {"speed": 0},
        {"speed": float("nan")},
        {"pause": -1},
        {"hands": 2},
        {"stiffness": 0.03, "driver": Driver.CAMMEGH},
        {"noise": 0.1, "driver": Driver.CAMMEGH},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(UserError, match=f"--{next(iter(options))}"):
        wheel(**options)
