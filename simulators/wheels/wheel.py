"""What every simulated wheel offers to the pty server, the demo and the in-process table."""

from dataclasses import dataclass
from typing import Literal, Protocol

Mishap = Literal["short_spin", "same_direction", "rotor_stopped", "ball_out"]


@dataclass(frozen=True)
class Spin:
    """The truth about one spin, in the wheel's own seconds."""

    pocket: str | None  # where the ball first comes to rest; None if it leaves the wheel
    mishap: Mishap | None  # None for a valid spin
    launched_at: float
    over_at: float  # by then the wheel has sent all that a controller needs for its verdict
    rests_at: float | None = None  # when it first comes to rest; None if it never does
    moved_to: str | None = None  # where a hand puts it afterwards
    left_track_at: float | None = None  # None for a Cammegh ball that never rests


class SimulatedWheel(Protocol):
    """Seeded and without I/O. Its time starts at 0 and moves only in `advance`."""

    now: float

    def advance(self, seconds: float) -> bytes:
        """Lets time pass, and returns what the wheel sent meanwhile."""

    def spin(self, pocket: str | None = None, mishap: Mishap | None = None) -> Spin:
        """The croupier lifts the ball and spins it, into a random pocket unless one is named."""

    def receive(self, data: bytes) -> None:
        """Takes bytes from the host."""
