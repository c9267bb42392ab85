"""Notices a change to the staff list, so that copying the file to a machine is all that its tables need."""

import logging
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from controller.config.load import load_staff_list, with_staff_list
from controller.config.model import Config
from controller.core.events import timestamp
from drivers.errors import ConfigError

log = logging.getLogger(__name__)


class Refused(NamedTuple):
    at: str
    problem: str


class StaffWatch:
    def __init__(self) -> None:
        self.refused: Refused | None = None  # while the list on disk cannot be used
        self._seen: object = None
        self._read: object = None

    def updated(self, config: Config) -> Config:
        """Reads the list once it has stood unchanged between two calls, since a copy may be half done."""
        if (path := config.table.users_file) is None:
            return config
        before, self._seen = self._seen, _version(path)
        if self._seen != before or self._seen == self._read:
            return config
        self._read, self.refused = self._seen, None
        try:
            return with_staff_list(config)
        except ConfigError as error:
            self.refused = Refused(timestamp(time.time()), str(error))
            log.error("The staff list cannot be used: %s", " ".join(str(error).split()))
        with suppress(ConfigError):  # a clash with this table's own users must not keep a leaver in
            staying = [*config.own_users, *load_staff_list(path).users]
            return config.model_copy(update={"users": [user for user in config.users if user in staying]})
        return config


def _version(path: Path) -> object:
    """Changes with the file's content, owner or mode."""
    try:
        status = path.stat()
    except OSError as error:
        return path, error.errno
    return path, status.st_ino, status.st_size, status.st_ctime_ns
