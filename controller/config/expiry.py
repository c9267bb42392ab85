"""Remembers which users' tokens have expired, so that a clock set back revives none, even after a restart."""

import logging
import time
from pathlib import Path

from controller.adapters.http.settings import User
from controller.config.model import Config
from controller.core.actors import token_digest
from controller.runtime.status_files import EXPIRED, StatusFiles

log = logging.getLogger(__name__)


class ExpiredTokens:
    def __init__(self, state_dir: Path) -> None:
        self._status_files = StatusFiles(state_dir)
        stored = self._status_files.read(EXPIRED)
        self._seen = set(stored.fields) if stored else set()

    def has_expired(self, user: User) -> bool:
        return user.expires is not None and (
            user.expires.timestamp() <= time.time() or _key(user) in self._seen
        )

    def without_expired(self, config: Config) -> Config:
        users = [user for user in config.users if not self.has_expired(user)]
        return config.model_copy(update={"users": users})

    def note_expired(self, config: Config) -> list[User]:
        """Returns the users whose tokens have expired since the last call."""
        expired = {_key(user): user for user in config.users if self.has_expired(user)}
        new = [user for key, user in expired.items() if key not in self._seen]
        if new:
            self._seen = set(expired)
            try:
                self._status_files.write(EXPIRED, **{key: user.name for key, user in expired.items()})
            except OSError as error:
                log.error("A restart will forget which tokens have expired: %s", error)
        return new


def _key(user: User) -> str:
    """Includes the time, so that a new `expires` renews a token."""
    return token_digest(f"{user.token_sha256} {user.expires}")
