"""The wheel's status frame, `*X;S;NNN;WW;F;RRR;D`. It has no checksum, so every field is checked."""

import re
from dataclasses import dataclass
from enum import IntEnum, IntFlag

LAST_COUNTER = 256

_STATUS = re.compile(
    r"\*X;([1-7]);([0-9]{3});(  | [0-9]|[12][0-9]|3[0-6]|00);([0-9A-Fa-f]);([0-9]{3});([01])"
)


class State(IntEnum):
    STARTING = 1
    PLACE_BETS = 2
    IN_TRACK = 3
    NO_MORE_BETS = 4
    RESULT = 5
    IDLE = 6  # or stopped by a fault
    OFF_TRACK = 7


class Bit(IntFlag):
    BALL_NOT_SENSED = 1
    SAME_DIRECTION = 2
    SENSOR_OR_MOTOR = 4
    LAUNCH_FAILED = 8


@dataclass(frozen=True, slots=True)
class Frame:
    text: str
    at_ms: int
    state: State
    counter: int
    number: str  # the last winning number; empty before the first
    bits: Bit
    rotor_speed: int  # tenths of an rpm
    rotor_clockwise: bool

    @property
    def flying(self) -> bool:
        return self.state in (State.IN_TRACK, State.NO_MORE_BETS, State.OFF_TRACK)

    @property
    def between_games(self) -> bool:
        return self.state in (State.STARTING, State.PLACE_BETS, State.IDLE)

    @property
    def relaunching(self) -> bool:
        """The last launch went wrong, and an automatic wheel makes the next one unasked."""
        return bool(self.bits & (Bit.SAME_DIRECTION | Bit.LAUNCH_FAILED))

    def follows(self, counter: int) -> bool:
        """True if this frame is from the game after that frame's."""
        return self.counter == counter % LAST_COUNTER + 1


def parse_frame(text: str, at_ms: int) -> Frame | None:
    match = _STATUS.fullmatch(text)
    if match is None:
        return None
    state, counter, number, bits, speed, direction = match.groups()
    if not 1 <= int(counter) <= LAST_COUNTER:
        return None
    return Frame(
        text,
        at_ms,
        State(int(state)),
        int(counter),
        number.strip(),
        Bit(int(bits, 16)),
        int(speed),
        direction == "0",
    )
