"""Knows which round is taking bets, so that a plainly late bet is refused before the wallet is debited."""

from controller.bridge.peers.shared import SharedRequests
from controller.bridge.peers.table import Json, Table
from controller.core.money.rules import AnyRules
from controller.core.refusal import Refusal
from controller.core.round import betting
from controller.core.settings import Limits
from controller.games import GAMES

BETTING_GOES_ON = ("bets_accepted", "bet_withdrawn", "bet_blocked", "token_issued", "player_left")

Betting = tuple[int, AnyRules]  # a round's number and rules


class OpenRound:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._last_seen: Betting | None = None
        self._looks = SharedRequests(self._look)

    def on_event(self, event: str | None) -> None:
        if event not in BETTING_GOES_ON:
            self._last_seen = None

    async def rules_of(self, number: int) -> AnyRules:
        """Raises Refusal unless that round is taking bets."""
        seen = self._last_seen
        if seen is None or seen[0] != number:
            seen = await self._looks.ask()
        if seen is None or seen[0] != number:
            raise bet_refusal("wrong_round" if seen else "betting_closed")
        return seen[1]

    async def _look(self, questions: list[bytes]) -> list[Betting | None]:
        view = await self._table.call("GET", "table")
        self._last_seen = (view["round"], _rules_in(view)) if view["phase"] == "betting" else None
        return [self._last_seen] * len(questions)


def bet_refusal(reason: str) -> Refusal:
    return Refusal(reason, betting.REASONS[reason])


def _rules_in(view: Json) -> AnyRules:
    game = GAMES[view["game"]]
    settings = {key: value for key, value in view["rules"].items() if key in game.settings.model_fields}
    return game.rules(game.settings.model_validate(settings), Limits.model_validate(view["limits"]))
