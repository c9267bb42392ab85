"""Takes stakes from the wallet to the table: debit, place, and roll back whatever does not stand."""

import asyncio
from collections.abc import Coroutine, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from controller.bridge.money.open_round import OpenRound
from controller.bridge.money.payments import Payments
from controller.bridge.money.stakes import RequestKey, Stake, find_stakes, record_stake
from controller.bridge.money.store import BridgeStore
from controller.bridge.peers.http_wallet import HttpWallet
from controller.bridge.peers.retry import NoAnswer, Retry
from controller.bridge.peers.table import Json, Table, in_path
from controller.bridge.peers.turns import Busy, Turns
from controller.bridge.peers.wallet import WalletRefusal
from controller.core.refusal import Refusal

TURN_SECONDS = 8  # that a stake waits for its turn at the wallet
PLACING_SECONDS = 3  # of sending a bet again, before its id is blocked
FINAL_FOR_A_CHOICE = ("too_late", "already_decided", "no_such_choice", "unknown_bet")


class RefusalReason(NamedTuple):
    reason: str
    message: str


_GOES_BACK = "Anything that was taken from your wallet goes back."
WALLET_SILENT = RefusalReason(
    "wallet_unavailable", f"Your wallet did not answer, so nothing was placed. {_GOES_BACK}"
)
TABLE_SILENT = RefusalReason(
    "table_unavailable", f"The table did not answer, so nothing was placed. {_GOES_BACK}"
)
INTERRUPTED = RefusalReason("interrupted", f"The service restarted, so nothing was placed. {_GOES_BACK}")
TOO_BUSY = RefusalReason("bridge_busy", f"Too many bets came at once, so nothing was placed. {_GOES_BACK}")


@dataclass
class Order:
    """The new stakes of one request. Plain bets stand or fall alone, and a change or a raise is whole."""

    stakes: list[Stake]
    token_digest: str | None = None  # the sender's, which must still hold when the table takes the stakes
    withdraw: Sequence[str] = ()
    # What the wallet and the table told on the way, which the reply then need not ask for.
    balances: list[int | None] = field(default_factory=list)
    account: Json | None = None

    @property
    def balance(self) -> int | None:
        """What the last of the debits left in the wallet, if each of them told."""
        told = [each for each in self.balances if each is not None]
        return min(told) if len(told) == len(self.stakes) else None


class StakePlacer:
    """Each order is seen through by a task of its own, whatever becomes of the request that asked for it."""

    def __init__(
        self,
        store: BridgeStore,
        wallet: HttpWallet,
        turns: Turns,
        table: Table,
        open_round: OpenRound,
        payments: Payments,
        tasks: asyncio.TaskGroup,
        bet_seconds: float,
    ) -> None:
        self._store, self._wallet, self._turns, self._payments = store, wallet, turns, payments
        self._table, self._open_round, self._tasks, self._bet_seconds = table, open_round, tasks, bet_seconds
        self._table_id = store.fact("table") or ""
        self.under_way: dict[str, tuple[Stake, asyncio.Task[None]]] = {}  # by each stake's id

    def recorded(self, asked: RequestKey) -> list[Stake]:
        """A request's stakes. Those that are under way keep up with their records."""
        stakes = find_stakes(self._store, "request = ? AND route = ?", asked.request, asked.route)
        return [self.under_way[each.id][0] if each.id in self.under_way else each for each in stakes]

    def start(self, order: Order) -> None:
        for stake in order.stakes:
            record_stake(self._store, stake)
        self._spawn(order.stakes, self._see_through(order))

    def recover(self) -> None:
        """Sees through what an earlier run left."""
        raises: dict[str, list[Stake]] = {}
        for stake in find_stakes(self._store, "state IN ('asking', 'paid')"):
            if stake.state == "asking":  # the wallet may have heard of it, and the table has not
                self._give_back(stake, INTERRUPTED, "unconfirmed")
            elif stake.is_raise:
                raises.setdefault(stake.request, []).append(stake)
            else:
                self._spawn([stake], self._find_out(stake, INTERRUPTED))
        for stakes in raises.values():
            self._spawn(stakes, self._place_raise(Order(stakes), sent_before=True))

    def _spawn(self, stakes: Sequence[Stake], work: Coroutine[Any, Any, None]) -> None:
        def forget(_: object) -> None:
            for stake in stakes:
                del self.under_way[stake.id]

        task = self._tasks.create_task(work)
        self.under_way.update((stake.id, (stake, task)) for stake in stakes)
        task.add_done_callback(forget)

    async def _see_through(self, order: Order) -> None:
        await self._store.on_disk()
        stakes = order.stakes
        refusals = await asyncio.gather(*(self._debit(order, stake) for stake in stakes))
        paid = [stake for stake, why in zip(stakes, refusals, strict=True) if why is None]
        if stakes[0].route != "bets" and (why := next(filter(None, refusals), None)):
            for stake in paid:
                self._give_back(stake, why)
        elif paid:
            for stake in paid:
                self._move(stake, "paid")
            await self._store.on_disk()
            await (self._place_raise(order) if paid[0].is_raise else self._place_bets(order, paid))

    def _move(self, stake: Stake, state: str) -> None:
        self._store.write("UPDATE stakes SET state = ? WHERE n = ?", state, stake.n)
        stake.state = state

    def _refuse(self, stake: Stake, why: RefusalReason, state: str = "refused") -> bool:
        """Returns False if the feed has shown the stake on the table, whoever put it there."""
        statement = "UPDATE stakes SET state = ?, reason = ?, message = ? WHERE n = ? AND transfer IS NULL"
        if not self._store.write(statement, state, *why, stake.n):
            self._move(stake, "placed")
            return False
        stake.state, (stake.reason, stake.message) = state, why
        return True

    def _give_back(self, stake: Stake, why: RefusalReason, state: str = "refused") -> None:
        if self._refuse(stake, why, state):
            self._payments.add("rollback", stake.rollback(self._table_id))

    # The wallet

    async def _debit(self, order: Order, stake: Stake) -> RefusalReason | None:
        try:
            async with self._turns.take(TURN_SECONDS):
                if not (why := await self._why_late(stake)):
                    return await self._call_wallet(order, stake)
        except Busy:
            why = TOO_BUSY
        except NoAnswer:
            why = WALLET_SILENT
        self._refuse(stake, why)  # the wallet has not heard of it, so there is nothing to roll back
        return why

    async def _why_late(self, stake: Stake) -> RefusalReason | None:
        """Betting may have closed while the stake waited for its turn."""
        try:
            if not stake.is_raise:
                await self._open_round.rules_of(stake.round)
        except Refusal as refusal:
            return RefusalReason(refusal.code, refusal.message)
        except NoAnswer:
            return TABLE_SILENT
        return None

    async def _call_wallet(self, order: Order, stake: Stake) -> RefusalReason | None:
        retry, debit = Retry(self._bet_seconds), stake.debit(self._table_id)
        try:
            balance = await retry(lambda: self._wallet.debit(debit, retry.seconds_left))
        except WalletRefusal as refusal:
            why = RefusalReason(refusal.reason, refusal.message)
        except NoAnswer:
            why = WALLET_SILENT
        else:
            order.balances.append(None if retry.in_doubt else balance)  # a repeat may get an old reply
            return None
        if retry.in_doubt:  # that attempt may reach the wallet yet, and the rollback shuts it out
            self._give_back(stake, why, "unconfirmed")
        else:
            self._refuse(stake, why)
        return why

    # The table

    async def _place_bets(self, order: Order, paid: list[Stake]) -> None:
        retry = Retry(PLACING_SECONDS)
        send = self._send_bets if paid[0].route == "bets" else self._send_change
        try:
            refusals = await retry(partial(send, order, paid))
        except Refusal as refusal:
            refusals = [RefusalReason(refusal.code, refusal.message)] * len(paid)
        except NoAnswer:
            refusals = [TABLE_SILENT] * len(paid)
        for stake, why in zip(paid, refusals, strict=True):
            if why is None:
                self._move(stake, "placed")
            elif retry.in_doubt:
                await self._find_out(stake, why)
            else:
                self._give_back(stake, why)

    async def _send_bets(self, order: Order, paid: list[Stake]) -> list[RefusalReason | None]:
        bets = {"round": paid[0].round, "bets": [{"player": each.player, **_slip(each)} for each in paid]}
        results = (await self._table.in_batch("bets", bets, order.token_digest))["results"]
        return [
            RefusalReason(each["reason"], each["message"]) if each["reason"] else None for each in results
        ]

    async def _send_change(self, order: Order, paid: list[Stake]) -> list[RefusalReason | None]:
        first, slips = paid[0], list(map(_slip, paid))
        change = {"id": first.id, "round": first.round, "player": first.player}
        body = {**change, "withdraw": order.withdraw, "bets": slips}
        order.account = (await self._table.in_batch("bet-changes", body, order.token_digest))["account"]
        return [None] * len(paid)

    async def _find_out(self, stake: Stake, why: RefusalReason) -> None:
        if await Retry()(partial(self._was_taken, stake)):
            self._move(stake, "placed")
        else:
            self._give_back(stake, why)

    async def _was_taken(self, stake: Stake) -> bool:
        """Asks whether the table took the bet. The id is blocked first, so it cannot arrive later."""
        path = f"bets/{in_path(stake.bet)}"
        try:
            await self._table.call("DELETE", f"{path}?only_block=true")
        except Refusal as refusal:
            if refusal.code not in ("already_placed", "archived"):
                raise NoAnswer(refusal.message) from None
        else:
            return False
        try:
            bet = await self._table.call("GET", path)
        except Refusal as refusal:
            raise NoAnswer(refusal.message) from None
        ours = {"player": stake.player, "round": stake.round, "on": stake.wager, "stake": stake.stake}
        return ours.items() <= bet.items()

    async def _place_raise(self, order: Order, sent_before: bool = False) -> None:
        """A choice's id cannot be blocked, so it is sent until the answer is one that cannot change."""
        retry, first = Retry(), order.stakes[0]
        decision = {"id": first.id, "bet": first.bet, "choice": "raise"}

        async def send() -> RefusalReason | None:
            in_doubt = sent_before or retry.in_doubt
            try:
                # The end of the token would say nothing of what became of an earlier attempt.
                await self._table.in_batch("decisions", decision, None if in_doubt else order.token_digest)
            except Refusal as refusal:
                if in_doubt and refusal.code not in FINAL_FOR_A_CHOICE:
                    raise NoAnswer(refusal.message) from None
                return RefusalReason(refusal.code, refusal.message)
            return None

        why = await retry(send)
        for stake in order.stakes:
            if why:
                self._give_back(stake, why)
            else:
                self._move(stake, "placed")


def _slip(stake: Stake) -> dict[str, object]:
    return {"id": stake.bet, "on": stake.wager, "stake": stake.stake}
