"""`kill -9` of the real service at random moments, under a client that retries and keeps its own books.

The client's books come from the replies and from what it spun or dealt. Before it bets in a round, every
player's balance must equal them. `verify` runs at the end.
"""

import signal
import threading
import time
from collections import Counter
from random import Random

import httpx
import pytest

from controller.journal.verify import verify_journal
from drivers.errors import UserError
from simulators.live import LiveTable, new_id
from simulators.shoes.deck import CARDS
from simulators.soak.model import baccarat, paytables
from simulators.soak.model.books import Bet, Books, Round

SLOW = [pytest.mark.slow, pytest.mark.timeout(3600)]
SPIN_SECONDS = 0.6
PLAYERS = ("ann", "bo", "cy")
TIMES = {"betting_seconds": 3600, "decision_seconds": 3600, "result_seconds": 0}
PAYS = {"spread_1": 5, "spread_2": 4, "spread_3": 2, "spread_4_or_more": 1, "three_of_a_kind": 11}
RULES = {
    "roulette": {"zero_rule": "en_prison", "dolly": "croupier"},
    "red_dog": {"pays": PAYS},
    "baccarat": {"commission": "standard", "tie_pays": 8, "shuffle": "every_hand", "burn": "none"},
}
MENUS = {
    "roulette": ["red", "odd", "high", "dozen-2", "17", "0/1", "voisins"],
    "red_dog": ["ante"],
    "baccarat": [*baccarat.positions(RULES["baccarat"])],
}


class Killer:
    """Lets a random number of actions begin, and kills within moments. It also plays systemd."""

    def __init__(self, table, random, kills):
        self.table, self.random, self.kills_left = table, random, kills
        self.counts = Counter()
        self._start_seconds = 0.0
        self._aim()

    def _aim(self):
        self._actions_left = self.random.randint(1, 20)

    def _kill_within(self, seconds):
        timer = threading.Timer(self.random.uniform(0, seconds), lambda: self.table.process.kill())
        timer.start()
        return timer

    def before_action(self, seconds):
        self._actions_left -= 1
        if self._actions_left == 0 and self.kills_left:
            self._kill_within(seconds)

    def restart(self, phase):
        self._count(phase)
        if self.kills_left and self._start_seconds and self.random.random() < 0.1:
            timer = self._kill_within(self._start_seconds)
            try:
                self.table.start()
            except UserError as error:
                assert f"exited with {-signal.SIGKILL}" in str(error)
            timer.join()
            self.table.kill()
            self._count("start-up")
        began = time.monotonic()
        self.table.start()
        self._start_seconds = time.monotonic() - began
        self._aim()

    def _count(self, phase):
        assert self.table.process.wait(30) == -signal.SIGKILL
        self.kills_left -= 1
        self.counts[f"killed in {phase}"] += 1


class Client:
    """The platform and the staff. Its books follow only replies, and what it dealt or spun."""

    def __init__(self, table, game, killer, random):
        self.table, self.killer, self.random = table, killer, random
        self.rules, self.menu = {game: RULES[game]}, MENUS[game]
        self.counts = killer.counts
        self.wheel = "single_zero" if table.config.wheel else None
        self.books = Books()
        self.rounds = {}
        self.truth = {}  # by round
        self.standing = {}  # this round's bets, by id
        self.phase = "closed"  # as far as the client knows
        self.latency = 0.01

    def send(self, who, method, path, **body):
        """Repeats the request until it is answered. None for a refusal."""
        while True:
            if method != "GET":
                self.killer.before_action(self.latency)
            try:
                response = self.table.request(who, method, path, json=body or None)
            except httpx.TransportError:
                response = None
            # The API's process outlives the table's by a moment, and says so.
            if response is None or (response.is_error and response.json()["error"] == "stopping"):
                self.counts["writes retried"] += method != "GET"
                self.killer.restart(self.phase)
                continue
            self.latency = response.elapsed.total_seconds()
            assert response.status_code in (200, 409), response.text
            return response.json() if response.is_success else None

    def turn(self):
        view = self.send("platform", "GET", "/v1/table")
        self.phase, number = view["phase"], view["round"]
        if self.phase in ("closed", "fault"):
            self.send("supervisor", "POST", f"/v1/table/{'open' if self.phase == 'closed' else 'resume'}")
        elif self.phase == "betting" and number not in self.rounds:
            self.check_books(before=number)
            self.rounds[number], self.standing = Round(number, self.rules), {}
            self.bet(self.rounds[number])
        elif self.phase == "deciding" and self.standing:
            self.decide(self.rounds[number])
        elif self.wheel and self.phase == "betting" and number not in self.truth:
            self.truth[number] = {"pocket": self.random.choice(["0"] * 12 + paytables.WHEELS[self.wheel])}
            self.phase = "spinning"
            self.killer.before_action(SPIN_SECONDS)
            self.table.spin(self.truth[number]["pocket"])
        elif self.wheel and self.phase == "confirming":
            self.send("croupier", "POST", "/v1/table/dolly", id=new_id(), round=number, **self.truth[number])
        elif not self.wheel and self.phase in ("betting", "dealing", "drawing"):
            self.deal(number, view["cards"])
        elif not self.wheel and self.phase == "confirming":
            self.send(
                "croupier", "POST", "/v1/table/confirm", id=new_id(), round=number, **self.truth[number]
            )
        elif view.get("clear_due"):
            self.send("croupier", "POST", "/v1/table/clear", id=new_id(), round=number)
        else:
            time.sleep(0.02)

    def deal(self, number, on_screen):
        hand = self.truth.setdefault(number, {"cards": []})["cards"]
        if hand == on_screen:
            last = self.truth.get(number - 1, {"cards": []})["cards"]  # or it could pass for a double scan
            hand.append(self.random.choice([card for card in CARDS if card not in hand + last]))
            self.killer.before_action(self.latency)
            self.table.shoe.scan(hand[-1])

    def bet(self, played):
        random, cash = self.random, self.books.cash
        player, amount = random.choice(PLAYERS), random.randint(2000, 9000)
        if random.random() < 0.2:
            paid = self.send("platform", "POST", "/v1/cash-outs", id=new_id(), player=player)["amount"]
            cash[player] = cash.get(player, 0) - paid
        self.send("platform", "POST", "/v1/buy-ins", id=new_id(), player=player, amount=amount)
        cash[player] = cash.get(player, 0) + amount
        menu = self.menu
        for _ in range(2):
            slips = [
                {"id": new_id(), "player": name, "on": random.choice(menu), "stake": random.randint(500, 700)}
                for name in PLAYERS
            ]
            results = self.send("platform", "POST", "/v1/bets", round=played.number, bets=slips)["results"]
            for slip, result in zip(slips, results, strict=True):
                if result["status"] == "accepted":
                    chips = paytables.chips_of(self.wheel, slip["on"]) if self.wheel else {slip["on"]: 1}
                    self.standing[slip["id"]] = bet = Bet(played.number, slip["player"], slip["stake"], chips)
                    played.put(bet)
                    self.counts["bets accepted"] += 1
        if self.standing and random.random() < 0.3:
            bet_id = random.choice(list(self.standing))
            if self.send("platform", "DELETE", f"/v1/bets/{bet_id}"):
                played.put(self.standing.pop(bet_id), -1)

    def decide(self, played):
        choices = ("prison", "half") if self.wheel else ("raise", "call")
        while self.standing:
            bet_id, bet = self.standing.popitem()
            for choice in (self.random.choice(choices), choices[1]):
                if self.send("platform", "POST", "/v1/decisions", id=new_id(), bet=bet_id, choice=choice):
                    played.choices[bet.player, next(iter(bet.chips))] = choice
                    break

    def check_books(self, before):
        for number in range(len(self.books.finished) + 1, before):
            played = self.rounds.get(number) or Round(number, self.rules)
            told = self.send("platform", "GET", f"/v1/rounds/{number}")
            played.result = {"settled": self.truth.get(number), "void": None}[told["status"]]
            if played.result and "baccarat" in self.rules:
                assert baccarat.result(played.result["cards"]).items() <= told["result"].items()
            else:
                assert told["result"] == played.result
            self.books.finish(played)
            self.counts[f"rounds {told['status']}"] += 1
        listed = self.send("platform", "GET", "/v1/players")["players"]
        own = self.books.accounts()
        for account, field in (("free", "balance"), ("staked", "at_stake"), ("held", "in_prison")):
            assert {each["player"]: each[field] for each in listed if each[field]} == own[account]


@pytest.mark.parametrize(
    ("game", "seed", "kills"),
    [("red_dog", 0, 3), *(pytest.param(game, seed, 50, marks=SLOW) for game in RULES for seed in (1, 2))],
)
def test_the_clients_books_match_after_kills(tmp_path, game, seed, kills):
    with LiveTable(tmp_path, game, table=TIMES, **{game: RULES[game]}) as table:
        killer = Killer(table, Random(f"killer {game} {seed}"), kills)
        client = Client(table, game, killer, Random(seed))
        while killer.kills_left:
            client.turn()
        settled = killer.counts["rounds settled"]
        while killer.counts["rounds settled"] == settled:  # play goes on, and the books are checked once more
            client.turn()
        assert table.terminate() == 0
    verified = verify_journal(table.config.journal_path)
    assert -verified.state.ledger.balance("cage") == sum(client.books.cash.values())
    assert sum(count for what, count in killer.counts.items() if what.startswith("killed")) == kills
    print(f"\n{game}: {dict(sorted(killer.counts.items()))}")
