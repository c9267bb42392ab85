"""Who is asking, and whether they may."""

import asyncio
import time
from typing import Annotated

from fastapi import Depends, Request

from controller.api import limits
from controller.api.rates import Rates, unauthorized
from controller.config.model import Config, token_digest
from controller.journal.reader import JournalReader
from controller.journal.schema import open_for_reading
from controller.table.events import PLAYER, WITNESS, Actor, Refusal, timestamp

STAFF = ("viewer", "platform", "croupier", "supervisor")


def id_prefix(player: str) -> str:
    """A player's token must start its ids with this, so it can neither probe nor use up anyone else's."""
    return f"p-{token_digest(player)[:24]}-"


class Doorkeeper:
    def __init__(self, config: Config) -> None:
        self._staff = {user.token_sha256: Actor(user.name, user.role) for user in config.users}
        self._journal = JournalReader(open_for_reading(config.journal_path))
        self.rates = Rates()
        self.turns = {role: asyncio.Semaphore(count) for role, count in limits.AT_ONCE.items()}

    def identify(self, authorization: str) -> Actor | None:
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer":
            return None
        digest = token_digest(token.strip())
        if actor := self._staff.get(digest):
            return actor
        player = self._journal.token_holder(digest, timestamp(time.time()))
        return None if player is None else Actor(player, PLAYER)

    def close(self) -> None:
        self._journal.db.close()


class Allow:
    """Names the roles that may use a route. `GuardedRoute` enforces it before the body is read."""

    def __init__(self, *roles: str) -> None:
        self.roles = roles

    def admit(self, request: Request) -> Actor:
        rates: Rates = request.app.state.doorkeeper.rates
        actor: Actor | None = request.state.actor  # the connection has looked the token up
        if actor is None:
            if "authorization" not in request.headers or request.client is None:
                raise unauthorized()
            raise rates.failed_sign_in(request.client.host, time.monotonic())
        if actor.role not in self.roles:
            raise Refusal(
                "forbidden", f"That is for {' or '.join(self.roles)}, and you are {actor.role}.", 403
            )
        if actor.role == PLAYER and request.method != "GET":
            rates.admit_write(actor.name, time.monotonic())
        return actor

    async def __call__(self, request: Request) -> Actor:
        actor: Actor = request.state.actor
        return actor


Anyone = Annotated[Actor, Depends(Allow(*STAFF, PLAYER))]
Onlooker = Annotated[Actor, Depends(Allow(*STAFF, PLAYER, WITNESS))]
Witness = Annotated[Actor, Depends(Allow(WITNESS))]
Staff = Annotated[Actor, Depends(Allow(*STAFF))]
Supervisor = Annotated[Actor, Depends(Allow("supervisor"))]
Croupier = Annotated[Actor, Depends(Allow("croupier", "supervisor"))]
Platform = Annotated[Actor, Depends(Allow("platform"))]
PlatformOrPlayer = Annotated[Actor, Depends(Allow("platform", PLAYER))]


def only_own(by: Actor, player: str | None = None, request_id: str | None = None) -> None:
    """Keeps a player's token to that player's name and ids."""
    if by.role != PLAYER:
        return
    if player is not None and player != by.name:
        raise Refusal("forbidden", "A player's token acts and reads for that player only.", 403)
    if request_id is not None and not request_id.startswith(id_prefix(by.name)):
        raise Refusal("forbidden", f"This token's ids start with {id_prefix(by.name)}", 403)
