"""Roulette's procedure: the spin, no spins and the dolly."""

import math
from collections import Counter
from typing import Any

from controller.games.settings import HouseRules
from controller.table import faults
from controller.table.events import SUPERVISOR, Actor, Refusal, Reply
from controller.table.game_states import RouletteState
from controller.table.spin import NoSpin, SpinJudge, ValidSpin
from controller.table.table import CLOSED_BETS_SECONDS, Table
from drivers.readings import DeviceFault, Lap, Launched, Reading

NO_SPINS_TO_VOID = 3
UNREAD_SPINS_TO_FAULT = 3
DOLLY_SECONDS = 60
WITNESS_SECONDS = 10
BALL_IN_FLIGHT = DeviceFault("ball_in_flight", "A ball is still in flight.", "Wait until it has landed.")


class RouletteTable(Table[RouletteState]):
    _judge: SpinJudge | None = None  # only for a ball that was launched in this round
    _rotations: int | None = None

    def read(self, reading: Reading, at: float) -> None:
        if isinstance(reading, Launched):
            self._launched(self.state.house)
        if self.state.phase != "spinning" or self._judge is None:
            return
        if isinstance(reading, Lap):
            self._rotations = reading.rotations
        match self._judge.read(reading):
            case ValidSpin() as spin:
                self._landed(spin)
            case NoSpin(flew_well=True) as spin if self.state.house.roulette.unread == "supervisor":
                self.emit("pocket_unread", reason=spin.reason, suspects=[*spin.suspects], **self._facts(spin))
                self.start_timer(math.inf)
            case NoSpin() as spin:
                self._no_spin(spin.reason, spin.rotations, suspects=[*spin.suspects], evidence=spin.evidence)
            case None:
                self._compare_with_witness()

    def _launched(self, house: HouseRules) -> None:
        if self.state.phase == "betting":
            self.close_bets("launch")
        if self.state.phase == "no_more_bets":
            self._judge, self._rotations = SpinJudge(house.roulette.min_rotations), None
            self.emit("ball_launched")

    def _facts(self, spin: ValidSpin | NoSpin) -> dict[str, Any]:
        self._rotations = spin.rotations
        source = "wheel" if spin.rotations is None else "counted"
        return {"rotations": spin.rotations, "rotations_source": source, "evidence": spin.evidence}

    def _landed(self, spin: ValidSpin) -> None:
        dolly = self.state.house.roulette.dolly
        if dolly == "auto":
            self._result(spin.pocket, **self._facts(spin))
        else:
            self.emit("pocket_read", pocket=spin.pocket, **self._facts(spin))
            self.start_timer(WITNESS_SECONDS if dolly == "witness" else DOLLY_SECONDS)
            self._compare_with_witness()

    def _compare_with_witness(self) -> None:
        state, likely = self.state, self._judge.likely if self._judge else None
        if state.witnessed is None or state.disputed:
            return
        # A likely pocket that differs is no dispute yet: more readings may still agree with the witness.
        if state.reading is None and likely and likely.pocket == state.witnessed:
            self.emit("pocket_read", pocket=likely.pocket, early=True, **self._facts(likely))
        if state.reading and state.reading["pocket"] == state.witnessed:
            self._result(**state.reading, manual=False)
        elif state.reading:
            self._dispute(cause="witness_differs", pocket=state.witnessed)

    def _result(self, pocket: str, **fields: Any) -> None:
        self.emit("result", result=self.state.rules.outcome({"pocket": pocket}), **fields)
        if not self.offer_choices():
            self.settle()

    def _no_spin(self, reason: str, rotations: int | None, **fields: Any) -> None:
        self.emit("no_spin", reason=reason, rotations=rotations, **fields)
        self.start_timer(CLOSED_BETS_SECONDS)
        if self.state.no_spins >= NO_SPINS_TO_VOID:
            self.void("three_no_spins")
        if cause := self.unfit_to_play():
            self.fault(cause, needs_supervisor=True)

    def unfit_to_play(self) -> DeviceFault | None:
        run = self.state.unread_run
        if len(run) < UNREAD_SPINS_TO_FAULT:
            return None
        blamed = Counter(sensor for suspects in run for sensor in suspects)
        return faults.unread_spins(sorted(name for name in blamed if blamed[name] == max(blamed.values())))

    def overdue(self) -> None:
        if self.state.phase == "confirming":
            self._dispute(cause="witness_silent" if self._has_witness else "timer")
        else:
            self.fault(faults.ENDLESS_SPIN if self.state.phase == "spinning" else faults.NO_LAUNCH)

    @property
    def _has_witness(self) -> bool:
        return self.state.house.roulette.dolly == "witness"

    def _dispute(self, **fields: Any) -> None:
        self.emit("dolly_disputed", **fields)
        self.start_timer(math.inf)

    def waiting_for(self) -> DeviceFault | None:
        return super().waiting_for() or (BALL_IN_FLIGHT if self.device.ball_in_flight else None)

    def call_no_spin(self, by: Actor, note: str | None) -> None:
        state = self.state
        # The sensors cannot tell a ball that left the wheel from one that they missed. A supervisor can.
        rules_on_unread = state.phase == "confirming" and state.unread and by.role == SUPERVISOR
        if state.phase not in ("no_more_bets", "spinning") and not rules_on_unread:
            raise Refusal(
                "wrong_phase",
                f"No spin is called between closing bets and the landing, not in {state.phase}.",
            )
        if state.no_spin:
            raise Refusal("already_no_spin", "That ball is already a no spin: spin again.")
        self._no_spin("croupier", None, by=by.name, note=note)

    def _check_pocket(self, pocket: str) -> None:
        try:
            self.state.rules.outcome({"pocket": pocket})
        except ValueError:
            raise Refusal("bad_pocket", f"This wheel has no pocket {pocket!r}.", 422) from None

    def witness(self, by: Actor, pocket: str) -> None:
        """One word for each ball, so that a witness cannot try numbers until one fits."""
        state = self.state
        self._check_pocket(pocket)
        if not self._has_witness:
            raise Refusal("no_witness", 'This table asks for no witness: its dolly is not "witness".')
        if state.phase not in ("spinning", "confirming"):
            raise Refusal("wrong_phase", f"No ball is waiting for a witness: the phase is {state.phase}.")
        if state.witnessed is not None:
            raise Refusal("already_witnessed", "A witness has already named this ball's pocket.")
        self.emit("witnessed", pocket=pocket, by=by.name)
        self._compare_with_witness()

    def place_dolly(self, by: Actor, pocket: str, reason: str | None) -> Reply:
        state = self.state
        self._check_pocket(pocket)
        if state.phase != "confirming" or state.reading is None:
            raise Refusal("wrong_phase", f"No pocket is waiting for the dolly: the phase is {state.phase}.")
        if state.disputed and by.role != SUPERVISOR:
            raise Refusal("needs_supervisor", "Only a supervisor can now enter the pocket or void the round.")
        if self._has_witness and not state.disputed:
            raise Refusal("waiting_for_witness", "The witness confirms this pocket. Wait a moment.")
        if state.unread and not reason:
            raise Refusal("needs_reason", "Give a reason with a pocket that the sensors did not read.", 422)
        differs = pocket != state.reading["pocket"]
        # Even a supervisor overrules the sensors only at the second asking, so a slip cannot become a result.
        if differs and not state.disputed:
            self._dispute(cause="different_number", pocket=pocket, by=by.name, reason=reason)
            return {"status": "disputed"}
        self._result(**{**state.reading, "pocket": pocket}, manual=differs, by=by.name, reason=reason)
        return {"status": "confirmed"}

    def view(self) -> dict[str, Any]:
        state = self.state
        confirming = state.phase == "confirming"
        # No screen shows the sensors' number while a witness could still copy it.
        reading = state.reading if confirming and (state.disputed or not self._has_witness) else None
        return {
            # While bets are open, the ball's pace would help to predict it.
            "rotations": self._rotations if state.phase in ("spinning", "confirming", "result") else None,
            "no_spin": state.no_spin if state.phase == "no_more_bets" else None,
            "no_spins": state.no_spins,
            "reading": reading["pocket"] if reading else None,
            "disputed": confirming and state.disputed,
            "unread": confirming and state.unread,
            "witnessed": state.witnessed if confirming and state.disputed else None,
        }
