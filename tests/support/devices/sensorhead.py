"""A second, plainer model of the sensor head, and a way to judge its bytes as the table does.

It shares nothing with the simulator: laps are constant-paced and jittery, false pulses fall anywhere
in time, and losses come in bursts.
"""

import random
import time
from binascii import crc_hqx
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from controller.games.roulette.spin import SpinJudge, ValidSpin, Verdict
from controller.games.roulette.wheels import POCKETS
from drivers.links.link import Link, Received
from drivers.readings import DeviceFault, Reading
from drivers.wheels.sensorhead import SensorheadSettings
from simulators.wheels.sensorhead import SensorheadWheel

WHEEL = POCKETS["single_zero"]
MISHAPS = ("short_spin", "same_direction", "rotor_stopped", "ball_out")
Event = tuple[float, str]  # seconds, message


def line(sequence: int, micros: int, message: str) -> bytes:
    body = f"{sequence % 65536},{micros % 2**30},{message}".encode()
    return b"$%s*%04X\r\n" % (body, crc_hqx(body, 0xFFFF))


def lines(events: Iterable[Event], until: float = 60, sequence: int = 500, micros: int = 0) -> list[bytes]:
    """The events from time 0 on, with heartbeats between them."""
    timed, last = [(0.0, "H")], 0.0
    for at, message in [*sorted(event for event in events if 0 <= event[0] < until), (until, "H")]:
        timed += [(last + 0.25 * n, "H") for n in range(1, int((at - last) / 0.25 - 1e-9) + 1)]
        timed.append((at, message))
        last = at
    return [line(sequence + n, micros + round(at * 1e6), message) for n, (at, message) in enumerate(timed)]


def rim(passes: int, laps: Sequence[float] = (1.5,), start: float = 2, sign: int = -1) -> list[Event]:
    """The last lap time holds for any further laps."""
    events, at = [], start
    for n in range(passes):
        events.append((at, f"R,{sign * n % 3}"))
        at += laps[min(n // 3, len(laps) - 1)] / 3
    return events


def carried(
    kind: str, since: float, until: float = 60, ahead: float = 0, sign: int = 1, turn: float = 4.5
) -> list[Event]:
    """Pulses of a point `ahead` turns clockwise of the zero, on a rotor whose zero is at 0.1 at time 0."""
    events = [
        ((sign * (station / 3 - 0.1 - ahead) % 1 + n) * turn, f"{kind},{station}")
        for station in range(3)
        for n in range(int(until / turn) + 1)
    ]
    return sorted(event for event in events if since <= event[0] < until)


def riding(pocket: str, since: float, until: float = 60, off_centre: float = 0, **rotor) -> list[Event]:
    return carried("P", since, until, (WHEEL.index(pocket) + off_centre) / len(WHEEL), **rotor)


def spin(run: list[Event], pocket: str = "17") -> list[Event]:
    """This run in the track over a clockwise rotor, then rest in the pocket."""
    return [*run, *carried("Z", 0), *riding(pocket, max(run)[0] + 3)]


class Bench:
    """The real decoder, with the table's judge behind it."""

    def __init__(self, pockets: Sequence[str] = WHEEL, offsets: dict[str, float] | None = None) -> None:
        self.decoder = SensorheadSettings(driver="sensorhead", port="-", offsets=offsets or {}).decoder(
            pockets
        )
        self.readings: list[Reading] = []
        self.verdicts: list[Verdict] = []
        self._judge = SpinJudge(3)

    def feed(self, data: bytes) -> list[str]:
        """What these bytes decided: pockets, no-spin reasons and fault codes. Keeps only their readings."""
        self.readings, self.verdicts, outcomes = self.decoder.feed(data, 0.0), [], []
        for reading in self.readings:
            if isinstance(reading, DeviceFault):
                outcomes.append(reading.code)
            elif verdict := self._judge.read(reading):
                self.verdicts.append(verdict)
                outcomes.append(verdict.pocket if isinstance(verdict, ValidSpin) else verdict.reason)
        return outcomes

    def play(self, events: Iterable[Event], until: float = 60) -> list[str]:
        return self.feed(b"".join(lines(events, until)))


Trial = tuple[bytes, str | None]  # one spin's bytes, and its pocket if it was valid


def simulated_spins(count: int, noise: float, seed: int = 1) -> Iterator[Trial]:
    wheel, draw = SensorheadWheel(seed, noise=noise), random.Random(seed)
    for _ in range(count):
        truth = wheel.spin(mishap=draw.choice(MISHAPS) if draw.random() < 0.2 else None)
        yield wheel.advance(truth.over_at + 2 - wheel.now), None if truth.mishap else truth.pocket


def rough_spins(count: int, noise: float, seed: int = 1, short: tuple[int, int] = (2, 7)) -> Iterator[Trial]:
    draw = random.Random(seed)
    sequence = micros = 0
    for _ in range(count):
        mishap = draw.choice(MISHAPS) if draw.random() < 0.2 else None
        pocket, rotor = draw.choice(WHEEL), {"sign": draw.choice((1, -1)), "turn": draw.uniform(3, 5.5)}
        lap_count, first, last = draw.randint(6, 23), draw.uniform(0.34, 0.93), draw.uniform(1.8, 2.6)
        laps = [
            first * (last / first) ** (n / (lap_count - 1)) ** 1.5 * draw.uniform(0.92, 1.08)
            for n in range(lap_count)
        ]
        passes = draw.randint(*short) if mishap == "short_spin" else 3 * lap_count + 1
        sign = rotor["sign"] * (1 if mishap == "same_direction" else -1)
        run = rim(passes, laps, draw.uniform(2, 6), sign)
        drop = run[-1][0]
        rest, until = drop + draw.uniform(2, 6), drop + 33
        pushed = drop + draw.uniform(0.1, 3) if mishap == "rotor_stopped" else run[0][0] - 1
        events = [*run, *carried("Z", pushed, until, **rotor)]
        if mishap != "rotor_stopped":
            before = {**rotor, "sign": -rotor["sign"]}
            events += carried("Z", 0, pushed, **before) + riding(draw.choice(WHEEL), 0, pushed, **before)
        if mishap != "ball_out":
            events += [
                (draw.uniform(drop, rest), f"P,{draw.randrange(3)}") for _ in range(draw.randint(0, 5))
            ]
            events += riding(pocket, max(rest, pushed), until, draw.uniform(-0.2, 0.2), **rotor)
        sent = lines(disturbed(events, noise, until, draw), until, sequence, micros)
        sequence, micros = sequence + len(sent), micros + round((until + draw.uniform(0, 100)) * 1e6)
        yield b"".join(damaged(each, noise, draw) for each in sent), None if mishap else pocket


def disturbed(events: list[Event], noise: float, until: float, draw: random.Random) -> list[Event]:
    heard, lost = [], False
    for at, message in sorted(events):
        lost = draw.random() < (4 * noise if lost else noise)
        if not lost:
            heard.append((at + draw.gauss(0, 0.002), message))
        if draw.random() < noise:
            heard.append((draw.uniform(0, until), f"{draw.choice('RZP')},{draw.randrange(3)}"))
        if draw.random() < noise:
            heard.append((at + draw.uniform(0.005, 0.08), message))
    return heard


def damaged(sent: bytes, noise: float, draw: random.Random) -> bytes:
    if draw.random() >= noise:
        return sent
    cut = draw.randrange(len(sent))
    return sent[:cut] + draw.randbytes(draw.randrange(3)) + sent[cut + draw.randint(1, 4) :]


@dataclass
class Accuracy:
    valid: int = 0
    read: int = 0
    wrong_pockets: int = 0
    results_from_invalid: int = 0
    unread: Counter[tuple[str, ...]] = field(default_factory=Counter)


def measure(trials: Iterable[Trial]) -> Accuracy:
    bench, accuracy = Bench(), Accuracy()
    for data, truth in trials:
        outcomes = bench.feed(data)
        results = [outcome for outcome in outcomes if outcome in WHEEL]
        if truth is None:
            accuracy.results_from_invalid += len(results)
            continue
        accuracy.valid += 1
        accuracy.read += results == [truth]
        accuracy.wrong_pockets += sum(result != truth for result in results)
        if not results:
            accuracy.unread[tuple(outcomes)] += 1
    return accuracy


class Host:
    """Reads a port through the real link."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._bench = Bench()
        self._news: deque[str] = deque()

    def wait_for(self, wanted: str) -> list[str]:
        """Waits for an outcome, "connected" or "disconnected". Returns the outcomes that came first."""
        before, deadline = [], time.monotonic() + 60
        while time.monotonic() < deadline:
            while self._news:
                if (news := self._news.popleft()) == wanted:
                    return [each for each in before if "connected" not in each]
                before.append(news)
            for event in self._link.take():
                if isinstance(event, Received):
                    self._news += self._bench.feed(event.data)
                else:
                    self._bench = Bench()
                    self._news.append(type(event).__name__.lower())
            time.sleep(0.005)
        raise TimeoutError(f"no {wanted} after {before}")


@contextmanager
def listening(port: Path) -> Iterator[Host]:
    link = SensorheadSettings(driver="sensorhead", port=str(port)).link()
    link.start()
    try:
        yield Host(link)
    finally:
        link.stop()
