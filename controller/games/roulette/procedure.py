"""Roulette's procedure: what each phase allows, and what ends it. `core/procedure.py` has the common phases.

A ball counts only if it is launched in `betting` or `no_more_bets`. A fault voids a round that has no result,
and no phase between rounds allows a ball's events, so a ball that lands during a fault counts for nothing.
"""

import math

from controller.core import events as common
from controller.core.procedure import (
    ALWAYS,
    BEFORE_RESULT,
    COMMON_PHASES,
    DECISION_TIMEOUT,
    DEVICE_SECONDS,
    IN_ROUND,
    device_seconds,
)
from controller.core.round.machine import Allow, Phase, PhaseRules, Procedure, Step, Timeout, steps
from controller.games.roulette import commands, events, faults
from controller.games.roulette.hot_and_cold import ReadHotAndCold
from controller.games.roulette.settings import RouletteSettings
from controller.games.roulette.state import RouletteState, SpinPhase
from controller.games.roulette.table import RouletteTable
from drivers.decoder import DeviceAction

DOLLY_SECONDS = 60
WITNESS_SECONDS = 10


def enough_rotations(event: events.GoodFlight | events.SpinResult, settings: RouletteSettings) -> bool:
    return event.rotations is None or event.rotations >= settings.min_rotations


def dolly_is_wanted(table: RouletteTable) -> bool:
    return table.state.settings.dolly != "auto" or table.state.disputed


def second_source_seconds(state: RouletteState) -> float:
    if state.disputed:
        return math.inf
    return WITNESS_SECONDS if state.settings.dolly == "witness" else DOLLY_SECONDS


BALL_IN_PLAY: tuple[Step | Allow, ...] = (
    *BEFORE_RESULT,
    *steps(events.BallDropped, events.DollyPlaced, events.Witnessed),
    Step(events.PocketRead, SpinPhase.CONFIRMING, enough_rotations),
    Step(events.PocketUnread, SpinPhase.CONFIRMING, enough_rotations),
    Step(events.DollyDisputed, SpinPhase.CONFIRMING),
    Step(events.NoSpinCalled, Phase.NO_MORE_BETS),
    Step(events.SpinResult, Phase.SETTLING, enough_rotations),
    Allow(commands.CallNoSpin),
    Allow(commands.WitnessPocket),
    Allow(commands.PlaceDolly, dolly_is_wanted, "This table pays on its sensors, and waits for no dolly."),
)

PROCEDURE = Procedure(
    {
        **COMMON_PHASES,
        Phase.NO_MORE_BETS: PhaseRules(
            "Betting has closed, and no ball is in play.",
            [
                *BEFORE_RESULT,
                Step(common.RoundHandedOver),
                Step(events.BallLaunched, SpinPhase.SPINNING),
                Step(events.NoSpinCalled, Phase.NO_MORE_BETS),
                Allow(commands.CallNoSpin),
            ],
            Timeout(device_seconds, lambda table: table.fault(faults.NO_LAUNCH)),
            DeviceAction.SPIN,
        ),
        SpinPhase.SPINNING: PhaseRules(
            "Betting has closed, and the ball is in play.",
            [*BALL_IN_PLAY, Step(events.BallRested, SpinPhase.CONFIRMING)],
            Timeout(lambda state: DEVICE_SECONDS, lambda table: table.fault(faults.ENDLESS_SPIN)),
            DeviceAction.SPIN,
        ),
        SpinPhase.CONFIRMING: PhaseRules(
            "The ball has landed, and its pocket must be confirmed.",
            [*BALL_IN_PLAY],
            Timeout(second_source_seconds, RouletteTable.dispute_silence),
        ),
        Phase.SETTLING: COMMON_PHASES[Phase.SETTLING].plus(Step(common.DecisionsOpened, Phase.DECIDING)),
        Phase.DECIDING: PhaseRules(
            "The round has its result. If that is wrong, a supervisor corrects it.",
            [*IN_ROUND, Step(common.Decided), Step(common.DecisionsClosed, Phase.SETTLING)],
            DECISION_TIMEOUT,
        ),
    },
    always=[*ALWAYS, Step(events.NoSpinExplained), Allow(commands.ExplainNoSpin), Allow(ReadHotAndCold)],
)
