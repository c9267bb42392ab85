"""The `[wheel]` section for a sensor head."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from drivers.decoder import Decoder
from drivers.readings import Evidence, Landed, Launched, Reading
from drivers.settings import WheelSettings
from drivers.wheels.sensorhead.decoder import SensorheadDecoder
from drivers.wheels.sensorhead.first_reader import FirstReader
from drivers.wheels.sensorhead.reader import Reader, SecondReader
from drivers.wheels.sensorhead.spin import MAX_DROPOUTS, Launch, SpinReader

CALIBRATED_SENSORS = ("Z0", "Z1", "Z2", "P0", "P1", "P2")
MAX_OFFSET_DEGREES = 45
_READERS: dict[int, type[SpinReader]] = {each.version: each for each in (FirstReader, SecondReader, Reader)}
_R = TypeVar("_R", bound=SpinReader)


def _check_sensors(offsets: dict[str, float]) -> dict[str, float]:
    checked = {sensor.upper(): degrees for sensor, degrees in offsets.items()}
    if len(checked) < len(offsets) or not checked.keys() <= set(CALIBRATED_SENSORS):
        raise ValueError(f"name each of {', '.join(CALIBRATED_SENSORS)} at most once, and nothing else")
    return checked


# How many degrees clockwise of its place each sensor stands, as `tableside calibrate` measures it.
SensorOffsets = Annotated[
    dict[str, Annotated[float, Field(ge=-MAX_OFFSET_DEGREES, le=MAX_OFFSET_DEGREES)]],
    AfterValidator(_check_sensors),
]


_Moment = Annotated[int, Field(gt=-(10**12), lt=10**12)]
_Dropout = Annotated[list[_Moment], Field(min_length=2, max_length=2)]


class _RawSpin(BaseModel):
    """The part of the evidence that was measured. The rest is a summary for people."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    reader: int = 1
    offsets: SensorOffsets
    pulses: str = Field(pattern=r"^([RZP][012]@[0-9]{1,12}( |$))+$", max_length=10_000)
    dropouts: list[_Dropout] = Field(default_factory=list, max_length=MAX_DROPOUTS)
    launched: int = Field(ge=0, lt=10**12)
    noisy_rim: bool
    until: int = Field(ge=0, lt=10**12)
    given_up: bool = False


class SensorheadSettings(WheelSettings):
    baud: int = Field(default=115_200, ge=300, le=4_000_000)
    offsets: SensorOffsets = Field(default_factory=dict)
    """Each sensor's degrees clockwise of its place, up to 45 either way, from `tableside calibrate`."""

    def decoder(self, pockets: Sequence[str]) -> Decoder:
        return SensorheadDecoder(pockets, self.offsets)

    @classmethod
    def reread(cls, evidence: Evidence, pockets: Sequence[str]) -> list[Reading]:
        raw = _parse(evidence)
        return _play(_READERS[raw.reader], raw, pockets)[1]

    @classmethod
    def second_look(cls, evidence: Evidence, pockets: Sequence[str]) -> list[Reading] | None:
        """If the earlier reader named a pocket, this holds either `Landed` or `Lost`."""
        raw = _parse(evidence)
        if raw.reader >= SecondReader.version:  # which names the same pockets as today's
            return None
        spin, readings = _play(Reader, raw, pockets)
        if not spin.over and isinstance(cls.reread(evidence, pockets)[-1], Landed):
            readings += spin.cut_short()
        return readings


def _parse(evidence: Evidence) -> _RawSpin:
    try:
        raw = _RawSpin.model_validate(evidence)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        raise ValueError(f"the sensor evidence is malformed: {key}: {problem['msg']}") from None
    if raw.reader not in _READERS:
        raise ValueError(
            f"the sensor evidence is from reader {raw.reader}, and this release has only readers "
            f"1 to {Reader.version}: use the release that wrote it, or a later one"
        )
    return raw


def _play(reader: type[_R], raw: _RawSpin, pockets: Sequence[str]) -> tuple[_R, list[Reading]]:
    spin = reader(pockets, raw.offsets, Launch(0, raw.launched, raw.noisy_rim))
    readings: list[Reading] = [Launched()]
    for since, until in raw.dropouts:  # one that lies ahead bears on no reading
        spin.dropout(since, until)
    pulses = [(int(pulse[3:]), pulse[:2]) for pulse in raw.pulses.split()]
    for clock, sensor in pulses:
        readings += spin.advance(clock)
        readings += spin.pulse(clock, sensor)
    readings += spin.advance(raw.until)
    if raw.given_up and not spin.over:
        readings += spin.give_up()
    return spin, readings
