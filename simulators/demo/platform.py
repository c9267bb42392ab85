"""A simulated gaming platform: its players bet and choose, and it keeps the visitor in play money."""

import contextlib
import random

import httpx

from simulators.demo.cashiers import BUY_IN, VISITOR, Cashier
from simulators.live import LiveTable, new_id
from simulators.virtual import Json

PLAYERS = ("seat-1", "seat-2", "seat-3")

_OUTSIDE = ("red", "black", "odd", "even", "low", "high", "dozen-2", "column-3")
_INSIDE = ("17", "0", "17/20", "7/8/9", "19/20/22/23", "voisins", "tiers", "orphelins", "neighbours-26-2")
# For each game, the bets that take a player's large stake, and those that take a small one.
_FAVOURITES: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "roulette": (_OUTSIDE, _INSIDE),
    "baccarat": (("player", "banker"), ("tie", "player-pair", "banker-pair")),
    "red_dog": (("ante",), ()),
}


class Platform:
    def __init__(self, table: LiveTable, cashier: Cashier, seed: int) -> None:
        self._table = table
        self.cashier = cashier
        self._random = random.Random(seed)

    def seat_visitor(self) -> str:
        """A token for the visitor's terminal."""
        self.cashier.top_up(VISITOR)
        return self.cashier.token_for(VISITOR)

    def react(self, event: Json) -> None:
        with contextlib.suppress(httpx.HTTPStatusError):  # the table may have moved on meanwhile
            match event["type"]:
                case "round_opened":
                    self._bet(event["round"])
                case "decisions_opened":
                    self._decide()
                case "buy_in_requested":
                    self._table.buy_in(event["player"], BUY_IN)
                case "player_left":
                    self.cashier.cash_out(event["player"])

    def _bet(self, number: int) -> None:
        pick = self._random.choice
        main, long_shots = _FAVOURITES[self._table.config.game.name]
        slips = []
        for player in PLAYERS:
            self.cashier.top_up(player)
            wagers = [(pick(main), pick((500, 1000, 2500)))]
            wagers += [(pick(long_shots), pick((100, 200)))] if long_shots else []
            slips += [{"id": new_id(), "player": player, "on": on, "stake": stake} for on, stake in wagers]
        self.cashier.door.post("platform", "/v1/bets", round=number, bets=slips)

    def _decide(self) -> None:
        spread = self._table.view.get("spread")
        for player in PLAYERS:
            for decision in self._table.get(f"/v1/players/{player}")["decisions"]:
                choice = (
                    ("raise" if spread >= 7 else "call")
                    if spread
                    else self._random.choice(decision["choices"])
                )
                self.cashier.door.post(
                    "platform", "/v1/decisions", id=new_id(), bet=decision["bet"], choice=choice
                )
