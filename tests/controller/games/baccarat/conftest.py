import pytest

from controller.games.cards.commands import ConfirmShuffle
from simulators.virtual import CROUPIER


@pytest.fixture
def baccarat(virtual):
    """Makes a table with a shuffled shoe that takes bets. It burns nothing unless it is told to."""

    def make(shoe=None, **settings):
        table = virtual("baccarat", baccarat={"burn": "none", **settings}, shoe=shoe or {})
        if table.view["shuffle_due"]:
            table.do(ConfirmShuffle, CROUPIER)
        table.wait_for("betting")
        return table

    return make
