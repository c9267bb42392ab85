"""The part of the configuration that the table itself needs. Each adapter has a section of its own."""

import ipaddress
import os
import socket
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, NoReturn, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from controller.core.currencies import DIGITS
from controller.core.events import StoredRules
from controller.core.game import Game
from controller.core.settings import GameSettings, HouseRules, Limits, Wallet
from controller.games import GAMES
from controller.reports.days import GamingDays, time_of_day, zone_named
from drivers.errors import DriverUnavailable, UserError
from drivers.guard import blaming
from drivers.registry import SHOES, WHEELS
from drivers.settings import DeviceSettings, FilePath, Section, ShoeSettings, WheelSettings


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_loopback(self) -> bool:
        return is_loopback(self.host)

    @property
    def from_this_host(self) -> "Address":
        """Where a client on this host connects, which differs if we listen on every interface."""
        return self._replace(host={"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host))

    def listen(self, key: str) -> socket.socket:
        """`key` is the setting that gave this address."""
        try:
            family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
            return socket.create_server(self, family=family, backlog=4096)
        except OSError as error:
            cause = os.strerror(error.errno or 0)
            raise UserError(f"{key}: cannot listen on {self}: {cause}. Free it, or choose another.") from None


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
    if code.upper() not in DIGITS:
        raise ValueError('use an ISO 4217 code such as "EUR", or "XXX" for play money')
    return code.upper()


Listen = Annotated[Address, BeforeValidator(_parse_address)]


def _check_game(name: str) -> str:
    if name.lower() not in GAMES:
        raise ValueError(f"choose one of {', '.join(GAMES)}; it is {name!r:.60}")
    return name.lower()


def _check_betting_time(value: object) -> object:
    if isinstance(value, str) and value.strip().lower() == "untimed":
        return "untimed"
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 < value <= 86_400:
        return value
    raise ValueError(f'write a number above 0 and up to 86400, or "untimed"; it is {value!r:.60}')


class TableSection(Section):
    id: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$")
    """The table's name: up to 64 letters, digits, `_`, `.` and `-`. It is fixed for a journal's life."""
    game: Annotated[str, AfterValidator(_check_game)]
    """The game, named as its own section is. It is fixed for a journal's life."""
    currency: Annotated[str, AfterValidator(_check_currency)]
    """An ISO 4217 code, or `XXX` for play money. It is fixed for a journal's life."""
    currency_digits: int | None = Field(default=None, ge=0, le=4)
    """With 2, the amount 356 is 3.56. Unset, it is ISO 4217's (2 for `XXX`). A journal keeps its own."""
    wallet: Wallet = "table"
    """Who holds players' balances. It is fixed for a journal's life."""
    state_dir: FilePath
    """The folder for the journal and the recordings. It is created if absent."""
    archive_dir: FilePath | None = None
    """A folder in which the table and the commands look for archives."""
    users_file: FilePath | None = None
    """A staff list: a file of `[[users]]` that tables share, beside their own. A change needs no reload."""
    timezone: Annotated[str, AfterValidator(zone_named)] = "UTC"
    """The IANA zone of reports and the pit, such as `Europe/Malta`."""
    day_starts: Annotated[str, BeforeValidator(time_of_day)] = "00:00"
    """The local time at which a gaming day starts."""
    betting_seconds: Annotated[float | Literal["untimed"], BeforeValidator(_check_betting_time)] = 20.0
    """How long players may bet, up to 86400. With `untimed`, the croupier sets the pace."""
    decision_seconds: float = Field(default=10, gt=0, le=3600)
    """How long players may take over a choice, such as a raise."""
    result_seconds: float = Field(default=4, ge=0, le=3600)
    """How long a result shows before the next round opens."""
    resume: Literal["supervisor", "auto"] = "supervisor"
    """Who resumes after a fault. `auto` still waits for a supervisor if bets had closed on stakes."""
    min_free_mb: int = Field(default=100, ge=0, le=10**9)
    """No round opens with less disk space than this."""


class _AbsentDevice(WheelSettings, ShoeSettings):
    """Stands in for a driver that is not there, in commands that never read the device."""

    def decoder(self, *_: object, **__: object) -> NoReturn:
        raise DriverUnavailable(self.driver, "is not loaded")

    @classmethod
    def reread(cls, evidence: object, pockets: object) -> NoReturn:
        raise NotImplementedError


class TableConfig(Section):
    """The whole configuration adds a section for each game, under the game's name."""

    table: TableSection
    limits: Limits = Limits()
    wheel: WheelSettings | None = None
    shoe: ShoeSettings | None = None

    @field_validator("wheel", "shoe", mode="before")
    @classmethod
    def _pick_driver(cls, section: Any, info: ValidationInfo) -> Any:
        if not isinstance(section, dict):
            return section
        drivers = WHEELS if info.field_name == "wheel" else SHOES
        name = section.get("driver")
        try:
            if not isinstance(name, str) or name.lower() not in drivers:
                raise ValueError(
                    f"set driver to one of {', '.join(drivers)}, or install its package; it is {name!r:.60}"
                )
        except (ValueError, DriverUnavailable) as error:
            if isinstance(name, str) and not (info.context or {}).get("needs_driver", True):
                return _AbsentDevice(driver=name, port="absent")
            raise ValueError(str(error)) from None
        with blaming(name):
            return drivers[name.lower()].model_validate(section, context=info.context)

    @model_validator(mode="after")
    def _fits_the_game(self) -> Self:
        name, needed = self.game.name, self.game.device
        if getattr(self, needed) is None:
            raise ValueError(
                f"{needed}: a {name} table needs a [{needed}] section; `tableside devices` prints one"
            )
        foreign = {*GAMES, "wheel", "shoe", *(() if self.wheel else ["display"])} - {name, needed}
        for section in sorted(foreign & self.model_fields_set):
            raise ValueError(f"{section}: a {name} table has no [{section}] section: remove it")
        self.game_settings.check_device(self.device)
        return self

    @property
    def game(self) -> Game:
        return GAMES[self.table.game]

    @property
    def game_settings(self) -> GameSettings:
        settings: GameSettings = getattr(self, self.game.name)
        return settings.for_device(self.device)

    @property
    def device(self) -> DeviceSettings:
        device: DeviceSettings = getattr(self, self.game.device)
        return device

    @property
    def journal_path(self) -> Path:
        return self.table.state_dir / "journal.db"

    def archive_dirs(self, given: Sequence[Path] | None = None) -> list[Path]:
        """Where to look for archives: in the folders that a command is given, and in the table's own."""
        return [*(given or ()), *filter(None, [self.table.archive_dir])]

    @property
    def gaming_days(self) -> GamingDays:
        return GamingDays(self.table.timezone, self.table.day_starts)

    @property
    def stored_rules(self) -> StoredRules:
        timings = self.table.model_dump(include=set(HouseRules.model_fields), exclude_none=True)
        if self.table.wallet == "table":
            del timings["wallet"]  # as in journals from before there was a choice
        sections = self.model_dump(include={"limits", *GAMES})
        return timings | sections | {self.game.name: self.game_settings.model_dump()}
