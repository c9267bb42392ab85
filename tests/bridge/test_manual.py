"""The pages about the bridge, held to the code."""

import contextlib
import os
import re
import signal
import subprocess

import pytest
import yaml

from controller.bridge.money import payments, placing, reconcile
from controller.bridge.peers import wallet
from controller.bridge.settings import BridgeConfig
from controller.cli import bridge as cli
from simulators.live import free_ports
from tests.support.network.monitoring import SHIPPED
from tests.support.system.commands import BIN
from tests.test_manual import missing, page


def blocks(text, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


@pytest.mark.integration("curl")
def test_the_integrators_page_ends_in_a_settled_bet(tmp_path):
    text = page("wallet.md")
    for usual, free in zip((8750, 8760, 8770, 9750, 9760), free_ports(5), strict=True):
        text = re.sub(rf"\b{usual}\b", str(free), text)
    (tmp_path / "wallet.py").write_text(blocks(text, "python"))
    settings = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "no_proxy": "*"}
    with (tmp_path / "printed").open("w") as printed:
        command = ["bash", "-ec", blocks(text, "sh")]
        shell = subprocess.Popen(command, cwd=tmp_path, env=settings, stdout=printed, process_group=0)
    try:
        assert shell.wait() == 0
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    assert (tmp_path / "printed").read_text().endswith(blocks(text, "text"))


def test_every_command_key_reason_and_alert_is_explained():
    keys = [key for section in BridgeConfig.model_fields.values() for key in section.annotation.model_fields]
    reasons = [payments.BEHIND, payments.NOT_DEBITED, payments.RESTORED, payments.FORGOTTEN]
    reasons += [why.reason for why in vars(placing).values() if isinstance(why, placing.RefusalReason)]
    rules = yaml.safe_load((SHIPPED / "bridge-alerts.yml").read_text())["groups"][0]["rules"]
    alerts = [rule["alert"] for rule in rules]
    assert missing([*cli.COMMANDS, *keys, *reasons, *reconcile.PROBLEMS, *alerts], page("bridge.md")) == []
    assert (
        missing([*wallet.Transaction.__struct_fields__, *wallet.REFUSALS], page("wallet-protocol.md")) == []
    )
    tested = yaml.safe_load((SHIPPED / "bridge-alerts_test.yml").read_text())["tests"]
    assert [test["name"] for test in tested] == alerts
