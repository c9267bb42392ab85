"""The machines of one table: real services that share their tokens, and have a folder and a wheel each."""

import contextlib
import os
import signal

from controller.core.actors import token_digest
from simulators.live import USERS, LiveTable, wait_until
from tests.support.network.api_clients import processes_of
from tests.support.network.cables import Cables
from tests.support.system.forked import Forked

TOKENS = {role: f"the-{role}s-token-at-every-machine" for role in USERS}


class Machine(LiveTable):
    """It reaches the broker through cables of its own. `run` starts the table, and `with` only cleans up."""

    planted = None  # a function that changes the controller before it starts

    def __init__(self, folder, servers, replica="sync", game="roulette", **sections):
        self.cables = Cables(servers)
        users = [
            {"name": name, "role": role, "token_sha256": token_digest(TOKENS[role])}
            for role, name in USERS.items()
        ]
        nats = {"servers": self.cables.urls, "replicas": min(3, len(servers)), "replica": replica}
        super().__init__(folder, game, users=users, nats=nats, **sections)
        self.tokens, self.state_dir = TOKENS, self.config.table.state_dir
        self._cleanup = contextlib.ExitStack()

    def __enter__(self):
        self._cleanup.enter_context(self.cables)
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def run(self):
        super().__enter__()
        self._cleanup.push(super().__exit__)
        self._cleanup.callback(self.thaw)  # or the API's process would outlive the table's
        return self

    def start(self):
        self.process = Forked(["run", "--config", self.config_path], self.log_path, self.planted)
        wait_until(self._answers, "the controller to start")

    def begin(self, command, *arguments):
        """Starts a command, whose output goes to `COMMAND.log`."""
        (log := self.config_path.with_name(f"{command}.log")).write_text("")
        process = Forked([command, "--config", self.config_path, *arguments], log)
        self._cleanup.callback(process.wait)
        self._cleanup.callback(process.kill)
        return process

    def said(self, command):
        text = self.config_path.with_name(f"{command}.log").read_text()
        assert "Traceback" not in text, text
        return text

    def take_over(self, *arguments, status=0):
        assert self.begin("takeover", *arguments).wait() == status, self.said("takeover")
        return self.said("takeover")

    def stand_by(self):
        spare = self.begin("spare")
        wait_until(lambda: "has caught up" in self.said("spare") or spare.poll(), "the spare", 900)
        assert spare.poll() is None, self.said("spare")
        return spare

    def freeze(self):
        self._frozen = processes_of(self.process)
        for pid in self._frozen:
            os.kill(pid, signal.SIGSTOP)

    def thaw(self):
        for pid in vars(self).pop("_frozen", ()):
            os.kill(pid, signal.SIGCONT)

    def fault(self):
        return (self.view["fault"] or {}).get("code")

    def wait_for_fault(self, code):
        wait_until(lambda: self.fault() == code, f"the fault {code}")

    def health(self):
        return self.http.get(f"{self.metrics_url}/healthz").json()
