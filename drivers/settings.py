"""The `[wheel]` and `[shoe]` sections of the configuration. Each driver adds its own keys."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator

from drivers.decoder import Decoder
from drivers.links.link import Link
from drivers.links.serial_port import SerialPort, check_port_name
from drivers.links.stale_input import DISCARD_SECONDS, StaleInputFilter
from drivers.readings import Evidence, Reading


def _resolve(value: object, info: ValidationInfo) -> Path:
    if not isinstance(value, str | Path) or not str(value) or "\0" in str(value):
        raise ValueError("write a path, in quotes")
    return Path((info.context or {}).get("folder", ""), value)


# A relative path starts at the configuration file's folder, wherever the command is run from.
FilePath = Annotated[Path, BeforeValidator(_resolve)]


class Section(BaseModel):
    """A part of the configuration file: an unknown key or a value of the wrong type is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _choices_in_any_case(cls, value: object, info: ValidationInfo) -> object:
        name = info.field_name or ""
        is_choice = name == "driver" or get_origin(cls.model_fields[name].annotation) is Literal
        return value.lower() if is_choice and isinstance(value, str) else value


class DeviceSettings(Section):
    driver: str
    """The driver's name."""
    discard_seconds: float = Field(default=DISCARD_SECONDS, ge=0.1, le=30)
    """How long a new connection's input is discarded, since it may be old."""

    @property
    @abstractmethod
    def address(self) -> str:
        """Where the device is, for people to read."""

    @abstractmethod
    def link(self) -> Link:
        """A link to the device, not yet started."""

    @abstractmethod
    def stale_filter(self) -> StaleInputFilter:
        """Says how much of a new connection's input is not to be believed."""

    def on_record(self) -> dict[str, Any]:
        """The settings that decide how the device's bytes are read, as JSON."""
        return self.model_dump(mode="json")


class SerialSettings(Section):
    port: str = Field(min_length=1, max_length=500)
    """A device path, best under `/dev/serial/by-id/`, or `socket://HOST:PORT` or `rfc2217://HOST:PORT`."""
    baud: int = Field(default=9600, ge=300, le=4_000_000)
    """The line's speed."""
    parity: Literal["none", "even", "odd"] = "none"
    """The line's parity."""
    data_bits: Literal[7, 8] = 8
    """The line's data bits."""

    _check_port = field_validator("port")(check_port_name)

    @property
    def address(self) -> str:
        return self.port

    def link(self) -> Link:
        return Link(self.port, lambda: SerialPort(self.port, self.baud, self.parity, self.data_bits))


class WheelSettings(SerialSettings, DeviceSettings):
    # The most rotations that the wheel's word stands for; None where the driver counts them.
    vouches_for: ClassVar[int | None] = None

    @property
    def launches_ball(self) -> bool:
        return False

    def stale_filter(self) -> StaleInputFilter:
        return StaleInputFilter.of_wheel(self.discard_seconds, networked="://" in self.port)

    @abstractmethod
    def decoder(self, pockets: Sequence[str]) -> Decoder:
        """A decoder for a wheel with these pockets, clockwise from zero."""

    @classmethod
    @abstractmethod
    def reread(cls, evidence: Evidence, pockets: Sequence[str]) -> list[Reading]:
        """Decodes a spin again from the raw data in its evidence, with the reader that wrote that evidence.

        Raises ValueError if the evidence is malformed.
        """

    @classmethod
    def second_look(cls, evidence: Evidence, pockets: Sequence[str]) -> list[Reading] | None:
        """What today's reader makes of a spin that an earlier reader judged. None if today's judged it."""
        return None


class ShoeSettings(DeviceSettings):
    runs_baccarat: ClassVar[bool] = False  # it deals by that game's rules, and cannot just name each card

    def stale_filter(self) -> StaleInputFilter:
        return StaleInputFilter.of_shoe(self.discard_seconds)

    @abstractmethod
    def decoder(self) -> Decoder:
        """A decoder that knows this shoe's card codes."""


def decoder_for(device: DeviceSettings, pockets: Sequence[str]) -> Decoder:
    if isinstance(device, WheelSettings):
        return device.decoder(pockets)
    if isinstance(device, ShoeSettings):
        return device.decoder()
    raise TypeError(f"{device.driver} is neither a wheel nor a shoe")
