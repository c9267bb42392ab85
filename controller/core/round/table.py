"""The actions that every game shares: opening, settling and voiding rounds, faults and restarts.

A table decides what happens and says so with `emit`. Its state changes only by applying that event.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypedDict, TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from controller.core import events, faults
from controller.core.events import Event, Maybe, timestamp
from controller.core.money.history import History
from controller.core.money.rules import HALF_BACK
from controller.core.money.settlement import by_player, round_settled
from controller.core.round.changes import PendingRules, PendingUsers, rules_changed, users_changed
from controller.core.round.device import Device
from controller.core.round.machine import Phase, PhaseRules
from controller.core.round.state import AnyState
from drivers.decoder import DeviceAction
from drivers.readings import DeviceFault, Notice, Reading

SHUTDOWN_SECONDS = 60
NOTICE_SECONDS = 60  # between two notices with the same code

State = TypeVar("State", bound=AnyState)


class Camera(TypedDict):
    live: bool  # players can watch
    recording: bool | None  # None if the table has no recordings to watch over
    required: bool


class Table(ABC, Generic[State]):
    def __init__(self, state: State, device: Device, history: History, has_room: Callable[[], bool]) -> None:
        self.state = state
        self.device = device
        self.history = history
        self.has_room = has_room
        self.pending: list[Event] = []  # applied, and not yet handed to the journal
        self.outage: DeviceFault | None = None  # why the journal cannot be written now
        self.replica_away = False  # and the configuration says that nothing is published without it
        self.camera: Camera | None = None
        self.now = 0.0  # monotonic seconds, for deadlines
        self.wall = 0.0  # seconds since 1970, only ever written down
        self.stalled_since: float | None = None  # input may have waited unread from then until now
        self.deadline = -math.inf  # of the present phase
        self.closes_at: str | None = None
        self.pending_rules: PendingRules | None = None  # they wait for the end of the round
        self._round_croupier = state.croupier  # to whom the present round belongs
        self._stop_by: float | None = None
        self._noticed: dict[str, float] = {}

    @abstractmethod
    def read(self, reading: Reading, at: float) -> None:
        """Acts on a reading that belongs to this game."""

    @abstractmethod
    def view(self) -> Mapping[str, Any]:
        """What this game adds to `GET /v1/table`. Its annotation goes into the OpenAPI document."""

    def emit(self, event: Event) -> None:
        """An event belongs to the present round unless it names another."""
        event = replace(event, round=event.round or self.state.round, at=timestamp(self.wall))
        self.pending.append(event)
        step = self.state.procedure.steps[self.state.phase].get(type(event))
        self.state.apply(event)
        if step and step.target:
            self.start_timer(self._phase_rules.timeout.seconds(self.state))
        self._hand_round_over()

    @property
    def _phase_rules(self) -> PhaseRules:
        return self.state.procedure.phases[self.state.phase]

    def _hand_round_over(self) -> None:
        """A round belongs to whoever spins or deals it, so until then it follows the croupier on duty."""
        state = self.state
        if state.croupier != self._round_croupier and state.machine.allows(events.RoundHandedOver):
            self._round_croupier = state.croupier
            self.emit(events.RoundHandedOver(croupier=state.croupier))

    def start_timer(self, seconds: float) -> None:
        self.deadline = self.now + seconds
        players_wait = self.state.phase in (Phase.BETTING, Phase.DECIDING)
        self.closes_at = self._time_in(seconds) if players_wait else None

    def _time_in(self, seconds: float) -> str | None:
        return timestamp(self.wall + seconds) if seconds < math.inf else None

    # Input

    def receive(self, reading: Reading, at: float) -> None:
        if isinstance(reading, DeviceFault):
            self.fault(reading)
        elif isinstance(reading, Notice):
            self.notice(reading.code, reading.message)
        else:
            self.read(reading, at)

    def tick(self) -> None:
        state = self.state
        if self._stop_by is not None and self.now >= self._stop_by and state.in_round:
            self.fault(faults.SHUTDOWN)
        if state.played_on and not self.replica_away:
            self.emit(events.ReplicaRejoined())
        self.close_if_idle()
        self._apply_pending_rules()
        if self.now >= self.deadline:
            self._phase_rules.timeout.action(self)

    @property
    def cue(self) -> DeviceAction:
        just_voided = (
            self.state.phase == Phase.WAITING and self.state.void_reason and self.now < self.deadline
        )
        return DeviceAction.RESET if just_voided else self._phase_rules.device

    # Rounds

    @property
    def waits_for_replica(self) -> bool:
        return self.replica_away and not self.state.played_on

    def obstacle(self) -> DeviceFault | None:
        """What keeps the table from being opened or resumed."""
        if self.waits_for_replica:
            return faults.REPLICA_AWAY
        return self.device.trouble or (None if self.has_room() else faults.DISK_FULL)

    def waiting_for(self) -> DeviceFault | None:
        """What keeps the next round from opening."""
        if self.waits_for_replica:
            return faults.REPLICA_AWAY
        unrecorded = self.camera and self.camera["required"] and not self.camera["recording"]
        return self.device.trouble or (faults.NOT_RECORDED if unrecorded else None)

    def postponed_fault(self) -> DeviceFault | None:
        """A fault that has waited for the round to end."""
        return None

    def next_round(self) -> None:
        if cause := self.postponed_fault():
            self.fault(cause, needs_supervisor=True)
        elif self.state.closing:
            self.close()
        elif self._stop_by is None and not self.waiting_for() and self.device.is_steady(self.now):
            if self.has_room():
                self._open_round()
            else:
                self.fault(faults.DISK_FULL)

    def _open_round(self) -> None:
        state = self.state
        closes_at = self._time_in(state.house.betting_time)
        self._round_croupier = state.croupier
        self.emit(events.RoundOpened(round=state.round + 1, croupier=state.croupier, closes_at=closes_at))

    def close_bets(self, cause: str) -> None:
        self.emit(events.BetsClosed(cause=cause))

    def offer_choices(self) -> bool:
        """Opens the deciding phase if any player has a choice to make."""
        state = self.state
        if not state.book.open_choices(state.rules, state.known_outcome):
            return False
        self.emit(events.DecisionsOpened(closes_at=timestamp(self.wall + state.house.decision_seconds)))
        return True

    def close_decisions(self, cause: str) -> None:
        self.emit(events.DecisionsClosed(cause=cause))
        if self.state.result:
            self.settle()

    def settle(self) -> None:
        state = self.state
        if state.result is None:
            raise ValueError("only a round with a result is settled")
        staked = sum(state.ledger.balances["staked"].values())
        self.emit(round_settled(state.rules, state.book, state.result, state.held, state.round, staked))

    def void(self, reason: str, by: Maybe[str] = UNSET) -> None:
        stakes = dict(self.state.ledger.balances["staked"])
        self.emit(events.RoundVoid(reason=reason, paid=sum(stakes.values()), payouts=stakes, by=by))
        self.start_timer(self.state.house.result_seconds)  # time for everyone to see why

    def close(self, by: Maybe[str] = UNSET, reason: Maybe[str | None] = UNSET) -> None:
        self.emit(events.TableClosed(payouts=by_player(self.state.held, HALF_BACK), by=by, reason=reason))

    def close_if_idle(self) -> None:
        """A close does not wait for a round that no timer will end, unless somebody's stake is in it."""
        state = self.state
        if state.closing and state.house.untimed and state.phase == Phase.BETTING and not state.has_stakes:
            self.void("table_closed")
            self.close()

    # Faults

    def fault(self, cause: DeviceFault, needs_supervisor: bool = False) -> None:
        """The first fault is kept, and a closed table stays closed."""
        if self.state.phase in (Phase.CLOSED, Phase.FAULT):
            self.notice(cause.code, cause.message)
        else:
            self._lock(cause, needs_supervisor)

    def _lock(self, cause: DeviceFault, needs_supervisor: bool) -> None:
        """Ends the round, by its result if it has one, and stops play."""
        state = self.state
        if state.in_round and state.result:
            self.close_decisions("fault")
        elif state.in_round:
            # Pulling a cable must not be a quiet way out of a losing round.
            needs_supervisor |= state.has_stakes and state.phase != Phase.BETTING
            self.void(cause.code)
        self.emit(
            events.FaultRaised(
                code=cause.code, message=cause.message, remedy=cause.remedy, needs_supervisor=needs_supervisor
            )
        )

    def notice(self, code: str, message: str) -> None:
        if self.now >= self._noticed.get(code, -math.inf) + NOTICE_SECONDS:
            self._noticed[code] = self.now
            self.emit(events.NoticeGiven(code=code, message=message))

    def resume_if_automatic(self) -> None:
        fault = self.state.fault
        allowed = self.state.house.resume == "auto" and fault is not None and not fault["needs_supervisor"]
        if allowed and self._stop_by is None and not self.obstacle():
            self.emit(events.Resumed(reason="the cause has gone"))

    # The configuration

    def _apply_pending_rules(self) -> None:
        state = self.state
        if self.pending_rules and not state.in_round:
            wanted, self.pending_rules = self.pending_rules, None
            before, after = (
                state.rules_with_defaults(state.stored_rules),
                state.rules_with_defaults(wanted.rules),
            )
            if before != after:
                self.emit(rules_changed(before, after, wanted))

    def record_users(self, wanted: PendingUsers) -> None:
        if changed := users_changed(self.state.users, wanted):
            self.emit(changed)
            gone = {user["name"] for user in changed.removed} - {user["name"] for user in changed.added}
            if self.state.croupier in gone:  # who can no longer sign out
                self.emit(events.CroupierLeft(by=self.state.croupier))

    # Starting and stopping

    def recover(self, rules: PendingRules, cause: DeviceFault | None) -> None:
        """Ends any round that the journal left open, under its own rules, and then takes up `rules`."""
        state = self.state
        if state.just_restored:
            self._lock(faults.RESTORED, needs_supervisor=True)
        if cause:
            # The record that failed may have been the one that closed the bets.
            self.fault(cause, needs_supervisor=state.has_stakes and not state.result)
        elif state.in_round and state.result:
            self.close_decisions("restart")
        elif state.has_stakes:
            self.fault(faults.RESTART)
        elif state.in_round:
            self.void("restart")
            self.start_timer(0)
        self.pending_rules = rules
        self._apply_pending_rules()

    def stop(self) -> None:
        """Gives back open bets, or lets a round whose stakes are closed finish."""
        if self._stop_by is None:
            self._stop_by = self.now + SHUTDOWN_SECONDS
            state = self.state
            if state.phase == Phase.BETTING or (state.in_round and not state.has_stakes):
                self.void("shutdown")


AnyTable = Table[Any]
