"""Follows the wheel's status frames: where spins begin, and which warnings are faults."""

from collections import deque
from collections.abc import Sequence

from drivers.readings import DeviceFault, Landed, Launched, Reading
from drivers.wheels.cammegh import messages
from drivers.wheels.cammegh.frames import Bit, Frame, State
from drivers.wheels.cammegh.spin import READER, Spin

BALL_UNSEEN_MS = 5000
LAUNCH_RETRY_MS = 100_000  # short of the table's own 120 s, so that staff are told the real cause


class Tracker:
    def __init__(self, pockets: Sequence[str], just_attached: bool = True, reader: int = READER) -> None:
        self._reader = reader
        self.fault: DeviceFault | None = None
        self._pockets = pockets
        self._just_attached = just_attached
        self._recent: deque[Frame] = deque(maxlen=2)
        self._spin: Spin | None = None
        # The counter of a game whose ball has had its verdict, until that ball is surely out of the way.
        self._spent: int | None = None
        self._clear_frames = 0
        self._warned_at_ms: dict[Bit, int] = {}
        self._self_test_passed = False

    @property
    def last(self) -> Frame | None:
        return self._recent[-1] if self._recent else None

    @property
    def ball_in_flight(self) -> bool:
        if self._spin:
            return True
        if self._spent is not None:
            return any(frame.state != State.RESULT for frame in self._recent)
        last = self.last
        return last is not None and last.state != State.IDLE and last.relaunching

    def read(self, frame: Frame) -> list[Reading]:
        self._watch_spent_ball(frame)
        readings = self._warnings(frame)
        if Bit.SENSOR_OR_MOTOR in frame.bits or self.fault == messages.BALL_NOT_SENSED:
            self._abandon(frame)
        else:
            readings += self._play(frame)
        self._recent.append(frame)
        self._just_attached = False
        return readings

    def self_tested(self, code: int) -> list[Reading]:
        if code == 0:
            self._self_test_passed = True
            return [messages.SELF_TEST_PASSED]
        failure = messages.self_test_failed(code)
        if self.last and Bit.SENSOR_OR_MOTOR in self.last.bits:
            self.fault, self._self_test_passed = failure, False
        return [failure]

    def _watch_spent_ball(self, frame: Frame) -> None:
        self._clear_frames = self._clear_frames + 1 if frame.between_games else 0
        last = self.last
        # A new counter counts if the state changed with it, or if two frames show it.
        new_game = (
            last is not None
            and frame.counter != self._spent
            and frame.state != State.RESULT
            and (frame.counter == last.counter or (frame.state != last.state and not last.between_games))
        )
        if self._clear_frames >= 2 or new_game:
            self._spent = None

    def _warnings(self, frame: Frame) -> list[Reading]:
        readings: list[Reading] = []
        if Bit.LAUNCH_FAILED in frame.bits and not self._lately(Bit.LAUNCH_FAILED):
            readings.append(messages.LAUNCH_RETRYING)
        if Bit.SAME_DIRECTION in frame.bits and not self._lately(Bit.SAME_DIRECTION):
            readings.append(messages.SAME_DIRECTION)
        gave_up = frame.state == State.IDLE and self._was_retrying() and self.fault is None
        fault = self._lasting_fault(frame)
        if fault and fault != self.fault:
            readings.append(fault)
        elif gave_up:
            readings.append(messages.LAUNCH_FAILED)
        stopped = frame.state == State.IDLE and self._cut_short(frame)
        if stopped and not (fault or self.fault or gave_up):
            readings.append(messages.STOPPED_IN_SPIN)
        if stopped:
            self._abandon(frame)
        self.fault = fault
        return readings

    def _lasting_fault(self, frame: Frame) -> DeviceFault | None:
        # Both timers stop on an idle wheel, which shows its last warning until it is started again.
        unseen_ms = self._time(Bit.BALL_NOT_SENSED, frame, counts=not frame.between_games)
        retrying_ms = self._time(Bit.LAUNCH_FAILED, frame, counts=frame.state == State.PLACE_BETS)
        self._self_test_passed &= frame.state == State.IDLE
        if Bit.SENSOR_OR_MOTOR in frame.bits and not self._self_test_passed:
            diagnosed = self.fault is not None and self.fault.code.startswith("self_test")
            return self.fault if diagnosed else messages.SENSOR_OR_MOTOR
        if unseen_ms > BALL_UNSEEN_MS:
            return messages.BALL_NOT_SENSED
        return messages.LAUNCH_FAILED if retrying_ms > LAUNCH_RETRY_MS else None

    def _time(self, bit: Bit, frame: Frame, counts: bool) -> int:
        """How long a warning has been up, in milliseconds."""
        if counts and bit in frame.bits:
            return frame.at_ms - self._warned_at_ms.setdefault(bit, frame.at_ms)
        self._warned_at_ms.pop(bit, None)
        return 0

    def _lately(self, bit: Bit) -> bool:
        return any(bit in frame.bits for frame in self._recent)

    def _was_retrying(self) -> bool:
        last = self.last
        return last is not None and last.state != State.IDLE and Bit.LAUNCH_FAILED in last.bits

    def _cut_short(self, idle: Frame) -> bool:
        """True if an idle frame ends a spin, as opposed to following its result."""
        last = self.last
        if last is None or last.flying:
            return last is not None
        return self._spin is not None and not (last.state == State.RESULT and idle.follows(last.counter))

    def _abandon(self, frame: Frame) -> None:
        if self._spin or not frame.between_games:
            self._spent = self._spin.counter if self._spin else frame.counter
        self._spin = None

    def _play(self, frame: Frame) -> list[Reading]:
        readings: list[Reading] = []
        if self._spin is None:
            if not self._is_launch(frame):
                if self._spent is None:
                    self._abandon(frame)
                return []
            self._spin, self._clear_frames = Spin(frame, self._reader), 0
            readings.append(Launched())
        readings += self._spin.watch_for_drop(frame)
        ending = self._spin.read(frame)
        if ending:
            counter, self._spin = self._spin.counter, None
            track_is_clear = frame.between_games and (frame.counter != counter or self._clear_frames >= 2)
            self._spent = None if track_is_clear else counter
            if isinstance(ending[-1], Landed) and ending[-1].pocket not in self._pockets:
                ending = [messages.wrong_wheel(f"gave the number {ending[-1].pocket}", len(self._pockets))]
        return readings + ending

    def _is_launch(self, frame: Frame) -> bool:
        if self._spent is not None or frame.state == State.IDLE:
            return False
        if Bit.SAME_DIRECTION in frame.bits:
            return not self._lately(Bit.SAME_DIRECTION)
        # A result out of nowhere means that a spin was missed, and betting must close all the same.
        return frame.flying or (frame.state == State.RESULT and not self._just_attached)
