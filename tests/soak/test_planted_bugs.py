"""The soak must catch bugs. Each is patched into the controller for the length of one test."""

import pytest

from controller.service import engine
from controller.table.state import TableState
from controller.table.table import Table
from drivers.wheels.sensorhead import spin
from simulators.soak.run import run_seed
from tests.support.soak import seeds_for

ROUNDS = 150
MAX_SEEDS = 40


def pay_twice_after_a_crash(monkeypatch):
    """Recovery cannot tell that the last round was paid, and credits its payouts again."""
    recover = Table.recover

    def recover_and_pay(table, house, cause):
        if cause is None:
            last = table.state.round - table.state.in_round
            for record in table.history.records_of_round(last, ("round_settled",)):
                table.state.ledger.move_each(record.event["payouts"], "house", "free")
        recover(table, house, cause)

    monkeypatch.setattr(Table, "recover", recover_and_pay)


def reply_before_the_commit(monkeypatch):
    reply = engine._reply

    def obey(self, commands, answers):
        for request in commands:
            answers.append(self._answer(request))
            self._write()
            reply(request, answers[-1])
        self._commit()

    monkeypatch.setattr(engine.Engine, "_obey", obey)
    monkeypatch.setattr(
        engine, "_reply", lambda request, answer: request.answer.done() or reply(request, answer)
    )


def take_a_late_bet(monkeypatch):
    """Waiting bets go before waiting input, so the journal looks right and only the truth shows it."""
    step = engine.Engine.step

    def bets_first(self, inputs, requests=(), backlog=False):
        step(self, [], requests, backlog)
        step(self, inputs, [], backlog)

    monkeypatch.setattr(engine.Engine, "step", bets_first)


def lose_a_prison_stake_on_a_void(monkeypatch):
    void = TableState._on_round_void

    def void_and_forget(state, event):
        void(state, event)
        state._replace_prison([])

    monkeypatch.setattr(TableState, "_on_round_void", void_and_forget)


def accept_nine_passes(monkeypatch):
    """Three rotations are ten passes. Counting passes in place of the gaps between them makes it nine."""
    monkeypatch.setattr(spin, "count_rotations", lambda run, noisy_rim: (run.steps + 1) // 3)


@pytest.mark.parametrize(
    ("plant", "device", "caught_as"),
    [
        (pay_twice_after_a_crash, "hid_pos", "money is wrong"),
        (reply_before_the_commit, "barcode", "is not what is on disk"),
        (take_a_late_bet, "barcode", "came after betting closed: a card lay face up"),
        (take_a_late_bet, "cammegh", "came after betting closed: the ball was launched"),
        (lose_a_prison_stake_on_a_void, "cammegh", "money is wrong"),
        (accept_nine_passes, "sensorhead", "a result came from no valid spin"),
    ],
)
def test_a_planted_bug_is_caught(monkeypatch, plant, device, caught_as):
    plant(monkeypatch)
    outcomes = (run_seed(seed, ROUNDS) for seed in seeds_for(device, MAX_SEEDS))
    caught = next(outcome for outcome in outcomes if outcome.violation)
    print(f"{plant.__name__}: seed {caught.seed}, round {caught.tally.rounds.total()}: {caught.violation}")
    assert caught_as in caught.violation

    monkeypatch.undo()
    assert run_seed(caught.seed, caught.tally.rounds.total() + 1).violation is None
