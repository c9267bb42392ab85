"""Who asks things of a table."""

import hashlib
from collections.abc import Collection
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from controller.core.refusal import Refusal

UserRole = Literal["viewer", "auditor", "platform", "croupier", "supervisor", "witness"]
USER_ROLES: tuple[str, ...] = get_args(UserRole)
VIEWER, AUDITOR, PLATFORM, CROUPIER, SUPERVISOR, WITNESS = USER_ROLES
PLAYER = "player"
STAFF = (AUDITOR, PLATFORM, CROUPIER, SUPERVISOR)  # only they read every player's money, and typed text
STAFF_AND_PLAYERS = (*STAFF, PLAYER)
ALL_ROLES = (*USER_ROLES, PLAYER)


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
        return self.role in STAFF or (self.role == PLAYER and self.name == player)

    def check_role(self, roles: Collection[str]) -> None:
        if self.role not in roles:
            raise Refusal("forbidden", f"That is for {' or '.join(roles)}, and you are {self.role}.", 403)

    def check_player(self, player: str | None) -> None:
        if player is not None and not self.may_see(player):
            raise Refusal("forbidden", "This token may not act or read for that player.", 403)

    def check_id(self, request_id: str) -> None:
        if not request_id.startswith(self.id_prefix):
            raise Refusal("forbidden", f"This token's ids start with {self.id_prefix}", 403)
