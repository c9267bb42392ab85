"""Roulette's parts."""

from pathlib import Path

from controller.core.game import Game
from controller.games.roulette import audit, procedure, rules, settings, state, table
from controller.games.roulette.bias.history import thin_evidence
from controller.games.roulette.bias.report import WheelReport

ROULETTE = Game(
    name="roulette",
    title="Roulette",
    device="wheel",
    settings=settings.RouletteSettings,
    template=settings.TEMPLATE,
    rules=rules.Roulette,
    procedure=procedure.PROCEDURE,
    state=state.RouletteState,
    table=table.RouletteTable,
    audit=audit.audit,
    is_doubtful=audit.is_doubtful,
    thin_evidence=thin_evidence,
    outcome=rules.WinningNumber,
    wheel_health=WheelReport,
    describe=rules.describe,
    faults=("silent", "no_launch", "endless_spin", "unread_spins", "misaligned"),
    screens=(Path(__file__).with_name("screens"),),
)
