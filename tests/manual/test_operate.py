"""The operator's pages, held to the code."""

from pathlib import Path

from controller.bridge.money import payments, placing, reconcile

OPERATE = Path(__file__).parents[2] / "docs/operate"


def test_the_bridges_page_explains_every_reason():
    reasons = [payments.BEHIND, payments.NOT_DEBITED, payments.RESTORED, payments.FORGOTTEN]
    reasons += [why.reason for why in vars(placing).values() if isinstance(why, placing.RefusalReason)]
    page = (OPERATE / "bridge.md").read_text()
    assert [reason for reason in [*reasons, *reconcile.PROBLEMS] if f"`{reason}`" not in page] == []
