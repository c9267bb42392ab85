"""One table, moved from machine to machine while it is played, against three nats-servers."""

import contextlib
import json
import shutil
import time
from collections import Counter
from random import Random

from controller.journal.reader import reading
from simulators.live import new_id, wait_until
from tests.failover.clients import Clients
from tests.failover.judge import objections
from tests.support.network.machines import Machine
from tests.support.network.nats import ask, cluster

STREAM = "TABLESIDE_REPLICA_roulette-1"
MISHAPS = ("killed", "frozen", "cut off", "answers cut off", "healthy")
SECTIONS = {
    "table": {"betting_seconds": 3600, "result_seconds": 0},
    "limits": {"inside_max": 10**6, "outside_max": 10**6},
    "roulette": {"zero_rule": "lose"},
}


class Drill:
    def __init__(self, folder, seed=0, planted=None):
        self._folder, self._planted, self._random = folder, planted, Random(seed)
        self.clients, self.counts = Clients(seed), Counter()
        self._stack = contextlib.ExitStack()

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            self._stack = stack
            self._nodes = stack.enter_context(cluster(self._folder))
            self._urls = [node.url for node in self._nodes.values()]
            self.clients.machines.append(self._new_machine().run())
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _new_machine(self):
        number = len(self.clients.machines)
        machine = Machine(self._folder / f"machine-{number}", self._urls, seed=number, **SECTIONS)
        machine.planted = self._planted
        return self._stack.enter_context(machine)

    def run(self, plan):
        """Each step names a mishap, whether the spare is warm, and whether the stream's leader dies too."""
        with self.clients:
            for step in plan:
                self._fail_over(*step)
            self._wait_for_play()
            wait_until(lambda: self.clients.transfers or self.clients.problems, "a transfer")
        last = self.clients.machines[-1]
        assert last.terminate() == 0
        for name in ("answers", "events", "transfers"):
            self.counts[name] = len(getattr(self.clients, name))
        return list(objections(self.clients, last.config.journal_path))

    def _wait_for_play(self):
        clients, number = self.clients, len(self.clients.machines) - 1
        wait_until(lambda: clients.bets_taken[number] or clients.problems, f"a bet at machine {number}", 120)

    def _fail_over(self, mishap, warm, leader_dies):
        number, old, new = len(self.clients.machines) - 1, self.clients.machines[-1], self._new_machine()
        spare = new.stand_by() if warm else None
        self._wait_for_play()
        time.sleep(self._random.uniform(0, 1.5))  # any moment of a round
        leader = self._leader() if leader_dies else None
        if leader:
            leader.kill()
            time.sleep(self._random.uniform(0, 0.3))
        self._strike(old, mishap)
        new.take_over("--reason", mishap)
        assert spare is None or spare.wait() == 0
        if leader:
            leader.start()
        self.clients.machines.append(new.run())
        if mishap != "killed":
            self._bring_back(old, number, new)
        old.__exit__()
        shutil.rmtree(old.state_dir, ignore_errors=True)
        if leader:
            wait_until(self._all_current, "the stream's three copies", 120)
        self.counts.update([mishap, "warm" if warm else "cold", *["leader killed"] * leader_dies])

    def _strike(self, machine, mishap):
        match mishap:
            case "killed":
                machine.kill()
                shutil.rmtree(machine.state_dir)
            case "frozen":
                machine.freeze()
            case "cut off":
                machine.cables.cut()
            case "answers cut off":
                machine.cables.cut_answers()

    def _bring_back(self, old, number, new):
        """A client that has missed the move asks the old machine for money, before and after it learns."""

        def buy_in():
            body = {"id": new_id(), "player": "late", "amount": 1}
            if self.clients.ask(number, "platform", "buy-ins", body):
                self.clients.problems.append(f"two machines: machine {number} answered after the takeover")

        old.thaw()
        buy_in()
        old.cables.mend()
        buy_in()
        old.wait_for_fault("taken_over")
        buy_in()
        listing = old.state_dir / "unreplicated.jsonl"
        wait_until(listing.exists, "the list of unreplicated records")
        listed = [json.loads(line)["hash"] for line in listing.read_text().splitlines()]
        with reading(old.config.journal_path) as ours, reading(new.config.journal_path) as theirs:
            hashes = "SELECT hash FROM events ORDER BY seq"
            shared = set(theirs.db.execute(hashes))
            assert listed == [row[0] for row in ours.db.execute(hashes) if row not in shared]
        self.counts["records listed as unreplicated"] += len(listed)

    def _cluster(self):
        return ask(self._urls, lambda jetstream: jetstream.stream_info(STREAM)).cluster

    def _leader(self):
        return self._nodes[wait_until(lambda: self._cluster().leader, "a leader")]

    def _all_current(self):
        return [bool(peer.current and not peer.offline) for peer in self._cluster().replicas or ()] == [
            True
        ] * 2
