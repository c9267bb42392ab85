"""Stands between a table and a driver, so that a driver's mistake is an error and never a result."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import get_args

from pydantic import ValidationError

from drivers.decoder import Decoder
from drivers.errors import DriverError, UserError
from drivers.readings import (
    DeviceFault,
    Direction,
    Flight,
    Heard,
    Landed,
    LikelyPocket,
    Lost,
    Reading,
    Scanned,
    Shown,
)
from drivers.settings import DeviceSettings, WheelSettings, decoder_for
from drivers.shoes.cards import DECK

MAX_EVIDENCE_BYTES = 1_000_000


@contextmanager
def blaming(driver: str) -> Iterator[None]:
    """Turns whatever the driver's code raises into a DriverError, apart from its refusal of a setting."""
    try:
        yield
    except (UserError, ValidationError):
        raise
    except (Exception, SystemExit) as error:
        raise _failure(driver, error) from error


def _failure(driver: str, error: BaseException) -> DriverError:
    return DriverError(f"the driver {driver!r} failed: {error!r:.300}")


class GuardedDecoder:
    """A new decoder for the device. Making it and `read` raise DriverError and nothing else."""

    def __init__(self, device: DeviceSettings, pockets: Sequence[str]) -> None:
        self._device, self._pockets = device, pockets
        with blaming(device.driver):
            self.decoder = decoder_for(device, pockets)
        self.mid_scan = False
        self.read(lambda _: [])

    def read(self, call: Callable[[Decoder], list[Reading] | None]) -> list[Reading]:
        """Calls one of the decoder's methods. If any reading is unsound, none is returned."""
        try:
            readings = list(call(self.decoder) or ())
            for reading in readings:
                if not isinstance(reading, Heard):
                    self._check(reading)
            if not isinstance(self.decoder.fault, DeviceFault | None):
                raise TypeError("Decoder.fault must be a DeviceFault or None")
            self.mid_scan = self.decoder.mid_scan
        except (Exception, SystemExit) as error:
            raise _failure(self._device.driver, error) from error
        return readings

    def _check(self, reading: Reading) -> None:
        if not isinstance(reading, Reading):
            raise TypeError(f"a {type(reading).__name__} is not a reading")
        if isinstance(reading, Scanned | Shown) and reading.card not in DECK:
            raise ValueError(f"there is no card {reading.card!r}")
        if isinstance(reading, Landed | LikelyPocket) and reading.pocket not in self._pockets:
            raise ValueError(f"this wheel has no pocket {reading.pocket!r}")
        if isinstance(reading, Flight):
            self._check_flight(reading)
        if isinstance(reading, Flight | LikelyPocket | Landed | Lost):
            if reading.evidence.get("driver") != self._device.driver:
                raise ValueError(f'evidence needs "driver": "{self._device.driver}"')
            if len(json.dumps(reading.evidence, allow_nan=False)) > MAX_EVIDENCE_BYTES:
                raise ValueError(f"evidence may take at most {MAX_EVIDENCE_BYTES:,} bytes")

    def _check_flight(self, flight: Flight) -> None:
        directions = get_args(Direction)
        if flight.ball not in directions or flight.rotor not in (*directions, None):
            raise ValueError(f"a direction is {' or '.join(directions)}")
        vouched = isinstance(self._device, WheelSettings) and self._device.vouches_for is not None
        if type(flight.rotations) is not int and not (
            flight.rotations is None and (vouched or flight.patchy)
        ):
            raise ValueError("rotations must be a whole number, unless the driver sets vouches_for")
