"""What a report holds, and the running sums behind it. Money is in the currency's smallest unit."""

from collections import Counter
from datetime import date
from typing import Annotated, NamedTuple, TypedDict

from msgspec import Meta

from controller.core.currencies import Currency
from controller.reports.accounts import Accounts
from controller.reports.exceptions import ReportException


class Play(TypedDict):
    rounds: Annotated[int, Meta(description="Those that were settled.")]
    void_rounds: int
    handle: Annotated[int, Meta(description="The stakes of settled rounds, raises included.")]
    paid: Annotated[int, Meta(description="Winnings and returned stakes, those from prison included.")]
    corrections: Annotated[int, Meta(description="What corrections gave to players, less what they took.")]
    hold: Annotated[int, Meta(description="Handle, less paid and corrections.")]
    theoretical_hold: int
    no_spins: int
    misreads: int
    minutes_in_play: float
    rounds_an_hour: float | None


class CroupiersPlay(Play):
    croupier: Annotated[str | None, Meta(description="Null while nobody was signed in.")]


class Dates(TypedDict):
    starts_at: str
    ends_at: str
    closed: Annotated[bool, Meta(description="It is over, and its figures will not change.")]


class PlayersMoney(TypedDict):
    opening_balances: int
    money_in: int
    money_out: int
    closing_balances: Annotated[int, Meta(description="Opening and money in, less money out and hold.")]
    in_prison: Annotated[int, Meta(description="At its end. The hold counts it until it is freed.")]
    debts: Annotated[int, Meta(description="At its end. The balances are net of it.")]


class Period(Play, Dates, PlayersMoney):
    minutes_out_of_play: Annotated[float, Meta(description="Those in a fault and those spent waiting.")]
    minutes_in_fault: float
    minutes_waiting: float
    minutes_closed: float


class Day(Period):
    day: str


class Report(Period, Currency):
    table: str
    game: str
    wallet: str
    timezone: str
    day_starts: str
    first_day: str
    last_day: str
    as_of: Annotated[str, Meta(description="When the figures were read, or the last day's end if earlier.")]
    head: Annotated[str, Meta(description="The last record that counts, as `verify --head` takes it.")]
    days: list[Day]
    croupiers: list[CroupiersPlay]
    exceptions: list[ReportException]


class PlayerBalances(NamedTuple):
    """What players hold at one moment."""

    balances: int
    held: int
    debts: int

    @classmethod
    def of(cls, accounts: Accounts) -> "PlayerBalances":
        free, staked, held = (accounts.ledger.balances[name].values() for name in ("free", "staked", "held"))
        return cls(sum(free) + sum(staked), sum(held), -sum(min(0, balance) for balance in free))


class DaySums(NamedTuple):
    """All that a report says of one day."""

    day: date
    closed: bool
    opening: PlayerBalances
    closing: PlayerBalances
    by_croupier: list[tuple[str | None, dict[str, int]]]
    exceptions: list[ReportException]
    identity: dict[str, str]  # the table's
    head: str


def minutes(milliseconds: int) -> float:
    return round(milliseconds / 60_000, 1)


def play_of(sums: Counter[str]) -> Play:
    """Times are summed in milliseconds."""
    return {
        "rounds": sums["rounds"],
        "void_rounds": sums["void_rounds"],
        "handle": sums["handle"],
        "paid": sums["paid"],
        "corrections": sums["corrections"],
        "hold": sums["handle"] - sums["paid"] - sums["corrections"],
        "theoretical_hold": sums["theoretical_hold"],
        "no_spins": sums["no_spins"],
        "misreads": sums["misreads"],
        "minutes_in_play": minutes(sums["in_play"]),
        "rounds_an_hour": round(sums["rounds"] * 3_600_000 / sums["in_play"], 1) if sums["in_play"] else None,
    }


def money_of(sums: Counter[str], opening: PlayerBalances, closing: PlayerBalances) -> PlayersMoney:
    return {
        "opening_balances": opening.balances,
        "money_in": sums["money_in"],
        "money_out": sums["money_out"],
        "closing_balances": closing.balances,
        "in_prison": closing.held,
        "debts": closing.debts,
    }
