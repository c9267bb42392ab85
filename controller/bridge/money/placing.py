"""Takes stakes from the wallet to the table: debit, place, and roll back whatever does not stand."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from functools import partial
from typing import Any, NamedTuple

from controller.bridge.money.payments import Payments
from controller.bridge.money.stakes import Stake, find_stakes, record_stake
from controller.bridge.money.store import BridgeStore
from controller.bridge.peers.http_wallet import HttpWallet
from controller.bridge.peers.retry import NoAnswer, Retry
from controller.bridge.peers.table import Table, in_path
from controller.bridge.peers.wallet import WalletRefusal
from controller.core.refusal import Refusal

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

# Sends paid stakes to the table. Returns its refusal of each, or None for one that stands.
Send = Callable[[list[Stake]], Awaitable[list[RefusalReason | None]]]


class StakePlacer:
    """Each stake is seen through by a task of its own, whatever becomes of the request that asked for it."""

    def __init__(
        self,
        store: BridgeStore,
        wallet: HttpWallet,
        table: Table,
        payments: Payments,
        tasks: asyncio.TaskGroup,
        bet_seconds: float,
    ) -> None:
        self._store, self._wallet, self._table, self._payments = store, wallet, table, payments
        self._tasks, self._bet_seconds = tasks, bet_seconds
        self._table_id = store.fact("table") or ""
        self.under_way: dict[str, asyncio.Task[None]] = {}  # by each stake's id

    def start_bets(self, stakes: list[Stake]) -> None:
        """Each stands or falls alone."""

        async def send(paid: list[Stake]) -> list[RefusalReason | None]:
            slips = [{"player": stake.player, **_slip(stake)} for stake in paid]
            reply = await self._table.call("POST", "bets", {"round": paid[0].round, "bets": slips})
            return [
                RefusalReason(each["reason"], each["message"]) if each["reason"] else None
                for each in reply["results"]
            ]

        self._start(stakes, False, partial(self._place_bets, send))

    def start_change(self, stakes: list[Stake], withdraw: list[str]) -> None:
        async def send(paid: list[Stake]) -> list[RefusalReason | None]:
            first = paid[0]
            change = {"id": first.id, "round": first.round, "player": first.player, "withdraw": withdraw}
            await self._table.call("POST", "bet-changes", change | {"bets": list(map(_slip, paid))})
            return [None] * len(paid)

        self._start(stakes, True, partial(self._place_bets, send))

    def start_raise(self, stakes: list[Stake]) -> None:
        self._start(stakes, True, self._place_raise)

    def recover(self) -> None:
        """Sees through what an earlier run left."""
        raises: dict[str, list[Stake]] = {}
        for stake in find_stakes(self._store, "state IN ('asking', 'paid')"):
            if stake.state == "asking":  # the table has not heard of it
                self._give_back(stake, INTERRUPTED)
            elif stake.is_raise:
                raises.setdefault(stake.request, []).append(stake)
            else:
                self._spawn([stake], self._find_out(stake, INTERRUPTED))
        for stakes in raises.values():
            self._spawn(stakes, self._place_raise(stakes, sent_before=True))

    def _start(
        self, stakes: list[Stake], whole: bool, place: Callable[[list[Stake]], Awaitable[None]]
    ) -> None:
        for stake in stakes:
            record_stake(self._store, stake)
        self._spawn(stakes, self._see_through(stakes, whole, place))

    def _spawn(self, stakes: Sequence[Stake], work: Coroutine[Any, Any, None]) -> None:
        def forget(_: object) -> None:
            for stake in stakes:
                del self.under_way[stake.id]

        task = self._tasks.create_task(work)
        self.under_way.update((stake.id, task) for stake in stakes)
        task.add_done_callback(forget)

    async def _see_through(
        self, stakes: list[Stake], whole: bool, place: Callable[[list[Stake]], Awaitable[None]]
    ) -> None:
        await self._store.on_disk()
        refusals = await asyncio.gather(*map(self._debit, stakes))
        paid = [stake for stake, why in zip(stakes, refusals, strict=True) if why is None]
        if whole and (why := next(filter(None, refusals), None)):
            for stake in paid:
                self._give_back(stake, why)
        elif paid:
            for stake in paid:
                self._store.write("UPDATE stakes SET state = 'paid' WHERE n = ?", stake.n)
            await self._store.on_disk()
            await place(paid)

    # The wallet

    async def _debit(self, stake: Stake) -> RefusalReason | None:
        retry = Retry(self._bet_seconds)
        try:
            await retry(partial(self._wallet.debit, stake.debit(self._table_id)))
        except WalletRefusal as refusal:
            why = RefusalReason(refusal.reason, refusal.message)
        except NoAnswer:
            why = WALLET_SILENT
        else:
            return None
        # An attempt that went unanswered may reach the wallet yet. The rollback shuts it out.
        self._give_back(stake, why, debited=retry.in_doubt)
        return why

    def _give_back(self, stake: Stake, why: RefusalReason, debited: bool = True) -> None:
        statement = (
            "UPDATE stakes SET state = 'refused', reason = ?, message = ? WHERE n = ? AND transfer IS NULL"
        )
        if not self._store.write(statement, *why, stake.n):
            self._stands(stake)  # the feed has shown it on the table, whoever put it there
        elif debited:
            self._payments.add("rollback", stake.rollback(self._table_id))

    def _stands(self, stake: Stake) -> None:
        self._store.write("UPDATE stakes SET state = 'placed' WHERE n = ?", stake.n)

    # The table

    async def _place_bets(self, send: Send, stakes: list[Stake]) -> None:
        retry = Retry(PLACING_SECONDS)
        try:
            refusals = await retry(partial(send, stakes))
        except Refusal as refusal:
            refusals = [RefusalReason(refusal.code, refusal.message)] * len(stakes)
        except NoAnswer:
            refusals = [TABLE_SILENT] * len(stakes)
        for stake, why in zip(stakes, refusals, strict=True):
            if why is None:
                self._stands(stake)
            elif retry.in_doubt:
                await self._find_out(stake, why)
            else:
                self._give_back(stake, why)

    async def _find_out(self, stake: Stake, why: RefusalReason) -> None:
        if await Retry()(partial(self._was_taken, stake)):
            self._stands(stake)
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

    async def _place_raise(self, stakes: list[Stake], sent_before: bool = False) -> None:
        """A choice's id cannot be blocked, so it is sent until the answer is one that cannot change."""
        retry, decision = Retry(), {"id": stakes[0].id, "bet": stakes[0].bet, "choice": "raise"}

        async def send() -> RefusalReason | None:
            try:
                await self._table.call("POST", "decisions", decision)
            except Refusal as refusal:
                if (sent_before or retry.in_doubt) and refusal.code not in FINAL_FOR_A_CHOICE:
                    raise NoAnswer(refusal.message) from None
                return RefusalReason(refusal.code, refusal.message)
            return None

        why = await retry(send)
        for stake in stakes:
            if why:
                self._give_back(stake, why)
            else:
                self._stands(stake)


def _slip(stake: Stake) -> dict[str, object]:
    return {"id": stake.bet, "on": stake.wager, "stake": stake.stake}
