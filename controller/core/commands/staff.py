"""What supervisors and croupiers can ask of every table."""

import hashlib
from abc import abstractmethod
from typing import Annotated, NotRequired, TypedDict

import msgspec
from msgspec import UNSET, Meta

from controller.core import events
from controller.core.actors import CROUPIER, SUPERVISOR, Actor
from controller.core.commands.base import (
    Body,
    Command,
    CommandReply,
    Id,
    IdempotentCommand,
    Reason,
    RoundCommand,
    RoundNumber,
)
from controller.core.events import Maybe
from controller.core.money import corrections
from controller.core.money.corrections import CorrectionFigures
from controller.core.money.history import History
from controller.core.refusal import Refusal
from controller.core.round.machine import Phase
from controller.core.round.table import AnyTable
from controller.core.round.views import CorrectionView, RoundPhase, correction_view, round_phase

MAX_CARDS_STATED = 12
MAX_BALANCES_PREVIEWED = 100
FIGURES_OUT_OF_DATE = "figures_out_of_date"


def _need_no_obstacle(table: AnyTable) -> None:
    if obstacle := table.obstacle():
        raise Refusal("not_ready", f"{obstacle.message} {obstacle.remedy}")


class StartStopReply(RoundPhase):
    id: NotRequired[str]


class StartStopCommand(IdempotentCommand, kw_only=True):
    """Starts or stops play. With an `id` it takes effect once, however late a retry arrives."""

    roles = (SUPERVISOR,)
    id: Id | None = None  # type: ignore[assignment]
    reason: Reason | None = None

    @abstractmethod
    def act(self, table: AnyTable, by: Actor) -> None: ...

    def perform(self, table: AnyTable, by: Actor) -> StartStopReply:
        self.act(table, by)
        reply = StartStopReply(round=table.state.round, phase=table.state.phase)
        if self.id:
            reply["id"] = self.id
        return reply


class Open(StartStopCommand):
    """Opens the table, or cancels a close that has not yet taken effect."""

    path = "table/open"

    def act(self, table: AnyTable, by: Actor) -> None:
        if table.state.closing:
            table.emit(events.CloseCancelled(by=by.name, reason=self.reason))
        elif table.state.phase == Phase.CLOSED:
            _need_no_obstacle(table)
            table.emit(events.TableOpened(by=by.name, reason=self.reason))
            table.tick()


class Close(StartStopCommand):
    """Closes the table once this round is over."""

    path = "table/close"

    def act(self, table: AnyTable, by: Actor) -> None:
        state = table.state
        if state.in_round and not state.closing:
            table.emit(events.CloseRequested(by=by.name, reason=self.reason))
            table.close_if_idle()
        elif not state.in_round and state.phase != Phase.CLOSED:
            table.close(by.name, self.reason)


class Resume(StartStopCommand, kw_only=True):
    """Clears a fault whose cause has gone."""

    path = "table/resume"
    fault: Annotated[Id | None, Meta(description="The `at` of the fault that is meant.")] = None

    def act(self, table: AnyTable, by: Actor) -> None:
        if self.fault not in (None, table.state.fault["at"]):
            raise Refusal("stale_fault", "The table now has another fault than that. Look at it first.")
        _need_no_obstacle(table)
        table.emit(events.Resumed(by=by.name, reason=self.reason))
        table.tick()


class PlayOn(IdempotentCommand, kw_only=True):
    """Plays on without the replica, until it has caught up. A takeover meanwhile loses all that follows."""

    path, roles = "table/play-on", (SUPERVISOR,)
    reason: Reason

    def perform(self, table: AnyTable, by: Actor) -> CommandReply:
        table.emit(events.PlayedOn(by=by.name, reason=self.reason))
        return {"id": self.id, **round_phase(table)}


class Void(RoundCommand, kw_only=True):
    """Gives every stake back, if there is no result yet."""

    path, roles = "table/void", (SUPERVISOR,)
    reason: Reason

    def check_current(self, table: AnyTable) -> None:
        super().check_current(table)
        if table.state.result:
            raise Refusal("has_result", "The round has a result, which only a correction can change.")

    def act(self, table: AnyTable, by: Actor) -> None:
        table.void(self.reason, by.name)


Word = Annotated[str, Meta(max_length=8)]
Cards = Annotated[list[Word], Meta(max_length=MAX_CARDS_STATED)]


class StatedResult(Body):
    """A `pocket` or the `cards`. The rest follows from the cards, and must agree with them if given."""

    pocket: Maybe[Word] = UNSET
    cards: Maybe[Cards] = UNSET
    player: Maybe[Cards] = UNSET
    banker: Maybe[Cards] = UNSET
    winner: Maybe[Word] = UNSET


def work_out_correction(command: "Correct | PreviewCorrection", history: History) -> CorrectionFigures:
    return corrections.work_out(history, command.round, msgspec.to_builtins(command.result))


def _correction(
    command: "Correct | PreviewCorrection", table: AnyTable, by: Actor, reason: str
) -> events.RoundCorrected:
    if command.figures and not command.figures.are_current(table.history):
        message = "The table moved on while the correction was being worked out. Send it again."
        raise Refusal(FIGURES_OUT_OF_DATE, message, 503)
    figures = command.figures or work_out_correction(command, table.history)
    corrections.check_not_archived(table.history, command.round)  # it may have been, since the figures
    return figures.event(table.state.held, by.name, reason)


class Previewed(CorrectionView):
    preview: Annotated[str, Meta(description="Give this with the correction, to make exactly this one.")]


class PreviewCorrection(Command, kw_only=True):
    """Who would gain and lose by a correction. Changes nothing."""

    only_reads = True
    round: RoundNumber
    result: StatedResult | None
    figures: CorrectionFigures | None = None  # if the sender has worked them out already

    def run(self, table: AnyTable, by: Actor) -> Previewed:
        changes = correction_view(_correction(self, table, by, ""), table.state)
        return {**changes, "preview": _digest_of(changes)}


class Corrected(CorrectionView):
    id: str


class Correct(IdempotentCommand, kw_only=True):
    """Gives a finished round another result. A null `result` voids it."""

    path = "rounds/{n}/corrections"
    round: RoundNumber
    result: StatedResult | None
    reason: Reason
    preview: Id | None = None
    figures: CorrectionFigures | None = None

    def digest(self) -> str:
        return IdempotentCommand.digest(msgspec.structs.replace(self, figures=None))

    def perform(self, table: AnyTable, by: Actor) -> Corrected:
        correction = _correction(self, table, by, self.reason)
        changes = correction_view(correction, table.state)
        if self.preview not in (None, _digest_of(changes)):
            message = "The round or a balance has changed since the preview. Look at a new one first."
            raise Refusal("stale_preview", message)
        table.emit(correction)
        return {"id": self.id, **changes}


def _digest_of(view: CorrectionView) -> str:
    """In a crowd some balance is always moving, so there only the debts must stay as they were shown."""
    changes = view["changes"]
    if len(changes) > MAX_BALANCES_PREVIEWED:
        changes = [{**each, "balance": min(0, each["balance"])} for each in changes]
    shown = (view["round"], view["result"], view["previous"], changes)
    return hashlib.sha256(msgspec.json.encode(shown)).hexdigest()[:32]


class SignedIn(TypedDict):
    id: str
    croupier: str


class SignIn(IdempotentCommand):
    """Records that this token's user is now the croupier."""

    path, roles = "table/sign-in", (CROUPIER, SUPERVISOR)

    def perform(self, table: AnyTable, by: Actor) -> SignedIn:
        table.emit(events.CroupierChanged(by=by.name, previous=table.state.croupier))
        return {"id": self.id, "croupier": by.name}


class SignedOut(TypedDict):
    id: str


class SignOut(IdempotentCommand):
    """Ends this token's user's duty as croupier. Play goes on, in nobody's name."""

    path, roles = "table/sign-out", (CROUPIER, SUPERVISOR)

    def perform(self, table: AnyTable, by: Actor) -> SignedOut:
        if table.state.croupier != by.name:
            raise Refusal("not_on_duty", "You are not the croupier on duty, so there is nothing to end.")
        table.emit(events.CroupierLeft(by=by.name))
        return {"id": self.id}


class NoMoreBets(RoundCommand):
    """Closes betting."""

    path = "table/no-more-bets"

    def act(self, table: AnyTable, by: Actor) -> None:
        table.emit(events.BetsClosed(cause="croupier", by=by.name))
