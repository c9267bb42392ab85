"""The facts that every table records, each declared once, with who may see each field.

The journal, the event stream, NATS, exports, the OpenAPI document and the manual all read these declarations.
Tags and field names are a stored format: add to them, and never change one.
"""

import logging
from collections.abc import Iterator
from datetime import UTC, datetime
from enum import Enum
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, TypeAlias, TypedDict, TypeVar

from msgspec import UNSET, Struct, UnsetType, field


class Visibility(Enum):
    """Who is shown a field. One that does not say is for staff alone."""

    BY_EVERYONE = "everyone who is sent the event"
    BY_ITS_PLAYER = "staff, and the player whom the event is about"
    PER_PLAYER = "staff who ask for detail; each player gets their own share"
    BY_STAFF = "staff"
    BY_SUPERVISORS = "supervisors"
    BY_NOBODY = "nobody"


T = TypeVar("T")
Public: TypeAlias = Annotated[T, Visibility.BY_EVERYONE]
OwnerOnly: TypeAlias = Annotated[T, Visibility.BY_ITS_PLAYER]
PerPlayer: TypeAlias = Annotated[T, Visibility.PER_PLAYER]  # these grow with the number of players
SupervisorOnly: TypeAlias = Annotated[
    T, Visibility.BY_SUPERVISORS
]  # sensor timings, and cards that were not dealt
Hidden: TypeAlias = Annotated[T, Visibility.BY_NOBODY]
Maybe: TypeAlias = T | UnsetType  # left out of the record where it does not apply

Outcome: TypeAlias = dict[str, Any]  # only the game looks inside: {"pocket": "17"}, {"cards": ["2S", "3H"]}
StoredRules: TypeAlias = dict[str, Any]  # the rules in force, spelt as in the configuration
Amounts: TypeAlias = dict[str, int]  # by player, in the currency's smallest unit

# A game may hold a stake over to later rounds. Outside the code, such a stake is said to be in prison.
HELD_STATUS = "in_prison"
Choice: TypeAlias = Literal["raise", "call", "half", "prison"]  # all that any game lets a player choose

STAFF_DECISION = "staff_decision"  # outside the staff, this code stands for whatever somebody typed


class HeldStake(TypedDict):
    player: str
    on: str
    amount: int
    round: int  # in which it was placed


class BetSlip(TypedDict):
    id: str
    player: str
    on: str
    stake: int  # of each chip


class StoredReply(TypedDict):
    """The request that caused an event, and its reply, so that a retry gets the same one."""

    route: str
    id: str
    digest: str
    reply: dict[str, Any]


class KeyChanged(TypedDict):
    key: str  # as in the configuration: "limits.inside_max"
    before: Any
    after: Any


class UserOnRecord(TypedDict):
    name: str
    role: str
    token_id: str  # tells one token from another, and is of no use in finding either


class ClipTimes(TypedDict):
    starts_at: str
    seconds: float


class ClipPart(ClipTimes):
    sha256: str
    file: str  # in the state folder's `clips`


class Count(NamedTuple):
    """What an event adds to one of the table's counters."""

    counter: str
    label: str | None = None
    amount: int = 1


@lru_cache(maxsize=4)  # all events of one step share their time
def timestamp(epoch_seconds: float) -> str:
    return datetime.fromtimestamp(epoch_seconds, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


class Event(Struct, frozen=True, kw_only=True, tag_field="type", forbid_unknown_fields=True):
    """The table fills in `round` and `at`, and the journal `seq`."""

    public: ClassVar[bool] = False  # every player is sent it, and not only those whom it is about
    in_recall: ClassVar[bool] = False  # a round's recall lists it
    # Its line in the log, which more people read than may see a ball's timing or a burnt card.
    log_text: ClassVar[str | None] = None
    log_level: ClassVar[int] = logging.INFO

    seq: Public[int] = 0
    round: Public[int] = 0
    at: Public[str] = ""
    request: Hidden[Maybe[StoredReply]] = UNSET
    salt: Hidden[Maybe[str]] = UNSET  # or the hash would give a burnt card away to 52 guesses

    @classmethod
    def tag(cls) -> str:
        return str(cls.__struct_config__.tag)

    def counts(self) -> Iterator[Count]:
        return iter(())

    def needs_clip(self) -> bool:
        """True if the round's video is kept for it: a dispute, a manual entry, or money that went back."""
        return any(count.counter == "manual_entries" for count in self.counts())

    def typed_field(self) -> str | None:
        """The field with what `by` typed: `note`, or else `reason`. Any other reason is a code."""
        name = "note" if hasattr(self, "note") else "reason"
        return name if getattr(self, "by", None) and getattr(self, name, None) else None


# The journal


class JournalCreated(Event, tag="journal_created", frozen=True, kw_only=True):
    """The first record."""

    format: int
    journal_id: str
    table: str
    rules: StoredRules


class JournalRestored(Event, tag="journal_restored", frozen=True, kw_only=True):
    """The journal came from a backup, so record and round numbers will repeat. Players' tokens end."""

    journal_id: str
    previous_journal_id: str


class TakenOver(Event, tag="taken_over", frozen=True, kw_only=True):
    """Another machine built this journal from the replica, and runs the table from here on."""

    machine: str
    previous: str
    by: str
    reason: str | None
    tokens_ended: Maybe[bool] = UNSET  # all players', because the end of one may be among lost records


class Configured(Event, tag="configured", frozen=True, kw_only=True):
    """Other rules are in force from now on."""

    log_text = "new rules are in force"
    rules: StoredRules
    changes: Maybe[list[KeyChanged]] = UNSET
    cause: Maybe[str] = UNSET
    by: Maybe[str] = UNSET
    reason: Maybe[str] = UNSET


class UsersChanged(Event, tag="users_changed", frozen=True, kw_only=True):
    """These users' tokens began or ceased to work. One with a new role or token is in both lists."""

    added: SupervisorOnly[list[UserOnRecord]]
    removed: SupervisorOnly[list[UserOnRecord]]
    cause: str
    by: Maybe[str] = UNSET
    reason: Maybe[str] = UNSET


class DriverOnRecord(TypedDict):
    package: str
    version: str
    digest: str


class Started(Event, tag="started", frozen=True, kw_only=True):
    """The controller started. This software, with these settings of the device, calls what follows."""

    log_text = "tableside {version} started, with the digest {digest}"
    version: str
    digest: str
    device: SupervisorOnly[dict[str, Any]]
    driver: Maybe[DriverOnRecord] = UNSET
    camera: Maybe[str] = UNSET  # its path on the media server, if the table has recordings


# The table


class StartStopEvent(Event, frozen=True, kw_only=True):
    """Opening, closing or resuming the table, which every player is sent."""

    public = True
    by: Maybe[str] = UNSET
    reason: Public[Maybe[str | None]] = UNSET


class TableOpened(StartStopEvent, tag="table_opened", frozen=True):
    """A supervisor opened the table."""

    log_text = "table opened"


class CloseRequested(StartStopEvent, tag="close_requested", frozen=True):
    """The table will close after this round."""

    log_text = "the table will close after this round"


class CloseCancelled(StartStopEvent, tag="close_cancelled", frozen=True):
    """The table stays open after all."""


class TableClosed(StartStopEvent, tag="table_closed", frozen=True, kw_only=True):
    """The table is closed, and half of each stake in prison has gone back."""

    log_text = "table closed"
    payouts: PerPlayer[Amounts]


class Resumed(StartStopEvent, tag="resumed", frozen=True):
    """Play goes on after a fault."""

    log_text = "resumed"


class PlayedOn(Event, tag="played_on", frozen=True, kw_only=True):
    """A supervisor has the table play without waiting for its replica."""

    log_text, log_level = "playing on without the replica", logging.WARNING
    by: str
    reason: str


class ReplicaRejoined(Event, tag="replica_rejoined", frozen=True):
    """The replica has caught up, which ends playing on without it."""

    log_text = "the replica has rejoined"


class FaultRaised(Event, tag="fault", frozen=True, kw_only=True):
    """The table is locked."""

    public = True
    log_text, log_level = "FAULT {code}: {message} {remedy}", logging.ERROR
    code: Public[str]
    message: Public[str]
    remedy: str
    needs_supervisor: bool

    def counts(self) -> Iterator[Count]:
        yield Count("faults", self.code)


class NoticeGiven(Event, tag="notice", frozen=True, kw_only=True):
    """Something needs a technician's attention, and play goes on."""

    in_recall = True
    log_text, log_level = "{code}: {message}", logging.WARNING
    code: str
    message: str

    def counts(self) -> Iterator[Count]:
        yield Count("notices", self.code)


class CroupierChanged(Event, tag="croupier_changed", frozen=True, kw_only=True):
    """A croupier signed in."""

    in_recall = True
    log_text = "croupier signed in"
    by: str
    previous: str | None


class CroupierLeft(Event, tag="croupier_left", frozen=True, kw_only=True):
    """The croupier signed out, and nobody is on duty."""

    in_recall = True
    log_text = "croupier signed out"
    by: str


class RoundHandedOver(Event, tag="round_handed_over", frozen=True, kw_only=True):
    """The croupier changed before the spin or the deal, so the round is now this one's, or nobody's."""

    in_recall = True
    croupier: str | None


# Players and their money


class PlayerEvent(Event, frozen=True, kw_only=True):
    player: OwnerOnly[str]
    by: str


class BoughtIn(PlayerEvent, tag="bought_in", frozen=True, kw_only=True):
    """Money came onto a player's balance."""

    amount: OwnerOnly[int]


class CashedOut(PlayerEvent, tag="cashed_out", frozen=True, kw_only=True):
    """A player's free balance left the table."""

    amount: OwnerOnly[int]


class TokenIssued(PlayerEvent, tag="token_issued", frozen=True, kw_only=True):
    """A player was given a token."""

    expires_at: OwnerOnly[str]
    token_sha256: Hidden[str]


class BuyInRequested(PlayerEvent, tag="buy_in_requested", frozen=True):
    """A player asks the platform for money."""


class PlayerLeft(PlayerEvent, tag="player_left", frozen=True):
    """A player left, which ends their tokens."""


class TokensEnded(PlayerEvent, tag="tokens_ended", frozen=True, kw_only=True):
    """A player's tokens were ended. Their money and bets stay."""

    reason: str | None


class BetsAccepted(Event, tag="bets_accepted", frozen=True, kw_only=True):
    """These bets stand."""

    by: str
    count: int
    bets: PerPlayer[list[BetSlip]]

    def counts(self) -> Iterator[Count]:
        yield Count("bets", "accepted", self.count)


class BetWithdrawn(PlayerEvent, tag="bet_withdrawn", frozen=True, kw_only=True):
    """A bet was taken back while betting was open."""

    bet: OwnerOnly[str]
    on: OwnerOnly[str]
    amount: OwnerOnly[int]

    def counts(self) -> Iterator[Count]:
        yield Count("bets", "withdrawn")


class BetBlocked(Event, tag="bet_blocked", frozen=True, kw_only=True):
    """An id was withdrawn before its bet arrived, and no bet may use it."""

    bet: str
    by: str


class Decided(PlayerEvent, tag="decided", frozen=True, kw_only=True):
    """A player made a choice about their total on a position."""

    bet: OwnerOnly[str]
    on: OwnerOnly[str]
    choice: OwnerOnly[str]
    amount: OwnerOnly[int]
    cost: OwnerOnly[int]


# Rounds


class RoundEvent(Event, frozen=True):
    public = in_recall = True


class RoundOpened(RoundEvent, tag="round_opened", frozen=True, kw_only=True):
    """Betting is open."""

    log_text = "place your bets"
    croupier: str | None
    closes_at: Public[str | None]


class BetsClosed(RoundEvent, tag="bets_closed", frozen=True, kw_only=True):
    """No more bets."""

    log_text = "no more bets ({cause})"
    cause: Public[str]
    by: Maybe[str] = UNSET


class DecisionsOpened(RoundEvent, tag="decisions_opened", frozen=True, kw_only=True):
    """Some players have a choice to make."""

    closes_at: Public[str | None]


class DecisionsClosed(RoundEvent, tag="decisions_closed", frozen=True, kw_only=True):
    """No more choices."""

    cause: Public[str]


class Result(RoundEvent, tag="result", frozen=True, kw_only=True):
    """The round has its result, which only a correction can change."""

    log_text = "{outcome}"
    result: Public[Outcome]


class RoundSettled(RoundEvent, tag="round_settled", frozen=True, kw_only=True):
    """Every bet is paid, and stakes in prison are judged."""

    log_text = "settled: {staked} staked, {paid} paid"
    result: Public[Outcome]
    staked: int
    paid: int
    payouts: PerPlayer[Amounts]
    held: PerPlayer[list[HeldStake]] = field(name="imprisoned")
    freed: PerPlayer[list[HeldStake]]
    forfeited: PerPlayer[list[HeldStake]]

    def counts(self) -> Iterator[Count]:
        yield Count("rounds", "settled")


class RoundVoid(RoundEvent, tag="round_void", frozen=True, kw_only=True):
    """The round has no result, and every stake has gone back."""

    log_text, log_level = "void, {paid} given back", logging.WARNING
    reason: Public[str]
    paid: int
    payouts: PerPlayer[Amounts]
    by: Maybe[str] = UNSET

    def counts(self) -> Iterator[Count]:
        yield Count("rounds", "void")

    def needs_clip(self) -> bool:
        return self.paid > 0


class RoundCorrected(Event, tag="round_corrected", frozen=True, kw_only=True):
    """A supervisor changed a finished round. What was paid is reversed, and the right amounts are paid."""

    public = True
    log_text, log_level = "corrected to {outcome}", logging.WARNING
    by: str
    reason: Public[str]
    result: Public[Outcome | None]
    previous: Public[Outcome | None]
    reversed: PerPlayer[Amounts]
    payouts: PerPlayer[Amounts]
    held: PerPlayer[list[HeldStake]] = field(name="prison")  # all that is held afterwards

    def counts(self) -> Iterator[Count]:
        yield Count("corrections")

    def needs_clip(self) -> bool:
        return True


# Video


class ClipEvent(Event, frozen=True, kw_only=True):
    of_round: int  # `round` is the one in play when the record was made


class ClipKept(ClipEvent, tag="clip_kept", frozen=True, kw_only=True):
    """The clip of the round `of_round` is on the table's disk, until the end of that day in UTC."""

    log_text = "the clip of round {of_round} is kept until {keep_until}"
    keep_until: str
    parts: list[ClipPart]


class ClipMissing(ClipEvent, tag="clip_missing", frozen=True):
    """The round `of_round` needed a clip, and the media server has no recording of it."""

    log_text, log_level = "there is no recording of round {of_round} to keep", logging.WARNING


# Every class above that has a tag of its own. A base class's tag is its name, which has capitals.
COMMON_EVENTS: tuple[type[Event], ...] = tuple(
    each
    for each in list(vars().values())
    if isinstance(each, type) and issubclass(each, Event) and each.tag().islower()
)
