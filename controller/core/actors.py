"""Who asks things of a table."""

import hashlib
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from controller.core.refusal import Refusal

UserRole = Literal["viewer", "platform", "croupier", "supervisor", "witness"]
USER_ROLES: tuple[str, ...] = get_args(UserRole)
VIEWER, PLATFORM, CROUPIER, SUPERVISOR, WITNESS = USER_ROLES
PLAYER = "player"
STAFF = (VIEWER, PLATFORM, CROUPIER, SUPERVISOR)


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@lru_cache(maxsize=32_000)
def _id_prefix(player: str) -> str:
    return f"p-{token_digest(player)[:24]}-"


class Actor(NamedTuple):
    """A user of the configuration, or a player's token, which has the role "player" and the player's name."""

    name: str
    role: str

    @property
    def id_prefix(self) -> str:
        """A player's token must start its ids with this, so it can neither probe nor use up anyone else's."""
        return _id_prefix(self.name) if self.role == PLAYER else ""

    def may_see(self, player: str | None) -> bool:
        return self.role != PLAYER or self.name == player

    def check_player(self, player: str | None) -> None:
        if player is not None and not self.may_see(player):
            raise Refusal("forbidden", "A player's token acts and reads for that player only.", 403)

    def check_id(self, request_id: str) -> None:
        if not request_id.startswith(self.id_prefix):
            raise Refusal("forbidden", f"This token's ids start with {self.id_prefix}", 403)
