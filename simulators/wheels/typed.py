"""Works a served wheel from typed commands, and spins it by itself between them."""

import random
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import get_args

from drivers.errors import UserError
from simulators.wheels.hands import ACTIONS, STIFF_BEARING, Action, Hand, random_hand
from simulators.wheels.sensorhead import AILMENTS, MAX_STIFFNESS
from simulators.wheels.server import WheelServer
from simulators.wheels.wheel import Mishap, Spin

MAX_NOISE = 0.5
MAX_WAITING_COMMANDS = 10_000
MISHAPS: dict[str, Mishap] = {mishap: mishap for mishap in get_args(Mishap)}
HANDS: dict[str, Action] = {action: action for action in ACTIONS}
HELP = f"""Commands, one a line:
  spin [POCKET]     a valid spin, once the last is over
  {", ".join(MISHAPS)}
                    a spin that must not count
  wait              hold later commands until the spin is over
  unplug, plug      the port goes away, and comes back
  mute, unmute      the port stays, but nothing arrives
  help, quit

With the sensor head only:
  spin [POCKET] HAND [SECONDS]
                    a spin with a hand on the wheel, SECONDS after the ball
                    rests (default 2; a negative number means before)
  touch HAND        a hand on the rotor now
  stiff [SHARE]     from the next spin, the rotor loses this share of its
                    speed a second (default {STIFF_BEARING})
  blind SENSOR      a sensor, such as P1, gives no pulses
  stick SENSOR      a sensor is stuck on
  unblind [SENSOR]  mend one blind or stuck sensor, or all
  misalign POCKETS  from the next spin, the head reads this far clockwise,
                    such as 1 or -0.5
  wear SENSOR SHARE [SPINS]
                    a sensor misses this share of passes, at once or by
                    degrees over SPINS spins; 0 mends it
  dirty SENSOR SHARE [SPINS]
                    likewise, it gives false pulses
  lag SENSOR SECONDS [SPINS]
                    likewise, its pulses are late, such as by 0.04
  shift SENSOR POCKETS [SPINS]
                    likewise, it moves clockwise, from the next spin or place
  noise SHARE       lose, invent, double and corrupt pulses, such as 0.05
  place POCKET      put the ball in and push the rotor, for calibration
  reboot            restart the head

HAND is reverse, reverse_twice, stop_and_push, brake or speed_up. In a spin
it may also be move_ball, which puts the resting ball in another pocket, or
drop_in, which catches the ball as it leaves the track and drops it in."""


class TypedCroupier:
    """`pause` is the wheel's seconds before a spin of its own; None for never.

    `hands` is the share of its own spins that get a hand on the wheel, drawn from `seed`.
    """

    def __init__(
        self,
        server: WheelServer,
        pockets: Sequence[str],
        pause: float | None,
        hands: float = 0.0,
        seed: int = 1,
    ) -> None:
        self._hands = hands
        self._draw = random.Random(seed)
        self.finished = False
        self.on_spin: Callable[[WheelServer, Spin], None] = lambda server, spin: None
        self._server = server
        self._pockets = pockets
        self._pause = pause
        self._asked: deque[list[str]] = deque()
        self._spin: Spin | None = None
        self._idle_since = 0.0

    def ask(self, line: str) -> None:
        if len(self._asked) >= MAX_WAITING_COMMANDS:
            raise UserError(f"more than {MAX_WAITING_COMMANDS} commands are waiting")
        if words := re.sub(r"-(?=[a-z])", "_", line.lower()).split():
            self._asked.append(words)

    def work(self) -> Iterator[str]:
        """Does all that is due, and says what happened."""
        if self._spin and self._server.is_over(self._spin):
            yield f"no spin: {self._spin.mishap}" if self._spin.mishap else f"landed in {self._spin.pocket}"
            self._spin, self._idle_since = None, self._server.wheel.now
        while self._asked and not self.finished:
            if self._spin and self._asked[0][0] in ("spin", "wait", *MISHAPS):
                return
            words = self._asked.popleft()
            try:
                yield self._obey(words)
            except ValueError as error:
                yield f"cannot {' '.join(words)[:40]!r}: {error}"
        due = self._pause is not None and self._server.wheel.now >= self._idle_since + self._pause
        if due and not self._spin and not self.finished:
            hand = random_hand(self._draw) if self._draw.random() < self._hands else None
            yield self._throw(None, None, hand)

    def _throw(self, pocket: str | None, mishap: Mishap | None, hand: Hand | None) -> str:
        self._spin = self._server.spin(None if pocket is None else self._pocket(pocket), mishap, hand)
        self.on_spin(self._server, self._spin)
        return (
            f"spinning, with {hand.action} at {hand.after_rest:+.1f} s from the rest" if hand else "spinning"
        )

    def _obey(self, words: list[str]) -> str:
        server = self._server
        switches = {
            "unplug": server.unplug,
            "plug": server.plug,
            "mute": server.mute,
            "unmute": server.unmute,
        }
        match words:
            case [verb, *rest] if verb == "spin" or verb in MISHAPS:
                named = rest[0] if rest and rest[0] not in HANDS else None
                return self._throw(named, MISHAPS.get(verb), _hand(rest[1:] if named else rest))
            case ["touch", action] if action in HANDS:
                server.touch(HANDS[action])
            case ["stiff", *share] if len(share) < 2:
                server.head.stiffness = _share(share[0], MAX_STIFFNESS) if share else STIFF_BEARING
            case ["blind", sensor]:
                server.blind(sensor)
            case ["stick", sensor]:
                with server.paused():
                    server.head.stick(sensor)
            case ["misalign", pockets]:
                server.head.misalign(_number(pockets, "pockets"))
            case [ailment, sensor, level, *spins] if ailment in AILMENTS and len(spins) < 2:
                if spins and not spins[0].isdecimal():
                    raise ValueError("give the spins as a whole number, such as 100")
                amount = _share(level, 1) if ailment in ("wear", "dirty") else _number(level, "amount")
                with server.paused():
                    server.head.degrade(ailment, sensor, amount, int(spins[0][:9]) if spins else 0)
            case ["unblind", *sensors] if len(sensors) < 2:
                server.unblind(*sensors)
            case [verb] if verb in switches:
                switches[verb]()
            case ["noise", share]:
                server.head.noise = _share(share, MAX_NOISE)
            case ["place", pocket]:
                with server.paused():
                    server.head.place(self._pocket(pocket))
                self._spin, self._idle_since = None, server.wheel.now
            case ["reboot"]:
                with server.paused():
                    server.head.reboot()
            case ["help"]:
                return HELP
            case ["quit"]:
                self.finished = True
            case ["wait"]:
                pass
            case _:
                raise ValueError("type `help` for the commands")
        return f"done: {' '.join(words)}"

    def _pocket(self, name: str) -> str:
        if name not in self._pockets:
            raise ValueError("this wheel has no such pocket")
        return name


def _hand(words: list[str]) -> Hand | None:
    if not words:
        return None
    if words[0] not in HANDS or len(words) > 2:
        raise ValueError("type `help` for the commands")
    return Hand(HANDS[words[0]], _number(words[1], "seconds")) if words[1:] else Hand(HANDS[words[0]])


def _number(word: str, unit: str) -> float:
    try:
        return float(word)
    except ValueError:
        raise ValueError(f"give the {unit} as a number, such as 2 or -1.5") from None


def _share(text: str, most: float) -> float:
    try:
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        share = -1
    if not 0 <= share <= most:
        raise ValueError(f"give a share from 0 to {most}")
    return share
