"""One debit for a bet or a raise, and its record."""

import time
import uuid
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from controller.bridge.money.store import BridgeStore
from controller.bridge.peers.wallet import Transaction
from controller.core.events import timestamp
from controller.journal.database import named_rows


class RequestKey(NamedTuple):
    """The request behind a stake, so that a retry finds it."""

    route: str
    request: str  # its id
    digest: str


@dataclass(kw_only=True)
class Stake:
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


def round_name(table: str, era: str, number: int) -> str:
    return f"{table}:{era}:{number}"


def find_stakes(store: BridgeStore, where: str, *values: object) -> list[Stake]:
    return [
        Stake(**row)
        for row in named_rows(store.db, f"SELECT * FROM stakes WHERE {where} ORDER BY n", *values)
    ]


def record_stake(store: BridgeStore, stake: Stake) -> None:
    stake.n = store.insert("stakes", vars(stake))
