"""What a supervisor can do about a replica that is away."""

from controller.core import events
from controller.core.actors import SUPERVISOR, Actor
from controller.core.commands import Done, Once, Reason
from controller.core.refusal import Refusal
from controller.core.table import AnyTable
from controller.core.views import position


class PlayOn(Once):
    """Plays on without the replica, until it has caught up. A takeover meanwhile loses all that follows."""

    path, roles = "table/play-on", (SUPERVISOR,)
    reason: Reason

    def perform(self, table: AnyTable, by: Actor) -> Done:
        if not table.waits_for_replica:
            raise Refusal("wrong_phase", "The table is not waiting for its replica.")
        table.emit(events.PlayedOn(by=by.name, reason=self.reason))
        return {"id": self.id, **position(table)}
