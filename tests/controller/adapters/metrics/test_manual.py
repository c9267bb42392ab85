"""Metric names, alerts, dashboards, codes and the manual all agree."""

import ast
import re
from pathlib import Path

import yaml

from controller.adapters.metrics import codes
from controller.games import GAMES
from drivers.wheels.cammegh import commands, messages
from tests.support.network.monitoring import SHIPPED, alert_rules, dashboard_queries

ROOT = Path(__file__).parents[4]
RUNBOOK = (ROOT / "docs/operate/runbook.md").read_text()
GOLDEN = [line.split()[0] for line in (Path(__file__).parent / "metrics.txt").read_text().splitlines()]
FAULTS = codes.FAULTS | {game.name: game.faults for game in GAMES.values()}
NOTICES = codes.NOTICES | {game.name: game.notices for game in GAMES.values()}

# These never lock a table: they say what it is waiting for.
WAITS = {
    "not_heard",
    "not_recorded",
    "connecting",
    "shuffle",
    "ball_in_flight",
    "clear_cards",
    "shoe_in_hand",
    "shoe_in_error",
}


def source_nodes():
    for folder in ("drivers", "controller/core", "controller/games", "controller/runtime"):
        for path in (ROOT / folder).rglob("*.py"):
            yield from ast.walk(ast.parse(path.read_text()))


def codes_given_to(*functions):
    return {
        node.args[0].value
        for node in source_nodes()
        if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in functions
        if node.args and isinstance(node.args[0], ast.Constant)
    }


def listed(known):
    return {code for codes in known.values() for code in codes}


def test_every_fault_in_the_source_has_its_series():
    sent = [each for each in vars(commands).values() if isinstance(each, commands.Command)]
    composed = {messages.self_test_failed(number).code for number in range(256)}
    composed |= {messages.command_ignored(command.name, 3).code for command in sent}
    assert (codes_given_to("Fault", "DeviceFault") | composed) - WAITS == listed(FAULTS)


def test_every_notice_in_the_source_has_its_series():
    assert codes_given_to("Notice", "notice", "odd_parameter") == listed(NOTICES)


def test_every_alert_has_a_runbook_entry_and_a_unit_test():
    def shipped(name):
        return yaml.safe_load((SHIPPED / name).read_text())

    entries = []
    for file in ("alerts", "bridge-alerts"):
        groups = shipped(f"{file}.yml")["groups"]
        rules = [rule for group in groups for rule in group["rules"] if "alert" in rule]
        alerts = [rule["alert"] for rule in rules]
        assert [test["name"] for test in shipped(f"{file}_test.yml")["tests"]] == alerts
        for rule in rules:
            assert rule["annotations"]["runbook"] == f"docs/operate/runbook.md#{rule['alert'].lower()}"
        entries += alerts
    assert re.findall(r"^### (Tableside\w+)$", RUNBOOK, re.MULTILINE) == entries


def test_alerts_and_dashboards_ask_only_for_metrics_that_exist():
    queries = " ".join([*dashboard_queries(), *(rule["expr"] for rule in alert_rules())])
    assert {name.removesuffix("_bucket") for name in re.findall(r"tableside_\w+", queries)} <= set(GOLDEN)
