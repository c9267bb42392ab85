"""Compares a day's transfers at the table with what the wallet booked, and names each difference.

The bridge's own records decide nothing here. They only say where in the feed to begin, and add remarks.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import apsw

from controller.bridge.money.store import read_fact
from controller.bridge.money.waiting import explain
from controller.bridge.peers.http_wallet import HttpWallet
from controller.bridge.peers.table import Table
from controller.bridge.peers.wallet import TEST_PREFIX, Entry
from controller.core.events import timestamp
from controller.journal.transfers import Transfer

# A stake is debited a moment before the table has it, and by another clock, so the two may straddle midnight.
MARGIN_SECONDS = 3600

PROBLEMS = {
    "not_in_wallet": "the table has it, and the wallet does not",
    "not_at_table": "the wallet has it, and the table does not",
    "booked_twice": "the wallet has booked this id more than once",
    "differs": "the wallet has another amount or player",
    "bad_rollback": "the rollback did not give back just what its debit took",
}


class Difference(NamedTuple):
    problem: str
    id: str
    kind: str
    player: str
    bet: str | None
    at_table: int  # towards the player
    in_wallet: int
    at: str
    remark: str | None = None


class Report(NamedTuple):
    transfers: int
    at_table: int
    in_wallet: int
    differences: list[Difference]


async def reconcile(
    db: apsw.Connection, table: Table, wallet: HttpWallet, start: float, end: float
) -> Report:
    early, first, last, late = map(timestamp, (start - MARGIN_SECONDS, start, end, end + MARGIN_SECONDS))
    transfers = await _transfers(table, _cursor_before(db, early), early, late)
    entries = [entry async for entry in wallet.entries(early, late)]
    differences = [each for each in compare(transfers, entries) if first <= each.at < last]
    amounts = [transfer["amount"] for transfer in transfers if first <= transfer["at"] < last]
    return Report(
        transfers=len(amounts),
        at_table=sum(amounts),
        in_wallet=sum(amounts) + sum(each.in_wallet - each.at_table for each in differences),
        differences=[each._replace(remark=_remark(db, each)) for each in sorted(differences, key=_by_time)],
    )


def compare(transfers: Sequence[Transfer], entries: Sequence[Entry]) -> Iterator[Difference]:
    booked: dict[str, Entry] = {}
    times = {transfer["id"]: transfer["at"] for transfer in transfers}
    for entry in _without_tests(entries):
        if first := booked.get(entry.id):  # a repeat counts on the original's day, whatever time it bears
            repeat = _only_in_wallet("booked_twice", entry, _effect(entry))
            yield repeat._replace(at=times.get(entry.id, first.at))
        booked.setdefault(entry.id, entry)
    for rollback in [entry for entry in booked.values() if entry.call == "rollback"]:
        debit = booked.pop(rollback.reference or "", None)
        left = _effect(booked.pop(rollback.id)) + (_effect(debit) if debit else 0)
        if left or (debit and debit.player != rollback.player):
            yield _only_in_wallet("bad_rollback", rollback, left)

    # A stake is debited before the table gives it an id, so it is known by its bet.
    debits: defaultdict[tuple[str | None, str, int], list[str]] = defaultdict(list)
    for entry in booked.values():
        if entry.kind == "stake":
            debits[entry.bet, entry.player, _effect(entry)].append(entry.id)
    for transfer in transfers:
        player, amount, wallets_id = transfer["player"], transfer["amount"], transfer["id"]
        if transfer["kind"] == "stake" and (alike := debits[transfer["bet"], player, amount]):
            wallets_id = alike.pop(0)
        found = booked.pop(wallets_id, None)
        if found is None or (found.player, _effect(found)) != (player, amount):
            problem, in_wallet = ("differs", _effect(found)) if found else ("not_in_wallet", 0)
            named = (transfer["id"], transfer["kind"], player, transfer["bet"])
            yield Difference(problem, *named, amount, in_wallet, transfer["at"])
    yield from (
        _only_in_wallet("not_at_table", each, _effect(each)) for each in booked.values() if each.amount
    )


def _without_tests(entries: Sequence[Entry]) -> list[Entry]:
    """Leaves out each run of `test-wallet` that left a player's balance as it was."""
    runs = [
        (each.id.rpartition("-")[0], each.player) if each.id.startswith(TEST_PREFIX) else None
        for each in entries
    ]
    gains = Counter[object]()
    for run, entry in zip(runs, entries, strict=True):
        gains[run] += _effect(entry)
    return [entry for run, entry in zip(runs, entries, strict=True) if run is None or gains[run]]


def _effect(entry: Entry) -> int:
    return -entry.amount if entry.call == "debit" else entry.amount


def _only_in_wallet(problem: str, entry: Entry, amount: int) -> Difference:
    return Difference(problem, entry.id, entry.kind, entry.player, entry.bet, 0, amount, entry.at)


def _by_time(difference: Difference) -> str:
    return difference.at


def _cursor_before(db: apsw.Connection, moment: str) -> str | None:
    row = db.execute("SELECT cursor FROM days WHERE day >= ? ORDER BY n LIMIT 1", (moment[:10],)).fetchone()
    return row[0] if row else read_fact(db, "cursor")


async def _transfers(table: Table, cursor: str | None, start: str, end: str) -> list[Transfer]:
    transfers: list[Transfer] = []
    while True:
        page = await table.transfers(cursor)
        transfers += (each for each in page["transfers"] if start <= each["at"] < end)
        if all(each["at"] >= end for each in page["transfers"]):
            return transfers
        cursor = page["next"]


def _remark(db: apsw.Connection, difference: Difference) -> str | None:
    """What the bridge knows of the payment, or of the rollback that would undo it."""
    query = "SELECT call, state, reason, note FROM payments WHERE id IN (?, ?) AND state != 'done'"
    row = db.execute(query, (difference.id, f"{difference.id}-back")).fetchone()
    if row is None:
        return None
    call, state, reason, note = row
    what = "its rollback" if call == "rollback" else "it"
    return {
        "due": f"{what} is on its way",
        "waiting": f"{what} waits for a person, since {explain(reason or '')}",
        "dismissed": f"{what} was dismissed: {note}",
    }[state]
