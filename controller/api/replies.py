"""The shape of each reply, for the OpenAPI document only. No reply is checked against these in service."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from controller.games.settings import HouseRules, Limits

Time = Annotated[str, Field(description="UTC", json_schema_extra={"format": "date-time"})]
Phase = Annotated[str, Field(description="Among them: `closed`, `betting`, `deciding`, `fault`.")]
Free = Annotated[int, Field(description="Free money. A correction can take it below 0.")]


class Result(TypedDict, total=False):
    """`pocket` for roulette, `cards` for Red Dog."""

    pocket: str
    cards: list[str]


class Event(TypedDict):
    """Each type adds fields of its own."""

    seq: int
    type: str
    round: int
    at: Time


# The table


class Me(TypedDict):
    name: str
    role: str
    id_prefix: str
    version: str


class Obstacle(TypedDict):
    code: str
    message: str
    remedy: str


class Fault(Obstacle):
    needs_supervisor: bool
    at: Time


class RecentResult(Result):
    round: int


class Device(TypedDict):
    name: str
    connected: bool
    ready: bool


class NoSpin(TypedDict):
    reason: str
    rotations: int | None


class RouletteView(TypedDict, total=False):
    rotations: int | None
    no_spin: NoSpin | None
    no_spins: int
    reading: str | None
    disputed: bool
    unread: bool
    witnessed: str | None


class RedDogView(TypedDict, total=False):
    cards: list[str]
    spread: int | None
    hold: str | None
    burns_due: int
    shuffle_due: bool
    unshuffled: bool


class Position(TypedDict):
    round: int
    phase: Phase


class Table(RouletteView, RedDogView, Position):
    """The optional fields belong to one game or the other."""

    id: str
    journal_id: str
    game: Literal["roulette", "red_dog"]
    currency: str
    currency_digits: int
    limits: Limits
    rules: Annotated[dict[str, Any], Field(description="The game's settings, and the table's timings.")]
    fault: Fault | None
    waiting_for: Obstacle | None
    closes_at: Time | None
    seconds_left: float | None
    bets_paused: bool
    closing: bool
    croupier: str | None
    result: Result | None
    void_reason: str | None
    recent: list[RecentResult]
    device: Device


class Wager(TypedDict):
    on: str
    kind: str
    chips: dict[str, int]


class Wagers(TypedDict):
    wagers: list[Wager]


class Done(Position):
    id: str


class DollyPlaced(Done):
    status: Literal["confirmed", "disputed"]


class SignedIn(TypedDict):
    id: str
    croupier: str


# Money


class Holdings(TypedDict):
    player: str
    balance: Free
    at_stake: int
    in_prison: int


class BoughtIn(TypedDict):
    id: str
    player: str
    amount: int
    balance: Free


class Requested(Holdings):
    id: str


class CashedOut(Requested):
    amount: int


class PlayerToken(TypedDict):
    player: str
    token: str
    id_prefix: str
    expires_at: Time


class Players(TypedDict):
    players: list[Holdings]
    next: str | None


class BetOnTable(TypedDict):
    id: str
    on: str
    stake: int


class Choice(TypedDict):
    bet: str
    on: str
    amount: int
    choices: list[str]
    chosen: str | None


class PrisonStake(TypedDict):
    player: str
    on: str
    amount: int
    round: int


class PlayerView(Holdings):
    round: int
    bets: list[BetOnTable]
    decisions: list[Choice]
    prison: list[PrisonStake]


class BetAnswer(TypedDict):
    id: str
    status: Literal["accepted", "refused"]
    reason: str | None
    message: NotRequired[str]


class BetAnswers(TypedDict):
    results: list[BetAnswer]


class Bet(BetOnTable):
    round: int
    player: str
    amount: Annotated[int, Field(description="All that the bet cost.")]
    choice: str | None
    status: Annotated[str, Field(description="Among them: `accepted`, `won`, `lost`, `push`, `void`.")]
    payout: Annotated[int | None, Field(description="All that came back; null until that is known.")]


class BlockedBet(TypedDict):
    id: str
    status: Literal["blocked"]
    payout: int


class Withdrawal(TypedDict):
    id: str
    status: Literal["withdrawn", "blocked"]
    amount: int


class Decision(TypedDict):
    id: str
    bet: str
    player: str
    on: str
    choice: str
    amount: int
    cost: int


# Rounds


class RoundSummary(TypedDict):
    round: int
    status: Literal["open", "settled", "void"]
    result: Result | None
    corrected: bool
    opened_at: Time
    croupier: str | None


class Rounds(TypedDict):
    rounds: list[RoundSummary]
    next: int | None


class Round(RoundSummary):
    rotations: NotRequired[int | None]
    rotations_source: NotRequired[str]
    evidence: NotRequired[dict[str, Any]]
    rules: HouseRules
    events: list[Event]


class Bets(TypedDict):
    bets: list[Bet]
    next: int | None


class Change(TypedDict):
    player: str
    change: int
    prison_change: int
    balance: Free


class CorrectionPreview(TypedDict):
    round: int
    result: Result | None
    previous: Result | None
    changes: list[Change]


class Corrected(CorrectionPreview):
    id: str


# The wheel


class WheelAlarm(TypedDict):
    test: str
    message: str
    pockets: list[str]


class FeedFault(TypedDict):
    message: str
    first: int
    length: int
    recent: bool


class WheelTest(TypedDict):
    test: str
    alarm: bool
    evidence: float
    observations: int
    raised_at: int | None


class PocketCount(TypedDict):
    pocket: str
    count: int
    expected: float


class WheelHealth(TypedDict):
    spins: int
    alarm: bool
    alarms: list[WheelAlarm]
    feed_faults: list[FeedFault]
    wheel: str
    tested: int
    false_alarm_rate: float
    tests: list[WheelTest]
    pockets: list[PocketCount]
    catching_up: bool
