"""`tableside record`, on a pty."""

import signal
import subprocess

import pytest

from controller.tools.replay import replay_capture
from drivers.errors import UserError
from simulators.pty_port import PtyPort
from tests.support.system.commands import BIN, tableside


@pytest.mark.parametrize("unplugged", [False, True])
def test_bytes_are_shown_as_they_come_and_kept_however_it_ends(tmp_path, unplugged):
    output = tmp_path / "shoe.jsonl"
    with PtyPort(tmp_path / "port") as pty:
        command = [BIN / "tableside", "record", "--port", pty.path, "--seconds", "100", "--output", output]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as record:
            assert "Listening" in record.stdout.readline()
            pty.write(b"4130\r")
            assert record.stdout.readline().split()[2:] == ["34", "31", "33", "30", "0d", "4130."]
            assert pty.read() == b""
            pty.unplug() if unplugged else record.send_signal(signal.SIGINT)
            assert "5 bytes" in record.stdout.read()
    assert record.returncode == unplugged
    assert replay_capture(output, driver="barcode").outcomes[0]["card"] == "KD"
    with pytest.raises(UserError, match="Give --driver"):
        replay_capture(output)


def test_it_ends_by_itself_and_spoils_no_file(tmp_path):
    options = ("record", "--port", tmp_path / "port", "--seconds", 0.1, "--output", tmp_path / "out")
    assert "Plug it in" in tableside(*options, status=1).stderr
    assert "--data-bits: should be 7 or 8" in tableside(*options, "--data-bits", 9, status=1).stderr
    with PtyPort(tmp_path / "port"):
        assert "Recorded 0 bytes" in tableside(*options).stdout
        assert "is there already" in tableside(*options, status=1).stderr
