"""One debit for a bet or a raise, and its record."""

import time
import uuid
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import astuple, replace

from controller.bridge.money.store import BridgeStore
from controller.bridge.peers.wallet import Transaction
from controller.core.events import timestamp


class RequestKey(NamedTuple):
    """The request behind a stake, so that a retry finds it."""

    route: str
    request: str  # its id
    digest: str


class Stake(Struct, gc=False):
    route: str
    request: str
    digest: str
    bet: str
    player: str
    session: str | None
    era: str
    round: int
    wager: str
    stake: int  # of each chip
    amount: int
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    at: str = field(default_factory=lambda: timestamp(time.time()))
    n: int | None = None
    state: str = "asking"
    reason: str | None = None
    message: str | None = None
    transfer: str | None = None
    repaid: int = 0

    @property
    def is_raise(self) -> bool:
        return self.route == "decisions"

    def debit(self, table: str) -> Transaction:
        return Transaction(
            id=self.id,
            kind="stake",
            player=self.player,
            session=self.session,
            amount=self.amount,
            round=round_name(table, self.era, self.round),
            bet=self.bet,
            at=self.at,
        )

    def rollback(self, table: str) -> Transaction:
        return replace(self.debit(table), id=f"{self.id}-back", kind="rollback", reference=self.id)


_COLUMNS = ", ".join(Stake.__struct_fields__)


def round_name(table: str, era: str, number: int) -> str:
    return f"{table}:{era}:{number}"


def find_stakes(store: BridgeStore, where: str, *values: object) -> list[Stake]:
    rows = store.read(f"SELECT {_COLUMNS} FROM stakes WHERE {where} ORDER BY n", *values)
    return [Stake(*row) for row in rows]


def record_stake(store: BridgeStore, stake: Stake) -> None:
    stake.n = store.insert("stakes", _COLUMNS, *astuple(stake))
