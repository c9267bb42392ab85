"""The rules of docs/reference/wallet-protocol.md, each as a trial that moves small amounts."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import asdict

from controller.bridge.conformance.account import Account, Answer, Move, NoBalance, describe, is_ok
from controller.bridge.peers.http_wallet import HttpWallet, Signer, TableFacts, signed_headers
from controller.bridge.peers.retry import NoAnswer, Retry
from controller.bridge.peers.wallet import Entry, Transaction, WalletRefusal
from controller.core.events import timestamp

AT_ONCE = 6  # calls in a race
SMALL_BALANCE = 1000  # only a balance up to this is ever staked whole
STALE_SECONDS = 400  # the protocol's five minutes, and room for two clocks that differ


class Broken(Exception):
    """The wallet breaks the rule. The message says what it did."""


class Untried(Exception):
    """The rule cannot be tried with what the test was given. The message says what it takes."""


class Blocked(Untried):
    """The rule could not be tried, because something else went wrong first."""


@dataclass
class Trial:
    """What a rule is tried with."""

    account: Account
    second: Account  # another player's, which is not yet open
    ended_session: str | None
    wallet_for: Callable[[TableFacts], HttpWallet]
    facts: TableFacts


class Rule(NamedTuple):
    name: str
    text: str
    cost: str
    run: Callable[[Trial], Awaitable[None]]


RULES: list[Rule] = []


def rule(text: str, cost: str) -> Callable[[Callable[[Trial], Awaitable[None]]], None]:
    return lambda run: RULES.append(Rule(run.__name__.replace("_", "-"), text, cost, run))


async def accepted(account: Account, *moves: Move, by: int | None = None, when: str = "") -> list[Answer]:
    """Sends the calls at once. Each must get `ok`, and together they must move their amounts, or `by`."""
    answers = await asyncio.gather(*map(account.send, moves))
    by = sum(move.effect for move in moves) if by is None else by
    moved = await account.moved(by if any(map(is_ok, answers)) else 0)
    what = f"{moves[0]} {when}".strip()
    for answer in answers:
        if not is_ok(answer):
            raise Broken(f"{what} {describe(answer)}")
    if moved != by:
        raise Broken(f"{what} moved the balance by {moved:+}, not by {by:+}")
    return answers


async def refused(account: Account, move: Move, when: str) -> None:
    answer = await account.send(move)
    moved = await account.moved(move.effect if is_ok(answer) else 0)
    if moved or not isinstance(answer, WalletRefusal):
        raise Broken(f"{move} {when} {describe(answer)}, and moved the balance by {moved:+}")


async def given(account: Account, move: Move) -> Move:
    """A step that a rule needs first, and whose failure is some other rule's."""
    try:
        await accepted(account, move)
    except Broken as broken:
        raise Blocked(f"first {broken}") from None
    return move


# Moving money


@rule(
    "A round's stakes, refunds and payouts move just their amounts.", "Players are charged or paid wrongly."
)
async def amounts(trial: Trial) -> None:
    account = trial.account
    first = account.stake(2)
    second = account.stake(3, round=first.transaction.round)
    raised = account.stake(2, round=first.transaction.round, bet=first.transaction.bet)
    await accepted(account, first)
    await accepted(account, second, when="for a second bet in the round")
    await accepted(account, account.after(second, "refund", 3))
    await accepted(account, raised, when="that raises the first bet")
    await accepted(account, account.after(first, "payout", 4, round_closed=True))
    account.settle(raised)


@rule("A credit of 0 ends a round.", "Every lost round leaves a payment that waits for a person.")
async def round_end(trial: Trial) -> None:
    account = trial.account
    stake = await given(account, account.stake(2))
    await given(account, account.after(stake, "refund", 2))
    await accepted(account, account.round_end(stake))


@rule("A rollback returns what its debit took.", "Players pay for bets that were never placed.")
async def rollback(trial: Trial) -> None:
    account = trial.account
    await accepted(account, account.rollback(await given(account, account.stake(2))))


@rule("A debit's `balance_after` is the balance once it is booked.", "Players see a wrong balance.")
async def balance_after(trial: Trial) -> None:
    account = trial.account
    stake = account.stake(2)
    told = await account.send(stake)
    if await account.moved(stake.effect if is_ok(told) else 0) != stake.effect or not is_ok(told):
        raise Blocked(f"first {stake} {describe(told)}, and was not booked as it was sent")
    if told is None:
        raise Untried("the wallet gave none as a whole number, and need not")
    if told != account.balance:
        raise Broken(f"{stake} gave {told}, and left {account.balance}")


class _Extended(Transaction, frozen=True, kw_only=True):
    field_of_a_later_release: bool = True


@rule("Unknown fields are ignored.", "An upgrade of the bridge can stop all play.")
async def unknown_fields(trial: Trial) -> None:
    account = trial.account
    await given(account, account.stake(1))
    extended = Move("debit", _Extended(**asdict(account.stake(2).transaction)))
    await accepted(account, extended, when="with one more field")


@rule(
    "Amounts have `currency_digits` decimals.", "Every amount is ten or a hundred times too large or small."
)
async def decimals(trial: Trial) -> None:
    account, (_, currency, digits) = trial.account, trial.facts
    finer = trial.wallet_for(trial.facts._replace(currency_digits=digits + 1))
    try:
        told = await Retry(account.seconds)(lambda: finer.balance(account.player, account.session))
    except WalletRefusal:
        return
    except NoAnswer as why:
        raise Broken(f"the call for a balance with one more decimal {describe(why)}") from None
    if told == account.balance:
        major = f"{told / 10**digits:.{digits}f} {currency}"
        raise Untried(f"the wallet ignores that field, so check that its own books show {major}")
    if told // 10 != account.balance:
        raise Broken(f"the balance is {account.balance}, and {told} with one more decimal")


# Ids


@rule("A repeat is answered with `ok`, and moves nothing.", "Each lost reply charges or pays twice.")
async def repeats(trial: Trial) -> None:
    account = trial.account
    won, lost = account.stake(2), account.stake(3)
    for move in (won, account.after(won, "payout", 2, round_closed=True), lost, account.rollback(lost)):
        await accepted(account, await given(account, move), by=0, when="that was repeated")


@rule("Copies that arrive at once are booked once.", "A slow reply charges or pays twice.")
async def racing_copies(trial: Trial) -> None:
    account = trial.account
    await given(account, account.stake(1))
    won, lost = account.stake(2), account.stake(3)
    for move in (won, account.after(won, "payout", 2, round_closed=True), lost, account.rollback(lost)):
        await accepted(account, *[move] * AT_ONCE, by=move.effect, when=f"sent {AT_ONCE} times at once")


@rule("An id that comes with another amount is refused.", "A wrong amount passes for booked.")
async def duplicate_id(trial: Trial) -> None:
    account = trial.account
    stake = await given(account, account.stake(2))
    await refused(account, stake.but(amount=3), f"with the id of {stake}")


@rule("All 64 characters of an id count.", "Payments are dropped as repeats, and no day reconciles.")
async def long_ids(trial: Trial) -> None:
    account = trial.account
    await given(account, account.stake(1))
    start = account.new_id().ljust(63, "x")
    await accepted(account, account.stake(2, id=f"{start}a"), when="with an id of 64 characters")
    await accepted(account, account.stake(3, id=f"{start}b"), when="whose id differs only at its end")


# The balance


@rule("Debits that arrive at once are all booked.", "Players bet for nothing, or have good bets refused.")
async def racing_debits(trial: Trial) -> None:
    account = trial.account
    first = await given(account, account.stake(1))
    stakes = [account.stake(2, round=first.transaction.round) for _ in range(AT_ONCE)]
    await accepted(account, *stakes, when=f"with {AT_ONCE - 1} others at once")


@rule("A stake above the balance is refused.", "Players bet money that they do not have.")
async def overdraft(trial: Trial) -> None:
    account = trial.account
    await refused(account, account.stake(account.balance + 1), f"from a balance of {account.balance}")


@rule("Of two racing debits for the last money, just one is booked.", "Two quick taps spend it twice.")
async def last_money(trial: Trial) -> None:
    account = trial.account
    if account.balance > SMALL_BALANCE:
        raise Untried(f"it stakes most of the balance, so use a player who has at most {SMALL_BALANCE}")
    amount = account.balance // 2 + 1
    stakes = [account.stake(amount), account.stake(amount)]
    answers = await asyncio.gather(*map(account.send, stakes))
    booked = [stake for stake, answer in zip(stakes, answers, strict=True) if is_ok(answer)]
    moved = await account.moved(-amount * len(booked))
    if not booked:
        raise Blocked(f"first {stakes[0]} {describe(answers[0])}")
    if (len(booked), moved) != (1, -amount):
        raise Broken(f"{len(booked)} stakes of {amount} got ok, and they moved the balance by {moved:+}")
    await accepted(account, booked[0], by=0, when="that was repeated with too little left")


@rule("A refusal is not remembered.", "A payment that was refused once can never be made.")
async def refusals(trial: Trial) -> None:
    account = trial.account
    await given(account, account.stake(1))
    stake = account.stake(account.balance + 1)
    try:
        await refused(account, stake, "above the balance")
    except Broken as broken:
        raise Blocked(f"first {broken}") from None
    await accepted(account, stake.but(amount=2), when="with the id of a refused one")


@rule(
    "A rollback before its debit moves nothing, and shuts the debit out.",
    "After a timeout, players pay for bets that were never placed, or are given money.",
)
async def early_rollback(trial: Trial) -> None:
    account = trial.account
    stake = account.stake(2)
    await accepted(account, account.rollback(stake), by=0, when="before its debit")
    await refused(account, stake, "after its rollback")


# Rounds


@rule(
    "A correction is booked, though a payout has the same `reference`.",
    "A corrected result is never paid or taken back, and nobody is told.",
)
async def same_reference(trial: Trial) -> None:
    account = trial.account
    stake = await given(account, account.stake(2))
    await given(account, account.after(stake, "payout", 2))
    for amount in (2, 2, -4):
        await accepted(account, account.after(stake, "correction", amount), when="after the payout")
    await given(account, account.round_end(stake))


@rule("A correction or a rollback can follow the round's end.", "A wrong result cannot be put right.")
async def after_the_end(trial: Trial) -> None:
    account = trial.account
    stake = await given(account, account.stake(2))
    unplaced = await given(account, account.stake(3, round=stake.transaction.round))
    await given(account, account.after(stake, "payout", 2, round_closed=True))
    late = (account.after(stake, "correction", -1), account.after(stake, "correction", 1))
    for move in (*late, account.rollback(unplaced)):
        await accepted(account, move, when="after the round's end")


@rule("`round_closed` ends the round for one player only.", "Only the first winner of each round is paid.")
async def shared_round(trial: Trial) -> None:
    account, second = trial.account, trial.second
    stake = await given(account, account.stake(2))
    try:
        await second.open()
        other = await given(second, second.stake(2, round=stake.transaction.round))
    except (NoBalance, Blocked) as why:
        raise Untried(f"{why}, so name a player who has money with --second-player") from None
    await given(second, second.after(other, "payout", 2, round_closed=True))
    payout = account.after(stake, "payout", 2, round_closed=True)
    await accepted(account, payout, when="after another player's last credit")


# Sessions


@rule("A stake or a balance needs a live session.", "Players who are signed out or barred go on betting.")
async def ended_session(trial: Trial) -> None:
    account, session = trial.account, await _ended_session(trial)
    await refused(account, account.stake(2, session=session), "with an ended session")
    if not await _refuses_balance(account, session):
        raise Broken("a balance was given to an ended session")


@rule("Nothing else needs a live session.", "Players who have left are not paid.")
async def paid_after_leaving(trial: Trial) -> None:
    account, session = trial.account, trial.ended_session or trial.account.new_id()
    won, lost = await given(account, account.stake(2)), await given(account, account.stake(3))
    await accepted(account, won.but(session=session), by=0, when="that was repeated with an ended session")
    for move in (
        account.rollback(lost),
        account.after(won, "payout", 3),
        account.after(won, "correction", -1),
        account.round_end(won),
    ):
        await accepted(account, move.but(session=session), when="with an ended session")
    await _ended_session(trial)  # or all that has shown nothing


async def _ended_session(trial: Trial) -> str:
    """A made-up session will do, if the wallet refuses it."""
    made_up = trial.account.new_id()
    if trial.ended_session is None and not await _refuses_balance(trial.account, made_up):
        raise Untried("the wallet takes a made-up session, so name one that has ended with --ended-session")
    return trial.ended_session or made_up


async def _refuses_balance(account: Account, session: str) -> bool:
    try:
        await Retry(account.seconds)(lambda: account.wallet.balance(account.player, session))
    except WalletRefusal:
        return True
    except NoAnswer as why:
        raise Broken(f"the call for a balance with an ended session {describe(why)}") from None
    return False


# Signatures


@rule("A wrong signature gets 401.", "Anybody who can reach the wallet can pay themselves.")
async def signatures(trial: Trial) -> None:
    forgeries: dict[str, Signer] = {
        "no signature": lambda secret, call, body: {},
        "a wrong signature": lambda secret, call, body: signed_headers(b"another secret", call, body),
        "another call's signature": lambda secret, call, body: signed_headers(secret, "other", body),
    }
    for name, forge in forgeries.items():
        await _turned_away(trial.account, name, forge)


@rule("A timestamp that is over five minutes off gets 401.", "A stolen request can be used at any time.")
async def timestamps(trial: Trial) -> None:
    for name, seconds in (("an old timestamp", -STALE_SECONDS), ("a future timestamp", STALE_SECONDS)):
        await _turned_away(trial.account, name, partial(signed_headers, at=time.time() + seconds))


async def _turned_away(account: Account, forgery: str, forge: Signer) -> None:
    async def attempt(call: str, fields: dict[str, Any]) -> None:
        status, _ = await account.wallet.post(call, fields, sign=forge)
        if status >= 500:
            raise NoAnswer(f"it answered with the status {status}")
        if status != 200:
            raise WalletRefusal(str(status))

    def judge(call: str, answer: Answer, moved: int = 0) -> None:
        if moved or not (isinstance(answer, WalletRefusal) and answer.reason == "401"):
            heard = "got the status 200" if is_ok(answer) else describe(answer)
            raise Broken(f"a {call} call with {forgery} {heard}, and moved the balance by {moved:+}")

    stake, now = await given(account, account.stake(1)), timestamp(time.time())
    for move in (account.stake(1), account.after(stake, "payout", 1), account.rollback(stake)):
        answer = await account.send(move, partial(attempt, move.call, asdict(move.transaction)))
        judge(move.call, answer, await account.moved(0))
    for call, fields in (
        ("balance", {"player": account.player, "session": account.session}),
        ("statement", {"from": now, "to": now, "after": None}),
    ):
        try:
            await Retry(account.seconds)(partial(attempt, call, fields | {"id": account.new_id()}))
        except (WalletRefusal, NoAnswer) as why:
            judge(call, why)
        else:
            judge(call, None)


# Records


@rule("The statement lists a table's movements as they were booked.", "Reconciling cannot find a loss.")
async def statement(trial: Trial) -> None:
    account, began = trial.account, int(time.time()) - 3
    before, start, end = (timestamp(began + seconds) for seconds in range(3))
    won, lost, absent = account.stake(2, at=start), account.stake(3, at=start), account.stake(4, at=start)
    inside = [won, account.after(won, "payout", 2, round_closed=True), lost, account.rollback(lost)]
    outside = [account.stake(1, at=before), account.stake(1, at=end)]
    for move in (*inside, *outside):
        await given(account, move)
    if is_ok(await account.send(orphan := account.rollback(absent))):
        inside.append(orphan.but(amount=await account.moved(0)))
    ours = {move.transaction.id for move in (*inside, *outside)}

    async def listed(wallet: HttpWallet) -> list[Entry]:
        return [entry async for entry in wallet.entries(start, end) if entry.id in ours]

    try:
        entries = await Retry(account.seconds)(partial(listed, account.wallet))
    except (WalletRefusal, NoAnswer) as why:
        raise Broken(f"the call for it {describe(why)}") from None
    for move in inside:
        sent = asdict(move.transaction) | {"call": move.call}
        rows = [asdict(entry) for entry in entries if entry.id == sent["id"]]
        if len(rows) != 1:
            raise Broken(f"it lists {move} ({sent['id']}) {len(rows)} times")
        for field, value in rows[0].items():
            if value != sent[field]:
                raise Broken(f"it lists {move} ({sent['id']}) with the `{field}` {value!r}")
    if len(entries) > len(inside):
        raise Broken("it lists a movement from before `from`, or from the moment `to`")
    try:
        elsewhere = await listed(trial.wallet_for(trial.facts._replace(table=account.new_id())))
    except (WalletRefusal, NoAnswer):  # a wallet need not know that table
        return
    if elsewhere:
        raise Broken("it lists these movements for another table too")


@rule("A movement is committed before its `ok`.", "A crash of the wallet loses stakes and payouts.")
async def commit(trial: Trial) -> None:
    if trial.account.lagged:
        raise Broken("a balance showed a movement only a moment after its ok")
    raise Untried("only a crash of the wallet can show it")
