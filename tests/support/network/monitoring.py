"""Reads a table's metrics, directly or through a real Prometheus with the configuration that we ship."""

import contextlib
import json
import subprocess
from pathlib import Path

import httpx
import yaml
from prometheus_client.parser import text_string_to_metric_families

from simulators.live import free_ports, wait_until

SHIPPED = Path(__file__).parents[3] / "systemd" / "monitoring"
HTTP = httpx.Client(trust_env=False, timeout=30)


def families(table):
    return list(text_string_to_metric_families(HTTP.get(f"{table.metrics_url}/metrics").text))


def scrape(table):
    """Samples by their name without the prefix, followed by their labels' values: "faults_total silent"."""
    return {
        " ".join([sample.name.removeprefix("tableside_"), *sample.labels.values()]): sample.value
        for family in families(table)
        for sample in family.samples
    }


def wait_for_metric(table, name, value):
    return wait_until(lambda: (now := scrape(table)).get(name) == value and now, f"{name} to be {value}")


def alert_rules():
    groups = yaml.safe_load((SHIPPED / "alerts.yml").read_text())["groups"]
    return [rule for group in groups for rule in group["rules"] if "alert" in rule]


def dashboard_queries():
    return [
        target["expr"]
        for path in sorted(SHIPPED.glob("dashboard-*.json"))
        for panel in json.loads(path.read_text())["panels"]
        for target in panel["targets"]
    ]


class Prometheus:
    def __init__(self, url):
        self.url = url

    def query(self, expression):
        reply = HTTP.get(f"{self.url}/api/v1/query", params={"query": expression}).json()
        assert reply["status"] == "success", (expression, reply)
        return [series for series in reply["data"]["result"] if series["value"][1] != "NaN"]

    def queries_without_data(self, table):
        filled = [q.replace("$table", table).replace("$__rate_interval", "1m") for q in dashboard_queries()]
        return [query for query in filled if not self.query(query)]

    def firing(self):
        alerts = HTTP.get(f"{self.url}/api/v1/alerts").json()["data"]["alerts"]
        return {
            alert["labels"]["alertname"]: alert["annotations"]["summary"]
            for alert in alerts
            if alert["state"] == "firing"
        }

    def broken_rules(self):
        groups = HTTP.get(f"{self.url}/api/v1/rules").json()["data"]["groups"]
        return [rule for group in groups for rule in group["rules"] if rule["health"] != "ok"]


@contextlib.contextmanager
def prometheus(folder, targets):
    """`targets` maps a table's name to its address. Only they and the intervals differ from what we ship."""
    config = yaml.safe_load((SHIPPED / "prometheus.yml").read_text())
    config["global"]["evaluation_interval"] = "1s"
    config["rule_files"] = [str(SHIPPED / name) for name in config["rule_files"]]
    config["scrape_configs"][0] |= {
        "scrape_interval": "1s",
        "static_configs": [{"targets": [at], "labels": {"table": name}} for name, at in targets.items()],
    }
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    address = f"127.0.0.1:{free_ports(1)[0]}"
    command = [
        "prometheus",
        f"--config.file={folder}/prometheus.yml",
        f"--storage.tsdb.path={folder}/tsdb",
        f"--web.listen-address={address}",
    ]

    def ready():
        with contextlib.suppress(httpx.TransportError):
            return HTTP.get(f"http://{address}/-/ready").is_success

    with (folder / "prometheus.log").open("wb") as log, subprocess.Popen(command, stderr=log) as process:
        try:
            wait_until(ready, "Prometheus to start")
            yield Prometheus(f"http://{address}")
        finally:
            process.kill()
