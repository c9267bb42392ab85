"""The procedure of a hand of cards: what each phase allows, and what ends it.

`core/procedure.py` has the common phases. Each card game's own `procedure.py` adds to these.
"""

from controller.core import events as common
from controller.core.events import Event
from controller.core.procedure import ALWAYS, BEFORE_RESULT, COMMON_PHASES, device_seconds
from controller.core.round.machine import Allow, Phase, PhaseRules, Step, Timeout, steps
from controller.games.cards import commands, events, faults
from controller.games.cards.settings import CardSettings
from controller.games.cards.state import HandPhase
from controller.games.cards.table import AnyCardTable, CardTable

ANSWER_FIRST = "First say whether the last scan was a repeat or a twin."


def pays_unconfirmed(event: Event, settings: CardSettings) -> bool:
    return settings.confirm == "auto"


def no_scan_is_queried(table: AnyCardTable) -> bool:
    return not table.state.queried


def first_card_overdue(table: AnyCardTable) -> None:
    if table.state.misread or table.state.queried:
        table.remind_staff()
    else:
        table.fault(faults.NO_CARD)


def next_card_overdue(table: AnyCardTable) -> None:
    """Once a card is out, waiting never voids the hand: that would be a way out of a losing one."""
    if table.state.misread or table.state.queried:
        table.remind_staff()
    else:
        table.hold("timed_out")


# A card can leave the shoe at any time, and is then on record.
ALWAYS_AT_A_SHOE: list[Step | Allow] = [
    *ALWAYS,
    *steps(events.CardBurnt, events.CardDiscarded, events.CardRefused, events.DoubleScan),
    *steps(events.ShuffleDue, events.TwinAnswered, events.MisreadCleared),
    Allow(commands.CallCutCard),
]
_SHUFFLING = (Step(events.Shuffled), Allow(commands.ConfirmShuffle))
_CLEARING = (
    Step(events.CardsCleared),
    Allow(commands.ClearCards, lambda table: table.state.clear_due, "No void hand needs clearing away."),
)
# In `betting` and `deciding`, these calls first close the bets or the choices.
CALLS_IN_A_HAND = (
    Step(events.CardExposed),
    Allow(commands.CardsDiffer),
    Allow(commands.CallUnreadCard, no_scan_is_queried, ANSWER_FIRST),
    Allow(commands.CallExposedCard, no_scan_is_queried, ANSWER_FIRST),
)


def _waiting_for_a_card(phase: Phase | HandPhase) -> list[Step | Allow]:
    restart_the_wait = (events.CardMisread, events.MisreadCleared, events.TwinQueried, events.TwinAnswered)
    return [
        *BEFORE_RESULT,
        *CALLS_IN_A_HAND,
        *(Step(event, phase) for event in restart_the_wait),
        Step(events.HandHeld, HandPhase.CONFIRMING),
        Allow(commands.ConfirmHand),
        Allow(commands.EnterCard, no_scan_is_queried, ANSWER_FIRST),
        Allow(
            commands.RepeatOrTwin, lambda table: table.state.queried, "No scan is waiting for that answer."
        ),
    ]


def dealing(phase: HandPhase) -> PhaseRules:
    return PhaseRules(
        "A hand is being dealt.",
        [
            *_waiting_for_a_card(phase),
            Step(events.CardDealt, phase),
            Step(events.HandRead, HandPhase.CONFIRMING),
            Step(common.Result, Phase.SETTLING, pays_unconfirmed),
        ],
        Timeout(device_seconds, next_card_overdue),
    )


CARD_PHASES: dict[str, PhaseRules] = {
    **COMMON_PHASES,
    **{
        phase: COMMON_PHASES[phase].plus(*_SHUFFLING, *_CLEARING)
        for phase in (Phase.CLOSED, Phase.WAITING, Phase.FAULT)
    },
    Phase.RESULT: COMMON_PHASES[Phase.RESULT].plus(*_SHUFFLING),
    Phase.BETTING: COMMON_PHASES[Phase.BETTING].plus(*CALLS_IN_A_HAND),
    Phase.NO_MORE_BETS: PhaseRules(
        "Betting has closed, and the first card is due.",
        [
            *_waiting_for_a_card(Phase.NO_MORE_BETS),
            Step(common.RoundHandedOver),
            Step(events.CardDealt, HandPhase.DEALING),
        ],
        Timeout(device_seconds, first_card_overdue),
    ),
    HandPhase.DEALING: dealing(HandPhase.DEALING),
    HandPhase.CONFIRMING: PhaseRules(
        "No card is due now. If the hand is wrong, call the supervisor.",
        [
            *BEFORE_RESULT,
            Step(events.HandHeld, HandPhase.CONFIRMING),
            Step(events.HandConfirmed, HandPhase.CONFIRMED),
            Step(events.HandEntered, HandPhase.CONFIRMED),
            Allow(commands.ConfirmHand),
            Allow(commands.CardsDiffer),
            Allow(commands.EnterHand, lambda table: table.state.disputed, "The hand is not in dispute."),
        ],
        Timeout(device_seconds, CardTable.remind_staff),
    ),
    HandPhase.CONFIRMED: PhaseRules("The hand is being paid.", [Step(common.Result, Phase.SETTLING)]),
}
