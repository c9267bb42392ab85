"""Baccarat's parts."""

from pathlib import Path

from controller.core.game import Game
from controller.games.baccarat import hand, rules, settings
from controller.games.baccarat.announced import events as announced_events
from controller.games.baccarat.announced import faults as announced_faults
from controller.games.baccarat.announced.audit import audit_hand
from controller.games.baccarat.announced.state import ANNOUNCED_STEPS
from controller.games.baccarat.questions import ReadRoads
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
    events=(*events.CARD_EVENTS, *announced_events.EVENTS),
    commands=(*commands.CARD_COMMANDS, ReadRoads),
    state=BaccaratState,
    table=BaccaratTable,
    audit=audit_hand,
    outcome=hand.Coup,
    describe=rules.describe,
    faults=(*faults.FAULT_CODES, *announced_faults.FAULT_CODES),
    notices=(*faults.NOTICE_CODES, *announced_faults.NOTICE_CODES),
    screens=(Path(__file__).with_name("screens"), SCREENS),
)
