import pytest
from msgspec.structs import replace

from controller.bridge.money.reconcile import compare
from controller.bridge.peers.wallet import Entry

AT = "2027-01-15T08:00:00.000Z"
STAKE = {"id": "t-0", "bet": "b", "player": "ann", "round": 1, "kind": "stake", "amount": -500, "at": AT}
PAYOUT = STAKE | {"id": "t-1", "kind": "payout", "amount": 1000}
DEBIT = Entry("d", "debit", "stake", "ann", 500, AT, "b")
CREDIT = Entry("t-1", "credit", "payout", "ann", 1000, AT, "b", "d")
SPARE = replace(DEBIT, id="x", bet="refused")
ROLLBACK = Entry("x-back", "rollback", "rollback", "ann", 500, AT, "refused", "x")
TEST_STAKE = Entry("test-wallet-1a-1", "debit", "stake", "ann", 2, AT)
TEST_PAYOUT = Entry("test-wallet-1a-2", "credit", "payout", "ann", 2, AT)


@pytest.mark.parametrize(
    ("entries", "found"),
    [
        ([DEBIT, CREDIT], []),
        ([ROLLBACK, DEBIT, SPARE, CREDIT], []),
        ([DEBIT, CREDIT, replace(ROLLBACK, amount=0), Entry("e", "credit", "round_end", "bob", 0, AT)], []),
        ([DEBIT], [("not_in_wallet", "t-1", 1000, 0)]),
        ([CREDIT], [("not_in_wallet", "t-0", -500, 0)]),
        ([DEBIT, CREDIT, replace(ROLLBACK, reference="d")], [("not_in_wallet", "t-0", -500, 0)]),
        ([DEBIT, CREDIT, SPARE], [("not_at_table", "x", 0, -500)]),
        ([DEBIT, CREDIT, replace(CREDIT, id="again")], [("not_at_table", "again", 0, 1000)]),
        ([DEBIT, CREDIT, CREDIT], [("booked_twice", "t-1", 0, 1000)]),
        ([DEBIT, replace(CREDIT, amount=999)], [("differs", "t-1", 1000, 999)]),
        ([DEBIT, replace(CREDIT, player="bob")], [("differs", "t-1", 1000, 1000)]),
        ([DEBIT, CREDIT, ROLLBACK], [("bad_rollback", "x-back", 0, 500)]),
        ([DEBIT, CREDIT, SPARE, replace(ROLLBACK, amount=0)], [("bad_rollback", "x-back", 0, -500)]),
        ([DEBIT, TEST_STAKE, CREDIT, TEST_PAYOUT], []),
        ([DEBIT, CREDIT, TEST_PAYOUT], [("not_at_table", TEST_PAYOUT.id, 0, 2)]),
        (
            [DEBIT, CREDIT, TEST_STAKE, replace(TEST_PAYOUT, player="bob")],
            [("not_at_table", TEST_STAKE.id, 0, -2), ("not_at_table", TEST_PAYOUT.id, 0, 2)],
        ),
    ],
)
def test_each_difference_is_named(entries, found):
    differences = compare([STAKE, PAYOUT], entries)
    assert [(each.problem, each.id, each.at_table, each.in_wallet) for each in differences] == found


def test_a_repeat_counts_on_the_day_of_its_transfer():
    (twice,) = compare([STAKE, PAYOUT], [DEBIT, replace(CREDIT, at="1970-01-01T00:00:00.000Z"), CREDIT])
    assert (twice.problem, twice.at) == ("booked_twice", AT)
