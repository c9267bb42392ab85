"""Simulated staff. They watch the table through the API and work the simulated device by hand."""

import contextlib
import threading
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import httpx

from controller.core.commands import Reply
from simulators.demo.narrator import Narrator
from simulators.live import LiveTable, new_id
from simulators.shoes.deck import Shoe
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
VERDICTS = ("result", "pocket_unread", "no_spin")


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
        self._table = table
        self._narrator = narrator
        self._pace = pace
        self._moment = (0, "")
        self._since = time.monotonic()
        self._plug_at: float | None = None

    @abstractmethod
    def _play(self, view: Reply, waited: float) -> None: ...

    @abstractmethod
    def see(self, event: Json) -> None:
        """Called just before the narrator tells of the event."""

    def act(self) -> None:
        """Does whatever is due. Called several times a second."""
        self._mind_the_cable()
        view = self._table.view
        if (view["round"], view["phase"]) != self._moment:
            self._moment, self._since = (view["round"], view["phase"]), time.monotonic()
            if self._moment == (MISHAP_ROUND, "betting"):
                self.troubles["mishap"].pressed.set()
        waited = (time.monotonic() - self._since) * self._pace
        with contextlib.suppress(httpx.HTTPStatusError):  # a visitor may have pressed the button first
            if self._moment == (1, "betting") and waited >= FIRST_BETTING_SECONDS:
                self._table.post("croupier", "/v1/table/no-more-bets", id=new_id(), round=1)
            elif view["phase"] == "fault" and waited >= SUPERVISOR_SECONDS:
                self._table.post("supervisor", "/v1/table/resume", reason=self._mend(view["fault"]["code"]))
            else:
                self._play(view, waited)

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
            reverse=Trouble(
                "Reverse the rotor on a resting ball",
                "It happens in the next spin. The table pays the pocket where the ball came to rest, "
                "or asks a supervisor.",
            ),
            blind=Trouble(
                "Blind a sensor",
                "Spins that cannot be read go to a supervisor, and three running lock the table.",
            ),
            unblind=Trouble("Unblind it", "The sensor sees again."),
        )
        self._spin: Spin | None = None
        self._reversed = False  # in that spin, and it has yet to be told

    def _play(self, view: Reply, waited: float) -> None:
        self._mind_the_sensor()
        wheel_is_free = self._spin is None or self._table.wheel.wheel.now > self._spin.over_at
        if view["phase"] == "no_more_bets" and waited >= (2 if view["no_spin"] else 0) and wheel_is_free:
            self._throw(view["round"])
        elif view["disputed"] and waited >= SUPERVISOR_SECONDS:
            self._rule_from_video(view["round"])

    def _throw(self, number: int) -> None:
        server = self._table.wheel
        server.speed = self._pace * (FIRST_WHEEL_SPEED if number == 1 else WHEEL_SPEED)
        short = self.troubles["mishap"].take()
        self._reversed = not short and self.troubles["reverse"].take()
        hand = Hand("reverse", after_rest=2) if self._reversed else None
        self._spin = server.spin(mishap="short_spin" if short else None, hand=hand)

    def _rule_from_video(self, number: int) -> None:
        spin, body = self._spin, {"id": new_id(), "round": number, "reason": "seen on the video"}
        if spin and spin.mishap is None:
            self._table.post("supervisor", "/v1/table/dolly", pocket=spin.pocket, **body)
        else:
            self._table.post("supervisor", "/v1/table/void", **body)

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
        if event["type"] not in VERDICTS or "by" in event or self._spin is None or self._spin.mishap:
            return
        if self._reversed:
            self._reversed = False
            self._narrator.aside(
                f"The ball came to rest in {self._spin.pocket}, and a hand reversed the rotor"
            )
        elif self._table.wheel.head.blinded:
            self._narrator.aside(f"The ball came to rest in {self._spin.pocket}, with {BLINDED_SENSOR} blind")


class RedDogCroupier(Croupier):
    def __init__(self, table: LiveTable, narrator: Narrator, pace: float, seed: int) -> None:
        mishap = Trouble("Misread the next card", "The hand will hold. Watch the croupier's screen.")
        super().__init__(table, narrator, pace, mishap=mishap)
        self._deck = Shoe(seed=seed)

    def _play(self, view: Reply, waited: float) -> None:
        if view["phase"] not in ("no_more_bets", "dealing", "drawing") or waited < (3 if view["hold"] else 1):
            return
        if self.troubles["mishap"].take():
            self._table.shoe.misread()
        else:
            self._table.shoe.scan(self._deck.draw())
        self._since = time.monotonic()

    def see(self, event: Json) -> None:
        if event["type"] == "round_opened":
            self._deck.shuffle()
