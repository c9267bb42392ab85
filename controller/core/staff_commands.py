"""What supervisors and croupiers can ask of every table."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from controller.core import corrections, events
from controller.core.actors import CROUPIER, SUPERVISOR, Actor
from controller.core.commands import Call, Command, Once, Reason, RoundNumber
from controller.core.refusal import Refusal
from controller.core.table import AnyTable
from controller.core.views import CorrectionView, Position, correction_view, position

MAX_CARDS_STATED = 12


def _need_no_obstacle(table: AnyTable) -> None:
    if obstacle := table.obstacle():
        raise Refusal("not_ready", f"{obstacle.message} {obstacle.remedy}")


class Open(Command):
    """Opens the table, or cancels a close that has not yet taken effect."""

    path, roles = "table/open", (SUPERVISOR,)
    reason: Reason | None = None

    def run(self, table: AnyTable, by: Actor) -> Position:
        if table.state.phase == "fault":
            raise Refusal("wrong_phase", "The table has a fault: resume it instead.")
        if table.state.closing:
            table.emit(events.CloseCancelled(by=by.name, reason=self.reason))
        elif table.state.phase == "closed":
            _need_no_obstacle(table)
            table.emit(events.TableOpened(by=by.name, reason=self.reason))
            table.tick()
        return position(table)


class Close(Command):
    """Closes the table once this round is over."""

    path, roles = "table/close", (SUPERVISOR,)
    reason: Reason | None = None

    def run(self, table: AnyTable, by: Actor) -> Position:
        state = table.state
        if state.in_round and not state.closing:
            table.emit(events.CloseRequested(by=by.name, reason=self.reason))
        elif not state.in_round and state.phase != "closed":
            table.close(by.name, self.reason)
        return position(table)


class Resume(Command):
    """Clears a fault whose cause has gone."""

    path, roles = "table/resume", (SUPERVISOR,)
    reason: Reason | None = None

    def run(self, table: AnyTable, by: Actor) -> Position:
        if table.state.phase != "fault":
            raise Refusal("wrong_phase", "The table has no fault to resume from.")
        _need_no_obstacle(table)
        table.emit(events.Resumed(by=by.name, reason=self.reason))
        table.tick()
        return position(table)


class Void(Call):
    """Gives every stake back, if there is no result yet."""

    path, roles = "table/void", (SUPERVISOR,)
    reason: Reason

    def act(self, table: AnyTable, by: Actor) -> None:
        if table.state.result:
            raise Refusal("has_result", "The round has a result, which only a correction can change.")
        if not table.state.in_round:
            raise Refusal("wrong_phase", "No round is being played.")
        table.void(self.reason, by.name)


class StatedResult(TypedDict, total=False):
    pocket: Annotated[str, Field(max_length=8)]
    cards: Annotated[list[Annotated[str, Field(max_length=8)]], Field(max_length=MAX_CARDS_STATED)]


def _correction(
    table: AnyTable, number: int, result: StatedResult | None, by: Actor, reason: str
) -> events.RoundCorrected:
    stated = None if result is None else dict(result)
    return corrections.work_out(table.history, table.state.held, number, stated, by.name, reason)


class PreviewCorrection(Command):
    """Who would gain and lose by a correction. Changes nothing."""

    path, roles = "rounds/{n}/corrections/preview", (SUPERVISOR,)
    only_reads = True
    round: RoundNumber
    result: StatedResult | None

    def run(self, table: AnyTable, by: Actor) -> CorrectionView:
        return correction_view(_correction(table, self.round, self.result, by, ""), table.state.ledger)


class Corrected(CorrectionView):
    id: str


class Correct(Once):
    """Gives a finished round another result. A null `result` voids it."""

    path, roles = "rounds/{n}/corrections", (SUPERVISOR,)
    round: RoundNumber
    result: StatedResult | None
    reason: Reason

    def perform(self, table: AnyTable, by: Actor) -> Corrected:
        correction = _correction(table, self.round, self.result, by, self.reason)
        changes = correction_view(correction, table.state.ledger)
        table.emit(correction)
        return {"id": self.id, **changes}


class SignedIn(TypedDict):
    id: str
    croupier: str


class SignIn(Once):
    """Records that this token's user is now the croupier."""

    path, roles = "table/sign-in", (CROUPIER, SUPERVISOR)

    def perform(self, table: AnyTable, by: Actor) -> SignedIn:
        table.emit(events.CroupierChanged(by=by.name, previous=table.state.croupier))
        return {"id": self.id, "croupier": by.name}


class NoMoreBets(Call):
    """Closes betting."""

    path = "table/no-more-bets"

    def act(self, table: AnyTable, by: Actor) -> None:
        if table.state.phase != "betting":
            raise Refusal("wrong_phase", "Betting is not open.")
        table.emit(events.BetsClosed(cause="croupier", by=by.name))


STAFF_COMMANDS: tuple[type[Command], ...] = (Open, Close, Resume, Void, SignIn, NoMoreBets)
