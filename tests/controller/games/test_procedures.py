"""A game's procedure governs: what it does not list in a phase is refused there."""

import pytest

from controller.core import events
from controller.core.commands.base import IdempotentCommand
from controller.core.round.machine import OutOfPhase, RoundMachine
from controller.games import GAMES
from controller.games.cards.commands import ClearCards, ConfirmHand
from controller.games.roulette.commands import PlaceDolly
from simulators.virtual import CROUPIER
from tests.support.play import refused


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_phase_can_be_reached_and_left(game):
    moves = {
        (phase, step.target)
        for phase, allowed in game.procedure.steps.items()
        for step in allowed.values()
        if step.target not in (None, phase)
    }
    assert {source for source, _ in moves} == {target for _, target in moves} == set(game.procedure.phases)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@pytest.mark.parametrize(
    ("phase", "event"),
    [
        ("betting", events.Configured(rules={})),
        ("closed", events.CloseRequested()),
        ("result", events.RoundHandedOver(croupier=None)),
        ("betting", events.JournalCreated(format=2, journal_id="j", table="t", rules={})),
        ("waiting", events.Event()),
    ],
)
def test_an_event_that_a_phase_does_not_list_is_refused(game, phase, event):
    with pytest.raises(OutOfPhase):
        RoundMachine(game.procedure, phase).fire(event, game.settings())


def test_every_command_of_the_product_is_in_some_procedure():
    def family(kind):
        return {kind, *(each for child in kind.__subclasses__() for each in family(child))}

    declared = {kind for kind in family(IdempotentCommand) if hasattr(kind, "path")}
    assert declared <= {kind for game in GAMES.values() for kind in game.procedure.commands}


def test_a_refusal_says_what_the_table_is_doing(virtual):
    wheel = virtual()
    with pytest.raises(Exception, match="Betting is still open"):
        wheel.do(PlaceDolly, CROUPIER, pocket="17")
    with refused("wrong_game"):
        wheel.do(ClearCards, CROUPIER)
    with refused("wrong_phase"):
        virtual("baccarat").do(ConfirmHand, CROUPIER, cards=[])
