"""Plays simulated balls, and people at their worst, through the real decoder and roulette table.

There is no journal, so that 100,000 spins take minutes. A table with default settings and one with
`dolly = "auto"` hear the same wheel.
"""

import random
import tempfile
from dataclasses import dataclass, field
from math import inf
from pathlib import Path

from controller.core.commands.staff import Open, Resume
from controller.core.events import JournalCreated
from controller.core.round.device import Device
from controller.games.roulette.events import SpinResult
from controller.journal.records import Record
from controller.journal.schema import FORMAT_VERSION
from controller.journal.writer import replay
from drivers.decoder import DeviceAction
from drivers.links.link import Connected, Received
from simulators.setup import write_config
from simulators.virtual import CROUPIER, SUPERVISOR
from simulators.wheels.hands import ACTIONS, Hand
from simulators.wheels.sensorhead import SENSORS, SensorheadWheel
from simulators.wheels.wheel import Spin
from tests.support.devices.sensorhead import MISHAPS, WHEEL

TROUBLES = ("rotor grabbed", "ball moved", "stiff bearing", "head misaligned", "sensor dead")
INVALID_SHARE = 0.05
SLIP_SHARE, SLOW_SHARE, CALL_OFF_SHARE = 0.01, 0.03, 0.02
CROUPIER_SECONDS = 2
LONGEST_BALL_SECONDS = 300


@dataclass(frozen=True)
class Croupier:
    """What the croupier does about one ball, so many seconds after its rest. No pocket is a no spin."""

    manner: str
    seconds: float
    pocket: str | None


@dataclass
class Outcome:
    """What one table made of one ball."""

    truth: Spin
    croupier: Croupier
    paid: str | None = None
    paid_at: float = inf
    supervised: bool = False

    @property
    def wrong(self) -> bool:
        """A valid ball that is not paid counts too, since another ball then decides its round."""
        return self.paid != (None if self.truth.mishap else self.truth.pocket)


@dataclass
class Trials:
    default: list[Outcome] = field(default_factory=list)
    auto: list[Outcome] = field(default_factory=list)


def play(spins: int, noise: float, troubles: tuple[str, ...], seed: int) -> Trials:
    """Each valid ball gets one of the troubles, and each of the others once in four."""
    wheel, draw, trials = SensorheadWheel(seed, noise=noise), random.Random(seed), Trials()
    pit = _Pit(wheel)
    for _ in range(spins):
        pit.get_ready()
        chosen = {each for each in troubles if draw.random() < 0.25} | set(
            draw.sample(troubles, bool(troubles))
        )
        spin = _throw(wheel, chosen, draw)
        default, auto = pit.follow(spin, _croupier(spin, draw))
        trials.default.append(default)
        trials.auto.append(auto)
    return trials


def _throw(wheel: SensorheadWheel, troubles: set[str], draw: random.Random) -> Spin:
    wheel.unblind()
    wheel.misalign(0)
    wheel.stiffness = draw.uniform(0.015, 0.04) if "stiff bearing" in troubles else 0.0
    if "sensor dead" in troubles:
        wheel.blind(draw.choice(SENSORS))
    if "head misaligned" in troubles:
        wheel.misalign(draw.choice((1, -1, draw.uniform(-2, 2))))
        if draw.random() < 0.25:
            wheel.mount_roughly()
    if draw.random() < INVALID_SHARE:
        return wheel.spin(mishap=draw.choice(MISHAPS))
    hands = []
    if "rotor grabbed" in troubles:
        action = draw.choice([each for each in ACTIONS if each not in ("move_ball", "drop_in")])
        hands.append(Hand(action, draw.uniform(-7, 8)))
    if "ball moved" in troubles:
        hands.append(Hand("move_ball", draw.uniform(0, draw.choice((1, 8)))))
    return wheel.spin(hand=draw.choice(hands) if hands else None)


def _croupier(spin: Spin, draw: random.Random) -> Croupier:
    """This croupier notices no bad flight, and names the pocket of any ball that the table asks about."""
    chance = draw.random()
    if spin.pocket is None:
        return Croupier("sees no ball", inf, None)
    if chance < SLIP_SHARE:  # often to a neighbour, which is also what a misaligned head reads
        away = draw.choice((draw.choice((1, -1)), draw.randrange(1, len(WHEEL))))
        return Croupier("slips", CROUPIER_SECONDS, WHEEL[(WHEEL.index(spin.pocket) + away) % len(WHEEL)])
    if chance < SLIP_SHARE + SLOW_SHARE:
        return Croupier("slow", draw.uniform(5, 90), spin.pocket)
    if chance < SLIP_SHARE + SLOW_SHARE + CALL_OFF_SHARE:
        return Croupier("calls off", draw.uniform(0.3, 5), None)
    return Croupier("careful", CROUPIER_SECONDS, spin.pocket)


class _Pit:
    """The two tables, their wheel and their staff."""

    def __init__(self, wheel: SensorheadWheel) -> None:
        self._wheel = wheel
        with tempfile.TemporaryDirectory() as folder:
            configs = [
                write_config(Path(folder), "roulette", layer)
                for layer in ({}, {"roulette": {"dolly": "auto"}})
            ]
        self._device = Device("wheel", configs[0].device, WHEEL)
        self._tables = [self._table(config) for config in configs]
        self._device.handle(Connected())
        while not self._device.present:
            self._device.tick(wheel.now, DeviceAction.HOLD)
            self._wait(1)
        for table in self._tables:
            Open(id="open").act(table, SUPERVISOR)

    def _table(self, config):
        created = JournalCreated(
            seq=1, format=FORMAT_VERSION, journal_id="trial", table=config.table.id, rules=config.stored_rules
        )
        state = replay(config.game, None, Record(created, b"", ""))
        return config.game.table(state, self._device, None, lambda: True)

    def get_ready(self) -> None:
        """The head is never mended: a supervisor resumes after any fault."""
        while waiting := [t for t in self._tables if t.state.phase not in ("betting", "no_more_bets")]:
            self._wait(1)
            for table in waiting:
                if table.state.phase == "fault":
                    Resume(id="resume").act(table, SUPERVISOR)
                table.tick()

    def follow(self, spin: Spin, croupier: Croupier) -> list[Outcome]:
        wheel, rests_at = self._wheel, spin.rests_at or spin.left_track_at
        speaks_at = rests_at + croupier.seconds
        outcomes = {table: Outcome(spin, croupier) for table in self._tables}
        playing, to_speak = list(self._tables), set(self._tables)
        self._wait(rests_at - wheel.now)
        while playing:
            assert wheel.now < rests_at + LONGEST_BALL_SECONDS, f"no end to {spin}"
            step = _step(wheel.now - rests_at)
            self._wait(min(step, speaks_at - wheel.now) if wheel.now < speaks_at - 1e-6 else step)
            for table in playing[:]:
                table.tick()
                if wheel.now >= speaks_at - 1e-6 and table in to_speak and _speak(table, croupier):
                    to_speak.remove(table)
                if _settle(table, outcomes[table], wheel.now):
                    playing.remove(table)
        return list(outcomes.values())

    def _wait(self, seconds: float) -> None:
        data, now = self._wheel.advance(seconds), self._wheel.now
        readings = self._device.handle(Received(data, now)) if data else []
        for table in self._tables:
            table.now = table.wall = now
            for reading in readings:
                table.receive(reading, now)


def _step(since_rest: float) -> float:
    """Time passes finely only while most results come. A delay is rounded up to the next step."""
    return 1 if not CROUPIER_SECONDS - 1e-6 < since_rest < 9 else 0.1 if since_rest < 3.5 else 0.25


def _in_play(table) -> bool:
    return table.state.phase in ("spinning", "confirming")


def _speak(table, croupier: Croupier) -> bool:
    """False if the croupier's screen offers no way to yet."""
    if croupier.pocket is None and _in_play(table) and not table.state.disputed:
        table.call_no_spin(CROUPIER, "A chip fell in")
    elif croupier.pocket and table.view()["awaits_dolly"]:
        table.place_dolly(CROUPIER, croupier.pocket, None)
    else:
        return not _in_play(table) or table.state.settings.dolly == "auto"
    return True


def _settle(table, outcome: Outcome, now: float) -> bool:
    """A supervisor rules on a dispute, from the truth. True once the table has done with the ball."""
    truth = outcome.truth
    if _in_play(table) and table.state.disputed:
        outcome.supervised = True
        if truth.mishap:
            table.call_no_spin(SUPERVISOR, "Seen on the video")
        elif table.state.flight:
            table.place_dolly(SUPERVISOR, truth.pocket, "Seen on the video")
    for event in table.pending:
        if isinstance(event, SpinResult):
            outcome.paid, outcome.paid_at = event.result["pocket"], now
    table.pending.clear()
    return outcome.paid is not None or (now > truth.over_at and not _in_play(table))
