"""`tableside-sim play`, read by the real serial link."""

import subprocess
import sys

import pytest

from drivers.errors import UserError
from simulators.cli.play import play
from tests.support.devices.cammegh import game, write_capture
from tests.support.devices.links import watching


def test_every_read_arrives_and_a_recorded_unplug_happens_again(tmp_path):
    first, second = game(1, "", "17"), game(2, "17", "4")
    reads = [*first, {"tx": "2a52"}, {"event": "disconnected"}, 30, {"event": "connected"}, *second]
    capture, port = write_capture(tmp_path / "capture.jsonl", reads), tmp_path / "port"
    command = [sys.executable, "-m", "simulators.cli.main", "play", capture, "--port", port, "--speed", "100"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as player:
        try:
            assert player.stdout.readline() == 'driver = "cammegh"\n'
            with watching(port) as watched:
                watched.until(lambda: watched.data == b"".join(first + second))
                assert watched.connections == 2
                assert player.wait(60) == 0
        finally:
            player.terminate()
    assert not port.is_symlink()


def test_what_cannot_be_played_is_refused(tmp_path):
    with pytest.raises(UserError, match="USB reports"):
        play(write_capture(tmp_path / "usb.jsonl", [], "hid_keyboard"))
    with pytest.raises(UserError, match="--speed must be"):
        play(write_capture(tmp_path / "wheel.jsonl", []), speed=0)
