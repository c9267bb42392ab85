"""The tests that every decoder must pass. `DecoderContract` and `Sample` are a released interface.

class TestMyWheel(DecoderContract):
    @pytest.fixture
    def sample(self):
        return Sample.recorded("spins.jsonl", "my_wheel", results=["17", "0"])
"""

import gc
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from random import Random
from types import FunctionType, ModuleType
from typing import Self

from controller.adapters.recorder.setup import Setup
from controller.games.roulette.spin import SpinJudge, ValidSpin, Verdict
from controller.games.roulette.wheels import POCKETS
from drivers.guard import GuardedDecoder
from drivers.links.capture import Capture, Traffic
from drivers.readings import Heard, Landed, Launched, Reading, Scanned, Shown
from drivers.settings import DeviceSettings, SerialSettings, WheelSettings
from simulators.shoes.scanners import cut_up

Read = tuple[float, bytes]  # when, in seconds, and what

BYTES_A_SECOND = 1000  # about 9600 baud
FLOOD_SECONDS = 48
MAX_GROWTH_BYTES = 16_000  # from a decoder's peak in one flood to its peak in the next
MAX_BREAKS = 40
MIN_ROTATIONS = 3


@dataclass(frozen=True)
class Sample:
    """A device's traffic in a few sound spins or scans, and the pockets or cards that were really played."""

    settings: DeviceSettings
    reads: Sequence[Read]
    results: Sequence[str]
    pockets: Sequence[str] = POCKETS["single_zero"]

    @classmethod
    def recorded(cls, path: Path | str, driver: str, results: Sequence[str]) -> Self:
        """From a file that `tableside record` or `tableside capture` wrote."""
        capture = Capture(Path(path), driver)
        setup = Setup.from_header(capture)
        traffic = (entry for entry in capture.entries() if isinstance(entry, Traffic))
        reads = [(entry.t, entry.data) for entry in traffic if entry.direction == "rx"]
        return cls(setup.device, reads, results, setup.roulette.pockets)


class DecoderContract:
    """Inherit from this in a test class that has a `sample` fixture."""

    def test_the_sample_gives_its_results(self, sample: Sample) -> None:
        found = _results(_decode(sample, sample.reads))
        assert sample.results, "the sample must hold a result"
        assert found == list(sample.results), f"the decoder read {found}"

    def test_any_cut_of_the_stream_gives_the_same_readings(self, sample: Sample) -> None:
        whole = _decode(sample, sample.reads)
        cuts = [_pieces(sample), _cut_at_random(sample, 1), _cut_at_random(sample, 2)]
        assert all(_decode(sample, reads) == whole for reads in cuts), "smaller reads gave other readings"
        at_once = [(0.0, data) for _, data in sample.reads]
        if isinstance(sample.settings, SerialSettings):
            joined = _decode(sample, [(0.0, b"".join(data for _, data in at_once))])
            assert joined == _decode(sample, at_once), "one long read gave other readings"

    def test_garbage_never_gives_a_result(self, sample: Sample) -> None:
        chance = Random(1)
        # The sample's own bytes hold the protocol's delimiters, which random bytes seldom hit.
        alphabet = b"".join(data for _, data in sample.reads)
        noise = [chance.randbytes(chance.choice([8, 64, chance.randrange(80)])) for _ in range(500)]
        noise += [chance.randbytes(20) + bytes(chance.choices(alphabet, k=2)) for _ in range(500)]
        found = _results(_decode(sample, [(step / 10, data) for step, data in enumerate(noise)]))
        assert not found, f"garbage was read as {found}"

    def test_a_damaged_stream_never_raises(self, sample: Sample) -> None:
        """`GuardedDecoder` raises for an exception, and for a pocket or card that does not exist."""
        for seed in range(20):
            chance = Random(seed)
            _decode(sample, [(t, _damaged(data, chance)) for t, data in sample.reads])

    def test_memory_is_bounded(self, sample: Sample) -> None:
        chance = Random(1)
        floods = {
            "noise": iter(lambda: chance.randbytes(64), None),
            "a message with no end": cycle([b"7" * 64]),
            "the sample, over and over": cycle([data for _, data in sample.reads]),
        }
        for name, flood in floods.items():
            guarded = GuardedDecoder(sample.settings, sample.pockets)
            sizes = []
            for second in range(2 * FLOOD_SECONDS):
                _feed(guarded, _one_second_of(flood, second))
                sizes.append(_size_of(guarded.decoder))
            growth = max(sizes[FLOOD_SECONDS:]) - max(sizes[:FLOOD_SECONDS])
            assert growth < MAX_GROWTH_BYTES, f"under {name} the decoder grew by {growth} bytes"

    def test_half_a_message_never_joins_the_next_connection(self, sample: Sample) -> None:
        pieces = _pieces(sample)
        for at in Random(1).sample(range(len(pieces)), min(len(pieces), MAX_BREAKS)):
            alone = _decode(sample, pieces[at:])
            _feed(GuardedDecoder(sample.settings, sample.pockets), pieces[:at])
            assert _decode(sample, pieces[at:]) == alone, "a new decoder remembers the last one's input"
            true = iter(sample.results)
            assert all(each in true for each in _results(alone)), f"half a message gave {_results(alone)}"

    def test_evidence_gives_the_same_verdict_again(self, sample: Sample) -> None:
        """As `tableside verify` reads it. A shoe has no spins, and so nothing to read again."""
        for verdict in _verdicts(_decode(sample, sample.reads)):
            assert isinstance(sample.settings, WheelSettings), "a shoe gave a wheel's readings"
            stored = json.loads(json.dumps(verdict.evidence))
            again = _verdicts([Launched(), *sample.settings.reread(stored, sample.pockets)])[:1]
            assert [*map(_gist, again)] == [_gist(verdict)], f"{stored} was read again as {again}"


def _decode(sample: Sample, reads: Iterable[Read]) -> list[Reading]:
    """What a new decoder makes of the reads. How often it says `Heard` is its own affair."""
    readings = _feed(GuardedDecoder(sample.settings, sample.pockets), reads)
    return [reading for reading in readings if not isinstance(reading, Heard)]


def _feed(guarded: GuardedDecoder, reads: Iterable[Read]) -> list[Reading]:
    def step(now: float, data: bytes) -> list[Reading]:
        return guarded.read(lambda decoder: [*decoder.tick(now), *decoder.feed(data, now)])

    return [reading for now, data in reads for reading in step(now, data)]


def _results(readings: Iterable[Reading]) -> list[str]:
    return [
        reading.pocket if isinstance(reading, Landed) else reading.card
        for reading in readings
        if isinstance(reading, Landed | Scanned | Shown)
    ]


def _verdicts(readings: Iterable[Reading]) -> list[Verdict]:
    return [*filter(None, map(SpinJudge(MIN_ROTATIONS).read, readings))]


def _gist(verdict: Verdict) -> tuple[str, int | None]:
    return (verdict.pocket, verdict.rotations) if isinstance(verdict, ValidSpin) else (verdict.reason, None)


def _pieces(sample: Sample) -> list[Read]:
    """The smallest reads that the link can give: single bytes, or whole USB reports."""
    if not isinstance(sample.settings, SerialSettings):
        return list(sample.reads)
    return [(t, bytes([byte])) for t, data in sample.reads for byte in data]


def _cut_at_random(sample: Sample, seed: int) -> list[Read]:
    if not isinstance(sample.settings, SerialSettings):
        return list(sample.reads)
    chance = Random(seed)
    return [(t, piece) for t, data in sample.reads for piece in cut_up(data, chance)]


def _damaged(data: bytes, chance: Random) -> bytes:
    """One byte in thirty is lost, changed, or followed by a stray."""
    return b"".join(
        chance.choice([b"", chance.randbytes(1), bytes([byte]) + chance.randbytes(1)])
        if chance.random() < 1 / 30
        else bytes([byte])
        for byte in data
    )


def _one_second_of(flood: Iterator[bytes], second: int) -> Iterator[Read]:
    sent = 0
    while sent < BYTES_A_SECOND:
        yield second + sent / BYTES_A_SECOND, (data := next(flood))
        sent += len(data)


def _size_of(root: object) -> int:
    """The bytes that an object and all that it refers to take up, without code."""
    seen: dict[int, object] = {}
    pending = [root]
    while pending:
        each = pending.pop()
        if id(each) not in seen and not isinstance(each, type | ModuleType | FunctionType):
            seen[id(each)] = each
            pending += gc.get_referents(each)
    return sum(map(sys.getsizeof, seen.values()))
