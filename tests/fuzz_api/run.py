"""Runs schemathesis as each role against a real table in play, then verifies the table's journal.

python -m tests.fuzz_api.run SCHEMATHESIS SECONDS FOLDER

Requests come from the table's own OpenAPI document, with real rounds, players and bets mixed in. The run
fails on a server error, a reply that breaks the document or takes 20 s, bad input that is accepted, or a
traceback in the log. The event stream never ends, so it is left to the ordinary tests.
"""

import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from simulators.live import LiveTable, new_id
from simulators.shoes.deck import Shoe
from tests.support.network.api_clients import peak_mb

SHARES = {"platform": 0.25, "supervisor": 0.3, "player": 0.2, "croupier": 0.15, "viewer": 0.1}
TIMINGS = {"betting_seconds": 1.5, "decision_seconds": 1, "result_seconds": 0.2, "resume": "auto"}
GAMES = {
    "roulette": {"roulette": {"zero_rule": "en_prison", "dolly": "croupier"}},
    "red_dog": {"red_dog": {"decks": 2, "shuffle": "cut_card"}},
    "baccarat": {"baccarat": {"decks": 2, "commission": "ez"}},
}
WAGERS = {"roulette": ["red", "17", "odd"], "red_dog": ["ante"], "baccarat": ["banker", "tie", "dragon-7"]}
RESULTS = [
    None,
    {"pocket": "0"},
    {"pocket": "18"},
    {"cards": ["2S", "TH", "5D"]},
    {"cards": ["9S", "2H", "KD", "3C"]},
]
PLAYER = "ann"
OPTIONS = (
    *("--checks", "all"),
    # The table may refuse a well-formed request, such as for a pocket that its wheel lacks.
    # A withdrawn bet stays readable, and an address that keeps failing to sign in gets 429.
    *("--exclude-checks", "positive_data_acceptance,use_after_free,ignored_auth"),
    *("--phases", "coverage,fuzzing", "--max-examples", "25", "--continue-on-failure"),
    *("--max-redirects", "0", "--request-timeout", "20", "--suppress-health-check", "all"),
    *("--generation-database", "none", "--no-color"),
)


class Staff:
    """Keeps the game going whatever the fuzzer does to it, and notes what is real now for hooks.py."""

    def __init__(self, table, game, folder):
        self.id_prefix = ""
        self.faults = set()
        self._table, self._hints = table, folder / "hints.json"
        self._chance, self._deck = random.Random(0), Shoe(seed=0)
        self._wagers = WAGERS[game]
        self._bet_in, self._bet, self._ball_free_at = 0, "none", 0.0
        self.note_hints(table.view)

    def work(self, stopping):
        while not stopping.wait(0.15):
            view = self._table.view
            self.note_hints(view)
            try:
                self._act(view)
            except httpx.HTTPStatusError as error:
                if error.response.status_code != httpx.codes.CONFLICT:  # the fuzzer got there first
                    raise

    def note_hints(self, view):
        hints = {
            "round": [view["round"]],
            "n": list(range(max(1, view["round"] - 3), view["round"] + 2)),
            "player": [PLAYER],
            "bet": [self._bet],
            "on": self._wagers,
            "stake": [500, 501],
            "pocket": ["0", "17"],
            "card": ["2S", "KH", "7D"],
            "result": RESULTS,
            "id_prefix": self.id_prefix,
        }
        draft = self._hints.with_suffix(".new")
        draft.write_text(json.dumps(hints))
        draft.replace(self._hints)

    def _call(self, name, view, **fields):
        self._table.post("supervisor", f"/v1/table/{name}", id=new_id(), round=view["round"], **fields)

    def _act(self, view):
        table, phase = self._table, view["phase"]
        if phase == "fault":
            self.faults.add(view["fault"]["code"])
            table.post("supervisor", "/v1/table/resume")
        elif phase == "closed":
            table.post("supervisor", "/v1/table/open")
        elif phase == "betting" and self._bet_in != view["round"]:
            self._bet_in, self._bet = view["round"], self.id_prefix + new_id()
            table.request(
                "platform", "POST", "/v1/buy-ins", json={"id": new_id(), "player": PLAYER, "amount": 9000}
            )
            table.bet(PLAYER, self._wagers[0], 501, id=self._bet)
        elif view.get("disputed") and not table.config.wheel:
            self._call("void", view, reason="the cards differ")
        elif view.get("clear_due"):
            self._call("clear", view)
        elif phase == "confirming" and not table.config.wheel:
            self._call("confirm", view, cards=view["cards"])
        elif phase == "confirming":  # a pocket that differs opens a dispute, which the next call settles
            self._call("dolly", view, pocket=view["reading"] or "0", reason="seen")
        elif table.config.wheel:
            if phase == "no_more_bets" and table.wheel.wheel.now > self._ball_free_at:
                self._ball_free_at = table.wheel.spin(self._chance.choice(["0", "17", "18"])).over_at
        elif view["hold"] == "repeat_or_twin":
            self._call("repeat-or-twin", view, answer="twin")
        elif phase in ("no_more_bets", "dealing", "drawing"):
            table.shoe.scan(self._deck.draw())
        elif phase in ("waiting", "result"):
            self._deck.shuffle()
            if view["shuffle_due"]:
                self._call("shuffle", view)


def routes_for(table, role):
    """A role's own routes. The viewer gets everyone's, and so tries the refusals."""
    document = table.http.get("/openapi.json").json()
    del document["paths"]["/v1/events"]  # its reply never ends
    if role == "player":
        del document["paths"]["/v1/player-requests"]  # leaving would end the token
    paths = {
        path: {method: route for method, route in routes.items() if role in ("viewer", *route["x-roles"])}
        for path, routes in document["paths"].items()
    }
    # A method left out would be taken for one that the path must refuse.
    return {**document, "paths": {path: document["paths"][path] for path in paths if paths[path]}}


def fuzz_role(schemathesis, table, staff, role, seconds, folder):
    who = role
    if role == "player":
        issued = table.post("platform", "/v1/player-tokens", player=PLAYER)
        who, staff.id_prefix = issued["token"], issued["id_prefix"]
    (folder / "openapi.json").write_text(json.dumps(routes_for(table, role)))
    command = [schemathesis, "--config-file", Path(__file__).with_name("schemathesis.toml"), "run"]
    command += ["openapi.json", "--url", table.url, "--max-time", str(seconds), *OPTIONS]
    command += ["--header", f"Authorization: {table.headers(who)['Authorization']}"]
    hooks = str(Path(__file__).with_name("hooks.py"))
    environment = {**os.environ, "SCHEMATHESIS_HOOKS": hooks, "FUZZ_FOLDER": str(folder), "NO_PROXY": "*"}
    log_path = folder / f"{role}.log"
    with log_path.open("w") as log:
        options = {"cwd": folder, "env": environment, "stdout": log, "stderr": log, "timeout": seconds + 300}
        return [] if subprocess.run(command, **options).returncode == 0 else [f"see {log_path}"]


def fuzz_game(schemathesis, game, seconds, folder):
    """What went wrong."""
    problems, stopping = [], threading.Event()
    with contextlib.ExitStack() as parts:
        table = parts.enter_context(LiveTable(folder, game, table=TIMINGS, **GAMES[game]))
        staff = Staff(table, game, folder)
        working = parts.enter_context(ThreadPoolExecutor(1)).submit(staff.work, stopping)
        parts.callback(stopping.set)
        for role, share in SHARES.items():
            problems += fuzz_role(schemathesis, table, staff, role, max(1, round(seconds * share)), folder)
        stopping.set()
        working.result()
        rounds, peak = table.view["round"], peak_mb(table.process)
    if "Traceback" in table.log_path.read_text() or "internal_error" in staff.faults:
        problems.append(f"see {table.log_path}")
    verify = [sys.executable, "-m", "controller.cli.main", "verify", "--config", str(table.config_path)]
    if subprocess.run(verify).returncode:
        problems.append(f"the journal in {folder} does not verify")
    replies = (folder / "replies.txt").read_text().splitlines()
    statuses = Counter(reply[:3] for reply in replies)
    succeeded = {reply for reply in replies if reply.startswith("200")}
    print(f"{game}: {len(replies):,} requests, {dict(sorted(statuses.items()))}")
    print(f"{game}: {len(succeeded)} routes gave a 200, {rounds} rounds, peak {peak:.0f} MB", flush=True)
    return problems


def main():
    schemathesis, seconds, out = Path(sys.argv[1]).absolute(), int(sys.argv[2]), Path(sys.argv[3]).absolute()
    out.mkdir(parents=True, exist_ok=True)

    def fuzz(game):
        return fuzz_game(schemathesis, game, seconds, Path(tempfile.mkdtemp(prefix=f"{game}-", dir=out)))

    with ThreadPoolExecutor() as games:
        problems = [problem for found in games.map(fuzz, GAMES) for problem in found]
    sys.exit("\n".join(problems) or 0)


if __name__ == "__main__":
    main()
