"""The code and commands of "Play from your own wallet", run as they are printed."""

import contextlib
import os
import re
import signal
import subprocess

import pytest

from controller.bridge.peers import wallet
from simulators.live import free_ports
from tests.support.printed_code import DOCS, code_blocks
from tests.support.system.commands import BIN

PAGE = "integrate/wallet.md"


@pytest.mark.integration("curl")
def test_the_steps_end_in_a_settled_bet(tmp_path):
    ports = dict(zip(("8750", "8760", "8770", "9750", "9760"), map(str, free_ports(5)), strict=True))

    def on_free_ports(language):
        return re.sub("|".join(ports), lambda port: ports[port[0]], "".join(code_blocks(PAGE, language)))

    (tmp_path / "wallet.py").write_text(on_free_ports("python"))
    settings = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "no_proxy": "*"}
    with (tmp_path / "printed").open("w") as printed:
        command = ["bash", "-ec", on_free_ports("sh")]
        shell = subprocess.Popen(command, cwd=tmp_path, env=settings, stdout=printed, process_group=0)
    try:
        assert shell.wait() == 0
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    assert (tmp_path / "printed").read_text().endswith(code_blocks(PAGE, "text")[0])
    assert "as the table red-dog-1" in (tmp_path / "verdicts").read_text()


def test_the_protocol_lists_every_field_and_refusal():
    text = (DOCS / "reference/wallet-protocol.md").read_text()
    names = [*wallet.Transaction.__struct_fields__, *wallet.REFUSALS]
    assert [name for name in names if f"`{name}`" not in text] == []
