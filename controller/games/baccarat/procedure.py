"""Baccarat's procedure: a plain hand of cards, plus the events that only an Angel Eye shoe gives."""

from controller.core.round.machine import Allow, Phase, Procedure, Step, steps
from controller.games.baccarat.events import (
    BurnWaived,
    CardDrawn,
    FirstCardExposed,
    OverdrawWithdrawn,
    ShoeVerdict,
)
from controller.games.baccarat.queries import ReadRoads
from controller.games.cards.commands import CallUnreadCard
from controller.games.cards.events import Shuffled
from controller.games.cards.procedure import ALWAYS_AT_A_SHOE, CARD_PHASES
from controller.games.cards.state import HandPhase

PROCEDURE = Procedure(
    {
        **CARD_PHASES,
        # The shoe reports a shuffle by its burn, which may come after the round has opened.
        Phase.BETTING: CARD_PHASES[Phase.BETTING].plus(Step(Shuffled)),
        Phase.NO_MORE_BETS: CARD_PHASES[Phase.NO_MORE_BETS].plus(
            Step(Shuffled), Step(CardDrawn, HandPhase.DEALING)
        ),
        HandPhase.DEALING: CARD_PHASES[HandPhase.DEALING].plus(
            Step(CardDrawn, HandPhase.DEALING), Step(ShoeVerdict)
        ),
        HandPhase.CONFIRMING: CARD_PHASES[HandPhase.CONFIRMING].plus(
            Allow(CallUnreadCard, lambda table: table.state.sides or table.state.doubt, "No card is due.")
        ),
    },
    always=[
        *ALWAYS_AT_A_SHOE,
        *steps(FirstCardExposed, OverdrawWithdrawn, BurnWaived),
        Allow(ReadRoads),
    ],
)
