"""A player's money during a test of the wallet: what was sent, what that moved, and how it goes back."""

import asyncio
import itertools
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from controller.bridge.peers.http_wallet import HttpWallet
from controller.bridge.peers.retry import NoAnswer, Retry
from controller.bridge.peers.wallet import TEST_PREFIX, Call, Kind, Transaction, WalletRefusal
from controller.core.events import timestamp

SMALL = 40  # the most that a rule's small amounts can move, however wrongly they are booked
LAG_SECONDS = 0.5  # before a second look at a balance that is wrong
PATIENCE = 5  # giving back waits so many times longer than a call for a wallet that has gone silent

Answer = int | None | WalletRefusal | NoAnswer  # an `ok` is its `balance_after`, or None


class NoBalance(Exception):
    """The wallet gives no balance, so nobody can tell what a call has moved."""


def is_ok(answer: Answer) -> bool:
    return not isinstance(answer, Exception)


def describe(answer: Answer) -> str:
    if isinstance(answer, WalletRefusal):
        return f"was refused as {answer.reason}"
    return "was answered with ok" if is_ok(answer) else f"got no answer ({answer})"


class Move(NamedTuple):
    call: Call
    transaction: Transaction

    def but(self, **changes: Any) -> "Move":
        return Move(self.call, replace(self.transaction, **changes))

    @property
    def effect(self) -> int:
        """What booking this call adds to the balance."""
        return -self.transaction.amount if self.call == "debit" else self.transaction.amount

    def __str__(self) -> str:
        return f"a {self.transaction.kind} of {self.transaction.amount}"


class Account:
    """Only the balance is believed, since a broken wallet's answers need not match what it books."""

    def __init__(self, wallet: HttpWallet, player: str, session: str | None, seconds: float) -> None:
        """Each call is retried for `seconds`."""
        self.wallet, self.player, self.session, self.seconds = wallet, player, session, seconds
        self.opening = self.balance = 0
        self.by_others: list[int] = []  # each change of the balance that the test cannot have made
        self.lagged = False  # a balance came right only at the second look
        self._run, self._numbers = TEST_PREFIX + secrets.token_hex(4), itertools.count(1)
        self._stakes: dict[str, Move] = {}  # by id, those that may be booked
        self._booked: set[str] = set()  # the ids that got an `ok`
        self._settled: set[str | None] = set()  # the ids of stakes that are paid or rolled back
        self._unanswered: dict[str, Move] = {}  # by id, what may be booked at any time
        self._given_up: set[str] = set()  # the ids of those that giving back has sent again
        self._unread: list[Move] = []  # sent since the balance was last read
        self._expected = 0  # of those

    async def open(self) -> None:
        self.opening = self.balance = await self._read(self.seconds)

    @property
    def gain(self) -> int:
        """What the test has added to the balance, as far as that has been read."""
        return self.balance - self.opening - sum(self.by_others)

    @property
    def is_whole(self) -> bool:
        return not (self.gain or self._unread)

    # Making calls

    def new_id(self) -> str:
        return f"{self._run}-{next(self._numbers)}"

    def stake(self, amount: int, **changes: Any) -> Move:
        """By default it begins a round of its own."""
        name, now = self.new_id(), timestamp(time.time())
        whose: dict[str, Any] = {"player": self.player, "session": self.session}
        debit = Transaction(id=name, kind="stake", amount=amount, round=name, bet=name, at=now, **whose)
        return Move("debit", debit).but(**changes)

    def after(self, stake: Move, kind: Kind, amount: int, **changes: Any) -> Move:
        """A call that refers to a stake. A negative `amount` makes a debit."""
        call: Call = "rollback" if kind == "rollback" else "debit" if amount < 0 else "credit"
        fields = {"id": self.new_id(), "kind": kind, "amount": abs(amount), "reference": stake.transaction.id}
        return Move(call, stake.transaction).but(**fields | changes)

    def rollback(self, stake: Move, **changes: Any) -> Move:
        return self.after(stake, "rollback", stake.transaction.amount, **changes)

    def round_end(self, stake: Move) -> Move:
        return self.after(stake, "round_end", 0, bet=None, round_closed=True)

    def settle(self, stake: Move) -> None:
        """Notes that a stake was paid under another's `reference`, as a raise is."""
        self._settled.add(stake.transaction.id)

    # Sending them

    async def send(self, move: Move, attempt: Callable[[], Awaitable[int | None]] | None = None) -> Answer:
        """Sends a call, or makes this `attempt` at it, and notes what may have to be undone."""
        sent, retry = move.transaction, Retry(self.seconds)
        self._unread.append(move)
        answer: Answer
        try:
            answer = await retry(attempt or (lambda: getattr(self.wallet, move.call)(sent)))
        except (WalletRefusal, NoAnswer) as why:
            answer = why
        if sent.kind == "stake" and (is_ok(answer) or retry.in_doubt):
            self._stakes.setdefault(sent.id, move)
        if not is_ok(answer):
            if retry.in_doubt and sent.id not in self._booked:
                self._unanswered[sent.id] = move
            return answer
        self._booked.add(sent.id)
        self._settled.add(sent.reference)
        self._unanswered.pop(sent.id, None)
        self._unanswered.pop(sent.reference or "", None)
        return None if retry.in_doubt else answer  # a repeat may get an old balance

    async def moved(self, expected: int) -> int:
        """What the calls since the last reading have moved. Raises NoBalance."""
        self._expected += expected
        if (change := await self._read(self.seconds) - self.balance) != self._expected:
            await asyncio.sleep(LAG_SECONDS)
            change = await self._read(self.seconds) - self.balance
            self.lagged |= change == self._expected
        ours = {times * move.transaction.amount for move in self._unread for times in (1, 2)}
        if min(abs(change), abs(change - self._expected)) > SMALL and abs(change) not in ours:
            self.by_others.append(change - self._expected)
        self.balance, self._unread, self._expected = self.balance + change, [], 0
        return change

    async def _read(self, seconds: float) -> int:
        try:
            return await Retry(seconds)(lambda: self.wallet.balance(self.player, self.session))
        except (NoAnswer, WalletRefusal) as why:
            if isinstance(why, WalletRefusal):
                self.session = None  # if that has ended, giving back must do without it
            raise NoBalance(f"the call for the balance of {self.player} {describe(why)}") from None

    # Giving back

    async def give_back(self) -> None:
        """Tries one way after another, since any of them may be what is broken."""
        if self._unread:
            with suppress(NoBalance):
                await self._read(PATIENCE * self.seconds)
        for name, move in list(self._unanswered.items()):
            if name not in self._given_up and move.transaction.kind != "stake":
                self._given_up.add(name)
                await self._try(move)
        await self._roll_back()
        if self._unread:
            with suppress(NoBalance):
                await self.moved(0)
        if self.gain and not self._unread:
            stake, payout = self.stake(1 + max(0, self.gain)), 1 + max(0, -self.gain)
            if await self._try(stake):
                await self._try(self.after(stake, "payout", payout, round_closed=True))
            await self._roll_back()
        if self.gain and not self._unread:
            correction = self.after(self.stake(0), "correction", -self.gain, round_closed=True)
            await self._try(correction.but(reference=None))

    async def _roll_back(self) -> None:
        while self._stakes:
            name, stake = self._stakes.popitem()
            if name not in self._settled:
                await self._try(self.rollback(stake))

    async def _try(self, move: Move) -> bool:
        done = is_ok(await self.send(move))
        with suppress(NoBalance):
            await self.moved(move.effect if done else 0)
        return done

    def leftovers(self) -> list[str]:
        """What a person must see to, in minor units. Empty if the balance is known to be as it was."""
        lines = []
        had = f"{self.player} had {self.opening} before the test"
        if self._unread:
            lines.append(
                f"{had}, and {self.balance} when last read. The balance is unknown since these calls:"
            )
        elif self.gain:
            remedy = f"Take back {self.gain}" if self.gain > 0 else f"Give back {-self.gain}"
            lines.append(f"{had}, and now has {self.balance}. {remedy}.")
        for name, move in ({each.transaction.id: each for each in self._unread} | self._unanswered).items():
            doubt = ", was not answered and may yet be booked" if name in self._unanswered else ""
            lines.append(f"{name}, {move} for {self.player} ({move.effect:+}){doubt}.")
        if unexplained := sum(self.by_others):
            lines.append(f"{had}. A change of {unexplained:+} is too large to be the test's, and stays.")
        return lines
