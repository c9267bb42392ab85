"""What a command is. Each is declared once, with its route, its roles, its body and its reply."""

import hashlib
from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, get_type_hints

import msgspec
from msgspec import Meta
from msgspec.structs import asdict, replace

from controller.core.actors import CROUPIER, SUPERVISOR, Actor
from controller.core.events import StoredReply
from controller.core.refusal import Refusal
from controller.core.round.table import AnyTable
from controller.core.round.views import RoundPhase, round_phase

Reply = Mapping[str, Any]  # each command's own annotation says which fields it has

MAX_INTEGER = 2**53 - 1

Id = Annotated[str, Meta(min_length=1, max_length=128, pattern=r"^[^\x00-\x1f\x7f-\x9f]+$(?!\n)")]
Player = Id
Amount = Annotated[int, Meta(ge=1, le=MAX_INTEGER)]
RoundNumber = Annotated[int, Meta(ge=0, le=MAX_INTEGER)]
Reason = Annotated[str, Meta(min_length=1, max_length=1000, pattern=r"\S")]


class Body(msgspec.Struct, forbid_unknown_fields=True):
    """The JSON that a client sends."""


class Command(Body):
    """Something asked of the table. Its docstring and its reply's type go into the OpenAPI document."""

    path: ClassVar[str]  # of its route, under /v1
    roles: ClassVar[tuple[str, ...]]
    only_reads: ClassVar[bool] = False  # and then sees only what is on disk

    @property
    def weight(self) -> int:
        """The work that this command costs the table, counted in bets."""
        return 10

    @property
    def bet_ids(self) -> list[str]:
        """The bet ids that it will look up, so that one query can serve all the commands of a step."""
        return []

    @classmethod
    def reply_type(cls) -> Any:
        return get_type_hints(cls.run)["return"]

    def check_sender(self, by: Actor) -> None:
        """Raises Refusal if a player's token reaches beyond that player."""

    @abstractmethod
    def run(self, table: AnyTable, by: Actor) -> Reply:
        """Raises Refusal before emitting anything, or not at all."""


class IdempotentCommand(Command, kw_only=True):
    """A command that is carried out once for its id. Asked again, it gives the same reply."""

    id: Id

    def check_sender(self, by: Actor) -> None:
        by.check_id(self.id or "")

    @classmethod
    def reply_type(cls) -> Any:
        return get_type_hints(cls.perform if cls.run is IdempotentCommand.run else cls.run)["return"]

    def digest(self) -> str:
        """Journals hold it, so a command's fields keep their order, and a new one defaults to None."""
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return hashlib.sha256(msgspec.json.encode(given)).hexdigest()[:32]

    def check_current(self, table: Any) -> None:
        """Raises Refusal if the command was meant for a round, a ball or a card that has passed."""

    @abstractmethod
    def perform(self, table: Any, by: Actor) -> Reply:
        """The first event that it emits carries the id into the journal. With none, the id stays unused."""

    def _check_and_perform(self, table: AnyTable, by: Actor) -> Reply:
        state = table.state
        state.procedure.check_game(type(self), state.house.game)
        self.check_current(table)
        state.procedure.check_phase(type(self), state.phase, table)
        return self.perform(table, by)

    def run(self, table: AnyTable, by: Actor) -> Reply:
        if not self.id:  # a few commands may come without one
            return self._check_and_perform(table, by)
        route, digest = self.path.rpartition("/")[2], self.digest()
        if earlier := table.history.answered(route, self.id):
            if earlier["digest"] != digest:
                raise Refusal("id_conflict", f"The id {self.id!r} was already used for a different request.")
            return earlier["reply"]
        first = len(table.pending)
        reply = dict(self._check_and_perform(table, by))
        if len(table.pending) > first:
            answered = StoredReply(route=route, id=self.id, digest=digest, reply=reply)
            table.pending[first] = replace(table.pending[first], request=answered)
        return reply


class CommandReply(RoundPhase):
    id: str


class RoundCommand(IdempotentCommand, kw_only=True):
    """What staff say in a round. It names the round, so that a retry cannot hit the next one."""

    roles: ClassVar[tuple[str, ...]] = (CROUPIER, SUPERVISOR)
    round: RoundNumber
    reason: Reason | None = None

    def check_current(self, table: Any) -> None:
        if self.round != table.state.round:
            message = f"That was for round {self.round}, and it is now round {table.state.round}. Look again."
            raise Refusal("wrong_round", message)

    def perform(self, table: Any, by: Actor) -> CommandReply:
        self.act(table, by)
        return {"id": self.id, **round_phase(table)}

    @abstractmethod
    def act(self, table: Any, by: Actor) -> None:
        """`table` is of the command's own game, and in a phase that allows the command."""
