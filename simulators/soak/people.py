"""The players' platform and the supervisor. Both often ask at the wrong moment, and for the wrong thing."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from simulators.soak.croupier import Croupier
from simulators.soak.model.baccarat import EZ_BETS, MAIN_BETS, SIDE_BETS
from simulators.soak.model.paytables import EVEN_MONEY, OUTSIDE, wagers
from simulators.soak.rig import Rig

PLAYERS = ("ann", "bo", "Çelik")
NOT_BETS = ("1/5", "37", "3/4", "0/00", "voisins", "ante", "dozen-4")  # on one table or another
LARGE_BETS = {*OUTSIDE, "ante", *MAIN_BETS}


class People:
    def __init__(self, rig: Rig, random: Random, croupier: Croupier) -> None:
        self._rig = rig
        self._random = random
        self._croupier = croupier
        self._slips = croupier.slips
        wheel = rig.referee.rules.get("roulette", {}).get("wheel")
        names = list(wagers(wheel))
        inside = [name for name in names if name[0].isdigit()]
        sectors = [name for name in names if name in ("voisins", "tiers", "orphelins", "jeu-zero")] or names
        self._menus: Sequence[Sequence[str]]
        self._menus = [*[EVEN_MONEY] * 5, list(OUTSIDE), inside, inside, names, sectors] if wheel else [names]
        self._has_roads = "baccarat" in rig.referee.rules
        if self._has_roads:
            self._menus = [MAIN_BETS, MAIN_BETS, SIDE_BETS + EZ_BETS]
        self._choices = ("prison", "prison", "half") if wheel else ("raise", "raise", "call")
        self._bet_ids: list[str] = []  # sent in this round
        self._bet_round = 0

    def act(self) -> None:
        self._retry()
        self._platform()
        self._supervisor()
        if self._has_roads and self._slips(0.01):
            self._rig.ask("roads", "platform")
            self._rig.tally.counts["roads asked for"] += 1

    def _retry(self) -> None:
        rig, random = self._rig, self._random
        if rig.unanswered and random.random() < 0.6:
            asks, rig.unanswered = rig.unanswered, []
            for ask in asks:
                if ask.role == "platform" or ask.route == "correct":
                    rig.send_ask(ask)
                    rig.tally.counts["retries of unanswered requests"] += 1
        if rig.answered and self._slips(0.03):
            ask = random.choice(rig.answered)
            if ask.route == "buy-in" and random.random() < 0.3:
                ask = replace(ask, body={**ask.body, "amount": ask.body["amount"] + 1})
            if "id" in ask.body or ask.role == "platform":
                rig.send_ask(ask)
                rig.tally.counts["repeats of answered requests"] += 1

    def _platform(self) -> None:
        rig, random, view = self._rig, self._random, self._rig.view
        if view["round"] != self._bet_round:
            self._bet_round, self._bet_ids = view["round"], []
        if view["phase"] == "betting":
            if not self._bet_ids or self._croupier.careful or random.random() < 0.3:
                self._bet()
        elif view["phase"] == "deciding":
            self._decide()
        elif self._slips(0.03):
            self._bet()
        if self._bet_ids and self._slips(0.03):
            rig.ask("withdraw", "platform", bet=random.choice(self._bet_ids))
        if self._bet_ids and self._slips(0.005):
            choice = random.choice(["raise", "call", "half", "prison"])
            rig.ask("decide", "platform", bet=random.choice(self._bet_ids), choice=choice)
        if self._slips(0.2 if rig.referee.unreconciled else 0.004):
            rig.ask("cash-out", "platform", player=random.choice(PLAYERS))

    def _bet(self) -> None:
        rig, random = self._rig, self._random
        slips = [self._slip() for _ in range(random.randint(1, 3))]
        player = slips[0]["player"]
        if rig.referee.books.free(player) < 1500 and random.random() < 0.5:
            rig.ask("buy-in", "platform", player=player, amount=random.randint(1, 40_000))
        if self._slips(0.005):
            rig.ask("withdraw", "platform", bet=slips[0]["id"])  # it overtakes its bet
        number = max(0, rig.view["round"] + (random.choice((-1, 1)) if self._slips(0.01) else 0))
        rig.ask("bets", "platform", round=number, bets=slips)
        self._bet_ids += [slip["id"] for slip in slips]

    def _slip(self) -> dict[str, Any]:
        random = self._random
        on = random.choice(NOT_BETS if self._slips(0.01) else random.choice(self._menus))
        stake = random.randint(450, 1700) if on in LARGE_BETS else random.randint(90, 260)
        if random.random() < 0.1:
            on = "/".join(reversed(on.upper().split("/")))
        return {"id": self._rig.new_id(), "player": random.choice(PLAYERS), "on": on, "stake": stake}

    def _decide(self) -> None:
        rig, random = self._rig, self._random
        playing, asked = rig.referee.books.playing, set()
        for bet_id in self._bet_ids:
            bet = rig.referee.bets.get(bet_id)
            key = (bet.player, next(iter(bet.chips))) if bet else None
            if playing and key and key not in playing.choices and key not in asked and random.random() < 0.9:
                asked.add(key)
                rig.ask("decide", "platform", bet=bet_id, choice=random.choice(self._choices))

    def _supervisor(self) -> None:
        rig, random, view = self._rig, self._random, self._rig.view
        if rig.referee.unreconciled and random.random() < 0.8:
            return  # still comparing the books
        if view["phase"] == "closed" and random.random() < 0.5:
            rig.ask("open", "supervisor")
        elif view["phase"] == "fault" and random.random() < 0.4:
            rig.ask("resume", "supervisor")
        elif self._slips(0.012):
            route = random.choice(["correct"] * 6 + ["void", "void", "close", "close", "open", "resume"])
            if route == "correct":
                number = max(0, view["round"] - random.choice([0, 1, 1, 1, 2, 2, 3, 5, random.randrange(60)]))
                result = self._croupier.any_result() if random.random() < 0.7 else None
                rig.ask(route, "supervisor", round=number, result=result, reason="seen on video")
            else:
                rig.ask(route, "supervisor", reason="the pit says so")
