"""The soak must catch bugs. Each is patched into the controller for the length of one test."""

import pytest

from controller.core import faults
from controller.core.events import RoundSettled, RoundVoid
from controller.core.state import TableState
from controller.core.table import Table
from controller.runtime import engine
from drivers.links.opening import Opening
from drivers.wheels.sensorhead import decoder, spin
from drivers.wheels.sensorhead.first_reader import FirstReader
from simulators.soak import roulette, session
from simulators.soak.run import run_seed
from simulators.soak.tally import FAULTS
from simulators.wheels.hands import Hand
from tests.support.soak import seeds_for

ROUNDS = 25
MAX_SEEDS = 40


def pay_twice_after_a_crash(monkeypatch):
    """Recovery cannot tell that the last round was paid, and credits its payouts again."""
    recover = Table.recover

    def recover_and_pay(table, house, cause):
        if cause is None:
            last = table.state.round - table.state.in_round
            for event in (record.event for record in table.history.recall(last)):
                if isinstance(event, RoundSettled):
                    table.state.ledger.move_each(event.payouts, "house", "free")
        recover(table, house, cause)

    monkeypatch.setattr(Table, "recover", recover_and_pay)


def reply_before_the_commit(monkeypatch):
    resolve = engine.Request.resolve

    def run_commands(self, commands, answers):
        for request in commands:
            answers.append(self._answer(request))
            self._write()
            resolve(request, answers[-1])
        self._commit()

    monkeypatch.setattr(engine.Engine, "_run_commands", run_commands)
    monkeypatch.setattr(
        engine.Request, "resolve", lambda request, answer: request.answer.done() or resolve(request, answer)
    )


def take_a_late_bet(monkeypatch):
    """Waiting bets go before waiting input, so the journal looks right and only the truth shows it."""
    step = engine.Engine.step

    def bets_first(self, inputs, requests=(), backlog=False):
        step(self, [], requests, backlog)
        step(self, inputs, [], backlog)

    monkeypatch.setattr(engine.Engine, "step", bets_first)


def lose_a_prison_stake_on_a_void(monkeypatch):
    apply = TableState.apply

    def apply_and_forget(state, event):
        apply(state, event)
        if isinstance(event, RoundVoid):
            state._hold([])

    monkeypatch.setattr(TableState, "apply", apply_and_forget)


def accept_nine_passes(monkeypatch):
    """Three rotations are ten passes. Counting passes in place of the gaps between them makes it nine."""
    monkeypatch.setattr(spin, "count_rotations", lambda run, noisy_rim: (run.steps + 1) // 3)


def miss_a_reversal(monkeypatch):
    """The first release's reader explains away the pulses that contradict the flight's direction."""

    class OldReader(FirstReader):
        stations_disagree = False

        def stiffness(self):
            return 0.0

    monkeypatch.setattr(decoder, "Reader", OldReader)


def believe_a_new_connection(monkeypatch):
    monkeypatch.setattr(Opening, "is_over", lambda opening, now: True)


def keep_the_backups_own_fault(monkeypatch):
    """A backup made during a fault comes back with that fault, which may be one that ends by itself."""
    lock = Table._lock

    def lock_once(table, cause, needs_supervisor):
        if not (cause is faults.RESTORED and table.state.phase == "fault"):
            lock(table, cause, needs_supervisor)

    monkeypatch.setattr(Table, "_lock", lock_once)


def often(fault=None, backups=0, **wheel):
    """Odds that make a bug show within a few rounds: no other fault, and these habits at the wheel."""
    storm = {"FAULT_CHANCE": 0.05 if fault else 0, "BACKUP_OF_A_FAULT": backups}
    storm["WEIGHTS"] = [kind == fault for kind in FAULTS]
    return [(session, *each) for each in storm.items()] + [(roulette, *each) for each in wheel.items()]


REVERSALS = often(HAND_SHARE=1, random_hand=lambda draw: Hand("reverse", draw.uniform(0, 4)))


@pytest.mark.parametrize(
    ("plant", "device", "odds", "caught_as"),
    [
        (pay_twice_after_a_crash, "hid_pos", often("crash_when_idle"), "money is wrong"),
        (reply_before_the_commit, "barcode", often("commit_lost"), "is not what is on disk"),
        (take_a_late_bet, "barcode", often("stall"), "a card lay face up"),
        (take_a_late_bet, "cammegh", often("stall"), "came after betting closed: the ball was launched"),
        (lose_a_prison_stake_on_a_void, "cammegh", often("unplug", ZERO_SHARE=0.8), "money is wrong"),
        (accept_nine_passes, "sensorhead", often(ONE_PASS_SHORT=0.5), "a result came from no valid spin"),
        (miss_a_reversal, "sensorhead", REVERSALS, ", and the truth is"),
        (believe_a_new_connection, "cammegh", often("long_outage"), "ball_launched came from old"),
        (believe_a_new_connection, "barcode", often("long_outage"), "came from old or foreign bytes"),
        (keep_the_backups_own_fault, "hid_pos", often("unplug", backups=1), "after a restore"),
    ],
    ids=lambda value: "" if isinstance(value, list) else None,
)
def test_a_planted_bug_is_caught(monkeypatch, plant, device, odds, caught_as):
    for module, name, value in odds:
        monkeypatch.setattr(module, name, value)
    with monkeypatch.context() as bug:
        plant(bug)
        outcomes = (run_seed(seed, ROUNDS) for seed in seeds_for(device, MAX_SEEDS))
        caught = next(outcome for outcome in outcomes if outcome.violation)
    print(f"{plant.__name__}: seed {caught.seed}, round {caught.tally.rounds.total()}: {caught.violation}")
    assert caught_as in caught.violation
    assert run_seed(caught.seed, caught.tally.rounds.total() + 1).violation is None
