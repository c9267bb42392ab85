"""Play through a real bridge while the table, the bridge and the wallet are killed, and replies are lost.

The books are the soak's model. They follow only what players were told, and what was dealt or spun.
"""

import contextlib
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from random import Random

import httpx

from simulators.live import LiveTable, new_id, wait_until
from simulators.shoes.deck import CARDS
from simulators.soak.model import baccarat, paytables
from simulators.soak.model.books import Bet, Books, Round
from simulators.wallet.live import LiveBridge, LiveWallet
from tests.support.network.bridge import OPERATOR, Casino
from tests.support.network.lossy_link import LossyLink

PAYS = {"spread_1": 5, "spread_2": 4, "spread_3": 2, "spread_4_or_more": 1, "three_of_a_kind": 11}
RULES = {
    "roulette": {"zero_rule": "en_prison", "dolly": "croupier"},
    "red_dog": {"pays": PAYS},
    "baccarat": {"commission": "standard", "tie_pays": 8, "shuffle": "every_hand", "burn": "none"},
}
MENUS = {
    "roulette": ("red", "red", "odd", "high", "dozen-2", "17", "0/1", "voisins"),
    "red_dog": ("ante",),
    "baccarat": ("banker", "banker", "player", "tie", "player-pair"),
}
PLAYERS, POOR_PLAYERS, AT_ONCE = 12, 2, 2
RICH, POOR = 10**9, 2000
IMPATIENT = {"timeout_seconds": 0.4, "bet_seconds": 0.6}
LOST = 0.01  # of the bridge's requests to the table, and as many of its calls to the wallet
AS_PLAYER = b'"as_player":true'  # in a batch
SPIN_SPEED, IDLE_SPEED = 3000, 5


class Seat:
    """A player who sends each request again until it is answered, and believes the answer."""

    def __init__(self, run, name):
        self.run, self.name = run, name
        issued = run.casino.bridge.post("platform", "/v1/player-tokens", player=name, session=new_id())
        self.token, self.prefix = issued["token"], issued["id_prefix"]

    def send(self, method, path, **body):
        return self.run.send(self.run.casino.bridge, self.token, method, path, **body)

    def slip(self, random):
        stake = random.randint(480, 700)  # now and then below the minimum, which only the table judges
        return {"id": self.prefix + new_id(), "on": random.choice(MENUS[self.run.game]), "stake": stake}

    def bet(self, number, random):
        """Returns the slips that stand."""
        counts, slips = self.run.counts, [self.slip(random) for _ in range(random.randint(1, 2))]
        own = [slip | {"player": self.name} for slip in slips]
        results = self.send("POST", "bets", round=number, bets=own)["results"]
        counts.update(f"bets {result['reason'] or 'accepted'}" for result in results)
        standing = [slip for slip, result in zip(slips, results, strict=True) if not result["reason"]]
        if standing and random.random() < 0.15:
            new, change = self.slip(random), {"id": self.prefix + new_id(), "round": number}
            change |= {"player": self.name, "withdraw": [standing[0]["id"]], "bets": [new]}
            if "error" not in self.send("POST", "bet-changes", **change):
                standing[0] = new
                counts["bets changed"] += 1
        if (
            standing
            and random.random() < 0.1
            and "error" not in self.send("DELETE", f"bets/{standing[0]['id']}")
        ):
            del standing[0]
            counts["bets withdrawn"] += 1
        return standing

    def decide(self, number, random):
        """Returns the choices that were taken, by position."""
        account, made = self.send("GET", f"players/{self.name}"), {}
        for asked in account["decisions"] if account["round"] == number else ():
            choice = random.choice(asked["choices"])
            reply = self.send("POST", "decisions", id=self.prefix + new_id(), bet=asked["bet"], choice=choice)
            if "error" not in reply:
                made[asked["on"]] = choice
            self.run.counts[f"choices {reply.get('error', choice)}"] += 1
        return made


class KillRun:
    def __init__(self, casino, pool, seed):
        self.casino, self.link, self.pool = casino, casino.link, pool
        self.game, self.counts = casino.table.config.game.name, Counter()
        self.random = Random(f"{self.game} {seed}")
        self.seats = [Seat(self, f"p{n}") for n in range(PLAYERS)]
        self.deposits = Counter()
        for n, seat in enumerate(self.seats):
            self.deposit(seat, POOR if n < POOR_PLAYERS else RICH)
        self.bets, self.choices = {}, {}  # by round, each seat's answers to come
        self.truth = {}  # by round
        self.thrown = set()  # each ball and card, so that none is thrown again before the table shows it
        self.last_hand = ()
        self.restarts = {}  # by server
        self.link.held_stake_outcome = self._fate

    def deposit(self, seat, amount):
        self.casino.wallet.change(seat.name, amount)
        self.deposits[seat.name] += amount

    def _fate(self, request):
        if self.random.random() >= LOST or request.startswith(b"GET /v1/events"):
            return None
        # Only what the bridge sends in its own name is its to shut out if it comes late.
        own = self.casino.table.tokens["platform"].encode() in request and AS_PLAYER not in request
        held_stake_outcome = self.random.choice(["lost_request", "lost_reply", *["held"] * own])
        self.counts[f"link {held_stake_outcome}"] += 1
        return held_stake_outcome

    def send(self, server, who, method, path, **body):
        def answered():
            with contextlib.suppress(httpx.TransportError):
                reply = server.request(who, method, f"/v1/{path}", json=body or None)
                assert reply.status_code in (200, 409, 429, 503), reply.text
                return reply.status_code in (200, 409) and reply.json()

        return wait_until(answered, f"an answer to {method} {path}", 300)

    def staff(self, method, path, **body):
        return self.send(self.casino.table, "supervisor", method, path, **body)

    # Killing

    def kill(self, name):
        """Within moments, and whatever else is down. It also plays systemd."""

        def kill_and_start(delay):
            time.sleep(delay)
            server = getattr(self.casino, name)
            assert server.process.poll() is None, server.log_path.read_text()[-2000:]
            server.kill()
            server.start()

        if earlier := self.restarts.get(name):
            earlier.result()
        self.restarts[name] = self.pool.submit(kill_and_start, self.random.expovariate(1 / 0.03))
        self.counts[f"kills of the {name}"] += 1

    # Play

    def play(self, rounds, kills):
        """Each of the three is killed so many times, as a round opens or soon after."""
        victims = ("table", "bridge", "wallet")
        doomed = {name: self.random.sample(range(1, rounds), kills) for name in victims}
        while len(self.bets) < rounds:
            view = self.staff("GET", "table")
            if view["phase"] == "betting" and view["round"] not in self.bets:
                for name in victims:
                    if len(self.bets) in doomed[name]:
                        self.kill(name)
                self._take_bets(view["round"])
            else:
                self._move_on(view)

    def _move_on(self, view):
        number, phase = view["round"], view["phase"]
        if phase in ("closed", "fault"):
            if "error" in self.staff("POST", "table/open" if phase == "closed" else "table/resume"):
                time.sleep(0.02)
        elif phase == "deciding" and number not in self.choices:
            self.choices[number] = self._ask(self.bets[number], Seat.decide, number)
        elif self.game == "roulette" and phase in ("betting", "no_more_bets"):
            self._spin(number, view["no_spins"])
        elif self.game == "roulette" and phase == "confirming":
            self.staff("POST", "table/dolly", id=new_id(), round=number, **self.truth[number], reason="seen")
        elif self.game != "roulette" and phase in ("betting", "dealing", "deciding", "drawing"):
            self._deal(number, view["cards"])
        elif self.game != "roulette" and phase == "confirming":
            self.staff("POST", "table/confirm", id=new_id(), round=number, cards=self.truth[number]["cards"])
        elif view.get("clear_due"):
            self.staff("POST", "table/clear", id=new_id(), round=number)
        else:
            time.sleep(0.003)

    def _ask(self, seats, task, number):
        """The croupier does not always wait for the players."""
        answers = {seat: self.pool.submit(task, seat, number, Random(self.random.random())) for seat in seats}
        hurried = self.random.uniform(0, 0.02)
        wait(answers.values(), timeout=self.random.choices([hurried, 0.3, None], [1, 5, 4])[0])
        return answers

    def _take_bets(self, number):
        random = self.random
        self.bets[number] = self._ask(random.sample(self.seats, AT_ONCE), Seat.bet, number)
        self.link.release()
        if number > 1 and random.random() < 0.05:
            self._correct(random.randint(max(1, number - random.choice((3, 300))), number - 1))
        if random.random() < 0.03:
            self.staff("POST", "table/void", id=new_id(), round=number, reason="a spilt drink")
        if number % 50 == 0 and all(restart.done() for restart in self.restarts.values()):
            self.deposit(random.choice(self.seats[:POOR_PLAYERS]), 5 * POOR)

    def _correct(self, number):
        result = None if self.random.random() < 0.3 else self._some_result()
        reply = self.staff("POST", f"rounds/{number}/corrections", id=new_id(), result=result, reason="video")
        if "error" not in reply:
            self.truth[number] = result
            self.counts["corrections"] += 1

    def _some_result(self, shun=()):
        if self.game == "roulette":
            return {"pocket": self.random.choice(["0"] * 8 + paytables.WHEELS["single_zero"])}
        is_whole = baccarat.is_whole_hand if self.game == "baccarat" else paytables.is_whole_hand
        cards = self.random.sample([card for card in CARDS if card not in shun], 6)
        return {"cards": next(cards[:count] for count in range(2, 7) if is_whole(cards[:count]))}

    def _first_time(self, *what):
        if what in self.thrown:
            time.sleep(0.002)
            return False
        self.thrown.add(what)
        return True

    def _spin(self, number, no_spins):
        if self._first_time(number, no_spins):
            table, self.truth[number] = self.casino.table, self._some_result()
            table.wheel.speed = SPIN_SPEED
            table.spin(self.truth[number]["pocket"])
            table.wheel.speed = IDLE_SPEED

    def _deal(self, number, on_screen):
        if number not in self.truth:
            # The same card twice running could pass for a double scan.
            self.truth[number] = self._some_result(shun=self.last_hand)
        cards = self.truth[number]["cards"]
        if self._first_time(number, len(on_screen)):
            in_one_go = cards[:2] if self.game == "red_dog" and not on_screen else cards[len(on_screen) :]
            self.thrown.update((number, cards.index(card)) for card in in_one_go)
            self.last_hand = cards
            for card in in_one_go:
                self.casino.table.shoe.scan(card)

    # Afterwards

    def come_to_rest(self):
        """Ends play, and sends again what waits for a person once the poor can cover it."""
        casino = self.casino
        for restart in self.restarts.values():
            restart.result()
        self.link.held_stake_outcome = lambda request: None
        for answers in (*self.bets.values(), *self.choices.values()):
            wait(answers.values())
        self.link.release()
        view = self.staff("GET", "table")
        self.staff("POST", "table/close")
        self.staff("POST", "table/void", id=new_id(), round=view["round"], reason="the end")
        casino.table.wait_for("closed")
        casino.wait_until_paid()
        if waiting := casino.records("SELECT id, reason FROM payments WHERE state = 'waiting'"):
            assert {reason for _, reason in waiting} <= {"insufficient_funds", "behind"}
            self.counts["payments that waited for a person"] = len(waiting)
            for seat in self.seats[:POOR_PLAYERS]:
                self.deposit(seat, RICH)
            casino.command("retry", *(each for each, _ in waiting))
            casino.wait_until_paid()

    def books(self):
        books, told = Books(), self._rounds_at_the_table()
        for number in sorted(told):
            played = Round(number, {self.game: RULES[self.game]})
            for seat, answer in self.bets.get(number, {}).items():
                for slip in answer.result():
                    chips = paytables.chips_of("single_zero", slip["on"]) or {slip["on"]: 1}
                    played.put(Bet(number, seat.name, slip["stake"], chips))
            for seat, answer in self.choices.get(number, {}).items():
                played.choices |= {(seat.name, on): choice for on, choice in answer.result().items()}
            if told[number]["status"] == "settled":
                played.result = self.truth[number]
                assert played.result.items() <= told[number]["result"].items()
            self.counts[f"rounds {told[number]['status']}"] += 1
            books.finish(played)
        books.close_table()
        return books

    def _rounds_at_the_table(self):
        rounds, page = {}, {"next": 10**9}
        while page["next"]:
            page = self.staff("GET", f"rounds?before={page['next']}&limit=100")
            rounds |= {each["round"]: each for each in page["rounds"]}
        return rounds

    def faults(self, books):
        """All that is wrong with the wallet's money, by the model and by the table's feed."""
        wallet, found = self.casino.wallet, []
        for name, deposited in self.deposits.items():
            if off := wallet.balance(name) - deposited - books.won.get(name, 0):
                found.append(f"the balance of {name} is off by {off:+}")
        entries = wallet.read("SELECT * FROM entries")
        rolled_back = {entry["reference"] for entry in entries if entry["call"] == "rollback"}
        debits = [each for each in entries if each["kind"] == "stake" and each["id"] not in rolled_back]
        paid = Counter((each["bet"], each["player"], each["amount"]) for each in debits)
        stakes = (each for each in self.casino.transfers() if each["kind"] == "stake")
        stood = Counter((each["bet"], each["player"], -each["amount"]) for each in stakes)
        found += (f"{each} stood unpaid" for each in stood - paid)
        found += (f"{each} was debited with no bet and no rollback" for each in paid - stood)
        closed = {(each["round"], each["player"]) for each in entries if each["round_closed"]}
        played = {(each["round"], each["player"]) for each in debits}
        found += (f"the wallet was never told that {each} is over" for each in played - closed)
        self.counts["stakes"], self.counts["rollbacks"] = stood.total(), len(rolled_back)
        return found


@contextlib.contextmanager
def kill_run(folder, game, seed=0, trouble=LOST, patience=IMPATIENT, bridge_kind=LiveBridge):
    times = OPERATOR | {"decision_seconds": 2}
    with (
        LossyLink() as link,
        LiveWallet(folder, balance=0, trouble=trouble, late=1, seed=seed) as wallet,
        LiveTable(folder, game, seed, IDLE_SPEED, table=times, **{game: RULES[game]}) as table,
        bridge_kind(table, wallet, wallet=patience, table={"url": link.to(table)}) as bridge,
        ThreadPoolExecutor(64) as pool,
    ):
        yield KillRun(Casino(table, link, bridge, wallet), pool, seed)
        assert "Traceback" not in "".join(each.log_path.read_text() for each in (table, bridge, wallet))
