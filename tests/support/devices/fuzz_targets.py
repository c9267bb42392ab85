"""What the fuzzer runs. Each target takes bytes and fails an assertion if a promise is broken.

Random bytes seldom pass a checksum or last a spin, so a decoder's input is read as a script: play
true traffic from a simulator, forge a well-formed message, damage one, send raw bytes, let time pass.
"""

import gc
import json
import struct
import sys
import tempfile
from binascii import crc_hqx
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import get_args

from controller.games.baccarat.angel_eye.recorded import AgreedHand, HandJudge
from controller.games.roulette.wheels import POCKETS
from drivers.decoder import DeviceAction
from drivers.errors import UserError
from drivers.links.capture import Capture
from drivers.readings import (
    BrokenOff,
    DeviceFault,
    Doubt,
    Drawn,
    Flight,
    Landed,
    Lap,
    Launched,
    Lost,
    Misread,
    Notice,
    Scanned,
    Send,
    Shown,
    Verdict,
)
from drivers.registry import WHEELS
from drivers.shoes.card_file import format_card_map, load_card_map, parse_card_map
from simulators.shoes.angeleye import MISHAPS, AngelEyeShoe, encode
from simulators.shoes.deck import CARDS, DIGIT_CODES
from simulators.shoes.scanners import FAULTS, SCANNERS
from simulators.wheels.cammegh import CammeghWheel, Failure
from simulators.wheels.sensorhead import SENSORS, SensorheadWheel
from simulators.wheels.wheel import Mishap
from tests.support.devices.shoes import feed, outcomes, shoe_settings

MAX_SHOE_BYTES_HELD = 4_000
MAX_WHEEL_BYTES_HELD = 2_000_000  # a Cammegh spin keeps up to 5,000 frames as evidence
MAX_STEPS = 48


class Script:
    """The fuzzer's bytes, as a series of choices. Past their end, every choice is the first."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def steps(self):
        for _ in range(MAX_STEPS):
            if self._data:
                yield self.byte()

    def take(self, count: int) -> bytes:
        taken, self._data = self._data[:count], self._data[count:]
        return taken

    def byte(self) -> int:
        return int.from_bytes(self.take(1))

    def text(self) -> bytes:
        return self.take(self.byte() % 80)

    def pick(self, choices: Sequence):
        return choices[self.byte() % len(choices)]

    def damage(self, data: bytes) -> bytes:
        at = int.from_bytes(self.take(2)) % (len(data) + 1)
        return data[:at] + self.take(self.byte() % 8) + data[at + self.byte() % 8 :]


def bytes_held(root: object) -> int:
    seen, waiting = {}, [root]
    while waiting:
        each = waiting.pop()
        if id(each) not in seen and not isinstance(each, type | ModuleType | FunctionType):
            seen[id(each)] = each
            waiting += gc.get_referents(each)
    return sum(map(sys.getsizeof, seen.values()))


class SpinOrder:
    """Holds a wheel's readings to the order that `drivers.readings` promises."""

    def __init__(self, driver: str, pockets: Sequence[str]) -> None:
        self._driver, self._pockets = driver, pockets
        self._after = {None}  # where the spin may stand: a fault may have cut it short, or not

    def check(self, readings) -> None:
        for reading in readings:
            kind = type(reading)
            allowed = {Launched: [None], Lap: [Launched], Flight: [Launched], Landed: [Flight]}
            allowed[Lost] = [Launched, Flight]
            assert kind not in (Scanned, Misread)
            assert kind not in allowed or self._after & {*allowed[kind]}, f"{kind} after {self._after}"
            if kind in (Launched, Flight):
                self._after = {kind}
            elif kind in (Landed, Lost):
                self._after = {None}
            elif kind is DeviceFault:
                self._after.add(None)
            if kind is Landed:
                self._check_evidence(reading)

    def _check_evidence(self, landed: Landed) -> None:
        evidence = json.loads(json.dumps(landed.evidence, allow_nan=False))
        again = WHEELS[self._driver].reread(evidence, self._pockets)
        assert landed.pocket in self._pockets
        assert [each.pocket for each in again if isinstance(each, Landed)] == [landed.pocket], evidence


class HeadLines:
    """Numbers and checksums every line afresh, so that forged ones fit in among the simulator's."""

    def __init__(self, script: Script, pockets: Sequence[str]) -> None:
        self.wheel = SensorheadWheel(script.byte(), pockets, script.pick([0, 0.02, 0.2]), laps=(3, 5))
        self.keys = {}
        self._sequence = self._micros = self._ahead = 0

    def advance(self, seconds: float) -> bytes:
        lines = []
        for line in self.wheel.advance(seconds).splitlines():
            fields = line[:-5].split(b",", 2)
            if len(fields) == 3 and fields[1].isdigit():
                self._micros = int(fields[1])
                lines.append(self._line(fields[2]))
        return b"".join(lines)

    def forge(self, script: Script) -> bytes:
        known = [",".join(sensor) for sensor in SENSORS] + [f"S,{sensor}" for sensor in SENSORS] + ["H", "B"]
        messages = [script.pick(known).encode() for _ in range(1 + script.byte() % 3)]
        step = script.byte() * script.pick([0, 1, 100, 4000, 40_000, -4000, 1 << 22])
        self._sequence += script.pick([0, 0, 0, 1, -1, -2, 1000])
        lines = []
        for message in messages * script.pick([1] * 13 + [4, 20, 300]):
            self._ahead += step
            lines.append(self._line(message))
        return b"".join(lines)

    def upset(self, script: Script) -> None:
        self.wheel.reboot()

    def _line(self, message: bytes) -> bytes:
        self._sequence += 1
        body = b"%d,%d,%b" % (self._sequence % (1 << 16), (self._micros + self._ahead) % (1 << 30), message)
        return b"$%b*%04X\r\n" % (body, crc_hqx(body, 0xFFFF))


class CammeghLines:
    def __init__(self, script: Script, pockets: Sequence[str]) -> None:
        self.keys = {"launch": script.pick([False, True])}
        self.wheel = CammeghWheel(script.byte(), pockets, commanded=self.keys["launch"])
        self.advance = self.wheel.advance

    def forge(self, script: Script) -> bytes:
        if script.byte() % 8 == 7:
            return (
                script.pick([b"*F ", b"*T z ", b"*T m ", b"*T n ", b"*O ", b"*S "]) + script.text() + b"\r\n"
            )
        state, counter = 1 + script.byte() % 7, script.pick([1, 2, 3, 256])
        number, bits = script.pick(["  ", " 0", "00", "17", "36"]), script.pick("000012489F")
        frame = (
            f"*X;{state};{counter:03};{number};{bits};{script.pick(['136', '000'])};{script.pick('01')}\r\n"
        )
        return frame.encode() * script.pick([1] * 8 + [2] * 6 + [20, 600])

    def upset(self, script: Script) -> None:
        failure = script.pick([*get_args(Failure), None])
        self.wheel.fail(failure) if failure else self.wheel.power_cycle()


def wheel_target(driver: str, data: bytes) -> None:
    script = Script(data)
    pockets = script.pick(list(POCKETS.values()))
    lines = {"sensorhead": HeadLines, "cammegh": CammeghLines}[driver](script, pockets)
    decoder = WHEELS[driver](driver=driver, port="unused", **lines.keys).decoder(pockets)
    order, now, cue = SpinOrder(driver, pockets), 0.0, DeviceAction.HOLD

    def deliver(traffic: bytes) -> None:
        readings = decoder.feed(traffic, now) + decoder.tick(now) + decoder.follow(cue, now)
        order.check(readings)
        lines.wheel.receive(b"".join(each.data for each in readings if isinstance(each, Send)))

    for step in script.steps():
        match step % 10:
            case 0:
                lines.wheel.spin(mishap=script.pick([None] * 4 + list(get_args(Mishap))))
            case 1 | 2 | 3:
                for _ in range(1 + step // 16):
                    now += 1
                    deliver(lines.advance(1))
            case 4:
                now += 0.5
                deliver(script.damage(lines.advance(0.5)))
            case 5:  # lost, or late
                seconds = script.byte() / 16
                now, traffic = now + seconds, lines.advance(seconds)
                deliver(script.pick([b"", traffic]))
            case 6 | 7:
                deliver(lines.forge(script))
            case 8:
                deliver(script.text() * script.pick([1] * 15 + [4000]))
            case _:
                cue = script.pick([*DeviceAction, None]) or lines.upset(script) or cue
    assert bytes_held(decoder) < MAX_WHEEL_BYTES_HELD


def _forge_scan(driver: str, script: Script) -> bytes:
    text = script.pick([DIGIT_CODES[script.pick(CARDS)].encode(), b"10", b"NR", script.text()])
    if driver == "zebra_ssi":
        opcode, source = script.pick([0xF3, 0xF3, 0xF3, 0xD0, 0xD1, 0xF6]), script.pick([0, 0, 0, 4])
        body = bytes([len(text) + 5, opcode, source, script.byte(), 3]) + text
        return body + struct.pack(">H", 0x10000 - sum(body))
    if driver == "hid_pos":
        before = script.pick([b"", b"]C0", b"\0]C0", b"]X0"])
        return struct.pack("BB61sB", 2, script.pick([len(text), script.byte()]), before + text, script.byte())
    if driver == "hid_keyboard":
        return script.pick([b"", b"\2"]) + script.take(3 + script.byte() % 6).ljust(8, b"\0")
    return b"[Game]<%b>" % text if driver == "beetek" else b"\2%b\3" % text


def shoe_target(driver: str, data: bytes) -> None:
    script, settings = Script(data), _settings(driver)
    scanner, decoder, twin, now = SCANNERS[driver](script.byte()), settings.decoder(), settings.decoder(), 0.0
    for step in script.steps():
        match step % 8:
            case 0:
                reads = scanner.scan(script.pick(CARDS))
            case 1:
                reads = scanner.fault(script.pick(FAULTS), script.pick(CARDS))
            case 2:
                reads = [script.damage(read) for read in scanner.scan(script.pick(CARDS))[:2]]
            case 3 | 4:
                reads = [_forge_scan(driver, script)] * script.pick([1] * 14 + [2, 100])
            case 5:
                reads = [script.text()] * script.pick([1] * 15 + [100])
            case 6:
                reads = scanner.resend()
            case _:
                reads, now = [], now + script.byte() * script.pick([0.004, 0.1])
        readings = feed(decoder, reads, now) + decoder.tick(now)
        assert all(isinstance(each, Scanned | Misread | Notice | Send | DeviceFault) for each in readings)
        assert all(each.card in CARDS for each in readings if isinstance(each, Scanned))
        assert all(each.text.isprintable() for each in readings if isinstance(each, Misread))
        if scanner.usb_id is None:  # the same bytes in one read mean the same
            assert twin.feed(b"".join(reads), now) + twin.tick(now) == readings
    assert bytes_held(decoder) < MAX_SHOE_BYTES_HELD
    # Whatever came before, a clean scan after a pause is its card and nothing else.
    feed(decoder, scanner.misread(), now)
    decoder.tick(now + 1)
    assert outcomes(feed(decoder, scanner.scan("QS"), now + 2)) == ["QS"]


class HandOrder:
    """Holds the readings of a shoe that runs baccarat to the order that `drivers.readings` promises."""

    def __init__(self) -> None:
        self._drawn, self._shown = [], []

    def check(self, readings) -> None:
        for reading in readings:
            assert not isinstance(reading, Send | Scanned | DeviceFault)
            assert not isinstance(reading, Notice) or reading.message.isprintable()
            if isinstance(reading, Drawn):
                assert reading.first == (not self._drawn) and len(self._drawn) < 6
                self._drawn.append(reading.side)
            elif isinstance(reading, Shown):
                self._shown.append(reading.side)
                assert reading.card in CARDS and self._shown == self._drawn[: len(self._shown)]
            elif isinstance(reading, Verdict):
                assert self._shown == self._drawn and self._drawn[:4] == ["player", "banker"] * 2
            if isinstance(reading, Verdict | Doubt | BrokenOff):
                self._drawn, self._shown = [], []


def angeleye_target(data: bytes) -> None:
    script, settings = Script(data), _settings("angeleye")
    shoe, decoder, twin = AngelEyeShoe(script.byte()), settings.decoder(), settings.decoder()
    order, now = HandOrder(), 0.0
    for step in script.steps():
        match step % 10:
            case 0 | 1 | 2 | 3:
                reads = shoe.scan(script.pick(CARDS))
            case 4:
                reads = shoe.new_shoe() if step > 200 else shoe.mishap(script.pick(MISHAPS))
            case 5:
                reads = [script.damage(b"".join(shoe.scan(script.pick(CARDS))))]
            case 6 | 7:
                kind, size = script.pick("DDDIIIGGRSPEediCLMx"), script.pick([2, 2, 2, 1, 1, 0, 6, 7])
                reads = [encode(script.byte() % 10, kind, script.take(size))]
            case 8:
                reads = [script.text()] * script.pick([1] * 15 + [100])
            case _:
                reads, now = [], now + script.byte() * script.pick([0.004, 0.1])
        readings = feed(decoder, reads, now)
        assert twin.feed(b"".join(reads), now) == readings  # the same bytes in one read mean the same
        order.check(readings + decoder.tick(now))
        twin.tick(now)
    assert bytes_held(decoder) < MAX_SHOE_BYTES_HELD
    # Whatever came before, a restarted shoe's next hand is read right.
    shoe, judge, cards = AngelEyeShoe(script.byte()), HandJudge(), ["9S", "2H", "KD", "3C"]
    readings = feed(
        decoder, [*shoe.new_shoe(burn=False), *(read for card in cards for read in shoe.scan(card))]
    )
    hands = [each for each in map(judge.read, readings) if isinstance(each, AgreedHand)]
    assert hands[-1].result["cards"] == cards


_settings = cache(shoe_settings)
_folder = cache(tempfile.TemporaryDirectory)

CAPTURE = (
    '{"capture": 1, "driver": "barcode"}\n{"t": 0.5, "rx": "0d"}\n{"t": 1, "tx": "", "event": "opened"}\n'
)
CARD_MAP = "code,card\n" + "".join(f"{code},{card}\n" for card, code in DIGIT_CODES.items())
_AWKWARD = [
    '"',
    "\n",
    "\r",
    ",",
    ";",
    "\t",
    "'",
    "#",
    "\ufeff",
    "NaN",
    "1e999",
    "null",
    "[" * 2000,
    "9" * 5000,
]


def _saved(sample: str, data: bytes) -> Path:
    """A good file with edits, in one of several encodings; or the fuzzer's own bytes."""
    script = Script(data)
    encoding = script.pick(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252", None])
    for step in script.steps():
        at = int.from_bytes(script.take(2)) % (len(sample) + 1)
        new = script.pick(_AWKWARD) if step % 2 else script.text().decode(errors="replace")
        sample = sample[:at] + new + sample[at + step // 2 % 12 :]
    path = Path(_folder().name, "input")
    path.write_bytes(sample.encode(encoding, errors="replace") if encoding else data[1:])
    return path


def capture_target(data: bytes) -> None:
    try:
        times = [entry.t for entry in Capture(_saved(CAPTURE, data)).entries()]
    except UserError:
        return
    assert times == sorted(times)
    assert all(0 <= t < float("inf") for t in times)


def card_map_target(data: bytes) -> None:
    try:
        cards = load_card_map(_saved(CARD_MAP, data)).cards
    except UserError as error:
        assert str(error).replace("\n", "").isprintable()
        return
    assert set(cards.values()) == set(CARDS)
    assert parse_card_map(format_card_map(cards), "again").cards == cards


TARGETS: dict[str, Callable[[bytes], None]] = {
    **{driver: partial(wheel_target, driver) for driver in WHEELS},
    **{driver: partial(shoe_target, driver) for driver in SCANNERS},
    "angeleye": angeleye_target,
    "capture": capture_target,
    "card_map": card_map_target,
}
