"""The part of the procedure that every game shares: the time between rounds, and betting.

An event or a command is refused in any phase that does not list it.
"""

import math

from controller.core import events
from controller.core.commands import money, queries, staff
from controller.core.round.machine import Allow, Phase, PhaseRules, Step, Timeout, allow, steps
from controller.core.round.state import AnyState
from controller.core.round.table import Table
from drivers.decoder import DeviceAction

DEVICE_SECONDS = 120  # for the next ball or card, once bets have closed
AUTO_RESUME_SECONDS = 1  # so that a flickering cause cannot flood the journal


def device_seconds(state: AnyState) -> float:
    """An untimed table waits for its croupier however long that takes."""
    return math.inf if state.house.untimed else DEVICE_SECONDS


ALWAYS: list[Step | Allow] = [
    *steps(events.JournalRestored, events.Started, events.UsersChanged, events.NoticeGiven),
    *steps(events.TakenOver, events.PlayedOn, events.ReplicaRejoined),
    *steps(events.CroupierChanged, events.CroupierLeft, events.RoundCorrected),
    *steps(events.BoughtIn, events.CashedOut, events.BuyInRequested, events.BetBlocked),
    *steps(events.TokenIssued, events.PlayerLeft, events.TokensEnded),
    *steps(events.ClipKept, events.ClipMissing),
    *allow(staff.Close, staff.SignIn, staff.SignOut, staff.Correct),
    Allow(staff.PlayOn, lambda table: table.waits_for_replica, "The table is not waiting for its replica."),
    *allow(money.BuyIn, money.CashOut, money.PlayerRequest, money.EndTokens),
    *allow(queries.ListWagers, queries.ReadStakes),
    # A retry of these is answered in any phase. A new one needs a phase that allows its event.
    *allow(money.PlaceBets, money.ChangeBets, money.Decide),
]

_OPEN = (Step(events.CloseCancelled), Allow(staff.Open))
_ALLOWED_BETWEEN_ROUNDS = (Step(events.Configured), Step(events.FaultRaised, Phase.FAULT))
_BEFORE_NEXT_ROUND = (Step(events.RoundOpened, Phase.BETTING), Step(events.TableClosed, Phase.CLOSED))

# For a game's own phases.
IN_ROUND = (*_OPEN, Step(events.CloseRequested))
BEFORE_RESULT = (*IN_ROUND, Step(events.RoundVoid, Phase.WAITING), Allow(staff.Void))
DECISION_TIMEOUT = Timeout(
    lambda state: state.house.decision_seconds, lambda table: table.close_decisions("timer")
)

COMMON_PHASES: dict[str, PhaseRules] = {
    Phase.CLOSED: PhaseRules(
        "The table is closed.",
        [
            *_ALLOWED_BETWEEN_ROUNDS,
            Step(events.JournalCreated),
            Step(events.TableOpened, Phase.WAITING),
            Allow(staff.Open),
        ],
        device=DeviceAction.STOP,
    ),
    Phase.WAITING: PhaseRules(
        "No round is being played.",
        [*_OPEN, *_ALLOWED_BETWEEN_ROUNDS, *_BEFORE_NEXT_ROUND],
        Timeout(lambda state: 0, Table.next_round),
    ),
    Phase.BETTING: PhaseRules(
        "Betting is still open.",
        [
            *BEFORE_RESULT,
            *steps(events.BetsAccepted, events.BetWithdrawn, events.RoundHandedOver),
            Step(events.BetsClosed, Phase.NO_MORE_BETS),
            Allow(staff.NoMoreBets),
        ],
        Timeout(lambda state: state.house.betting_time, lambda table: table.close_bets("timer")),
    ),
    Phase.SETTLING: PhaseRules("The round is being paid.", [Step(events.RoundSettled, Phase.RESULT)]),
    Phase.RESULT: PhaseRules(
        "The round has its result. If that is wrong, a supervisor corrects it.",
        [*_OPEN, *_ALLOWED_BETWEEN_ROUNDS, *_BEFORE_NEXT_ROUND],
        Timeout(lambda state: state.house.result_seconds, Table.next_round),
    ),
    Phase.FAULT: PhaseRules(
        "The table has a fault. A supervisor must resume or close it.",
        [
            *_ALLOWED_BETWEEN_ROUNDS,
            Step(events.Resumed, Phase.WAITING),
            Step(events.TableClosed, Phase.CLOSED),
            Allow(staff.Resume),
        ],
        Timeout(lambda state: AUTO_RESUME_SECONDS, Table.resume_if_automatic),
        DeviceAction.RESET,
    ),
}
