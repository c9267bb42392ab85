"""Which part of a changed configuration a running table can take up."""

from typing import Any, NamedTuple

from controller.config.model import Config
from controller.core.round.changes import differences
from controller.core.settings import HouseRules
from drivers.errors import ConfigError

_FIXED_FOR_A_JOURNAL = {"game", "currency", "currency_digits", "wallet"}
_TIMINGS = HouseRules.model_fields.keys() - _FIXED_FOR_A_JOURNAL - {"limits"}


class Reloaded(NamedTuple):
    config: Config  # the running one, with all of the file that can change without a restart
    needs_restart: list[str]  # the keys that were left as they were


def reloaded(running: Config, read: Config) -> Reloaded:
    """Raises ConfigError if the file's rules do not fit the device that is running."""
    table = running.table.model_copy(update={"users_file": read.table.users_file})
    taken: dict[str, Any] = {"users": read.users, "table": table}
    if running.api.tls_cert and read.api.tls_cert:
        taken["api"] = running.api.model_copy(update=read.api.model_dump(include={"tls_cert", "tls_key"}))
    # Limits that were written for another game or currency must not be taken for this one's.
    unit = {"game", "currency", "currency_digits"}
    if running.table.model_dump(include=unit) == read.table.model_dump(include=unit):
        name, settings = running.game.name, running.game_settings
        taken["table"] = table.model_copy(update=read.table.model_dump(include=_TIMINGS))
        taken["limits"] = read.limits
        # The section as it is written: its defaults go by the running device, not by the file's.
        taken[name] = getattr(read, name).model_copy(
            update={key: getattr(settings, key) for key in settings.NEED_A_RESTART}
        )
    config = running.model_copy(update=taken)
    try:
        config.game_settings.check_device(config.device)
    except ValueError as error:
        raise ConfigError(f"{error}. A new device needs a restart.") from None
    return Reloaded(config, keys_that_differ(config, read))


def keys_that_differ(one: Config, other: Config) -> list[str]:
    return [change["key"] for change in differences(_keys_of(one), _keys_of(other))]


def _keys_of(config: Config) -> dict[str, Any]:
    return config.model_dump(exclude={"wheel", "shoe"}) | {config.game.device: config.device.on_record()}
