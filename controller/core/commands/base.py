"""What a command is. Each is declared once, with its route, its roles, its body and its reply."""

import hashlib
from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self, TypeVar

from msgspec.structs import replace
from pydantic import BaseModel, ConfigDict, Field

from controller.core.actors import CROUPIER, SUPERVISOR, Actor
from controller.core.events import StoredReply
from controller.core.refusal import Refusal
from controller.core.round.table import AnyTable
from controller.core.round.views import RoundPhase, round_phase

Reply = Mapping[str, Any]  # each command's own annotation says which fields it has

MAX_INTEGER = 2**53 - 1

Id = Annotated[str, Field(min_length=1, max_length=128, pattern=r"^[^\x00-\x1f\x7f-\x9f]+$")]
Player = Id
Amount = Annotated[int, Field(ge=1, le=MAX_INTEGER)]
RoundNumber = Annotated[int, Field(ge=0, le=MAX_INTEGER)]
Reason = Annotated[str, Field(min_length=1, max_length=1000, pattern=r"\S")]


class Command(BaseModel):
    """Its docstring and the annotation of its reply go into the OpenAPI document."""

    model_config = ConfigDict(extra="forbid", strict=True)

    path: ClassVar[str]  # of its route, under /v1
    roles: ClassVar[tuple[str, ...]]
    only_reads: ClassVar[bool] = False  # and then sees only what is on disk

    @property
    def weight(self) -> int:
        """Its work, counted in bets."""
        return 10

    @property
    def bet_ids(self) -> list[str]:
        """Those that it will look up, so that one query can serve all the commands of a step."""
        return []

    def __reduce__(self) -> tuple[Any, ...]:
        """It is checked in the API's process and run in the table's. Pydantic's own way is twice as slow."""
        return unchecked, (type(self), vars(self), self.__pydantic_private__)

    @classmethod
    def from_plain_json(cls, raw: bytes) -> Self | None:
        """A short cut for a command that comes in crowds. None leaves the body to the full checks."""
        return None

    def check_sender(self, by: Actor) -> None:
        """Raises Refusal if a player's token reaches beyond that player."""

    @abstractmethod
    def run(self, table: AnyTable, by: Actor) -> Reply:
        """Raises Refusal before emitting anything, or not at all."""


Kind = TypeVar("Kind", bound=Command)
_BLANK = {"__pydantic_fields_set__": set[str](), "__pydantic_extra__": None}


def unchecked(kind: type[Kind], fields: Mapping[str, Any], private: object = None) -> Kind:
    """From all of its fields, checked already. `model_construct` would take longer than a bet does."""
    command = kind.__new__(kind)
    command.__setstate__({**_BLANK, "__dict__": fields, "__pydantic_private__": private})
    return command


class IdempotentCommand(Command):
    """A command that is carried out once for its id. Asked again, it gives the same reply."""

    id: Id

    def check_sender(self, by: Actor) -> None:
        by.check_id(self.id or "")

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
        route = self.path.rpartition("/")[2]
        # Journals hold this digest, so a command's fields keep their order, and a new one defaults to None.
        digest = hashlib.sha256(self.model_dump_json(exclude_none=True).encode()).hexdigest()[:32]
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


class RoundCommand(IdempotentCommand):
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
