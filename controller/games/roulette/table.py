"""Roulette's procedure: the spin, no spins and the dolly."""

import math
from collections import Counter
from typing import Annotated

from msgspec import UNSET
from pydantic import Field
from typing_extensions import TypedDict

from controller.core.actors import SUPERVISOR, Actor
from controller.core.events import HeldStake, Maybe
from controller.core.refusal import Refusal
from controller.core.table import CLOSED_BETS_SECONDS, Table
from controller.games.roulette import events, faults
from controller.games.roulette.spin import NoSpin, SpinJudge, ValidSpin, Verdict
from controller.games.roulette.state import NO_SPINS_TO_VOID, UNREAD_SPINS_TO_FAULT, RouletteState
from drivers.readings import DeviceFault, Evidence, Lap, Launched, Reading

DOLLY_SECONDS = 60
WITNESS_SECONDS = 10
BALL_IN_FLIGHT = DeviceFault("ball_in_flight", "A ball is still in flight.", "Wait until it has landed.")
TOO_LATE = "The ball has landed, so it is too late for no spin. Call the supervisor if it should not count."
NO_BALL = "No ball is in play, so there is no spin to call off."


class NoSpinView(TypedDict):
    reason: str
    rotations: int | None


class WheelView(TypedDict):
    rotations: int | None
    no_spin: NoSpinView | None
    no_spins: int
    reading: str | None
    disputed: bool
    unread: bool
    witnessed: str | None
    spin: Annotated[int, Field(description="Which of the round's balls is in play or comes next, from 1.")]
    unexplained_spin: Annotated[int | None, Field(description="It was called off, and no reason was given.")]
    dolly_seconds_left: Annotated[int | None, Field(description="For the croupier to confirm the pocket.")]
    prison: Annotated[dict[str, int], Field(description="All players' stakes in prison, by position.")]


class _FlightFacts(TypedDict):
    rotations: int | None
    rotations_source: str
    evidence: Evidence


def _facts(spin: Verdict) -> _FlightFacts:
    source = "wheel" if spin.rotations is None else "counted"
    return {"rotations": spin.rotations, "rotations_source": source, "evidence": spin.evidence}


class RouletteTable(Table[RouletteState]):
    ALWAYS_TIMED = ("spinning", "confirming")

    _judge: SpinJudge | None = None  # only for a ball that was launched in this round
    _rotations: int | None = None
    _prison: tuple[list[HeldStake], dict[str, int]] = ([], {})  # the stakes, and their totals

    # What the wheel says

    def read(self, reading: Reading, at: float) -> None:
        if isinstance(reading, Launched):
            self._launched()
        if self.state.phase != "spinning" or self._judge is None:
            return
        if isinstance(reading, Lap):
            self._rotations = reading.rotations
        match self._judge.read(reading):
            case ValidSpin() as spin:
                self._landed(spin)
            case NoSpin() as spin:
                self._not_landed(spin)
            case None:
                self._compare_with_witness()

    def _launched(self) -> None:
        if self.state.phase == "betting":
            self.close_bets("launch")
        if self.state.phase == "no_more_bets":
            self._judge, self._rotations = SpinJudge(self.state.settings.min_rotations), None
            self.emit(events.BallLaunched())

    def _landed(self, spin: ValidSpin) -> None:
        if self.state.settings.dolly == "auto":
            self._result(events.SpinResult(result={"pocket": spin.pocket}, **_facts(spin)))
        else:
            self.emit(events.PocketRead(pocket=spin.pocket, **_facts(spin)))
            self.start_timer(WITNESS_SECONDS if self._has_witness else DOLLY_SECONDS)
            self._compare_with_witness()

    def _not_landed(self, spin: NoSpin) -> None:
        reason, suspects = spin.reason, list(spin.suspects)
        if spin.flew_well and self.state.settings.unread == "supervisor":
            self.emit(events.PocketUnread(reason=reason, suspects=suspects, **_facts(spin)))
            self.start_timer(math.inf)
        else:
            self._no_spin(
                events.NoSpinCalled(
                    reason=reason, rotations=spin.rotations, suspects=suspects, evidence=spin.evidence
                )
            )

    def _compare_with_witness(self) -> None:
        state, likely = self.state, self._judge.likely if self._judge else None
        if state.witnessed is None or state.disputed:
            return
        # A likely pocket that differs is no dispute yet: more readings may still agree with the witness.
        if state.flight is None and likely and likely.pocket == state.witnessed:
            self.emit(events.PocketRead(pocket=likely.pocket, early=True, **_facts(likely)))
        if state.flight and state.reading == state.witnessed:
            self._confirm(state.flight, state.witnessed)
        elif state.flight:
            self._dispute(events.DollyDisputed(cause="witness_differs", pocket=state.witnessed))

    # How a spin ends

    def _confirm(
        self,
        flight: events.GoodFlight,
        pocket: str,
        by: Maybe[str] = UNSET,
        reason: Maybe[str | None] = UNSET,
    ) -> None:
        self._result(
            events.SpinResult(
                result={"pocket": pocket},
                rotations=flight.rotations,
                rotations_source=flight.rotations_source,
                manual=pocket != self.state.reading,
                by=by,
                reason=reason,
            )
        )

    def _result(self, result: events.SpinResult) -> None:
        self._rotations = result.rotations
        self.emit(result)
        if not self.offer_choices():
            self.settle()

    def _no_spin(self, no_spin: events.NoSpinCalled) -> None:
        self.emit(no_spin)
        self.start_timer(CLOSED_BETS_SECONDS)
        if self.state.no_spins >= NO_SPINS_TO_VOID:
            self.void("three_no_spins")
        if cause := self.unfit_to_play():
            self.fault(cause, needs_supervisor=True)

    def _dispute(self, dispute: events.DollyDisputed) -> None:
        self.emit(dispute)
        self.start_timer(math.inf)

    @property
    def _has_witness(self) -> bool:
        return self.state.settings.dolly == "witness"

    def overdue(self) -> None:
        if self.state.phase == "confirming":
            self._dispute(events.DollyDisputed(cause="witness_silent" if self._has_witness else "timer"))
        else:
            self.fault(faults.ENDLESS_SPIN if self.state.phase == "spinning" else faults.NO_LAUNCH)

    def unfit_to_play(self) -> DeviceFault | None:
        run = self.state.unread_run
        if len(run) < UNREAD_SPINS_TO_FAULT:
            return None
        blamed = Counter(sensor for suspects in run for sensor in suspects)
        return faults.unread_spins(sorted(name for name in blamed if blamed[name] == max(blamed.values())))

    def waiting_for(self) -> DeviceFault | None:
        return super().waiting_for() or (BALL_IN_FLIGHT if self.device.ball_in_flight else None)

    # What people say

    def call_no_spin(self, by: Actor, note: str | None) -> None:
        state = self.state
        # The sensors cannot tell a ball that left the wheel from one that they missed. A supervisor can.
        rules_on_unread = state.phase == "confirming" and state.unread and by.role == SUPERVISOR
        if state.phase not in ("no_more_bets", "spinning") and not rules_on_unread:
            raise Refusal("wrong_phase", TOO_LATE if state.flight or state.result else NO_BALL)
        if state.no_spin:
            raise Refusal("already_no_spin", "That ball is already a no spin: spin again.")
        self._no_spin(events.NoSpinCalled(reason="croupier", rotations=None, by=by.name, note=note))

    def explain_no_spin(self, by: Actor, spin: int, reason: str) -> None:
        if spin != self.state.unexplained:
            raise Refusal("stale_spin", "That spin is not waiting for a reason. It may have been given one.")
        self.emit(events.NoSpinExplained(spin=spin, by=by.name, reason=reason))

    def witness(self, by: Actor, pocket: str) -> None:
        """One word for each ball, so that a witness cannot try numbers until one fits."""
        state = self.state
        self._check_pocket(pocket)
        if not self._has_witness:
            raise Refusal("no_witness", 'This table asks for no witness: its dolly is not "witness".')
        if state.phase not in ("spinning", "confirming"):
            raise Refusal("wrong_phase", "No ball is waiting for a witness now.")
        if state.witnessed is not None:
            raise Refusal("already_witnessed", "A witness has already named this ball's pocket.")
        self.emit(events.Witnessed(pocket=pocket, by=by.name))
        self._compare_with_witness()

    def place_dolly(self, by: Actor, pocket: str, reason: str | None, disputed: bool | None = None) -> None:
        """`disputed` is how the sender saw the spin, if they say."""
        state = self.state
        self._check_pocket(pocket)
        if state.phase != "confirming" or state.flight is None:
            message = "No number is waiting to be confirmed. If a result is wrong, a supervisor corrects it."
            raise Refusal("wrong_phase", message)
        if state.disputed and by.role != SUPERVISOR:
            raise Refusal("needs_supervisor", "Leave the ball and call the supervisor, who now decides.")
        if disputed not in (None, state.disputed):
            message = "The number is now in dispute. Enter it at the pit's screen, with a reason."
            raise Refusal("stale_spin", message if state.disputed else "That number is not in dispute.")
        if self._has_witness and not state.disputed:
            raise Refusal("waiting_for_witness", "The witness confirms this pocket. Wait a moment.")
        if state.unread and not reason:
            raise Refusal("needs_reason", "Give a reason with a pocket that the sensors did not read.", 422)
        if pocket == state.reading or state.disputed:
            self._confirm(state.flight, pocket, by.name, reason)
        else:  # even a supervisor overrules the sensors only at the second asking, so a slip is no result
            self._dispute(
                events.DollyDisputed(cause="different_number", pocket=pocket, by=by.name, reason=reason)
            )

    def _check_pocket(self, pocket: str) -> None:
        if pocket not in self.state.settings.pockets:
            raise Refusal("bad_pocket", f"This wheel has no pocket {pocket!r}.", 422)

    def view(self) -> WheelView:
        state = self.state
        confirming, no_spin = (
            state.phase == "confirming",
            state.no_spin if state.phase == "no_more_bets" else None,
        )
        disputed = confirming and state.disputed
        rotations = state.flight.rotations if state.flight else self._rotations
        awaits_croupier = confirming and not disputed and not self._has_witness
        return {
            # While bets are open, the ball's pace would help to predict it.
            "rotations": rotations if state.phase in ("spinning", "confirming", "result") else None,
            "no_spin": {"reason": no_spin.reason, "rotations": no_spin.rotations} if no_spin else None,
            "no_spins": state.no_spins,
            # No screen shows the sensors' number while a witness could still copy it.
            "reading": state.reading if disputed or (confirming and not self._has_witness) else None,
            "disputed": disputed,
            "unread": confirming and state.unread,
            "witnessed": state.witnessed if disputed else None,
            "spin": state.spin,
            "unexplained_spin": state.unexplained,
            # In whole seconds, since every change of the view is sent to every screen.
            "dolly_seconds_left": math.ceil(max(0, self.deadline - self.now)) if awaits_croupier else None,
            "prison": self._prison_totals(),
        }

    def _prison_totals(self) -> dict[str, int]:
        """The view is made at every turn of the loop, and the stakes are a new list only when they change."""
        held = self.state.held
        if self._prison[0] is not held:
            totals: Counter[str] = Counter()
            for stake in held:
                totals[stake["on"]] += stake["amount"]
            self._prison = held, dict(totals)
        return self._prison[1]
