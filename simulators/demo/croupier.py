"""Simulated staff. They watch the table through the API and work the simulated device by hand."""

import contextlib
import threading
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import httpx

from controller.core.commands.base import Reply
from simulators.demo.camera import FLYING
from simulators.demo.narrator import Narrator
from simulators.live import LiveTable, new_id
from simulators.virtual import Json
from simulators.wheels.hands import Hand
from simulators.wheels.wheel import Spin

WHEEL_SPEED = 4
# The first round is hurried, so that a newcomer sees one paid at once.
FIRST_BETTING_SECONDS = 2
FIRST_WHEEL_SPEED = 12
MISHAP_ROUND = 2
UNPLUGGED_SECONDS = 5
SUPERVISOR_SECONDS = 15  # long enough for a visitor to do the supervisor's work from the pit screen
BLINDED_SENSOR = "P1"
DOLLY_SECONDS = 2  # of the wheel's time, from the ball's rest


@dataclass
class Trouble:
    """A button in the lobby. The lobby's thread presses it, and the croupier's acts on it."""

    label: str
    promise: str  # what the visitor is told to expect
    pressed: threading.Event = field(default_factory=threading.Event)

    def take(self) -> bool:
        if due := self.pressed.is_set():
            self.pressed.clear()
        return due


class Croupier(ABC):
    """`pace` divides every pause."""

    def __init__(self, table: LiveTable, narrator: Narrator, pace: float, **troubles: Trouble) -> None:
        unplug = Trouble(
            f"Unplug the {'wheel' if table.config.wheel else 'shoe'}",
            "Stakes go back and the table locks. The cable returns in five seconds: "
            "resume from the pit, or wait.",
        )
        self.troubles = {**troubles, "unplug": unplug}
        self.visitor_in_charge = False  # of the dolly, or of confirming the cards
        self.in_sight = ""  # the ball or the cards, as somebody at the table sees them
        self._table = table
        self._narrator = narrator
        self._pace = pace
        self._moment = (0, "")
        self._since = time.monotonic()
        self._plug_at: float | None = None

    @abstractmethod
    def _play(self, view: Reply, waited: float) -> None: ...

    @abstractmethod
    def for_the_camera(self) -> list[str]:
        """What lies on the table, as `Camera.show` takes it."""

    @abstractmethod
    def see(self, event: Json) -> None:
        """Called just before the narrator tells of the event."""

    def act(self) -> None:
        """Does whatever is due. Called several times a second."""
        self._mind_the_cable()
        view = self._table.view
        moment = (view["round"], "disputed" if view["disputed"] else view["phase"])
        if moment != self._moment:
            self._moment, self._since = moment, time.monotonic()
            if self._moment == (MISHAP_ROUND, "betting"):
                self.troubles["mishap"].pressed.set()
        waited = (time.monotonic() - self._since) * self._pace
        with contextlib.suppress(httpx.HTTPStatusError):  # a visitor may have pressed the button first
            if self._moment == (1, "betting") and waited >= FIRST_BETTING_SECONDS:
                self._call(view, "no-more-bets")
            elif view["phase"] == "fault" and waited >= SUPERVISOR_SECONDS:
                self._table.post("supervisor", "/v1/table/resume", reason=self._mend(view["fault"]["code"]))
            else:
                self._play(view, waited)

    def _call(self, view: Reply, call: str, who: str = "croupier", **fields: object) -> None:
        self._table.post(who, f"/v1/table/{call}", id=new_id(), round=view["round"], **fields)

    def _mend(self, fault: str) -> str:
        """Returns the supervisor's reason for resuming."""
        return "the cable is back in" if fault == "device_lost" else "the table has been checked"

    def _mind_the_cable(self) -> None:
        unplug = self.troubles["unplug"].pressed
        if self._plug_at is None and unplug.is_set():
            self._table.unplug()
            self._plug_at = time.monotonic() + UNPLUGGED_SECONDS / self._pace
        elif self._plug_at is not None and time.monotonic() >= self._plug_at:
            self._table.plug()
            self._plug_at = None
            unplug.clear()


class RouletteCroupier(Croupier):
    def __init__(self, table: LiveTable, narrator: Narrator, pace: float) -> None:
        super().__init__(
            table,
            narrator,
            pace,
            mishap=Trouble("Make the next spin too short", "It will not count. Watch the croupier's screen."),
            move=Trouble(
                "Move the ball",
                "A quick hand moves the next ball once it has come to rest. That can fool the sensors, "
                "but the croupier saw where it fell.",
            ),
            reverse=Trouble(
                "Reverse the rotor on a resting ball",
                "It happens in the next spin. The table pays the pocket where the ball came to rest, "
                "or asks a supervisor.",
            ),
            slip=Trouble("Make the croupier tap a wrong number", "The sensors disagree, so nothing is paid."),
            blind=Trouble("Blind a sensor", "The other sensors and the croupier's dolly keep play going."),
            unblind=Trouble("Unblind it", "The sensor sees again."),
        )
        self._spin: Spin | None = None
        self._meddling = ""  # what a hand does to that spin

    def _play(self, view: Reply, waited: float) -> None:
        self._mind_the_sensor()
        spin, now = self._spin, self._table.wheel.wheel.now
        rested = now - spin.rests_at if spin and spin.rests_at and not spin.mishap else -1
        if view["phase"] == "no_more_bets":
            if waited >= (2 if view["no_spin"] else 0) and (spin is None or now > spin.over_at):
                self._throw(view["round"])
        elif spin and rested >= 0 and view["phase"] in ("spinning", "confirming"):
            self._watch_the_ball(spin)
            if view["awaits_dolly"] and rested >= DOLLY_SECONDS and not self.visitor_in_charge:
                self._place_dolly(view, spin)
        if view["disputed"] and waited >= SUPERVISOR_SECONDS:
            self._rule_from_video(view)

    def for_the_camera(self) -> list[str]:
        spin, now = self._spin, self._table.wheel.wheel.now
        if spin and spin.pocket and spin.rests_at and now >= spin.rests_at:
            return [spin.pocket]
        return [FLYING] if spin and now < spin.over_at else []

    def _throw(self, number: int) -> None:
        server = self._table.wheel
        server.speed = self._pace * (FIRST_WHEEL_SPEED if number == 1 else WHEEL_SPEED)
        self.in_sight = self._meddling = ""
        if self.troubles["mishap"].take():
            self._spin = server.spin(mishap="short_spin")
        elif self.troubles["move"].take():
            self._spin = server.spin(hand=Hand("move_ball", after_rest=0.3))
            self._meddling = f", and a hand moved it to {self._spin.moved_to}"
        elif self.troubles["reverse"].take():
            self._spin = server.spin(hand=Hand("reverse", after_rest=2))
            self._meddling = ", and a hand reversed the rotor"
        else:
            self._spin = server.spin()

    def _watch_the_ball(self, spin: Spin) -> None:
        if not self.in_sight:
            self.in_sight = f"Ball in {spin.pocket}{self._meddling}"
            self._narrator.aside(f"The ball came to rest in {spin.pocket}{self._meddling}")

    def _place_dolly(self, view: Reply, spin: Spin) -> None:
        pocket = spin.pocket
        if self.troubles["slip"].take():
            pocket = str(int(pocket or 0) % 36 + 1)
        self._call(view, "dolly", pocket=pocket)

    def _rule_from_video(self, view: Reply) -> None:
        if self._spin and self._spin.mishap is None:
            self._call(view, "dolly", "supervisor", pocket=self._spin.pocket, reason="seen on the video")
        else:
            self._call(view, "void", "supervisor", reason="seen on the video")

    def _mind_the_sensor(self) -> None:
        if self.troubles["blind"].take():
            self._table.wheel.blind(BLINDED_SENSOR)
            self._narrator.aside(f"Dirt covers pocket sensor {BLINDED_SENSOR}")
        if self.troubles["unblind"].take():
            self._clean_sensor()

    def _clean_sensor(self) -> None:
        if self._table.wheel.head.blinded:
            self._table.wheel.unblind()
            self._narrator.aside(f"Sensor {BLINDED_SENSOR} is wiped clean")

    def _mend(self, fault: str) -> str:
        if fault != "unread_spins":
            return super()._mend(fault)
        self._clean_sensor()
        return "the sensors have been cleaned"

    def see(self, event: Json) -> None:
        if event["type"] == "round_opened":
            self.in_sight = ""
