"""Every alert that counts must see what was counted before the first scrape after a start."""

import re
import subprocess

import pytest
import yaml

from tests.support.network.monitoring import SHIPPED, alert_rules, dashboard_queries

needs_promtool = pytest.mark.integration("promtool")

# Counts that are just enough for each alert.
ENOUGH = {
    "TablesideLinkFlapping": {"link_connections_total{": 5},
    "TablesideLineNoisy": {'frames_total{status="corrupt",': 11},
    "TablesideUnreadSpins": {"unread_spins_total{": 3},
    "TablesideRepeatedFaults": {'faults_total{code="silent",': 3},
    "TablesideNotice": {'notices_total{code="sensor_silent",': 1},
    "TablesideResultCorrected": {"corrections_total{": 1},
    "TablesideManualEntry": {"manual_entries_total{": 1},
    "TablesideManyNoSpins": {'no_spins_total{reason="ball_lost",': 4, 'rounds_total{status="void",': 0},
    "TablesideManyMisreads": {"misreads_total{": 4, 'cards_total{use="dealt",': 0},
    "TablesideUnshuffled": {'notices_total{code="unshuffled",': 1},
    "TablesideRecorderDropping": {"recorder_dropped_total{": 1},
    "TablesideClipMissing": {"clips_missing_total{": 1},
}
# By table, its start time at each minute. Its counters never move while they are scraped.
STARTS = {
    "first_start": "_x35 2090x40",
    "restarted": "-9000x34 2090x40",
    "restarted_with_a_slow_clock": "-9000x34 -5000x40",
    "long_running": "-9000x75",
    "long_running_but_new_to_prometheus": "_x35 -9000x40",
    "long_running_behind_a_broken_network": "-9000 stale _x33 -9000x40",
}
FIRING = 'count by (alertname, table) (ALERTS{alertstate="firing"})'


def promtool(folder, tests):
    settings = yaml.safe_load((SHIPPED / "alerts_test.yml").read_text())
    settings |= {"rule_files": [str(SHIPPED / "alerts.yml")], "tests": tests}
    (folder / "tests.yml").write_text(yaml.safe_dump(settings))
    done = subprocess.run(["promtool", "test", "rules", folder / "tests.yml"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def series(name, table, values):
    return {"series": f'tableside_{name}instance="{table}",table="{table}"}}', "values": values}


def expect(expression, minute, samples):
    found = [{"labels": labels, "value": value} for labels, value in samples.items()]
    return {"expr": expression, "eval_time": f"{minute}m", "exp_samples": found}


def around_a_start(alert, counts):
    inputs = [series("process_start_time_seconds{", table, starts) for table, starts in STARTS.items()]
    inputs += [
        series(name, table, re.sub(r"(?<![x\d])-?\d+", str(count), starts))
        for name, count in counts.items()
        for table, starts in STARTS.items()
    ]
    sick = {f'{{alertname="{alert}",table="{table}"}}': 1 for table in STARTS if "long_running" not in table}
    checks = [expect(FIRING, minute, sick if 35 <= minute <= 42 else {}) for minute in (34, 35, 42, 66)]
    return {"name": alert, "interval": "1m", "input_series": inputs, "promql_expr_test": checks}


@needs_promtool
def test_alerts_fire_for_what_came_before_the_first_scrape_and_not_for_old_counts(tmp_path):
    promtool(tmp_path, [around_a_start(alert, counts) for alert, counts in ENOUGH.items()])


@needs_promtool
def test_a_table_that_keeps_crashing_has_each_fault_counted_once(tmp_path):
    inputs = [
        series("process_start_time_seconds{", "t", "-9000x4 290x4 590x4 890x9"),
        series('faults_total{code="restart",', "t", "1x24"),
        series("link_connections_total{", "t", "1x24"),
    ]
    faults = 'sum(tableside:counted:30m{counter="tableside_faults_total"})'
    checks = [expect(faults, minute, {"{}": count}) for minute, count in ((4, 0), (5, 1), (10, 2), (20, 3))]
    checks.append(expect(FIRING, 20, {'{alertname="TablesideRepeatedFaults",table="t"}': 1}))
    promtool(tmp_path, [{"interval": "1m", "input_series": inputs, "promql_expr_test": checks}])


def test_no_alert_or_dashboard_counts_with_increase():
    queries = [*dashboard_queries(), *(rule["expr"] for rule in alert_rules())]
    assert [query for query in queries if "increase(" in query] == []
    assert ENOUGH.keys() <= {rule["alert"] for rule in alert_rules() if "tableside:counted" in rule["expr"]}
