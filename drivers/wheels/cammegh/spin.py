"""One spin, from its first frame to its end. It depends on those frames alone, so it can be read again."""

from collections import Counter
from typing import Literal

from drivers.readings import Direction, Dropped, Evidence, Flight, Landed, Lost, Reading
from drivers.wheels.cammegh.frames import Bit, Frame, State, parse_frame

READER = 2  # reader 1 gave no `Flight` for a good spin whose number was missed
LAST_LAPS_MS = 4000  # state 4 begins about 3.5 laps before the drop, and those take longer than this
LAUNCH_GRACE_MS = 3000  # bit 8 lingers this long into a launch that worked
MAX_SPIN_MS = 90_000  # twice the longest on record
MAX_SPIN_FRAMES = 5000
STILL_ROTOR_FRAMES = 4  # the speed reads 000 in odd frames of sound spins
_LATE_STATES = (State.NO_MORE_BETS, State.OFF_TRACK, State.RESULT)


class Spin:
    """Any one frame may be damaged and still look right. One frame can spoil a spin, but never decide it."""

    def __init__(self, first: Frame, reader: int) -> None:
        self.counter = first.counter
        self._reader = reader
        self._last_laps_from: int | None = None
        self._dropped = False
        self._counter_agreed = False
        self._frames: list[Frame] = []
        self._in_track: set[int] = set()  # counters seen in state 3
        self._vouched: set[int] = set()  # counters seen in state 4 since
        self._claim: Frame | None = None  # a state 5 frame that no other has agreed with yet
        self._strays = 0
        self._still = 0

    def watch_for_drop(self, frame: Frame) -> list[Reading]:
        """Few wheels send state 7, and a ball lies in its pocket before state 5, so state 4 is timed."""
        if frame.state == State.IN_TRACK:
            self._last_laps_from = None
        elif frame.state == State.NO_MORE_BETS and self._last_laps_from is None:
            self._last_laps_from = frame.at_ms
        due = self._last_laps_from is not None and frame.at_ms >= self._last_laps_from + LAST_LAPS_MS
        if self._dropped or not (due or frame.state in (State.OFF_TRACK, State.RESULT)):
            return []
        self._dropped = True
        return [Dropped()]

    def read(self, frame: Frame) -> list[Reading]:
        """The readings that end the spin, or none while it goes on."""
        self._agree_on_counter(frame)
        self._frames.append(frame)
        if Bit.SAME_DIRECTION in frame.bits:
            return self._bad_flight("the wheel said that the ball ran with the rotor", turning=True)
        if self._confirms_claim(frame):
            return self._land(frame.number)
        if frame.between_games or frame.counter != self.counter:
            return self._stray(frame)
        self._strays = 0
        return self._advance(frame)

    def _agree_on_counter(self, frame: Frame) -> None:
        # The first frame's counter may be the damaged one.
        if not self._counter_agreed and not frame.between_games:
            self._counter_agreed = any(earlier.counter == frame.counter for earlier in self._frames)
            self.counter = frame.counter

    def _confirms_claim(self, frame: Frame) -> bool:
        # A state 4 frame cannot confirm: it still shows the number from the game before.
        if self._claim is None or frame.number != self._claim.number or frame.bits:
            return False
        if frame.state == State.RESULT:
            return frame.counter == self._claim.counter
        return frame.between_games and frame.follows(self._claim.counter)

    def _land(self, pocket: str) -> list[Reading]:
        if self._claim is None or self._claim.counter not in self._vouched:
            return self._lose_number("unreadable", "states 3 and 4 were not both seen before the number")
        if not self._rotor_turned():
            return self._bad_flight("the rotor's speed read zero", turning=False)
        evidence = self._evidence("states 3, 4 and 5 were seen, and a second frame gave the same number")
        return [self._good_flight(evidence), Landed(pocket, evidence)]

    def _stray(self, frame: Frame) -> list[Reading]:
        self._strays += 1
        next_game = frame.follows(self.counter)
        if self._strays < 2 and not (next_game and frame.between_games and self._claim is None):
            return []
        if next_game:
            return self._lose_number(
                "unreadable", "the next game began before two frames had given the number"
            )
        return self._lose_number("ball_lost", "the wheel gave the spin up without a number")

    def _advance(self, frame: Frame) -> list[Reading]:
        age_ms = frame.at_ms - self._frames[0].at_ms
        if Bit.LAUNCH_FAILED in frame.bits and (frame.state != State.IN_TRACK or age_ms > LAUNCH_GRACE_MS):
            return self._lose("ball_lost", "the wheel said that the launch had failed")
        if age_ms > MAX_SPIN_MS or len(self._frames) >= MAX_SPIN_FRAMES:
            return self._lose_number("ball_lost", "the ball never settled")
        self._still = self._still + 1 if frame.flying and not frame.rotor_speed and not frame.bits else 0
        if self._still >= STILL_ROTOR_FRAMES:
            return self._bad_flight("the rotor's speed read zero", turning=False)

        if frame.state == State.IN_TRACK:
            self._in_track.add(frame.counter)
            self._vouched.clear()
        elif frame.state == State.NO_MORE_BETS and frame.counter in self._in_track:
            self._vouched.add(frame.counter)
        self._claim = frame if frame.state == State.RESULT and frame.number and not frame.bits else None
        return []

    def _rotor_clockwise(self) -> bool:
        return Counter(frame.rotor_clockwise for frame in self._frames).most_common(1)[0][0]

    def _rotor_turned(self) -> bool:
        return any(frame.rotor_speed for frame in self._frames if frame.flying)

    def _good_flight(self, evidence: Evidence) -> Flight:
        clockwise = self._rotor_clockwise()
        return Flight(None, _direction(not clockwise), _direction(clockwise), evidence)

    def _bad_flight(self, note: str, turning: bool) -> list[Reading]:
        way, evidence = _direction(self._rotor_clockwise()), self._evidence(note)
        # A hand may have stopped or reversed the rotor with the ball already at rest.
        too_late = self._reader > 1 and self._dropped and self._rotor_turned()
        flight = Flight(None, way, way if turning else None, evidence, "rotor" if too_late else None)
        return [flight, Lost("unreadable", evidence)]

    def _lose(self, reason: Literal["ball_lost", "unreadable"], note: str) -> list[Reading]:
        return [Lost(reason, self._evidence(note))]

    def _lose_number(self, reason: Literal["ball_lost", "unreadable"], note: str) -> list[Reading]:
        """A ball that reached its last laps may well lie in a pocket, even if earlier frames were lost."""
        reached_last_laps = any(frame.state in _LATE_STATES for frame in self._frames)
        if self._reader == 1 or not (reached_last_laps and self._rotor_turned()):
            return self._lose(reason, note)
        evidence = self._evidence(note) | ({} if self.counter in self._vouched else {"patchy": "ball"})
        return [self._good_flight(evidence), Lost(reason, evidence)]

    def _evidence(self, note: str) -> Evidence:
        start = self._frames[0].at_ms
        return {
            "driver": "cammegh",
            **({"reader": self._reader} if self._reader > 1 else {}),
            "counter": self.counter,
            "note": note,
            "frames": [[frame.at_ms - start, frame.text] for frame in self._frames],
        }


def frames_in(evidence: Evidence) -> list[Frame]:
    """The frames that a spin's evidence holds. Raises ValueError if it is malformed."""
    rows = evidence.get("frames")
    if not isinstance(rows, list) or not rows:
        raise ValueError("the evidence holds no frames")
    frames = []
    for position, row in enumerate(rows, 1):
        match row:
            case [int(at_ms), str(text)] if frame := parse_frame(text, at_ms):
                frames.append(frame)
            case _:
                raise ValueError(f"frame {position} of the evidence is not a time and a status frame")
    return frames


def reader_of(evidence: Evidence) -> int:
    reader = evidence.get("reader", 1)
    if reader not in range(1, READER + 1):
        raise ValueError(
            f"the evidence is from reader {reader!r}, and this release has only readers 1 to {READER}: "
            "use the release that wrote it, or a later one"
        )
    return int(reader)


def _direction(clockwise: bool) -> Direction:
    return "clockwise" if clockwise else "anticlockwise"
