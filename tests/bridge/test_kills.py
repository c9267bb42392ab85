"""Every balance is right after kills of the table, the bridge and the wallet. See `make test-bridge`.

Calls and replies are also lost or delayed, and rounds are voided and corrected. Each wallet balance must
equal that of the soak's model. Every stake must have its debit, every debit its stake or a rollback, and
every round its end. Reconciling must find nothing.
"""

import os
import re

import pytest

from controller.journal.verify import verify_journal
from simulators.wallet.live import LiveBridge
from tests.bridge.kill_run import RULES, kill_run
from tests.support.network.bridge import PATIENT

SLOW = [pytest.mark.slow, pytest.mark.timeout(7200)]
ROUNDS = -(-int(os.environ.get("BRIDGE_ROUNDS", 600)) // len(RULES))  # of each game
ROUNDS_A_KILL = 100  # for each of the three


@pytest.mark.timeout(600)
def test_balances_are_right_after_kills_and_a_double_credit_is_caught(tmp_path):
    with kill_run(tmp_path, "red_dog", patience=PATIENT) as run:
        run.play(rounds=12, kills=1)
        while not (
            payouts := run.casino.records("SELECT n, player, amount FROM payments WHERE kind = 'payout'")
        ):
            run.play(len(run.bets) + 1, kills=0)
        run.come_to_rest()
        books = run.books()
        assert run.faults(books) == []

        number, player, amount = payouts[0]
        run.casino.records("UPDATE payments SET id = 'again', state = 'due' WHERE n = ?", number)
        run.casino.wait_until_paid()
        assert run.faults(books) == [f"the balance of {player} is off by +{amount}"]


@pytest.mark.parametrize("game", [pytest.param(game, marks=SLOW) for game in RULES])
def test_balances_are_right_after_a_long_run(tmp_path, game):
    with kill_run(tmp_path, game, seed=int(os.environ.get("BRIDGE_SEED", 1))) as run:
        run.play(ROUNDS, kills=max(1, ROUNDS // ROUNDS_A_KILL))
        run.come_to_rest()
        assert run.faults(run.books()) == []
        report = run.casino.reconcile(status=0)
        assert report["transfers"] == len(run.casino.transfers())
        assert run.casino.table.terminate() == 0
    verified = verify_journal(run.casino.table.config.journal_path)
    assert verified.state.ledger.balance("cage") == report["in_wallet"]
    assert run.counts["rounds settled"] > ROUNDS / 2 and run.counts["bets accepted"] > ROUNDS
    print(f"\n{game}: {report['transfers']} transfers, {dict(sorted(run.counts.items()))}")


class BridgeThatCreditsTwice(LiveBridge):
    """It gives each attempt a new id, so a credit whose reply is lost is paid again."""

    bug = """
import uuid, msgspec
from controller.cli import bridge as cli
credit = cli.HttpWallet.credit
cli.HttpWallet.credit = lambda self, it: credit(self, msgspec.structs.replace(it, id=uuid.uuid4().hex))
cli.main()
"""
    program = ("-c", bug, "run")


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_a_bridge_that_credits_twice_is_caught(tmp_path):
    with kill_run(tmp_path, "baccarat", trouble=0.2, bridge_kind=BridgeThatCreditsTwice) as run:
        run.play(rounds=40, kills=0)
        run.come_to_rest()
        faults = run.faults(run.books())
        assert faults and all(re.fullmatch(r"the balance of \w+ is off by \+\d+", each) for each in faults)
        report = run.casino.reconcile(status=1)
        assert report["in_wallet"] > report["at_table"]
