"""What the bridge sends a wallet and hears from it, whose rules are in docs/reference/wallet-protocol.md."""

from typing import Literal

from msgspec import Struct

Call = Literal["debit", "credit", "rollback"]
Kind = Literal["stake", "payout", "refund", "correction", "round_end", "rollback"]

TEST_PREFIX = "test-wallet-"  # begins each id of `test-wallet`, before the run's name and a dash

# What a player is told, unless the wallet has words of its own.
REFUSALS = {
    "insufficient_funds": "There is not enough money in your wallet.",
    "session_expired": "Your session with the casino has ended. Sign in there again.",
    "unknown_player": "The casino has no wallet for you.",
    "player_blocked": "Your account cannot play at the moment. The casino's support can tell you why.",
    "limit_reached": "That would go over a limit that is set on your account.",
    "wrong_currency": "Your wallet is not in this table's currency.",
}


class Transaction(Struct, frozen=True, kw_only=True):
    id: str
    kind: Kind
    player: str
    session: str | None  # under which the bet was placed. None if the operator's own platform placed it
    amount: int  # in the currency's smallest unit, and never negative
    round: str  # no other round has this name, even after a restore
    bet: str | None
    reference: str | None = None  # the id of the debit that this pays or takes back
    round_closed: bool = False
    at: str


class Entry(Struct, frozen=True):
    """A transaction as the wallet booked it."""

    id: str
    call: Call
    kind: str
    player: str
    amount: int
    at: str  # spelt as the table spells times, so that the two can be compared as text
    bet: str | None = None
    reference: str | None = None


class WalletRefusal(Exception):
    """The wallet said no, and moved nothing on this call."""

    def __init__(self, reason: str, message: str | None = None) -> None:
        self.reason = reason
        self.message = message or REFUSALS.get(reason, "Your wallet refused that.")
        super().__init__(self.message)
