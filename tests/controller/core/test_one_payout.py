"""Everything that names a payout gets it from the same code."""

import pytest

from controller.core.commands.staff import Correct, PreviewCorrection
from controller.core.money.rules import PayoutRule
from controller.journal.records import BadRecord
from controller.journal.verify import verify_journal
from simulators.virtual import VirtualTable
from tests.support.play import paid, play


def test_a_change_to_a_payout_rule_reaches_play_statements_previews_corrections_and_verify(tmp_path):
    win = PayoutRule.win
    with VirtualTable(tmp_path) as table, pytest.MonkeyPatch.context() as patch:
        patch.setattr(PayoutRule, "win", lambda odds: win(odds + 1))
        table.open()
        table.buy_in("a", 100)
        table.bet("a", "17", 100, id="x")
        play(table, "17")
        assert (table.balance("a"), paid(table, "x")) == (3700, ("won", 3700))
        assert table.do(PreviewCorrection, round=1, result={"pocket": "1"})["changes"][0]["change"] == -3700
        table.do(Correct, round=1, result=None, reason="video")
        assert table.balance("a") == 100
        verify_journal(table.config.journal_path)
    with pytest.raises(BadRecord, match="has paid 3700 where the rules give 3600"):
        verify_journal(table.config.journal_path)
