"""What players and platforms ask for: each request is priced, begun once, and answered from its record."""

import asyncio
import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

import msgspec

from controller.adapters.http.limits import try_later
from controller.bridge.money.follower import TransferFollower
from controller.bridge.money.open_round import OpenRound, bet_refusal
from controller.bridge.money.placing import Order, StakePlacer
from controller.bridge.money.stakes import RequestKey, Stake, find_stakes
from controller.bridge.money.store import BridgeStore
from controller.bridge.peers.retry import NoAnswer
from controller.bridge.peers.table import Json, Table, in_path
from controller.core.actors import PLAYER, Actor
from controller.core.commands.money import ChangeBets, Decide, Decision, OwnSlip, PlaceBets, Slip
from controller.core.money.rules import RAISE, AnyRules
from controller.core.refusal import Refusal
from controller.core.round import betting

ANSWER_SECONDS = 10
CATCH_UP_SECONDS = 2
MAX_UNDER_WAY = 20_000


class WalletUser(NamedTuple):
    actor: Actor
    token_digest: str
    session: str | None


class Orders:
    """Nothing is awaited between finding a request new and recording it, so copies cannot both begin."""

    def __init__(
        self,
        store: BridgeStore,
        table: Table,
        open_round: OpenRound,
        follower: TransferFollower,
        placing: StakePlacer,
        on_busy: Callable[[], None],
    ) -> None:
        self._store, self._table, self._open_round = store, table, open_round
        self._follower, self._placing, self._on_busy = follower, placing, on_busy

    async def place_bets(self, by: WalletUser, command: PlaceBets) -> list[betting.BetAnswer]:
        asked = [_asked("bets", slip.id, [command.round, slip]) for slip in command.bets]
        rules = await self._rules_or_why_not(command.round)
        stakes: dict[str, list[Stake]] = {}  # by id
        new: list[Stake] = []
        refusals: dict[int, Refusal] = {}
        for place, (each, slip) in enumerate(zip(asked, command.bets, strict=True)):
            stakes[slip.id] = stakes.get(slip.id) or self._placing.recorded(each)
            try:
                if not stakes[slip.id]:
                    stakes[slip.id] = [self._price(by, each, rules, command.round, slip.player, slip)]
                    new += stakes[slip.id]
            except Refusal as refusal:
                refusals[place] = refusal
        if new:
            self._start(Order(new, by.token_digest))
        await self._until_decided(stake for some in stakes.values() for stake in some)
        return [
            _bet_answer(each, refusals.get(place) or _why_refused(each, stakes[each.request]))
            for place, each in enumerate(asked)
        ]

    async def change_bets(self, by: WalletUser, command: ChangeBets) -> Order:
        """The new bets are paid before the old ones are withdrawn, so the change is whole or not made."""
        asked = _asked("bet-changes", command.id, command)
        rules = await self._rules_or_why_not(command.round)
        order = Order(self._placing.recorded(asked), by.token_digest, command.withdraw)
        if not order.stakes:
            order.stakes = [
                self._price(by, asked, rules, command.round, command.player, slip) for slip in command.bets
            ]
            if len({slip.id for slip in command.bets}) < len(command.bets):
                raise bet_refusal("id_conflict")
            self._start(order)
        await self._until_decided(order.stakes)
        if refusal := _why_refused(asked, order.stakes):
            raise refusal
        return order

    async def raise_bet(self, by: WalletUser, command: Decide) -> Decision:
        asked = _asked("decisions", command.id, command)
        if not (stakes := self._placing.recorded(asked)):
            await self._need_feed()
            bet, account = await self._bet_and_account(by.actor, command.bet)
            if not (stakes := self._placing.recorded(asked)):  # a copy of the request may have overtaken us
                stakes = self._price_raise(by, asked, bet, account)
                self._start(Order(stakes, by.token_digest))
        await self._until_decided(stakes)
        if refusal := _why_refused(asked, stakes):
            raise refusal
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

    async def _need_feed(self) -> None:
        """No money is taken while we could not learn what it wins."""
        if not self._follower.following:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._follower.catch_up(), CATCH_UP_SECONDS)
        if not self._follower.following:
            raise NoAnswer("the table's transfers cannot be read")

    async def _rules_or_why_not(self, number: int) -> AnyRules | Refusal | NoAnswer:
        """The reason is raised only for a new bet, since a repeat is answered from its record."""
        try:
            await self._need_feed()
            return await self._open_round.rules_of(number)
        except (Refusal, NoAnswer) as why_not:
            return why_not if isinstance(why_not, NoAnswer) or why_not.status == 409 else NoAnswer(why_not)

    def _price(
        self,
        by: WalletUser,
        asked: RequestKey,
        rules: AnyRules | Refusal | NoAnswer,
        number: int,
        player: str,
        slip: Slip | OwnSlip,
    ) -> Stake:
        if isinstance(rules, Exception):
            raise rules.with_traceback(None)
        wager = rules.wager(slip.on)
        if wager is None:
            raise bet_refusal("unknown_bet")
        if any(slip.stake * chips > rules.limits(position)[1] for position, chips in wager.chips):
            raise bet_refusal("above_maximum")
        if self._store.read("SELECT 1 FROM stakes WHERE bet = ?", slip.id):
            raise bet_refusal("id_conflict")
        amount = slip.stake * wager.chip_count
        return self._stake(by, asked, slip.id, player, number, wager.name, slip.stake, amount)

    async def _bet_and_account(self, actor: Actor, bet_id: str) -> tuple[Json, Json]:
        player = actor.name if actor.role == PLAYER else (await self._read_bet(actor, bet_id))["player"]
        account = await self._table.account(player)
        standing = next((each for each in account["bets"] if each["id"] == bet_id), None)
        return standing or await self._read_bet(actor, bet_id), account

    async def _read_bet(self, actor: Actor, bet_id: str) -> Json:
        bet = await self._table.call("GET", f"bets/{in_path(bet_id)}")
        if "player" not in bet or not actor.may_see(bet["player"]):
            raise betting.unknown_bet(bet_id)
        return bet

    def _price_raise(self, by: WalletUser, asked: RequestKey, bet: Json, account: Json) -> list[Stake]:
        """A raise covers all of the player's bets on the position, and each of them gets a debit."""
        player, number, on = account["player"], account["round"], bet["on"]
        raised = [each for each in account["bets"] if each["on"] == on]
        choice = next((each for each in account["decisions"] if each["on"] == on), None)
        if choice is None or bet.get("round", number) != number:
            raise Refusal("too_late", "No choice is open on that bet now.")
        under_way = "bet = ? AND route = 'decisions' AND state IN ('asking', 'paid', 'placed')"
        if choice["chosen"] or find_stakes(self._store, under_way, raised[0]["id"]):
            raise Refusal("already_decided", f"The choice on {on} is already {choice['chosen'] or RAISE}.")
        if RAISE not in choice["choices"] or bet not in raised:
            raise Refusal("no_such_choice", f"That bet cannot choose {RAISE}.")
        return [
            self._stake(by, asked, each["id"], player, number, on, each["stake"], each["stake"])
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
        return Stake(*asked, bet, player, by.session, self._follower.era, number, on, stake, amount)

    def _start(self, order: Order) -> None:
        if len(self._placing.under_way) + len(order.stakes) > MAX_UNDER_WAY:
            self._on_busy()
            raise try_later("busy", "Too many bets are waiting for the wallet.", 503)
        self._placing.start(order)

    # Afterwards

    async def _until_decided(self, stakes: Iterable[Stake]) -> None:
        under_way = self._placing.under_way
        if tasks := {under_way[stake.id][1] for stake in stakes if stake.id in under_way}:
            done, _ = await asyncio.wait(tasks, timeout=ANSWER_SECONDS)
            if done != tasks or any(task.cancelled() or task.exception() for task in done):
                await self._store.on_disk()  # if the disk is to blame, this says so
                message = (
                    "The bet is still on its way. Send the same request again to learn what became of it."
                )
                raise Refusal("no_answer", message, 503)
        await self._store.on_disk()  # or a restart could still decide otherwise


def _why_refused(asked: RequestKey, stakes: list[Stake]) -> Refusal | None:
    if stakes[0].digest != asked.digest:
        return Refusal("id_conflict", f"The id {asked.request!r} was already used for a different request.")
    for stake in stakes:
        if stake.state != "placed":
            return Refusal(stake.reason or "", stake.message or "")
    return None


def _bet_answer(asked: RequestKey, refusal: Refusal | None) -> betting.BetAnswer:
    if refusal is None:
        return {"id": asked.request, "status": "accepted", "reason": None}
    return {"id": asked.request, "status": "refused", "reason": refusal.code, "message": refusal.message}


def _asked(route: str, request_id: str, content: object) -> RequestKey:
    digest = hashlib.sha256(msgspec.json.encode(content, order="sorted")).hexdigest()[:32]
    return RequestKey(route, request_id, digest)
