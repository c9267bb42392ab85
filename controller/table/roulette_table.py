"""Roulette's procedure: the spin, no spins and the dolly."""

import math
from typing import Any

from controller.games.settings import HouseRules
from controller.table import faults
from controller.table.events import SUPERVISOR, Actor, Refusal, Reply
from controller.table.game_states import RouletteState
from controller.table.spin import NoSpin, SpinJudge, ValidSpin
from controller.table.table import CLOSED_BETS_SECONDS, Table
from drivers.readings import DeviceFault, Lap, Launched, Reading

NO_SPINS_TO_VOID = 3
DOLLY_SECONDS = 60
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
            case NoSpin() as spin:
                self._no_spin(spin.reason, spin.rotations, evidence=spin.evidence)

    def _launched(self, house: HouseRules) -> None:
        if self.state.phase == "betting":
            self.close_bets("launch")
        if self.state.phase == "no_more_bets":
            self._judge, self._rotations = SpinJudge(house.roulette.min_rotations), None
            self.emit("ball_launched")

    def _landed(self, spin: ValidSpin) -> None:
        self._rotations = spin.rotations
        source = "wheel" if spin.rotations is None else "counted"
        facts = {"rotations": spin.rotations, "rotations_source": source, "evidence": spin.evidence}
        if self.state.house.roulette.dolly == "auto":
            self._result(spin.pocket, **facts)
        else:
            self.emit("pocket_read", pocket=spin.pocket, **facts)
            self.start_timer(DOLLY_SECONDS)

    def _result(self, pocket: str, **fields: Any) -> None:
        self.emit("result", result=self.state.rules.outcome({"pocket": pocket}), **fields)
        if not self.offer_choices():
            self.settle()

    def _no_spin(self, reason: str, rotations: int | None, **fields: Any) -> None:
        self.emit("no_spin", reason=reason, rotations=rotations, **fields)
        self.start_timer(CLOSED_BETS_SECONDS)
        if self.state.no_spins >= NO_SPINS_TO_VOID:
            self.void("three_no_spins")

    def overdue(self) -> None:
        if self.state.phase == "confirming":
            self._dispute(cause="timer")
        else:
            self.fault(faults.ENDLESS_SPIN if self.state.phase == "spinning" else faults.NO_LAUNCH)

    def _dispute(self, **fields: Any) -> None:
        self.emit("dolly_disputed", **fields)
        self.start_timer(math.inf)

    def waiting_for(self) -> DeviceFault | None:
        return super().waiting_for() or (BALL_IN_FLIGHT if self.device.ball_in_flight else None)

    def call_no_spin(self, by: Actor, note: str | None) -> None:
        state = self.state
        if state.phase not in ("no_more_bets", "spinning"):
            raise Refusal(
                "wrong_phase",
                f"No spin is called between closing bets and the landing, not in {state.phase}.",
            )
        if state.no_spin:
            raise Refusal("already_no_spin", "That ball is already a no spin: spin again.")
        self._no_spin("croupier", None, by=by.name, note=note)

    def place_dolly(self, by: Actor, pocket: str, reason: str | None) -> Reply:
        state = self.state
        try:
            state.rules.outcome({"pocket": pocket})
        except ValueError:
            raise Refusal("bad_pocket", f"This wheel has no pocket {pocket!r}.", 422) from None
        if state.phase != "confirming" or state.reading is None:
            raise Refusal("wrong_phase", f"No pocket is waiting for the dolly: the phase is {state.phase}.")
        if state.disputed and by.role != SUPERVISOR:
            raise Refusal("needs_supervisor", "Only a supervisor can now enter the pocket or void the round.")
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
        return {
            # While bets are open, the ball's pace would help to predict it.
            "rotations": self._rotations if state.phase in ("spinning", "confirming", "result") else None,
            "no_spin": state.no_spin if state.phase == "no_more_bets" else None,
            "no_spins": state.no_spins,
            "reading": state.reading["pocket"] if confirming and state.reading else None,
            "disputed": confirming and state.disputed,
        }
