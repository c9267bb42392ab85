"""Runs an automatic wheel. It says `OK` even where nothing happens, so only its state confirms a command."""

import math
from dataclasses import dataclass

from drivers.decoder import DeviceAction
from drivers.readings import Reading, Send
from drivers.wheels.cammegh import messages
from drivers.wheels.cammegh.frames import Bit, Frame, State

TRIES = 3
SELF_TEST_SECONDS = 330  # it takes up to five minutes


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    text: bytes
    confirmed_by: frozenset[State]
    patience_seconds: float


START = Command("start", b"*P 1\r\n", frozenset(State) - {State.IDLE}, 5)
STOP = Command("stop", b"*P 0\r\n", frozenset({State.IDLE}), 10)
RESTART = Command("restart", b"*R\r\n", frozenset({State.STARTING, State.IDLE}), 5)
LAUNCH = Command("launch", b"*u 1\r\n", frozenset(State) - {State.PLACE_BETS}, 15)  # it takes 4 to 9 s


class Commander:
    def __init__(self) -> None:
        self._cue = DeviceAction.STOP
        self._pending: Command | None = None
        self._sent_at = 0.0
        self._tries = 0
        self._restart_owed = False
        self._self_test_due_at = -math.inf

    @property
    def ball_may_come(self) -> bool:
        """A launch is under way, or the wheel has yet to drop the game of a void round."""
        return self._pending == LAUNCH or self._restart_owed

    def see(self, frame: Frame, now: float) -> None:
        if self._pending and frame.state in self._pending.confirmed_by:
            self._pending = None
        if frame.state in RESTART.confirmed_by:
            self._restart_owed = False
        if frame.state == State.PLACE_BETS and frame.relaunching and self._pending in (None, LAUNCH):
            # The wheel is launching again by itself: wait for that as if we had asked.
            self._pending, self._sent_at, self._tries = LAUNCH, now, 1
        if Bit.SENSOR_OR_MOTOR not in frame.bits or frame.state != State.IDLE:
            self._self_test_due_at = -math.inf

    def self_tested(self) -> None:
        # A failed test is not repeated: it would turn the rotor under a technician's hands.
        self._self_test_due_at = math.inf

    def follow(
        self, cue: DeviceAction, now: float, frame: Frame, ball_in_flight: bool, fit: bool
    ) -> list[Reading]:
        """`fit` says that the wheel has passed its checks and shows no fault."""
        if cue is DeviceAction.RESET and self._cue is not DeviceAction.RESET:
            self._restart_owed = frame.state not in RESTART.confirmed_by
        self._cue = cue
        if Bit.SENSOR_OR_MOTOR in frame.bits and not fit:
            self._pending = None
            return self._self_test(frame, now)
        wanted = self._wanted(frame, ball_in_flight, fit)
        if self._pending and wanted in (None, self._pending):
            if now - self._sent_at < self._pending.patience_seconds:
                return []
            if wanted and self._tries >= TRIES:
                self._pending, self._restart_owed = None, False
                return [messages.command_ignored(wanted.name, TRIES)]
        self._tries = self._tries + 1 if wanted == self._pending else 1
        self._pending, self._sent_at = wanted, now
        return [Send(wanted.text)] if wanted else []

    def _wanted(self, frame: Frame, ball_in_flight: bool, fit: bool) -> Command | None:
        if self._restart_owed:
            return RESTART
        if self._cue is DeviceAction.STOP:
            # Stopping a spin would look just like the wheel failing in one.
            busy = frame.state == State.IDLE or ball_in_flight or self._pending == LAUNCH
            return None if busy else STOP
        if self._cue is DeviceAction.RESET or not fit or self._pending == STOP:
            return None
        if frame.state == State.IDLE:
            return START
        ready = frame.state == State.PLACE_BETS and not ball_in_flight
        return LAUNCH if self._cue is DeviceAction.SPIN and ready else None

    def _self_test(self, frame: Frame, now: float) -> list[Reading]:
        if frame.state != State.IDLE or now < self._self_test_due_at:
            return []
        self._self_test_due_at = now + SELF_TEST_SECONDS
        return [Send(b"*F\r\n")]
