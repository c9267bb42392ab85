"""Judges a capture with the live decoder and the live judges, on the capture's own clock."""

import contextlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from controller.adapters.recorder.setup import Setup
from controller.config.model import Config
from controller.core.faults import SILENT
from controller.core.round.device import FAULT_AFTER_SECONDS
from controller.games.baccarat.angel_eye.recorded import AgreedHand, DoubtfulHand, HandJudge
from controller.games.roulette.spin import NoSpin, SpinJudge, ValidSpin
from drivers.errors import ConfigError
from drivers.links.capture import Capture, Entry, Event
from drivers.links.stale_input import STALE_INPUT, is_blank
from drivers.readings import BrokenOff, Burnt, DeviceFault, Heard, Misread, Notice, Reading, Scanned, Shown
from drivers.settings import WheelSettings

TICK_SECONDS = 0.1
MAX_TICKS_IN_A_GAP = 100  # no decoder waits this long for anything, and a gap may last for days

STALLED = Notice(
    "stalled", "Nothing was read for a long time, yet the table played on: it was stalled, not the wheel."
)
RECORDING_GAP = DeviceFault(
    "recording_gap",
    "The recorder lost some traffic here. The live table did not.",
    "Go by the round's evidence in the journal.",
)

Finding = (
    ValidSpin | NoSpin | AgreedHand | DoubtfulHand | Scanned | Burnt | Misread | DeviceFault | Notice | Event
)


@dataclass(frozen=True)
class Replay:
    setup: Setup
    findings: list[tuple[float, Finding]]  # each with its time in the capture

    def in_words(self, judged: ValidSpin | NoSpin | AgreedHand | DoubtfulHand) -> str:
        if isinstance(judged, ValidSpin | NoSpin):
            return judged.in_words(self.setup.roulette.min_rotations)
        return judged.in_words()

    @property
    def outcomes(self) -> list[dict[str, object]]:
        """The lines of `replay --json`."""
        return [{**fields, "t": round(t, 3)} for t, finding in self.findings if (fields := _outcome(finding))]


def replay_capture(path: Path, config: Config | None = None, driver: str | None = None) -> Replay:
    """Raises UserError if any line is malformed, so half a file never passes for the whole."""
    capture = Capture(path, driver)
    setup = _setup(capture, config)
    # A wheel that names its own numbers can be read without knowing its kind, unless it names "00".
    guess = config is None and "roulette" not in capture.header and _names_its_numbers(setup)
    entries = list(capture.entries()) if guess else capture.entries()
    replay = _Replayer(setup, capture.header).run(entries)
    if guess and any(outcome.get("reason") == "wrong_wheel" for outcome in replay.outcomes):
        setup = replace(setup, roulette=setup.roulette.model_copy(update={"wheel": "double_zero"}))
        return _Replayer(setup, capture.header).run(entries)
    return replay


def _names_its_numbers(setup: Setup) -> bool:
    return isinstance(setup.device, WheelSettings) and setup.device.vouches_for is not None


def _setup(capture: Capture, config: Config | None) -> Setup:
    if config and config.device.driver == capture.driver:
        return Setup.of(config)
    setup = Setup.from_header(capture)
    if not (config and config.wheel and isinstance(setup.device, WheelSettings)):
        return setup
    vouched, roulette = setup.device.vouches_for, Setup.of(config).roulette
    if vouched is not None and roulette.min_rotations > vouched:
        raise ConfigError(
            f"roulette.min_rotations: the wheel in {capture.path} vouches for only {vouched} rotations: "
            "replay it without --config."
        )
    return replace(setup, roulette=roulette)


class _Replayer:
    def __init__(self, setup: Setup, header: Mapping[str, object]) -> None:
        self._setup = setup
        self._only_round = header.get("round")
        self._discard_seconds = header.get("discard_seconds")  # absent if the table discarded nothing
        self._findings: list[tuple[float, Finding]] = []
        self._now: float | None = None
        self._connected = False
        self._in_round = False
        self._start_afresh()

    def run(self, entries: Iterable[Entry]) -> Replay:
        for entry in entries:
            if isinstance(entry, Event):
                self._event(entry)
            elif entry.direction == "rx":
                self._receive(entry.data, entry.t)
        return Replay(self._setup, self._findings)

    def _receive(self, data: bytes, now: float) -> None:
        self._pass_time(now)
        self._connected = True
        self._read(self._decoder.read(lambda decoder: decoder.feed(data, now)), now)

    def _tick(self, now: float) -> None:
        self._check_silence(now)
        self._read(self._decoder.read(lambda decoder: decoder.tick(now)), now)

    def _distrust_resends(self, now: float) -> None:
        self._decoder.read(lambda decoder: decoder.distrust_resends(now))

    def _start_afresh(self) -> None:
        self._decoder = self._setup.decoder()
        self._heard_at: float | None = None
        self._told_of_stale_input = False
        self._hands = HandJudge()
        self._forget_spin()

    def _forget_spin(self) -> None:
        self._judge = SpinJudge(self._setup.roulette.min_rotations)

    def _event(self, event: Event) -> None:
        if event.name == "dropped":  # the time that passed was not silence
            self._read([RECORDING_GAP], event.t)
            self._start_afresh()
            return
        self._pass_time(event.t)
        if event.name == "disconnected" and self._connected:
            message = f"The device was lost: {event.details.get('message', 'its port closed.')}"
            self._read([DeviceFault("device_lost", message, "")], event.t)
        if event.name in ("connected", "disconnected"):
            self._connected = event.name == "connected"
            self._start_afresh()
        if event.name == "connected" and isinstance(self._discard_seconds, float):
            self._distrust_resends(event.t + self._discard_seconds)
        if event.name == "discarded":
            self._discarded(event)
        if event.name == "opened" and self._only_round is not None:
            # All before was lead-in, and a ball launched in it never decides the round.
            self._findings.clear()
            self._forget_spin()
        if event.name in ("opened", "ended"):
            self._in_round = event.name == "opened"
            self._check_silence(event.t)
            self._findings.append((event.t, event))

    def _discarded(self, event: Event) -> None:
        with contextlib.suppress(ValueError):
            if is_blank(bytes.fromhex(str(event.details.get("data")))):
                return
        self._distrust_resends(event.t)
        if not (self._told_of_stale_input or isinstance(self._setup.device, WheelSettings)):
            self._told_of_stale_input = True
            self._read([STALE_INPUT], event.t)

    def _pass_time(self, until: float) -> None:
        start = until if self._now is None else self._now
        ticks = min(int((until - start) / TICK_SECONDS), MAX_TICKS_IN_A_GAP)
        for count in range(1, ticks + 1):
            self._tick(min(start + count * TICK_SECONDS, until))
        self._check_silence(until)
        self._now = start + ticks * TICK_SECONDS if ticks < MAX_TICKS_IN_A_GAP else until

    def _check_silence(self, now: float) -> None:
        # A table that took a gap for silence ended its round there. One that did not had been stalled.
        if self._heard_at is not None and self._unheard(now) and not self._in_round:
            self._read([SILENT], self._heard_at + FAULT_AFTER_SECONDS)
            self._heard_at = None

    def _unheard(self, now: float) -> bool:
        return self._heard_at is not None and now - self._heard_at >= FAULT_AFTER_SECONDS

    def _read(self, readings: list[Reading], now: float) -> None:
        for reading in readings:
            if hand := self._hands.read(reading):
                self._findings.append((now, hand))
            elif isinstance(reading, Shown):
                self._findings.append((now, Scanned(reading.card)))
            elif isinstance(reading, BrokenOff):
                self._findings.append((now, reading.cause))
            elif isinstance(reading, Heard):
                if self._unheard(now):
                    self._findings.append((now, STALLED))
                self._heard_at = now
            elif isinstance(reading, Scanned | Burnt | Misread | DeviceFault | Notice):
                self._findings.append((now, reading))
                if isinstance(reading, DeviceFault):
                    self._forget_spin()
            elif verdict := self._judge.read(reading):
                # The rest of the evidence is the capture itself, and a long one holds many spins.
                note = {key: verdict.evidence[key] for key in ("note",) if key in verdict.evidence}
                self._findings.append((now, replace(verdict, evidence=note)))


def _outcome(finding: Finding) -> dict[str, object] | None:
    match finding:
        case ValidSpin():
            return {"outcome": "result", "pocket": finding.pocket, "rotations": finding.rotations}
        case NoSpin():
            return {"outcome": "no_spin", "reason": finding.reason}
        case AgreedHand():
            return {"outcome": "hand", **finding.result}
        case DoubtfulHand():
            return {"outcome": "doubt", "reason": finding.cause}
        case Burnt():
            return {"outcome": "burn", "card": finding.card}
        case DeviceFault():
            return {"outcome": "fault", "reason": finding.code}
        case Scanned():
            return {"outcome": "card", "card": finding.card, **({"resent": True} if finding.resent else {})}
        case Misread():
            return {"outcome": "misread", "text": finding.text}
    return None
