"""The pages about the bridge, held to the code."""

import yaml

from controller.bridge.money import payments, placing, reconcile
from controller.bridge.settings import BridgeConfig
from controller.cli import bridge as cli
from tests.support.network.monitoring import SHIPPED
from tests.test_manual import missing, page


def test_every_command_key_reason_and_alert_is_explained():
    keys = [key for section in BridgeConfig.model_fields.values() for key in section.annotation.model_fields]
    reasons = [payments.BEHIND, payments.NOT_DEBITED, payments.RESTORED, payments.FORGOTTEN]
    reasons += [why.reason for why in vars(placing).values() if isinstance(why, placing.RefusalReason)]
    rules = yaml.safe_load((SHIPPED / "bridge-alerts.yml").read_text())["groups"][0]["rules"]
    alerts = [rule["alert"] for rule in rules]
    assert missing([*cli.COMMANDS, *keys, *reasons, *reconcile.PROBLEMS, *alerts], page("bridge.md")) == []
    tested = yaml.safe_load((SHIPPED / "bridge-alerts_test.yml").read_text())["tests"]
    assert [test["name"] for test in tested] == alerts
