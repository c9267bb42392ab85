"""What players and platforms ask for: each request is priced, begun once, and answered from its record."""

import asyncio
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict

from controller.adapters.http.limits import try_later
from controller.bridge.money.follower import TransferFollower
from controller.bridge.money.placing import StakePlacer
from controller.bridge.money.stakes import RequestKey, Stake, find_stakes
from controller.bridge.money.store import BridgeStore
from controller.bridge.peers.retry import NoAnswer
from controller.bridge.peers.table import Json, Table, in_path
from controller.core.actors import Actor
from controller.core.commands.money import ChangeBets, Decide, Decision, PlaceBets
from controller.core.money.rules import RAISE, AnyRules
from controller.core.refusal import Refusal
from controller.core.round import betting
from controller.core.settings import Limits
from controller.games import GAMES

ANSWER_SECONDS = 10
CATCH_UP_SECONDS = 2
MAX_UNDER_WAY = 20_000
BETTING_GOES_ON = ("bets_accepted", "bet_withdrawn", "bet_blocked", "token_issued", "player_left")


class WalletUser(NamedTuple):
    actor: Actor
    session: str | None


class Orders:
    def __init__(
        self, store: BridgeStore, table: Table, follower: TransferFollower, placing: StakePlacer
    ) -> None:
        self._store, self._table, self._follower, self._placing = store, table, follower, placing
        self._open: tuple[int, AnyRules] | None = None  # the round that was last seen to take bets

    def on_event(self, event: str | None) -> None:
        if event not in BETTING_GOES_ON:
            self._open = None

    async def place_bets(self, by: WalletUser, command: PlaceBets) -> list[betting.BetAnswer]:
        asked = [_asked("bets", slip.id, [command.round, slip]) for slip in command.bets]
        refusals: dict[int, Refusal] = {}
        rules: AnyRules | Refusal | None = None
        if not all(self._recorded(each) for each in asked):
            try:
                rules = await self._rules_of(command.round, len(asked))
            except Refusal as closed:
                if closed.status != 409:
                    raise
                rules = closed
        new: dict[str, Stake] = {}
        for place, (each, slip) in enumerate(zip(asked, command.bets, strict=True)):
            if rules is None or each.request in new or self._recorded(each):
                continue
            try:
                if isinstance(rules, Refusal):
                    raise rules
                new[each.request] = self._price(by, each, rules, command.round, **asdict(slip))
            except Refusal as refusal:
                refusals[place] = refusal
        if new:
            self._placing.start_bets(list(new.values()))
        await self._until_decided(asked)
        return [self._bet_answer(each, refusals.get(place)) for place, each in enumerate(asked)]

    def _bet_answer(self, asked: RequestKey, refusal: Refusal | None) -> betting.BetAnswer:
        if refusal is None:
            try:
                self._outcome(asked)
                return {"id": asked.request, "status": "accepted", "reason": None}
            except Refusal as recorded:
                refusal = recorded
        return {"id": asked.request, "status": "refused", "reason": refusal.code, "message": refusal.message}

    async def change_bets(self, by: WalletUser, command: ChangeBets) -> None:
        """The new bets are paid before the old ones are withdrawn, so the change is whole or not made."""
        asked = _asked("bet-changes", command.id, command)
        if not self._recorded(asked):
            rules = await self._rules_of(command.round, len(command.bets))
            if not self._recorded(asked):  # a copy of the request may have overtaken us
                if len({slip.id for slip in command.bets}) < len(command.bets):
                    raise _refusal("id_conflict")
                stakes = [
                    self._price(by, asked, rules, command.round, player=command.player, **asdict(slip))
                    for slip in command.bets
                ]
                self._placing.start_change(stakes, command.withdraw)
        await self._until_decided([asked])
        try:
            self._outcome(asked)
        except Refusal as refusal:
            if refusal.code == "insufficient_funds" and command.withdraw:
                advice = "It must cover the new chips before the old ones come back, so take those off first."
                raise Refusal(refusal.code, f"{refusal.message} {advice}") from None
            raise

    async def raise_bet(self, by: WalletUser, command: Decide) -> Decision:
        asked = _asked("decisions", command.id, command)
        if not self._recorded(asked):
            await self._need_room(1)
            bet = await self._table.call("GET", f"bets/{in_path(command.bet)}")
            if "player" not in bet or not by.actor.may_see(bet["player"]):
                raise betting.unknown_bet(command.bet)
            account = await self._table.call("GET", f"players/{in_path(bet['player'])}")
            if not self._recorded(asked):
                self._placing.start_raise(self._price_raise(by, asked, bet, account))
        await self._until_decided([asked])
        stakes = self._outcome(asked)
        total = sum(stake.amount for stake in stakes)
        return Decision(
            id=command.id,
            bet=command.bet,
            player=stakes[0].player,
            on=stakes[0].wager,
            choice=RAISE,
            amount=total,
            cost=total,
        )

    # Before any money moves

    async def _need_room(self, stakes: int) -> None:
        """No money is taken while we could not learn what it wins."""
        if not self._follower.following:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._follower.catch_up(), CATCH_UP_SECONDS)
        if not self._follower.following:
            raise NoAnswer("the table's transfers cannot be read")
        if len(self._placing.under_way) + stakes > MAX_UNDER_WAY:
            raise try_later("busy", "Too many bets are waiting for the wallet.", 503)

    async def _rules_of(self, number: int, stakes: int) -> AnyRules:
        """The rules of an open round. A plainly late bet is refused here, before the wallet is debited."""
        await self._need_room(stakes)
        if self._open is None or self._open[0] != number:
            view = await self._table.call("GET", "table")
            if view["phase"] != "betting" or view["round"] != number:
                raise _refusal("wrong_round" if view["phase"] == "betting" else "betting_closed")
            self._open = number, _rules_in(view)
        return self._open[1]

    def _price(
        self,
        by: WalletUser,
        asked: RequestKey,
        rules: AnyRules,
        number: int,
        id: str,
        player: str,
        on: str,
        stake: int,
    ) -> Stake:
        wager = rules.wager(on)
        if wager is None:
            raise _refusal("unknown_bet")
        if any(stake * chips > rules.limits(position)[1] for position, chips in wager.chips):
            raise _refusal("above_maximum")
        if self._store.read("SELECT 1 FROM stakes WHERE bet = ?", id):
            raise _refusal("id_conflict")
        return self._stake(by, asked, id, player, number, wager.name, stake, stake * wager.chip_count)

    def _price_raise(self, by: WalletUser, asked: RequestKey, bet: Json, account: Json) -> list[Stake]:
        """A raise covers all of the player's bets on the position, and each of them gets a debit."""
        raised = [each for each in account["bets"] if each["on"] == bet["on"]]
        choice = next((each for each in account["decisions"] if each["on"] == bet["on"]), None)
        if choice is None or account["round"] != bet["round"]:
            raise Refusal("too_late", "No choice is open on that bet now.")
        under_way = "bet = ? AND route = 'decisions' AND state IN ('asking', 'paid', 'placed')"
        if choice["chosen"] or find_stakes(self._store, under_way, raised[0]["id"]):
            raise Refusal(
                "already_decided", f"The choice on {bet['on']} is already {choice['chosen'] or RAISE}."
            )
        if RAISE not in choice["choices"] or bet["status"] == "withdrawn":
            raise Refusal("no_such_choice", f"That bet cannot choose {RAISE}.")
        return [
            self._stake(
                by, asked, each["id"], bet["player"], bet["round"], bet["on"], each["stake"], each["stake"]
            )
            for each in raised
        ]

    def _stake(
        self,
        by: WalletUser,
        asked: RequestKey,
        bet: str,
        player: str,
        number: int,
        on: str,
        stake: int,
        amount: int,
    ) -> Stake:
        return Stake(
            **asked._asdict(),
            bet=bet,
            player=player,
            session=by.session,
            era=self._follower.era,
            round=number,
            wager=on,
            stake=stake,
            amount=amount,
        )

    # Afterwards

    def _recorded(self, asked: RequestKey) -> list[Stake]:
        return find_stakes(self._store, "request = ? AND route = ?", asked.request, asked.route)

    async def _until_decided(self, requests: Sequence[RequestKey]) -> None:
        under_way = self._placing.under_way
        stakes = (stake for each in requests for stake in self._recorded(each))
        tasks = {under_way[stake.id] for stake in stakes if stake.id in under_way}
        if tasks:
            done, _ = await asyncio.wait(tasks, timeout=ANSWER_SECONDS)
            if done != tasks or any(task.cancelled() or task.exception() for task in done):
                await self._store.on_disk()  # if the disk is to blame, this says so
                raise NoAnswer("the bet's fate is not known yet")
        await self._store.on_disk()  # or a restart could still decide otherwise

    def _outcome(self, asked: RequestKey) -> list[Stake]:
        """Raises Refusal unless they all stand."""
        stakes = self._recorded(asked)
        if stakes[0].digest != asked.digest:
            raise Refusal(
                "id_conflict", f"The id {asked.request!r} was already used for a different request."
            )
        for stake in stakes:
            if stake.state != "placed":
                raise Refusal(stake.reason or "", stake.message or "")
        return stakes


def _asked(route: str, request_id: str, content: object) -> RequestKey:
    digest = hashlib.sha256(msgspec.json.encode(content, order="sorted")).hexdigest()[:32]
    return RequestKey(route, request_id, digest)


def _refusal(reason: str) -> Refusal:
    return Refusal(reason, betting.REASONS[reason])


def _rules_in(view: Json) -> AnyRules:
    game = GAMES[view["game"]]
    settings = {key: value for key, value in view["rules"].items() if key in game.settings.model_fields}
    return game.rules(game.settings.model_validate(settings), Limits.model_validate(view["limits"]))
