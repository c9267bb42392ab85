"""Short cuts for tests that play at a virtual table."""

import contextlib

import pytest

from controller.core.refusal import Refusal


@contextlib.contextmanager
def refused(code):
    with pytest.raises(Refusal) as caught:
        yield
    assert caught.value.code == code


def play(table, pocket):
    """Finishes this round on `pocket` and waits for the next."""
    table.spin(pocket)
    table.wait_for("betting")


def holdings(table, player="a"):
    view = table.player(player)
    return view["balance"], view["at_stake"], view["in_prison"]


def paid(table, bet_id):
    statement = table.statement(bet_id)
    return statement["status"], statement["payout"]
