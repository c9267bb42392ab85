"""Red Dog's parts."""

from pathlib import Path

from controller.core.game import Game
from controller.games.cards import SCREENS, audit, deck, faults
from controller.games.red_dog import procedure, rules, settings, table

RED_DOG = Game(
    name="red_dog",
    title="Red Dog",
    device="shoe",
    settings=settings.RedDogSettings,
    template=settings.TEMPLATE,
    rules=rules.RedDog,
    procedure=procedure.PROCEDURE,
    state=table.RedDogState,
    table=table.RedDogTable,
    audit=audit.audit_cards,
    outcome=rules.RedDogHand,
    describe=deck.describe,
    faults=faults.FAULT_CODES,
    notices=faults.NOTICE_CODES,
    screens=(Path(__file__).with_name("screens"), SCREENS),
)
