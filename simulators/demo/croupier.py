"""Simulated staff. They watch the table through the API and work the simulated device by hand."""

import contextlib
import threading
import time
from abc import ABC, abstractmethod

import httpx

from controller.table.events import Reply
from simulators.live import LiveTable, new_id
from simulators.shoes.deck import Shoe

WHEEL_SPEED = 4
# The first round is hurried, so that a newcomer sees one paid at once.
FIRST_BETTING_SECONDS = 2
FIRST_WHEEL_SPEED = 12
MISHAP_ROUND = 2
UNPLUGGED_SECONDS = 5
RESUME_AFTER_SECONDS = 15  # long enough for a visitor to do it from the pit screen


class Croupier(ABC):
    """`pace` divides every pause. The visitor sets `mishap` and `unplug`."""

    mishap_name: str

    def __init__(self, table: LiveTable, pace: float) -> None:
        self.mishap = threading.Event()
        self.unplug = threading.Event()
        self._table = table
        self._pace = pace
        self._moment = (0, "")
        self._since = time.monotonic()
        self._plug_at: float | None = None

    @abstractmethod
    def _play(self, view: Reply, waited: float) -> None: ...

    def act(self) -> None:
        """Does whatever is due. Called several times a second."""
        self._mind_the_cable()
        view = self._table.view
        if (view["round"], view["phase"]) != self._moment:
            self._moment, self._since = (view["round"], view["phase"]), time.monotonic()
            if self._moment == (MISHAP_ROUND, "betting"):
                self.mishap.set()
        waited = (time.monotonic() - self._since) * self._pace
        with contextlib.suppress(httpx.HTTPStatusError):  # a visitor may have pressed the button first
            if self._moment == (1, "betting") and waited >= FIRST_BETTING_SECONDS:
                self._table.post("croupier", "/v1/table/no-more-bets", id=new_id(), round=1)
            elif view["phase"] == "fault" and waited >= RESUME_AFTER_SECONDS:
                self._table.post("supervisor", "/v1/table/resume", reason="the cable is back in")
            else:
                self._play(view, waited)

    def _mind_the_cable(self) -> None:
        if self._plug_at is None and self.unplug.is_set():
            self._table.unplug()
            self._plug_at = time.monotonic() + UNPLUGGED_SECONDS / self._pace
        elif self._plug_at is not None and time.monotonic() >= self._plug_at:
            self._table.plug()
            self._plug_at = None
            self.unplug.clear()

    def _mishap_due(self) -> bool:
        due = self.mishap.is_set()
        self.mishap.clear()
        return due


class RouletteCroupier(Croupier):
    mishap_name = "Make the next spin too short"
    _ball_free_at = 0.0  # in the wheel's seconds

    def _play(self, view: Reply, waited: float) -> None:
        server = self._table.wheel
        pause = 2 if view["no_spin"] else 0
        if view["phase"] == "no_more_bets" and waited >= pause and server.wheel.now > self._ball_free_at:
            server.speed = self._pace * (FIRST_WHEEL_SPEED if view["round"] == 1 else WHEEL_SPEED)
            self._ball_free_at = server.spin(mishap="short_spin" if self._mishap_due() else None).over_at


class RedDogCroupier(Croupier):
    mishap_name = "Misread the next card"

    def __init__(self, table: LiveTable, pace: float, seed: int) -> None:
        super().__init__(table, pace)
        self._deck = Shoe(seed=seed)
        self._shuffled_for = 0

    def _play(self, view: Reply, waited: float) -> None:
        if view["phase"] not in ("no_more_bets", "dealing", "drawing") or waited < (3 if view["hold"] else 1):
            return
        if self._shuffled_for != view["round"]:
            self._shuffled_for = view["round"]
            self._deck.shuffle()
        if self._mishap_due():
            self._table.shoe.misread()
        else:
            self._table.shoe.scan(self._deck.draw())
        self._since = time.monotonic()
