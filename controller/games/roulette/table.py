"""What a roulette table does with the wheel's readings and people's calls. `procedure.py` says when."""

import math
from collections import Counter
from typing import Annotated, TypedDict

from msgspec import UNSET, Meta

from controller.core.actors import SUPERVISOR, Actor
from controller.core.events import BetsClosed, HeldStake, Maybe
from controller.core.refusal import Refusal
from controller.core.round.machine import Phase
from controller.core.round.table import Table
from controller.games.roulette import events, faults
from controller.games.roulette.spin import NoSpin, SpinJudge, ValidSpin, Verdict
from controller.games.roulette.state import (
    NO_SPINS_TO_VOID,
    SAME_OFFSETS_TO_FAULT,
    UNREAD_SPINS_TO_FAULT,
    RouletteState,
    SpinPhase,
)
from drivers.readings import DeviceFault, Dropped, Evidence, Flight, Lap, Launched, Reading

BALL_IN_FLIGHT = DeviceFault("ball_in_flight", "A ball is still in flight.", "Wait until it has landed.")


class NoSpinView(TypedDict):
    reason: str
    rotations: int | None
    role: Annotated[str | None, Meta(description="Of the person who called it, if anyone did.")]


class WheelView(TypedDict):
    rotations: int | None
    no_spin: NoSpinView | None
    no_spins: int
    dropped: Annotated[bool, Meta(description="The ball has left the track, so a no spin opens a dispute.")]
    awaits_dolly: Annotated[
        bool, Meta(description="The croupier should place the dolly once the ball rests.")
    ]
    dolly_placed: Annotated[bool, Meta(description="The dolly is placed, and the sensors have not finished.")]
    disputed: bool
    dispute_cause: str | None
    unread: bool
    reading: Annotated[str | None, Meta(description="The sensors' number, given only in a dispute.")]
    witnessed: Annotated[str | None, Meta(description="The second source's number, given only in a dispute.")]
    spin: Annotated[int, Meta(description="Which of the round's balls is in play or comes next, from 1.")]
    unexplained_spin: Annotated[int | None, Meta(description="It was called off, and no reason was given.")]
    dolly_seconds_left: Annotated[int | None, Meta(description="For the croupier to place the dolly.")]
    prison: Annotated[dict[str, int], Meta(description="All players' stakes in prison, by position.")]


class _FlightFacts(TypedDict):
    rotations: int | None
    rotations_source: str
    evidence: Evidence


def _facts(spin: Verdict) -> _FlightFacts:
    vouched_by = "supervisor" if "patchy" in spin.evidence else "wheel"
    source = vouched_by if spin.rotations is None else "counted"
    return {"rotations": spin.rotations, "rotations_source": source, "evidence": spin.evidence}


class RouletteTable(Table[RouletteState]):
    _judge: SpinJudge | None = None  # of this round's ball, until its verdict
    # The sensors' number stays off the record until the second source has spoken, so nobody can copy it.
    _sealed: ValidSpin | None = None
    _rotations: int | None = None
    _prison: tuple[list[HeldStake], dict[str, int]] = ([], {})  # the stakes, and their totals

    # What the wheel says

    def read(self, reading: Reading, at: float) -> None:
        if isinstance(reading, Launched):
            self._launched()
        if not self._ball_in_play or self._judge is None:
            return
        if isinstance(reading, Lap):
            self._rotations = reading.rotations
        verdict = self._judge.read(reading)
        if verdict is None and isinstance(reading, Dropped | Flight) and not self.state.dropped:
            self.emit(events.BallDropped())
        match verdict:
            case ValidSpin():
                self._landed(verdict)
            case NoSpin():
                self._not_landed(verdict)
            case None:
                self._compare()

    @property
    def _ball_in_play(self) -> bool:
        return self.state.phase in (SpinPhase.SPINNING, SpinPhase.CONFIRMING)

    def _launched(self) -> None:
        if self.state.machine.allows(BetsClosed):
            self.close_bets("launch")
        if self.state.machine.allows(events.BallLaunched):
            self._judge, self._rotations = SpinJudge(self.state.settings.min_rotations), None
            self.emit(events.BallLaunched())

    def _landed(self, spin: ValidSpin) -> None:
        state = self.state
        self._judge, self._rotations = None, spin.rotations
        if state.named or state.disputed:
            self.emit(events.PocketRead(pocket=spin.pocket, **_facts(spin)))
            self._compare()
        elif state.settings.dolly == "auto":
            self._result(events.SpinResult(result={"pocket": spin.pocket}, **_facts(spin)))
        else:
            self._sealed = spin
            self.emit(events.BallRested())

    def _not_landed(self, spin: NoSpin) -> None:
        likely = self._judge.likely.pocket if self._judge and self._judge.likely else UNSET
        self._judge, reason, suspects = None, spin.reason, list(spin.suspects)
        if spin.flew_well and self.state.settings.unread == "supervisor":
            self.emit(events.PocketUnread(reason=reason, suspects=suspects, likely=likely, **_facts(spin)))
        else:
            self._no_spin(
                events.NoSpinCalled(
                    reason=reason, rotations=spin.rotations, suspects=suspects, evidence=spin.evidence
                )
            )

    def _unseal(self) -> None:
        spin, self._sealed = self._sealed, None
        if spin:
            self.emit(events.PocketRead(pocket=spin.pocket, **_facts(spin)))

    def _compare(self) -> None:
        """Pays if the sensors and the second source agree, and calls a supervisor if they do not."""
        state, word = self.state, self.state.named
        if word is None or state.disputed:
            return
        self._unseal()
        # A likely pocket that differs is no dispute yet: more readings may still agree with the word.
        likely = self._judge.likely if self._judge else None
        if likely and likely.pocket == word.pocket:
            self.emit(events.PocketRead(pocket=likely.pocket, early=True, **_facts(likely)))
        by, reason = (UNSET, UNSET) if self._has_witness else (word.by, word.reason or None)
        if state.flight and state.reading == word.pocket:
            self._confirm(state.flight, word.pocket, by, reason)
        elif state.flight:
            cause = "witness_differs" if self._has_witness else "different_number"
            self._dispute(events.DollyDisputed(cause=cause, pocket=word.pocket, by=by, reason=reason))

    # How a spin ends

    def _confirm(
        self, flight: events.GoodFlight, pocket: str, by: Maybe[str], reason: Maybe[str | None]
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
        if self.state.no_spins >= NO_SPINS_TO_VOID:
            self.void("three_no_spins")
        if cause := self.postponed_fault():
            self.fault(cause, needs_supervisor=True)

    def _dispute(self, dispute: events.DollyDisputed) -> None:
        self._unseal()
        self.emit(dispute)

    def void(self, reason: str, by: Maybe[str] = UNSET) -> None:
        self._unseal()  # an auditor will ask which number was thrown away
        super().void(reason, by)

    @property
    def _has_witness(self) -> bool:
        return self.state.settings.dolly == "witness"

    def dispute_silence(self) -> None:
        self._dispute(events.DollyDisputed(cause="witness_silent" if self._has_witness else "timer"))

    def postponed_fault(self) -> DeviceFault | None:
        for offset, times in Counter(filter(None, self.state.offsets)).items():
            if times >= SAME_OFFSETS_TO_FAULT:
                return faults.misaligned(offset)
        run = self.state.unread_run
        if len(run) < UNREAD_SPINS_TO_FAULT:
            return None
        blamed = Counter(sensor for suspects in run for sensor in suspects)
        return faults.unread_spins(sorted(name for name in blamed if blamed[name] == max(blamed.values())))

    def waiting_for(self) -> DeviceFault | None:
        return super().waiting_for() or (BALL_IN_FLIGHT if self.device.ball_in_flight else None)

    # What people say

    def call_no_spin(self, by: Actor, note: str | None, disputed: bool | None = None) -> None:
        state = self.state
        if state.no_spin:
            raise Refusal("already_no_spin", "That ball is already a no spin: spin again.")
        self._check_dispute(by, disputed)
        if state.reading and not note:
            raise Refusal("needs_reason", "Give a reason to call off a ball whose pocket was read.", 422)
        # While the wheel is not heard, the ball may have dropped unknown to the table.
        may_have_landed = state.dropped or (self._ball_in_play and not self.device.is_steady(self.now))
        if may_have_landed and not state.disputed:  # the caller may have seen the number
            self._dispute(events.DollyDisputed(cause="no_spin_called", by=by.name, reason=note))
        else:
            self._no_spin(
                events.NoSpinCalled(reason="croupier", rotations=None, by=by.name, role=by.role, note=note)
            )

    def explain_no_spin(self, by: Actor, spin: int, reason: str) -> None:
        if spin != self.state.unexplained:
            raise Refusal("stale_spin", "That spin is not waiting for a reason. It may have been given one.")
        self.emit(events.NoSpinExplained(spin=spin, by=by.name, reason=reason))

    def witness(self, by: Actor, pocket: str) -> None:
        self._check_pocket(pocket)
        self._take_word(events.Witnessed(pocket=pocket, by=by.name))

    def place_dolly(self, by: Actor, pocket: str, reason: str | None, disputed: bool | None = None) -> None:
        state = self.state
        self._check_pocket(pocket)
        self._check_dispute(by, disputed)
        if state.disputed:
            self._rule_on_pocket(by, pocket, reason)
        elif self._has_witness:
            raise Refusal("waiting_for_witness", "The witness confirms this pocket. Wait a moment.")
        else:  # even a supervisor overrules the sensors only at the second asking, so a slip is no result
            self._take_word(events.DollyPlaced(pocket=pocket, by=by.name, reason=reason or UNSET))

    def _take_word(self, word: events.PocketNamed) -> None:
        """One word for each ball, so that nobody can try numbers until one fits."""
        if self.state.named:
            code = "already_witnessed" if self._has_witness else "already_placed"
            raise Refusal(code, "This ball's pocket has been named already.")
        self.emit(word)
        self._compare()

    def _rule_on_pocket(self, by: Actor, pocket: str, reason: str | None) -> None:
        state = self.state
        if state.flight is None:
            raise Refusal("still_reading", "The sensors are still reading this ball. Wait half a minute.")
        if state.unread and not reason:
            raise Refusal("needs_reason", "Give a reason with a pocket that the sensors did not read.", 422)
        self._confirm(state.flight, pocket, by.name, reason)

    def _check_dispute(self, by: Actor, seen_as_disputed: bool | None) -> None:
        """Only a supervisor speaks in a dispute, and a call that was sent before it never settles it."""
        disputed = self.state.disputed
        if disputed and by.role != SUPERVISOR:
            raise Refusal("needs_supervisor", "Leave the ball and call the supervisor, who now decides.")
        if seen_as_disputed not in (None, disputed):
            message = "The spin is now in dispute. Settle it at the pit's screen, with a reason."
            raise Refusal("stale_spin", message if disputed else "That spin is not in dispute.")

    def _check_pocket(self, pocket: str) -> None:
        if pocket not in self.state.settings.pockets:
            raise Refusal("bad_pocket", f"This wheel has no pocket {pocket!r}.", 422)

    def view(self) -> WheelView:
        state = self.state
        confirming = state.phase == SpinPhase.CONFIRMING
        no_spin = state.no_spin if state.phase == Phase.NO_MORE_BETS else None
        disputed, dropped = confirming and state.disputed, self._ball_in_play and state.dropped
        rotations = state.flight.rotations if state.flight else self._rotations
        croupiers_turn = dropped and not disputed and state.settings.dolly == "croupier"
        return {
            # While bets are open, the ball's pace would help to predict it.
            "rotations": rotations
            if state.phase in (SpinPhase.SPINNING, SpinPhase.CONFIRMING, Phase.RESULT)
            else None,
            "no_spin": (
                {"reason": no_spin.reason, "rotations": no_spin.rotations, "role": no_spin.role or None}
                if no_spin
                else None
            ),
            "no_spins": state.no_spins,
            "dropped": dropped,
            "awaits_dolly": croupiers_turn and not state.named,
            "dolly_placed": croupiers_turn and bool(state.named),
            "disputed": disputed,
            "dispute_cause": state.dispute_cause if disputed else None,
            "unread": confirming and state.unread,
            "reading": state.reading if disputed else None,
            "witnessed": state.named.pocket if disputed and state.named else None,
            "spin": state.spin,
            "unexplained_spin": state.unexplained,
            # In whole seconds, since every change of the view is sent to every screen.
            "dolly_seconds_left": (
                math.ceil(max(0, self.deadline - self.now)) if croupiers_turn and confirming else None
            ),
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
