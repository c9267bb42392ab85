"""Plays failing and sound heads to the real decoder and monitor, and has promtool run the shipped alerts.

A spin is unread if the sensors alone name no pocket, which is stricter than a table with a dolly.
"""

import argparse
import json
import subprocess
import tempfile
from collections import defaultdict
from math import ceil
from pathlib import Path
from statistics import median

from controller.adapters.device_health import DeviceMonitor
from controller.games.roulette.events import SpinResult
from simulators.setup import write_config
from simulators.wheels.sensorhead import SENSORS, SensorheadWheel
from tests.support.devices.sensorhead import Bench
from tests.support.network.monitoring import alert_rules

NOISE = 0.005
BETTING_SECONDS = 15
SOUND_SPINS = 5  # before anything goes wrong
DECLINE_SPINS = 100  # from sound to dead, or to a whole pocket out of place
ALERTS = ("TablesideSensorFailing", "TablesideSensorOutOfPlace", "TablesideBearingDrags")


class Run:
    """One head. `series` has its metrics as they would be scraped after each spin."""

    def __init__(self, config, seed, sound_spins=SOUND_SPINS):
        self.wheel, self._bench = SensorheadWheel(seed, noise=NOISE), Bench()
        self.monitor = DeviceMonitor(config, lambda: self._tally)
        self.series = defaultdict(list)
        self.ever_named = set()
        self.spins = self.unread = 0
        for _ in range(sound_spins):
            self.spin()
        self.unread = 0

    def spin(self):
        self._bench.feed(self.wheel.advance(BETTING_SECONDS))
        truth = self.wheel.spin()
        outcomes = self._bench.feed(self.wheel.advance(truth.rests_at - self.wheel.now))
        while not outcomes and self.wheel.now < truth.over_at:
            outcomes = self._bench.feed(self.wheel.advance(4))
        self._tally = self._bench.decoder.pulses.copy()
        self.spins += 1
        self.unread += outcomes != [truth.pocket]
        for verdict in self._bench.verdicts:  # a croupier or a supervisor confirms the true pocket
            facts = {"rotations": None, "rotations_source": "counted", "evidence": verdict.evidence}
            self.monitor.take(SpinResult(round=self.spins, result={"pocket": truth.pocket}, **facts))
        for family in self.monitor.collect():
            for sample in family.samples:
                self.series[sample.name, sample.labels.get("sensor", "")].append(sample.value)
        self.ever_named |= {advice["part"] for advice in self.monitor.latest()["advice"]}

    def spins_until_named(self, parts, most):
        for count in range(1, most + 1):
            self.spin()
            if self.ever_named & set(parts):
                return count
        return most


def check_alerts(runs):
    """The shipped rules must have named, by each run's last spin, just the parts that the monitor names."""
    series, queries = [], []
    for table, run in enumerate(runs):
        series += [
            {"series": f'{name}{{table="{table}",sensor="{sensor}"}}', "values": " ".join(map(str, values))}
            for (name, sensor), values in run.series.items()
        ]
        fired = f'group by (sensor) (count_over_time(ALERTS{{table="{table}"}}[{run.spins}m]))'
        named = [{"labels": f'{{sensor="{part}"}}', "value": 1} for part in run.ever_named]
        queries.append({"expr": fired, "eval_time": f"{run.spins - 1}m", "exp_samples": named})
    test = {"interval": "1m", "input_series": series, "promql_expr_test": queries}
    rules = [rule for rule in alert_rules() if rule["alert"] in ALERTS]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rules.yml").write_text(json.dumps({"groups": [{"name": "parts", "rules": rules}]}))
        Path(folder, "test.yml").write_text(json.dumps({"rule_files": ["rules.yml"], "tests": [test]}))
        done = subprocess.run(["promtool", "test", "rules", "test.yml"], cwd=folder, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()[-3000:]


def declines(config, sensor, count):
    runs, in_time, waits = [], 0, []
    for seed in range(count):
        runs.append(run := Run(config, 1000 * SENSORS.index(sensor) + seed))
        ailment = ("wear", "dirty")[seed % 2]
        run.wheel.degrade(ailment, sensor, 1, DECLINE_SPINS)
        waits.append(run.spins_until_named([sensor], DECLINE_SPINS))
        in_time += run.unread == 0 and sensor in run.ever_named
    check_alerts(runs)
    wrong = sum(bool(run.ever_named - {sensor}) for run in runs)
    print(
        f"{sensor} declines: named before an unread spin in {in_time} of {count}, "
        f"after a median of {median(waits):.0f} spins; another part named in {wrong}"
    )
    return count - in_time <= ceil(count / 20)


def deaths(config, count):
    runs, waits = [], []
    for seed in range(count * len(SENSORS)):
        runs.append(run := Run(config, seed))
        run.wheel.blind(sensor := SENSORS[seed % len(SENSORS)])
        waits.append(run.spins_until_named([sensor], 10))
    check_alerts(runs)
    print(f"{len(runs)} dead sensors: named within {max(waits)} spins")
    return max(waits) <= 2 and all(len(run.ever_named) == 1 for run in runs)


def creeps(config, count):
    """A station's Z and P sensors move together, or one of them alone, either way."""
    runs, moved = [], []
    for seed in range(count):
        runs.append(run := Run(config, seed))
        sensors = [f"{kind}{seed % 3}" for kind in ("ZP", "Z", "P")[seed // 3 % 3]]
        for sensor in sensors:
            run.wheel.degrade("shift", sensor, (-1) ** seed, DECLINE_SPINS)
        moved.append(run.spins_until_named(sensors, DECLINE_SPINS) / DECLINE_SPINS)
        assert run.ever_named <= set(sensors), (seed, run.ever_named)
    check_alerts(runs)
    print(f"{count} creeping stations: named after {min(moved):.2f} to {max(moved):.2f} pocket")
    return max(moved) < 0.5


def sound(config, spins):
    run = Run(config, 1, sound_spins=0)
    for _ in range(spins):
        run.spin()
    check_alerts([run])
    lowest = min(min(run.series["tableside_sensor_health", sensor]) for sensor in SENSORS)
    print(
        f"{spins} sound spins: {len(run.ever_named)} parts named, lowest health {lowest}, {run.unread} unread"
    )
    return not run.ever_named


def measure(folder, runs, spins):
    """True if every target is met."""
    config = write_config(folder, "roulette")
    met = [declines(config, sensor, runs) for sensor in SENSORS]
    return all(
        [*met, deaths(config, ceil(runs / 10)), creeps(config, 9 * ceil(runs / 25)), sound(config, spins)]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--spins", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        raise SystemExit(0 if measure(Path(scratch), options.runs, options.spins) else "A target was missed.")
