"""Baccarat's parts."""

from pathlib import Path

from controller.core.game import Game
from controller.games.baccarat import hand, rules, settings
from controller.games.baccarat.angel_eye import events as angel_eye_events
from controller.games.baccarat.angel_eye import faults as angel_eye_faults
from controller.games.baccarat.angel_eye.audit import audit_hand
from controller.games.baccarat.angel_eye.state import ANNOUNCED_STEPS
from controller.games.baccarat.queries import ReadRoads
from controller.games.baccarat.state import BaccaratState
from controller.games.baccarat.table import BaccaratTable
from controller.games.cards import SCREENS, commands, events, faults
from controller.games.cards.state import card_steps

BACCARAT = Game(
    name="baccarat",
    title="Baccarat",
    device="shoe",
    settings=settings.BaccaratSettings,
    template=settings.TEMPLATE,
    rules=rules.Baccarat,
    steps=(*card_steps(with_choices=False), *ANNOUNCED_STEPS),
    events=(*events.CARD_EVENTS, *angel_eye_events.EVENTS),
    commands=(*commands.CARD_COMMANDS, ReadRoads),
    state=BaccaratState,
    table=BaccaratTable,
    audit=audit_hand,
    outcome=hand.BaccaratOutcome,
    describe=rules.describe,
    faults=(*faults.FAULT_CODES, *angel_eye_faults.FAULT_CODES),
    notices=(*faults.NOTICE_CODES, *angel_eye_faults.NOTICE_CODES),
    screens=(Path(__file__).with_name("screens"), SCREENS),
)
