"""What everyone is owed. A correction is not worked out: history is changed, and played again from there."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from simulators.soak.model import baccarat, paytables

Rules = Mapping[str, Any]  # the sections of a configuration file
Result = Mapping[str, Any]


class Bet(NamedTuple):
    round: int
    player: str
    stake: int
    chips: paytables.Chips


class Prisoner(NamedTuple):
    player: str
    position: str
    amount: int


@dataclass
class Round:
    number: int
    rules: Rules
    totals: dict[tuple[str, str], int] = field(default_factory=dict)  # by player and position
    choices: dict[tuple[str, str], str] = field(default_factory=dict)
    result: Result | None = None

    def put(self, bet: Bet, sign: int = 1) -> None:
        for position, chips in bet.chips.items():
            key = (bet.player, position)
            self.totals[key] = self.totals.get(key, 0) + sign * chips * bet.stake
            if not self.totals[key]:
                del self.totals[key]

    def stakes(self) -> dict[str, int]:
        stakes: dict[str, int] = {}
        for key, amount in self.totals.items():
            stakes[key[0]] = stakes.get(key[0], 0) + amount * (2 if self.choices.get(key) == "raise" else 1)
        return stakes


class Books:
    def __init__(self) -> None:
        self.cash: dict[str, int] = {}  # bought in, less cashed out
        self.won: dict[str, int] = {}  # in finished rounds. A stake in prison counts as lost until it is back
        self.prison: tuple[Prisoner, ...] = ()
        self.playing: Round | None = None
        self.finished: dict[int, Round] = {}
        # Each finished round, or None where the table closed, with `won` and `prison` as they were before it.
        self._history: list[tuple[Round | None, dict[str, int], tuple[Prisoner, ...]]] = []

    def free(self, player: str) -> int:
        staked = self.playing.stakes().get(player, 0) if self.playing else 0
        return self.cash.get(player, 0) + self.won.get(player, 0) - staked

    def accounts(self) -> dict[str, dict[str, int]]:
        """Every account that is not empty. They sum to zero: the house and the cage hold the other sides."""
        staked = self.playing.stakes() if self.playing else {}
        held: dict[str, int] = {}
        for prisoner in self.prison:
            held[prisoner.player] = held.get(prisoner.player, 0) + prisoner.amount
        free = {name: cash + self.won.get(name, 0) - staked.get(name, 0) for name, cash in self.cash.items()}
        house, cage = -sum(self.won.values()) - sum(held.values()), -sum(self.cash.values())
        return {
            "free": {name: amount for name, amount in free.items() if amount},
            "staked": staked,
            "held": held,
            "house": {"": house} if house else {},
            "cage": {"": cage} if cage else {},
        }

    def finish(self, played: Round) -> None:
        self.playing, self.finished[played.number] = None, played
        self._enter(played)

    def close_table(self) -> None:
        self._enter(None)

    def correct(self, number: int, result: Result | None) -> None:
        corrected = self.finished[number]
        corrected.result = result
        again: list[Round | None] = []
        while not again or again[-1] is not corrected:
            entry, self.won, self.prison = self._history.pop()
            again.append(entry)
        for entry in reversed(again):
            self._enter(entry)

    def _enter(self, played: Round | None) -> None:
        self._history.append((played, dict(self.won), self.prison))
        if played is None:
            for prisoner in self.prison:
                self._credit(prisoner.player, paytables.half(prisoner.amount))
            self.prison = ()
        elif played.result and "pocket" in played.result:
            self._spin(played, played.result["pocket"])
        elif played.result and "baccarat" in played.rules:
            self._baccarat(played, baccarat.result(played.result["cards"]))
        elif played.result:
            self._red_dog(played, played.result["cards"], "raises_returned" not in played.result)

    def _spin(self, played: Round, pocket: str) -> None:
        if pocket not in paytables.ZEROS:
            for prisoner in self.prison:
                if pocket in paytables.OUTSIDE[prisoner.position]:
                    self._credit(prisoner.player, prisoner.amount)
            self.prison = ()
        zero_rule = played.rules["roulette"]["zero_rule"]
        for (player, position), amount in played.totals.items():
            self._credit(player, -amount)
            if pocket in paytables.ZEROS and played.choices.get((player, position)) == "prison":
                self.prison += (Prisoner(player, position, amount),)
            else:
                self._credit(player, paytables.roulette_return(position, amount, pocket, zero_rule))

    def _baccarat(self, played: Round, hand: Result) -> None:
        rules = played.rules["baccarat"]
        for (player, position), amount in played.totals.items():
            self._credit(player, baccarat.bet_return(position, amount, hand, rules) - amount)

    def _red_dog(self, played: Round, cards: list[str], raises_stand: bool) -> None:
        for (player, position), ante in played.totals.items():
            raised = raises_stand and played.choices.get((player, position)) == "raise"
            back = paytables.red_dog_return(ante, raised, cards, played.rules["red_dog"]["pays"])
            self._credit(player, back - ante * (1 + raised))

    def _credit(self, player: str, amount: int) -> None:
        self.won[player] = self.won.get(player, 0) + amount
