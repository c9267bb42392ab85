"""What people do to a wheel around the moment when its ball lands."""

import random
from dataclasses import dataclass
from typing import Literal, get_args

Action = Literal["reverse", "reverse_twice", "stop_and_push", "brake", "speed_up", "move_ball", "drop_in"]
ACTIONS: tuple[Action, ...] = get_args(Action)
MAX_SECONDS = 20.0  # either side of the ball's rest
STIFF_BEARING = 0.03  # a usual value for a wheel's `stiffness`
_SHORTEST_STEP = 0.05  # seconds: a push is played as steps of even speed


@dataclass(frozen=True)
class Hand:
    """`after_rest` is seconds from when the ball would come to rest, and may be negative.

    `move_ball` lifts the resting ball and puts it in `pocket`, or in any other, whether or not a sensor has
    seen it. `drop_in` catches the ball as it leaves the track, and drops it in the spin's own pocket.
    """

    action: Action
    after_rest: float = 2.0
    pocket: str | None = None

    def __post_init__(self) -> None:
        if self.action not in ACTIONS:
            raise ValueError(f"a hand can do {', '.join(ACTIONS)}, but not {self.action!r}")
        if not abs(self.after_rest) <= MAX_SECONDS:
            raise ValueError(f"a hand comes within {MAX_SECONDS:.0f} s of the ball's rest")


def random_hand(draw: random.Random) -> Hand:
    """Any action, from before the ball drops until after it is usually read."""
    action = draw.choice(ACTIONS)
    return Hand(action, draw.uniform(0 if action == "move_ball" else -7, 8))


def pushes(action: Action, velocity: float, draw: random.Random) -> list[tuple[float, float]]:
    """The rotor's velocity, in turns a second clockwise, at each moment from when the hand touches it."""
    sign = -1 if velocity < 0 else 1
    # The very speed that it had is the hardest to notice, so it is a common one here.
    again = abs(velocity) if velocity and draw.random() < 0.3 else 1 / draw.uniform(2.5, 7)
    match action:
        case "reverse":
            targets = [-sign * again]
        case "reverse_twice":
            targets = [-sign * again * draw.choice((1, draw.uniform(0.5, 1.5))), sign * again]
        case "stop_and_push":
            targets = [0.0, draw.choice((1, -1)) * again]
        case "brake":
            targets = [velocity * draw.uniform(0.2, 0.98)]
        case _:
            targets = [velocity * draw.uniform(1.02, 2.5)]
    steps, at = [], 0.0
    for target in targets:
        count = draw.choice((1, draw.randint(2, 30)))
        for step in range(1, count + 1):
            steps.append((at, velocity + (target - velocity) * step / count))
            at += _SHORTEST_STEP
        velocity, at = target, at + draw.uniform(0.1, 5)
    return steps
