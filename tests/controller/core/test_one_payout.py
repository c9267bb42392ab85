"""Everything that names a payout gets it from the same code."""

import pytest

from controller.core.commands.staff import Correct, PreviewCorrection
from controller.core.money import history, settlement
from controller.journal.records import BadRecord
from controller.journal.verify import verify_journal
from simulators.virtual import VirtualTable
from tests.support.play import paid, play


def test_a_change_to_settling_reaches_play_statements_previews_corrections_and_verify(tmp_path):
    settle = settlement.settle

    def generous(*arguments):
        payouts, held = settle(*arguments)
        return settlement.Settlement({player: amount + 1 for player, amount in payouts.items()}, held)

    with VirtualTable(tmp_path) as table, pytest.MonkeyPatch.context() as patch:
        for module in (settlement, history):
            patch.setattr(module, "settle", generous)
        table.open()
        table.buy_in("a", 100)
        table.bet("a", "17", 100, id="x")
        play(table, "17")
        assert (table.balance("a"), paid(table, "x")) == (3601, ("won", 3601))
        assert table.do(PreviewCorrection, round=1, result={"pocket": "1"})["changes"][0]["change"] == -3601
        table.do(Correct, round=1, result=None, reason="video")
        assert table.balance("a") == 100
        verify_journal(table.config.journal_path)
    with pytest.raises(BadRecord, match="has paid 3601 where the rules give 3600"):
        verify_journal(table.config.journal_path)
