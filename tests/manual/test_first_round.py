"""Runs the commands of docs/start/first-round.md as they are printed, against a simulated wheel.

Paths and ports become the test's own. The test stands in for root, systemd, the editor and the screens.
"""

import contextlib
import json
import os
import re
import subprocess
from pathlib import Path

import httpx
import pytest

from simulators.live import free_ports, successful, wait_until
from simulators.wheels.sensorhead import SensorheadWheel
from simulators.wheels.server import WheelServer
from tests.support.system.commands import BIN

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/start/first-round.md").read_text()
NEED_ROOT = ("sudo apt-get install ", "sudo systemd/install.py")  # `make test-system` installs for real
SPEED = 50


def blocks(heading, language="sh"):
    (section,) = (text for text in PAGE.split("\n## ") if text.startswith(heading))
    return re.findall(rf"```{language}\n(.*?)```", section, re.DOTALL)


class Technician:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        api, metrics = free_ports(2)
        self.moved = {
            "/tmp/wheel": str(folder / "wheel"),
            "/etc/tableside": str(folder),
            "127.0.0.1:8750": f"127.0.0.1:{api}",
            "127.0.0.1:9750": f"127.0.0.1:{metrics}",
        }
        self.environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "no_proxy": "*"}
        self.tokens = {}
        self.http = stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{api}/v1", trust_env=False))

    def localise(self, text):
        return re.sub("|".join(map(re.escape, self.moved)), lambda found: self.moved[found[0]], text)

    def start(self, script, **options):
        command = ["bash", "-ec", self.localise(script.removeprefix("sudo "))]
        process = subprocess.Popen(command, cwd=self.folder, env=self.environment, text=True, **options)
        self.stack.enter_context(process)
        self.stack.callback(process.terminate)
        return process

    def run(self, script):
        process = self.start(script, stdout=subprocess.PIPE)
        printed = process.communicate()[0]
        assert process.returncode == 0, f"{script}\n{printed}"
        if user := re.search(r"add-user (\S+)", script):
            self.tokens[user[1]] = printed.strip()
        return printed

    def serve(self, command, config):
        config.write_text(self.localise(config.read_text()))
        service = self.start(f"exec {command}")

        def ready():
            assert service.poll() is None
            with contextlib.suppress(httpx.TransportError):
                return self.view()["device"]["ready"]

        wait_until(ready, "the table and its wheel")

    def ask(self, user, method, path, **body):
        headers = {"Authorization": f"Bearer {self.tokens[user]}"}
        return successful(self.http.request(method, path, headers=headers, json=body or None))

    def view(self):
        return self.ask("pit-1", "GET", "table")

    def play_a_round(self, spin_17):
        before, after = blocks("7.")
        define_call = before.splitlines()[0]
        self.environment["TOKEN"] = self.tokens["platform-1"]
        self.ask("pit-1", "POST", "table/open", id="open")
        wait_until(lambda: self.view()["phase"] == "betting", "betting")
        assert '"accepted"' in self.run(before)
        spin_17()
        wait_until(lambda: self.view()["phase"] == "confirming", "the ball to rest")
        self.ask("croupier-1", "POST", "table/dolly", id="dolly", round=1, pocket="17")
        wait_until(lambda: self.ask("pit-1", "GET", "rounds/1")["status"] == "settled", "the payout")
        bet, cash_out = (json.loads(self.run(f"{define_call}\n{line}")) for line in after.splitlines())
        assert (bet["payout"], cash_out["amount"]) == (3600, 4500)


@pytest.fixture
def technician(tmp_path):
    with contextlib.ExitStack() as stack:
        yield Technician(tmp_path, stack)


@pytest.mark.integration("curl")
def test_the_numbered_steps_end_in_a_paid_bet(technician, tmp_path):
    config = tmp_path / "roulette-1.toml"
    wheel = SensorheadWheel(1, misplaced={"Z1": 1.5, "P0": -2})  # unreadable until it is calibrated
    wheel.place("17")
    server = technician.stack.enter_context(WheelServer(wheel, tmp_path / "wheel", SPEED))

    for line in "".join(block for step in range(1, 7) for block in blocks(f"{step}.")).splitlines():
        if line.startswith(NEED_ROOT):
            continue
        if line == "sudoedit /etc/tableside/roulette-1.toml":
            (untimed,) = blocks("3.", "toml")
            text = config.read_text().replace("/dev/ttyACM0", str(server.path))
            config.write_text(text.replace("[table]\n", f"[table]\n{untimed}"))
        elif line == "sudo systemctl enable --now tableside@roulette-1":
            unit = (ROOT / "systemd/tableside@.service").read_text()
            (command,) = re.findall(r"^ExecStart=\S*/(tableside .*)", unit, re.MULTILINE)
            technician.serve(command.replace("%i", "roulette-1"), config)
        else:
            assert line.startswith("sudo tableside ")
            printed = technician.run(line)
            if " calibrate " in line:
                config.write_text(config.read_text() + printed)

    technician.play_a_round(lambda: server.spin("17"))
    (verify,) = blocks("8.")
    technician.run(verify)


@pytest.mark.integration("curl")
def test_the_practice_table_pays_a_bet(technician, tmp_path):
    simulate, set_up = blocks("Practise")
    wheel = technician.start(f"exec {simulate.strip()} --speed {SPEED}", stdin=subprocess.PIPE)
    *preparation, run = set_up.splitlines()
    for line in preparation:
        technician.run(line)
    technician.serve(run, tmp_path / "practice.toml")
    technician.play_a_round(lambda: print("spin 17", file=wheel.stdin, flush=True))
