"""The whole configuration, put together from the sections that each part owns."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any, Self

from pydantic import Field, create_model, model_validator

from controller.adapters.http.settings import ApiSection, User
from controller.adapters.metrics.settings import MetricsSection
from controller.adapters.nats.settings import NatsSection
from controller.adapters.recorder.settings import RecorderSection
from controller.adapters.screens.languages import ScreensSection
from controller.adapters.screens.settings import FloorSection
from controller.adapters.video.settings import VideoSection
from controller.core.actors import token_digest
from controller.core.events import UserOnRecord
from controller.core.game import Game
from controller.games import GAMES
from controller.runtime.settings import TableConfig
from drivers.settings import Section, SerialSettings

MAX_USERS = 1000  # in one file


def check_distinct(users: Sequence[User]) -> None:
    for key in ("name", "token_sha256"):
        counts = Counter(getattr(user, key) for user in users)
        if names := {user.name: None for user in users if counts[getattr(user, key)] > 1}:
            raise ValueError(
                f"users.{key}: two users have the same {key}: give each their own ({', '.join(names)})"
            )


class SharedUser(User):
    """A user from the staff list, and not from the table's own file."""


class StaffList(Section):
    """The file that `table.users_file` names."""

    users: list[SharedUser] = Field(default=[], max_length=MAX_USERS)

    @model_validator(mode="after")
    def _nobody_twice(self) -> Self:
        check_distinct(self.users)
        return self


class Config(TableConfig):
    display: SerialSettings | None = None
    recorder: RecorderSection = RecorderSection()
    api: ApiSection = ApiSection()
    screens: ScreensSection = Field(default={}, validate_default=True)  # to find its folder
    metrics: MetricsSection = MetricsSection()
    nats: NatsSection | None = None
    floor: FloorSection = FloorSection()
    video: VideoSection | None = None
    users: list[User] = Field(default=[], max_length=MAX_USERS)

    @model_validator(mode="after")
    def _nothing_twice(self) -> Self:
        check_distinct(self.users)
        if self.api.listen == self.metrics.listen:
            raise ValueError("metrics.listen: it is the same as api.listen: choose another port")
        if self.display and self.display.port == self.device.address:
            raise ValueError("display.port: it is the wheel's port: give the display its own")
        if self.floor.in_the_clear and not self.api.allow_plain_http:
            raise ValueError(
                f"floor.tables: {self.floor.in_the_clear[0]} would be sent tokens in the clear: "
                "use https, or set api.allow_plain_http = true"
            )
        return self

    @property
    def own_users(self) -> list[User]:
        """`users` without those that `load_config` has added from the staff list."""
        return [user for user in self.users if not isinstance(user, SharedUser)]

    @property
    def users_on_record(self) -> list[UserOnRecord]:
        return [
            UserOnRecord(name=user.name, role=user.role, token_id=token_digest(user.token_sha256)[:12])
            for user in self.users
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets a new process unpickle it, although `config_model` makes its class at run time."""
        return _empty_config, (), self.__getstate__()


def _empty_config() -> Config:
    return object.__new__(config_model())


def config_model() -> type[Config]:
    """`Config`, with a section for each game."""
    return _with_sections(*GAMES.values())


@cache
def _with_sections(*games: Game) -> type[Config]:
    sections: dict[str, Any] = {game.name: (game.settings, game.settings()) for game in games}
    return create_model("Config", __base__=Config, **sections)
