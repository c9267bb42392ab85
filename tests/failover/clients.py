"""A platform and a pit that keep a table busy on whichever machine it is, and note all they are told."""

import contextlib
import json
import threading
import time
from collections import Counter
from dataclasses import dataclass
from random import Random

import httpx

from simulators.live import new_id

PLAYERS = ("ann", "bo", "cy")
WAGERS = ("red", "black", "odd", "17", "dozen-2")
BETS_A_ROUND = 6
ANSWER_SECONDS = 10


@dataclass
class Answer:
    machine: int  # how many takeovers came before the machine that gave it
    route: str
    body: dict
    reply: dict


class Clients:
    def __init__(self, seed):
        self.machines = []  # the last one is where clients are sent
        self.answers, self.events, self.transfers = [], [], []
        self.problems, self.bets_taken = [], Counter()  # by machine, and by machine and round
        self._random = Random(seed)
        self._stopping = threading.Event()
        self._http = httpx.Client(timeout=ANSWER_SECONDS, trust_env=False)
        work = [*(lambda player=player: self._play(player) for player in PLAYERS), self._listen, self._pay]
        self._threads = [threading.Thread(target=self._guard, args=(each,)) for each in (*work, self._deal)]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def _guard(self, work):
        try:
            work()
        except Exception as error:
            self.problems.append(f"a client failed: {error!r}")
            raise

    def ask(self, number, who, route, body=None):
        """None if the request's fate is unknown."""
        machine = self.machines[number]
        try:
            response = self._http.request(
                "POST" if body else "GET",
                f"{machine.url}/v1/{route}",
                json=body,
                headers=machine.headers(who),
            )
        except httpx.TransportError:
            return None
        if response.status_code == 503:
            return None
        if response.is_success and body and who == "platform":
            self.answers.append(Answer(number, route, body, response.json()))
            if '"accepted"' in response.text:
                self.bets_taken.update([(number, body["round"]), number])
        elif not response.is_success and who == "platform":
            self.problems.append(f"{route} was refused by machine {number}: {response.text}")
        return response.json()

    def _insist(self, who, route, body=None):
        """The same request again and again, wherever the table is by then."""
        while not self._stopping.wait(0.02):
            if (reply := self.ask(len(self.machines) - 1, who, route, body)) is not None:
                return reply
        return None

    def _play(self, player):
        random, broke = self._random, True
        while view := self._insist("platform", "table"):
            account = {"id": new_id(), "player": player}
            if broke or random.random() < 0.1:
                broke = not self._insist("platform", "buy-ins", account | {"amount": 10_000})
            elif random.random() < 0.05:
                broke = self._insist("platform", "cash-outs", account)
            elif view["phase"] == "betting" or random.random() < 0.1:
                slip = account | {"on": random.choice(WAGERS), "stake": 500}
                reply = self._insist("platform", "bets", {"round": view["round"], "bets": [slip]})
                broke = "insufficient_funds" in str(reply)

    def _deal(self):
        spun = ball = None
        while view := self._insist("supervisor", "table"):
            number = len(self.machines) - 1
            if view["phase"] in ("closed", "fault"):
                route = "open" if view["phase"] == "closed" else "resume"
                self.ask(number, "supervisor", f"table/{route}", {"reason": "after a takeover"})
            elif spun != (number, view["round"]) and self.bets_taken[number, view["round"]] >= BETS_A_ROUND:
                spun = number, view["round"]
                ball = self.machines[number].wheel.spin()  # and the launch closes betting
            elif spun == (number, view["round"]) and (view["awaits_dolly"] or view["disputed"]):
                call = {"id": new_id(), "round": view["round"], "pocket": ball.pocket, "reason": "seen"}
                self.ask(number, "supervisor", "table/dolly", call)
            time.sleep(0.1)

    def _listen(self):
        """It goes on from its Last-Event-ID."""
        while not self._stopping.wait(0.05):
            machine = self.machines[-1]
            headers = machine.headers("platform") | {"Last-Event-ID": str(len(self.events))}
            url = f"{machine.url}/v1/events?table=true"  # the view's pulse keeps the stream from timing out
            with (
                contextlib.suppress(httpx.TransportError),
                self._http.stream("GET", url, headers=headers) as sse,
            ):
                if sse.status_code not in (200, 503):
                    self.problems.append(f"the event stream could not go on: {sse.read()}")
                    return
                for line in sse.iter_lines():
                    if self._stopping.is_set() or machine is not self.machines[-1]:
                        break
                    if line.startswith("data:") and "seq" in (event := json.loads(line[5:])):
                        self.events.append(event)

    def _pay(self):
        """As a wallet's bridge would, from its cursor."""
        query = ""
        while (page := self._insist("platform", f"transfers{query}")) and "next" in page:
            self.transfers += page["transfers"]
            query = f"?after={page['next']}"
            time.sleep(0.1)
