"""The table loop: the one thread that owns the table and writes the journal."""

import logging
import shutil
import time
from collections.abc import Callable

from controller.config.model import Config
from controller.journal.records import Record
from controller.journal.writer import Journal
from controller.recorder.recorder import FlightRecorder
from controller.service.engine import Engine
from controller.service.inbox import Inbox
from controller.service.notify import notify
from controller.table.events import Reply
from drivers.errors import UserError
from drivers.links.link import Connected, Link, LinkEvent, Received

log = logging.getLogger(__name__)

TICK_SECONDS = 0.1
PULSE_SECONDS = 1  # for systemd's watchdog, and for screens that must know the table is alive
HUNG_SECONDS = 5

_MARKS = {"round_opened": "opened", "round_settled": "ended", "round_void": "ended"}


class TableLoop:
    """Other threads may read `view`, `last_turn` and `health`, and submit to `inbox`."""

    def __init__(self, config: Config, journal: Journal, link: Link, recorder: FlightRecorder) -> None:
        self.config = config
        self.inbox = Inbox()
        self.engine = Engine(config, journal, time, self._send, self.free_bytes)
        self.engine.device.new_opening = config.device.opening
        self.engine.listeners.append(self._mark_rounds)
        self.view = self.engine.view()
        self.last_turn = time.monotonic()
        self.vital: dict[str, Callable[[], bool]] = {"device reader": lambda: link.alive}
        self.on_view: Callable[[Reply], None] = lambda view: None
        self.on_input_time: Callable[[float], None] = lambda seconds: None
        self._link = link
        self._recorder = recorder
        self._next_pulse = 0.0
        self._waiting_for: Reply | None = None

    def free_bytes(self) -> int:
        return shutil.disk_usage(self.config.table.state_dir).free

    def health(self) -> Reply:
        idle = time.monotonic() - self.last_turn
        shown = ("id", "game", "phase", "round", "fault", "waiting_for", "device", "closing")
        return {
            "ok": idle < HUNG_SECONDS,
            "loop_idle_seconds": int(idle),  # pulses wake the loop, so a finer figure would time the wheel
            **{key: self.view[key] for key in shown},
        }

    def run(self) -> None:
        """Until the engine has been told to stop, and has."""
        while not self.engine.stopped:
            self._turn()
            until_deadline = self.engine.table.deadline - time.monotonic()
            self.inbox.wait(until_deadline if 0 < until_deadline < TICK_SECONDS else TICK_SECONDS)

    def _turn(self) -> None:
        engine = self.engine
        requests = self.inbox.take()
        # Only now, with the requests in hand, is the device's input known to be no older than they are.
        behind = engine.stalled or engine.device.backlog or engine.device.discarding
        must_be_current = behind or any(request.by for request in requests)
        backlog = must_be_current and not self._link.catch_up()
        inputs = self._link.take()
        self._record(inputs)
        told = engine.told
        engine.step(inputs, requests, backlog)
        self.last_turn = time.monotonic()
        if engine.told > told and not requests and inputs and isinstance(inputs[-1], Received):
            self.on_input_time(self.last_turn - inputs[-1].at)
        self._show()

    def _record(self, inputs: list[LinkEvent]) -> None:
        discarding = self.engine.device.discarding
        for event in inputs:
            discarding |= isinstance(event, Connected)
            if discarding and isinstance(event, Received):
                self._recorder.discarded(event)
            else:
                self._recorder.record(event)

    def _show(self) -> None:
        before, self.view = self.view, self.engine.view()
        pulse = self.last_turn >= self._next_pulse
        if pulse or {**before, "seconds_left": None} != {**self.view, "seconds_left": None}:
            self.on_view(self.view)
        if pulse:
            self._next_pulse = self.last_turn + PULSE_SECONDS
            self._pulse()

    def _pulse(self) -> None:
        for name, is_alive in self.vital.items():
            if not is_alive():
                raise UserError(
                    f"the {name} has died, so the controller stops. Starting it again recovers the table."
                )
        view = self.view
        if view["waiting_for"] and view["waiting_for"] != self._waiting_for:
            log.info("Waiting: %(message)s %(remedy)s", view["waiting_for"])
        self._waiting_for = view["waiting_for"]
        trouble = view["fault"] or view["waiting_for"]
        status = f"round {view['round']}, {view['phase']}" + (f": {trouble['code']}" if trouble else "")
        notify(f"WATCHDOG=1\nSTATUS={status}")

    def _send(self, data: bytes) -> None:
        self._link.send(data)
        self._recorder.sent(data, time.monotonic())

    def _mark_rounds(self, records: list[Record]) -> None:
        for record in records:
            if mark := _MARKS.get(record.event["type"]):
                self._recorder.mark(record.event["round"], mark, time.monotonic())
