"""What people and platforms can ask of a table. The API takes these as its request bodies."""

import hashlib
from abc import abstractmethod
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from controller.games.red_dog import parse_card
from controller.table import betting, corrections
from controller.table.events import Actor, Refusal, Reply, timestamp
from controller.table.red_dog_table import RedDogTable
from controller.table.roulette_table import RouletteTable
from controller.table.table import AnyTable

MAX_INTEGER = 2**53 - 1
MAX_HOLDINGS = 10**15  # that a buy-in may bring a player to
MAX_BATCH = 1000

_NO_CONTROLS = r"^[^\x00-\x1f\x7f-\x9f]+$"
Id = Annotated[str, Field(min_length=1, max_length=128, pattern=_NO_CONTROLS)]
Player = Annotated[str, Field(min_length=1, max_length=128, pattern=_NO_CONTROLS)]
Amount = Annotated[int, Field(ge=1, le=MAX_INTEGER)]
RoundNumber = Annotated[int, Field(ge=0, le=MAX_INTEGER)]
Reason = Annotated[str, Field(min_length=1, max_length=1000, pattern=r"\S")]

Game = TypeVar("Game", RouletteTable, RedDogTable)


class Command(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @abstractmethod
    def run(self, table: AnyTable, by: Actor) -> Reply:
        """Raises Refusal before emitting anything, or not at all."""


class Once(Command):
    """A command that is carried out once for its id. Asked again, it gives the same reply."""

    route: ClassVar[str]
    id: Id

    @abstractmethod
    def perform(self, table: AnyTable, by: Actor) -> Reply | None:
        """Emits at least one event, which carries the id into the journal."""

    def run(self, table: AnyTable, by: Actor) -> Reply:
        digest = hashlib.sha256(self.model_dump_json(exclude_none=True).encode()).hexdigest()[:32]
        if earlier := table.history.answer(self.route, self.id):
            if earlier[0] != digest:
                raise Refusal("id_conflict", f"The id {self.id!r} was already used for a different request.")
            return earlier[1]
        first = len(table.pending)
        reply = {"id": self.id, **(self.perform(table, by) or _position(table))}
        table.pending[first]["request"] = {
            "route": self.route,
            "id": self.id,
            "digest": digest,
            "reply": reply,
        }
        return reply


class InRound(Once):
    """Names its round, so that a retry cannot hit the next one."""

    round: RoundNumber
    reason: Reason | None = None

    def perform(self, table: AnyTable, by: Actor) -> Reply | None:
        if self.round != table.state.round:
            raise Refusal("wrong_round", f"The round is {table.state.round}, not {self.round}.")
        return self.act(table, by)

    @abstractmethod
    def act(self, table: AnyTable, by: Actor) -> Reply | None: ...


def _position(table: AnyTable) -> Reply:
    return {"round": table.state.round, "phase": table.state.phase}


def _as(game: type[Game], table: AnyTable) -> Game:
    if not isinstance(table, game):
        raise Refusal("wrong_game", f"That is not part of {table.state.house.game}.")
    return table


def _need_no_obstacle(table: AnyTable) -> None:
    if obstacle := table.obstacle():
        raise Refusal("not_ready", f"{obstacle.message} {obstacle.remedy}")


# Supervisors


class Open(Command):
    reason: Reason | None = None

    def run(self, table: AnyTable, by: Actor) -> Reply:
        if table.state.phase == "fault":
            raise Refusal("wrong_phase", "The table has a fault: resume it instead.")
        if table.state.closing:
            table.emit("close_cancelled", by=by.name, reason=self.reason)
        elif table.state.phase == "closed":
            _need_no_obstacle(table)
            table.emit("table_opened", by=by.name, reason=self.reason)
            table.tick()
        return _position(table)


class Close(Command):
    reason: Reason | None = None

    def run(self, table: AnyTable, by: Actor) -> Reply:
        state = table.state
        if state.in_round and not state.closing:
            table.emit("close_requested", by=by.name, reason=self.reason)
        elif not state.in_round and state.phase != "closed":
            table.close(by=by.name, reason=self.reason)
        return _position(table)


class Resume(Command):
    reason: Reason | None = None

    def run(self, table: AnyTable, by: Actor) -> Reply:
        if table.state.phase != "fault":
            raise Refusal("wrong_phase", "The table has no fault to resume from.")
        _need_no_obstacle(table)
        table.emit("resumed", by=by.name, reason=self.reason)
        table.tick()
        return _position(table)


class Void(InRound):
    route = "void"
    reason: Reason

    def act(self, table: AnyTable, by: Actor) -> None:
        if table.state.result:
            raise Refusal("has_result", "The round has a result, which only a correction can change.")
        if not table.state.in_round:
            raise Refusal("wrong_phase", "No round is being played.")
        table.void(self.reason, by=by.name)


class EnterCard(InRound):
    route = "card"
    card: Annotated[str, Field(max_length=8), AfterValidator(parse_card)]
    reason: Reason

    def act(self, table: AnyTable, by: Actor) -> None:
        _as(RedDogTable, table).enter_card(by, self.card, self.reason)


class StatedResult(TypedDict, total=False):
    pocket: Annotated[str, Field(max_length=8)]
    cards: Annotated[list[Annotated[str, Field(max_length=8)]], Field(max_length=3)]


class Correct(Once):
    route = "corrections"
    round: RoundNumber
    result: StatedResult | None
    reason: Reason

    def perform(self, table: AnyTable, by: Actor) -> Reply:
        correction, summary = preview_correction(table, self.round, self.result)
        table.emit("round_corrected", round=self.round, by=by.name, reason=self.reason, **correction)
        return summary


def preview_correction(
    table: AnyTable, number: int, result: StatedResult | None
) -> tuple[corrections.Correction, Reply]:
    """The correction, and who would gain and lose by it. Changes nothing."""
    stated = None if result is None else dict(result)
    correction = corrections.work_out(table.history, table.state.prison, number, stated)
    return correction, {"round": number, **corrections.summarise(correction, table.state.ledger)}


# Croupiers


class SignIn(Once):
    route = "sign-in"

    def perform(self, table: AnyTable, by: Actor) -> Reply:
        table.emit("croupier_changed", by=by.name, previous=table.state.croupier)
        return {"croupier": by.name}


class NoMoreBets(InRound):
    route = "no-more-bets"

    def act(self, table: AnyTable, by: Actor) -> None:
        if table.state.phase != "betting":
            raise Refusal("wrong_phase", "Betting is not open.")
        table.close_bets("croupier", by=by.name)


class CallNoSpin(InRound):
    route = "no-spin"

    def act(self, table: AnyTable, by: Actor) -> None:
        _as(RouletteTable, table).call_no_spin(by, self.reason)


class PlaceDolly(InRound):
    route = "dolly"
    pocket: Annotated[str, Field(max_length=8)]

    def act(self, table: AnyTable, by: Actor) -> Reply:
        return {**_as(RouletteTable, table).place_dolly(by, self.pocket, self.reason), **_position(table)}


class WitnessPocket(InRound):
    route = "witness"
    pocket: Annotated[str, Field(max_length=8)]

    def act(self, table: AnyTable, by: Actor) -> None:
        _as(RouletteTable, table).witness(by, self.pocket)


class CallUnreadCard(InRound):
    route = "unread-card"

    def act(self, table: AnyTable, by: Actor) -> None:
        _as(RedDogTable, table).call_unread(by, self.reason)


class RepeatOrTwin(InRound):
    route = "repeat-or-twin"
    answer: Literal["repeat", "twin"]

    def act(self, table: AnyTable, by: Actor) -> None:
        _as(RedDogTable, table).answer_query(by, self.answer)


class CallExposedCard(InRound):
    route = "exposed-card"

    def act(self, table: AnyTable, by: Actor) -> None:
        _as(RedDogTable, table).call_exposed(by, self.reason)


class CallCutCard(InRound):
    route = "cut-card"

    def act(self, table: AnyTable, by: Actor) -> None:
        _as(RedDogTable, table).call_cut_card(by)


class ConfirmShuffle(InRound):
    route = "shuffle"

    def act(self, table: AnyTable, by: Actor) -> None:
        _as(RedDogTable, table).confirm_shuffle(by)


# Platforms and players


class BuyIn(Once):
    route = "buy-ins"
    player: Player
    amount: Amount

    def perform(self, table: AnyTable, by: Actor) -> Reply:
        ledger = table.state.ledger
        if sum(ledger.holdings(self.player).values()) + self.amount > MAX_HOLDINGS:
            raise Refusal(
                "amount_too_large", f"A buy-in may bring a player to at most {MAX_HOLDINGS:,}.", 422
            )
        table.emit("bought_in", player=self.player, amount=self.amount, by=by.name)
        return {"player": self.player, "amount": self.amount, "balance": ledger.balance("free", self.player)}


class CashOut(Once):
    route = "cash-outs"
    player: Player

    def perform(self, table: AnyTable, by: Actor) -> Reply:
        amount = max(0, table.state.ledger.balance("free", self.player))
        table.emit("cashed_out", player=self.player, amount=amount, by=by.name)
        return {"player": self.player, "amount": amount, **table.state.ledger.holdings(self.player)}


class Slip(TypedDict):
    id: Id
    player: Player
    on: Annotated[str, Field(max_length=128)]
    stake: Amount


class PlaceBets(Command):
    round: RoundNumber
    bets: Annotated[list[Slip], Field(max_length=MAX_BATCH)]

    def run(self, table: AnyTable, by: Actor) -> Reply:
        return {"results": betting.take_bets(table, by, self.round, self.bets)}


class Withdraw(Command):
    bet: Id

    def run(self, table: AnyTable, by: Actor) -> Reply:
        return betting.withdraw(table, by, self.bet)


class Decide(Once):
    route = "decisions"
    bet: Id
    choice: Literal["raise", "call", "half", "prison"]

    def perform(self, table: AnyTable, by: Actor) -> Reply:
        return betting.decide(table, by, self.bet, self.choice)


class PlayerRequest(Once):
    """Tells the platform, through the event stream, what a player wants. It moves no money."""

    route = "player-requests"
    player: Player
    request: Literal["buy_in", "leave"]

    def perform(self, table: AnyTable, by: Actor) -> Reply:
        table.emit(
            "player_left" if self.request == "leave" else "buy_in_requested", player=self.player, by=by.name
        )
        return {"player": self.player, **table.state.ledger.holdings(self.player)}


class RecordToken(Command):
    player: Player
    token_sha256: str
    seconds: int

    def run(self, table: AnyTable, by: Actor) -> Reply:
        issued: dict[str, Any] = {"player": self.player, "expires_at": timestamp(table.wall + self.seconds)}
        table.emit("token_issued", **issued, token_sha256=self.token_sha256, by=by.name)
        return issued
