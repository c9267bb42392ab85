"""`tableside calibrate`: measures where a sensor head's sensors stand."""

import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from typing import Annotated

import typer

from controller.cli.app import ConfigFile
from controller.config.load import load_config
from drivers.errors import ConfigError, UserError
from drivers.links.link import Connected, Disconnected, Received
from drivers.wheels.sensorhead import SensorheadSettings
from drivers.wheels.sensorhead.calibration import MIN_PULSES, Calibration, CalibrationError
from drivers.wheels.sensorhead.calibration import calibrate as fit
from drivers.wheels.sensorhead.pocket import MAX_OFF_CENTRE
from drivers.wheels.sensorhead.wire import BOOT, PULSES, SECOND, Wire

SILENT_SECONDS = 5.0
PATIENCE_SECONDS = 120  # by the head's clock
_PULSES_KEPT = 6 * (MIN_PULSES + 3)  # older ones may date from before the last push


def calibrate(
    config: ConfigFile,
    pocket: Annotated[str, typer.Option(help="The pocket that the ball lies in.", metavar="NUMBER")],
) -> None:
    """Measure a sensor head's offsets, with the ball in a known pocket and the rotor turning."""
    table = load_config(config)
    if not isinstance(table.wheel, SensorheadSettings):
        raise ConfigError('wheel.driver: only driver = "sensorhead" needs calibration')
    pockets = table.game_settings.pockets
    pocket = pocket.strip()
    if pocket not in pockets:
        raise UserError(f"--pocket: this wheel has no pocket {pocket!r}")
    print(f"Leave the ball in {pocket} and let the rotor turn, for about half a minute.", file=sys.stderr)
    with closing(_listen(table.wheel)) as messages:
        measured = _measure(messages, pockets.index(pocket), len(pockets))
    _report(measured, table.wheel.offsets, len(pockets))


def _listen(wheel: SensorheadSettings) -> Generator[tuple[int, str], None, None]:
    wire = Wire(Counter())
    news = threading.Event()
    link, stale_filter, is_live = wheel.link(), wheel.stale_filter(), False
    link.start(news.set)
    try:
        heard_at, connected = time.monotonic(), False
        while not is_live or time.monotonic() - heard_at < SILENT_SECONDS:
            news.wait(0.2)
            news.clear()
            for event in link.take():
                if isinstance(event, Disconnected):
                    busy = event.error.code == "port_busy"
                    raise UserError(f"{event.error}{' Stop the table before calibrating.' if busy else ''}")
                connected |= isinstance(event, Connected)
                if isinstance(event, Received) and not is_live:
                    stale_filter.discard(event.data)  # the ball may have lain in another pocket then
                elif isinstance(event, Received) and (messages := wire.feed(event.data)):
                    heard_at = time.monotonic()
                    yield from messages
            if connected and not is_live:
                heard_at = time.monotonic()
                is_live = stale_filter.is_over(heard_at)
    finally:
        link.stop()


def _measure(messages: Iterator[tuple[int, str]], index: int, pocket_count: int) -> Calibration:
    pulses: deque[tuple[float, str]] = deque(maxlen=_PULSES_KEPT)
    trouble = CalibrationError("no pulse from any Z or P sensor: is the rotor turning?")
    listened = last_clock = 0
    for clock, message in messages:
        sensor = PULSES.get(message, "")
        if message == BOOT:
            pulses.clear()
        elif sensor.startswith(("Z", "P")):
            pulses.append((clock / SECOND, sensor))
            try:
                return fit(sorted(pulses), index, pocket_count)
            except CalibrationError as error:
                trouble = error
        listened += min(clock - last_clock, SECOND)  # a port may begin with lines buffered long ago
        last_clock = clock
        if listened > PATIENCE_SECONDS * SECOND:
            raise trouble
    raise UserError(f"no sensor head was heard for {SILENT_SECONDS:.0f} s: check the port, baud and power")


def _report(measured: Calibration, present: Mapping[str, float], pocket_count: int) -> None:
    """The configuration goes to standard output alone, so that it can be appended to a file."""
    moved = [degrees - present.get(sensor, 0.0) for sensor, degrees in measured.offsets.items()]
    error = (max(moved) - min(moved)) / 360 * pocket_count  # moving all six together changes nothing
    verdict = "They are good as they are." if error < MAX_OFF_CENTRE / 2 else "Replace them with these."
    print(
        f"Every pulse used fits within {measured.scatter:.2f} pocket.\n"
        f"The configured offsets are out by up to {error:.2f} pocket. {verdict}\n"
        "A wrongly named pocket would shift every result: after any change, check with another pocket.\n",
        file=sys.stderr,
    )
    print("[wheel.offsets]  # degrees clockwise")
    for sensor, degrees in measured.offsets.items():
        print(f"{sensor} = {degrees}")
