"""Baccarat's parts."""

from controller.core.game import Game
from controller.games.baccarat import hand, rules, settings
from controller.games.baccarat.questions import ReadRoads
from controller.games.baccarat.state import BaccaratState
from controller.games.baccarat.table import BaccaratTable
from controller.games.cards import audit, commands, events, faults
from controller.games.cards.state import card_steps

BACCARAT = Game(
    name="baccarat",
    title="Baccarat",
    device="shoe",
    settings=settings.BaccaratSettings,
    template=settings.TEMPLATE,
    rules=rules.Baccarat,
    steps=card_steps(with_choices=False),
    events=events.CARD_EVENTS,
    commands=(*commands.CARD_COMMANDS, ReadRoads),
    state=BaccaratState,
    table=BaccaratTable,
    audit=audit.audit_cards,
    outcome=hand.Coup,
    describe=rules.describe,
    faults=faults.FAULT_CODES,
    notices=faults.NOTICE_CODES,
)
