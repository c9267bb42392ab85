"""Red Dog's procedure: two cards, the players' choices, and a third card. The rest is a plain hand's."""

from controller.core.events import Decided, DecisionsClosed, DecisionsOpened
from controller.core.procedure import BEFORE_RESULT, DECISION_TIMEOUT
from controller.core.round.machine import Allow, Phase, PhaseRules, Procedure, Step
from controller.games.cards.commands import ConfirmHand
from controller.games.cards.procedure import ALWAYS_AT_A_SHOE, CALLS_IN_A_HAND, CARD_PHASES, dealing
from controller.games.cards.state import HandPhase

PROCEDURE = Procedure(
    {
        **CARD_PHASES,
        HandPhase.DEALING: CARD_PHASES[HandPhase.DEALING].plus(
            Step(DecisionsOpened, Phase.DECIDING),
            Step(DecisionsClosed, HandPhase.DRAWING),  # when nobody has a choice
        ),
        Phase.DECIDING: PhaseRules(
            "Players are choosing whether to raise.",
            [
                *BEFORE_RESULT,
                *CALLS_IN_A_HAND,
                Step(Decided),
                Step(DecisionsClosed, HandPhase.DRAWING),
                Allow(ConfirmHand),
            ],
            DECISION_TIMEOUT,
        ),
        HandPhase.DRAWING: dealing(HandPhase.DRAWING),
    },
    always=ALWAYS_AT_A_SHOE,
)
