"""Baccarat's parts."""

from pathlib import Path

from controller.core.game import Game
from controller.games.baccarat import hand, procedure, rules, settings
from controller.games.baccarat.angel_eye import faults as angel_eye_faults
from controller.games.baccarat.angel_eye.audit import audit_hand
from controller.games.baccarat.state import BaccaratState
from controller.games.baccarat.table import BaccaratTable
from controller.games.cards import SCREENS, faults

BACCARAT = Game(
    name="baccarat",
    title="Baccarat",
    device="shoe",
    settings=settings.BaccaratSettings,
    template=settings.TEMPLATE,
    rules=rules.Baccarat,
    procedure=procedure.PROCEDURE,
    state=BaccaratState,
    table=BaccaratTable,
    audit=audit_hand,
    outcome=hand.BaccaratOutcome,
    describe=rules.describe,
    faults=(*faults.FAULT_CODES, *angel_eye_faults.FAULT_CODES),
    notices=(*faults.NOTICE_CODES, *angel_eye_faults.NOTICE_CODES),
    screens=(Path(__file__).with_name("screens"), SCREENS),
)
