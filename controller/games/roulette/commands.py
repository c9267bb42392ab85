"""What people say at a wheel."""

from typing import Annotated, Literal

from msgspec import Meta

from controller.core.actors import WITNESS, Actor
from controller.core.commands.base import MAX_INTEGER, CommandReply, Reason, RoundCommand
from controller.core.refusal import Refusal
from controller.games.roulette.table import RouletteTable

Pocket = Annotated[str, Meta(max_length=8)]
Spin = Annotated[
    int, Meta(ge=1, le=MAX_INTEGER, description="The ball that is meant, as `GET /v1/table` numbered it.")
]
SettlesDispute = Annotated[bool | None, Meta(description="True if it is meant to settle a dispute.")]


class SpinCommand(RoundCommand):
    """A call about one ball. If it names its spin, a late copy cannot reach the next ball."""

    def check_current(self, table: RouletteTable) -> None:
        super().check_current(table)
        if getattr(self, "spin", None) not in (None, table.state.spin):
            raise Refusal(
                "stale_spin", "That ball has been called a no spin meanwhile. Look at the table again."
            )


class NoSpinReply(CommandReply):
    status: Literal["no_spin", "disputed"]


class CallNoSpin(SpinCommand, kw_only=True):
    """Roulette: this ball does not count. Once it has left the track, the call opens a dispute instead."""

    path = "table/no-spin"
    spin: Spin | None = None
    disputed: SettlesDispute = None

    def act(self, table: RouletteTable, by: Actor) -> None:
        table.call_no_spin(by, self.reason, self.disputed)

    def perform(self, table: RouletteTable, by: Actor) -> NoSpinReply:
        done = super().perform(table, by)
        return {**done, "status": "disputed" if table.state.disputed else "no_spin"}


class ExplainNoSpin(RoundCommand, kw_only=True):
    """Roulette: the reason for this round's latest no spin that was called without one."""

    path = "table/no-spin-reason"
    reason: Reason
    spin: Spin

    def act(self, table: RouletteTable, by: Actor) -> None:
        table.explain_no_spin(by, self.spin, self.reason)


class DollyReply(CommandReply):
    status: Annotated[
        Literal["confirmed", "disputed", "waiting"],
        Meta(description="`waiting`: the pocket is on record, and the sensors have not finished."),
    ]


class PlaceDolly(SpinCommand, kw_only=True):
    """Roulette: the pocket in which the croupier sees the ball. In a dispute, a supervisor's ruling."""

    path = "table/dolly"
    pocket: Pocket
    spin: Spin | None = None
    disputed: SettlesDispute = None

    def act(self, table: RouletteTable, by: Actor) -> None:
        table.place_dolly(by, self.pocket, self.reason, self.disputed)

    def perform(self, table: RouletteTable, by: Actor) -> DollyReply:
        done = super().perform(table, by)
        state = table.state
        return {
            **done,
            "status": "confirmed" if state.result else "disputed" if state.disputed else "waiting",
        }


class WitnessPocket(SpinCommand, kw_only=True):
    """Roulette: the pocket in which a second reader saw the ball. It has one word for each ball."""

    path, roles = "table/witness", (WITNESS,)
    pocket: Pocket
    spin: Spin | None = None

    def check_current(self, table: RouletteTable) -> None:
        super().check_current(table)
        if table.state.settings.dolly != "witness":
            raise Refusal("no_witness", 'This table asks for no witness: its dolly is not "witness".')

    def act(self, table: RouletteTable, by: Actor) -> None:
        table.witness(by, self.pocket)
