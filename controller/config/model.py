"""The configuration's sections and keys."""

import hashlib
import ipaddress
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from babel.numbers import is_currency
from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from controller.games.settings import HouseRules, Limits, RedDogSettings, RouletteSettings
from drivers.registry import SHOES, WHEELS
from drivers.settings import DeviceSettings, FilePath, Section, SerialSettings, ShoeSettings, WheelSettings

StaffRole = Literal["viewer", "platform", "croupier", "supervisor", "witness"]


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_loopback(self) -> bool:
        return self.host == "localhost" or ipaddress.ip_address(self.host).is_loopback

    @property
    def from_this_host(self) -> "Address":
        """Where a client on this host connects, which differs if we listen on every interface."""
        return self._replace(host={"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host))


def _parse_address(text: object) -> Address:
    host, _, port = str(text).rpartition(":")
    host = host.strip("[]")
    try:
        if host != "localhost":
            ipaddress.ip_address(host)
        if 1 <= int(port) <= 65535:
            return Address(host, int(port))
    except ValueError:
        pass
    raise ValueError('write an IP address and a port from 1 to 65535, such as "127.0.0.1:8750"')


def _check_currency(code: str) -> str:
    if not is_currency(code.upper()):
        raise ValueError('use an ISO 4217 code such as "EUR", or "XXX" for play money')
    return code.upper()


Listen = Annotated[Address, BeforeValidator(_parse_address)]


class TableSection(Section):
    id: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$")
    game: Literal["roulette", "red_dog"]
    currency: Annotated[str, AfterValidator(_check_currency)]
    state_dir: FilePath
    betting_seconds: float = Field(default=20, gt=0, le=86_400)
    decision_seconds: float = Field(default=10, gt=0, le=3600)
    result_seconds: float = Field(default=4, ge=0, le=3600)
    resume: Literal["supervisor", "auto"] = "supervisor"
    min_free_mb: int = Field(default=100, ge=0, le=10**9)


class ApiSection(Section):
    listen: Listen = Address("127.0.0.1", 8750)
    tls_cert: FilePath | None = None
    tls_key: FilePath | None = None
    allow_plain_http: bool = False

    @model_validator(mode="after")
    def _private(self) -> Self:
        if (self.tls_cert is None) != (self.tls_key is None):
            raise ValueError("tls_cert and tls_key go together: set both or neither")
        if not (self.listen.is_loopback or self.tls_cert or self.allow_plain_http):
            raise ValueError(
                f"listen = {self.listen} would send tokens over the network in the clear: "
                "set tls_cert and tls_key, or allow_plain_http = true"
            )
        return self

    @property
    def url(self) -> str:
        return f"{'https' if self.tls_cert else 'http'}://{self.listen.from_this_host}"


class MetricsSection(Section):
    listen: Listen = Address("127.0.0.1", 9750)


class RecorderSection(Section):
    max_mb: int = Field(default=256, ge=0, le=1_000_000)  # 0 turns it off


class NatsSection(Section):
    servers: list[str] = Field(min_length=1, max_length=16)
    stream: str = Field(default="TABLESIDE", pattern=r"^[A-Za-z0-9_-]{1,64}$")
    subject_prefix: str = Field(default="tableside", pattern=r"^[A-Za-z0-9_-]+(\.[A-Za-z0-9_-]+)*$")
    replicas: int = Field(default=1, ge=1, le=5)
    credentials_file: FilePath | None = None
    user: str | None = None
    password_file: FilePath | None = None
    tls_ca: FilePath | None = None
    tls_cert: FilePath | None = None
    tls_key: FilePath | None = None


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class User(Section):
    name: str = Field(min_length=1, max_length=64, pattern=r"^[^\x00-\x1f\x7f]+$")
    role: StaffRole
    token_sha256: Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$"), AfterValidator(str.lower)]


class Config(Section):
    table: TableSection
    limits: Limits = Limits()
    roulette: RouletteSettings = RouletteSettings()
    red_dog: RedDogSettings = RedDogSettings()
    wheel: WheelSettings | None = None
    shoe: ShoeSettings | None = None
    display: SerialSettings | None = None
    recorder: RecorderSection = RecorderSection()
    api: ApiSection = ApiSection()
    metrics: MetricsSection = MetricsSection()
    nats: NatsSection | None = None
    users: list[User] = Field(default=[], max_length=1000)

    @field_validator("wheel", "shoe", mode="before")
    @classmethod
    def _pick_driver(cls, section: Any, info: ValidationInfo) -> Any:
        if not isinstance(section, dict):
            return section
        drivers = WHEELS if info.field_name == "wheel" else SHOES
        name = section.get("driver")
        if not isinstance(name, str) or name.lower() not in drivers:
            raise ValueError(f"set driver to one of {', '.join(drivers)}; it is {name!r}")
        return drivers[name.lower()].model_validate(section, context=info.context)

    @model_validator(mode="after")
    def _fits_the_game(self) -> Self:
        game = self.table.game
        needed, foreign = (
            ("wheel", {"shoe", "red_dog"})
            if game == "roulette"
            else ("shoe", {"wheel", "roulette", "display"})
        )
        if getattr(self, needed) is None:
            raise ValueError(
                f"{needed}: a {game} table needs a [{needed}] section; `tableside devices` prints one"
            )
        for section in sorted(foreign & self.model_fields_set):
            raise ValueError(f"{section}: a {game} table has no [{section}] section: remove it")
        vouched = self.wheel.vouches_for if self.wheel else None
        if vouched is not None and self.roulette.min_rotations > vouched:
            raise ValueError(
                f"roulette.min_rotations: this wheel counts no rotations and vouches for only {vouched}: "
                f"set it to {vouched}, or fit a sensor head"
            )
        return self

    @model_validator(mode="after")
    def _nothing_twice(self) -> Self:
        for key in ("name", "token_sha256"):
            values = [getattr(user, key) for user in self.users]
            if len(set(values)) < len(values):
                raise ValueError(f"users.{key}: two users have the same {key}: give each their own")
        if self.api.listen == self.metrics.listen:
            raise ValueError("metrics.listen: it is the same as api.listen: choose another port")
        if self.display and self.display.port == self.device.address:
            raise ValueError("display.port: it is the wheel's port: give the display its own")
        return self

    @property
    def device(self) -> DeviceSettings:
        device = self.wheel or self.shoe
        if device is None:
            raise ValueError("a validated configuration has a device")
        return device

    @property
    def journal_path(self) -> Path:
        return self.table.state_dir / "journal.db"

    @property
    def house_rules(self) -> HouseRules:
        return HouseRules(
            **self.table.model_dump(exclude={"id", "state_dir", "min_free_mb"}),
            limits=self.limits,
            roulette=self.roulette,
            red_dog=self.red_dog,
        )
