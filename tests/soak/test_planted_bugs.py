"""The soak must catch bugs. Each is patched into the controller for the length of one test."""

from dataclasses import replace

import pytest

from controller.core import faults
from controller.core.events import RoundSettled, RoundVoid
from controller.core.money.rules import PayoutRule
from controller.core.refusal import Refusal
from controller.core.round.state import TableState
from controller.core.round.table import Table
from controller.games.baccarat import hand
from controller.games.baccarat.angel_eye import dealer as announced
from controller.games.baccarat.rules import Baccarat
from controller.games.baccarat.settings import BaccaratSettings
from controller.games.baccarat.state import BaccaratState
from controller.games.roulette import table as roulette_table
from controller.games.roulette.events import NoSpinCalled, SpinResult
from controller.games.roulette.table import RouletteTable
from controller.runtime import engine
from drivers.links.stale_input import StaleInputFilter
from drivers.readings import Exposed
from drivers.shoes.angeleye.frames import Frame
from drivers.wheels.sensorhead import decoder, spin
from drivers.wheels.sensorhead.first_reader import FirstReader
from simulators.shoes.angeleye import MISHAPS
from simulators.soak import angeleye, card_croupier, roulette, scanner, second_source, session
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
        engine.Request, "resolve", lambda request, answer: request.answer or resolve(request, answer)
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
        stations_disagree = seems_at_rest = False

        def stiffness(self):
            return 0.0

    monkeypatch.setattr(decoder, "Reader", OldReader)


def pay_on_the_sensors_alone(monkeypatch):
    def landed(table, spin):
        table._result(SpinResult(result={"pocket": spin.pocket}, **roulette_table._facts(spin)))

    monkeypatch.setattr(RouletteTable, "_landed", landed)


def pay_on_the_word_alone(monkeypatch):
    """The table records the second source's number as if the sensors had read it."""
    landed = RouletteTable._landed

    def agree(table, spin):
        landed(table, replace(spin, pocket=table.state.named.pocket) if table.state.named else spin)

    monkeypatch.setattr(RouletteTable, "_landed", agree)


def let_the_croupier_call_off_a_number(monkeypatch):
    def call_no_spin(table, by, note, disputed=None):
        if not table._ball_in_play:
            raise Refusal("wrong_phase", "No ball is in play.")
        table._no_spin(NoSpinCalled(reason="croupier", rotations=None, by=by.name, note=note))

    monkeypatch.setattr(RouletteTable, "call_no_spin", call_no_spin)


def confirm_without_looking(monkeypatch):
    """This bug is the croupier's: one who copies the screen is no second source."""

    def tap(croupier, felt):
        croupier.rig.ask("confirm", "croupier", cards=[*croupier.rig.view["cards"]])

    monkeypatch.setattr(card_croupier.CardCroupier, "_compare", tap)


def believe_a_new_connection(monkeypatch):
    monkeypatch.setattr(StaleInputFilter, "is_over", lambda opening, now: True)


def keep_the_backups_own_fault(monkeypatch):
    """A backup made during a fault comes back with that fault, which may be one that ends by itself."""
    lock = Table._lock

    def lock_once(table, cause, needs_supervisor):
        if not (cause is faults.RESTORED and table.state.phase == "fault"):
            lock(table, cause, needs_supervisor)

    monkeypatch.setattr(Table, "_lock", lock_once)


def draw_on_six_against_a_five(monkeypatch):
    """One cell of the tableau is wrong. It decides about one hand in 250."""
    monkeypatch.setitem(hand._BANKER_DRAWS_AGAINST, 6, (5, 6, 7))


def waive_the_commission(monkeypatch):
    monkeypatch.setattr(Baccarat, "_banker_wins", lambda rules, outcome: PayoutRule.win(1))


def burn_nothing_for_a_face(monkeypatch):
    def burns(settings, first_card):
        return 0 if settings.burn == "none" else 1 + (hand.points(first_card) if first_card else 0)

    monkeypatch.setattr(BaccaratSettings, "burns_after_shuffle", burns)


def keep_the_roads_after_a_shuffle(monkeypatch):
    monkeypatch.setattr(BaccaratState, "_clear_roads", lambda state, next_round: None)


def ignore_the_shoes_verdict(monkeypatch):
    monkeypatch.setattr(announced, "doubt_about", lambda sides, cards, verdict: None)


def ignore_the_sequence(monkeypatch):
    monkeypatch.setattr(Frame, "follows", lambda frame, last: True)


def forget_that_a_card_was_seen(monkeypatch):
    read = announced.AngelEyeDealer.read

    def read_and_forget(table, reading, at):
        if not isinstance(reading, Exposed):
            read(table, reading, at)

    monkeypatch.setattr(announced.AngelEyeDealer, "read", read_and_forget)


def often(fault=None, backups=0, **wheel):
    """Odds that make a bug show within a few rounds: no other fault, and these habits at the wheel."""
    storm = {"FAULT_CHANCE": 0.05 if fault else 0, "BACKUP_OF_A_FAULT": backups}
    storm["WEIGHTS"] = [kind == fault for kind in FAULTS]
    return [(session, *each) for each in storm.items()] + [(roulette, *each) for each in wheel.items()]


def at_the_shoe(*mishaps):
    weights = [mishap in mishaps for mishap in MISHAPS]
    return [*often(), (angeleye, "MISHAP_CHANCE", 0.2), (angeleye, "WEIGHTS", weights)]


REVERSALS = often(HAND_SHARE=1, random_hand=lambda draw: Hand("reverse", draw.uniform(0, 4)))
MISALIGNED = often(MISALIGNING_SHARE=1)
SLIPS = [*often(), (second_source, "FAILINGS", {who: {"wrong": 0.5} for who in second_source.FAILINGS})]
SILENT_ERRORS = [*often(), (scanner, "SILENT_ERROR_CHANCE", 0.2), (angeleye, "SILENT_ERROR_CHANCE", 0.2)]


@pytest.mark.parametrize(
    ("plant", "setup", "odds", "caught_as"),
    [
        (pay_twice_after_a_crash, "red_dog hid_pos", often("crash_when_idle"), "money is wrong"),
        (reply_before_the_commit, "red_dog barcode", often("commit_lost"), "is not what is on disk"),
        (take_a_late_bet, "red_dog barcode", often("stall"), "a card lay face up"),
        (
            take_a_late_bet,
            "roulette cammegh",
            often("stall"),
            "came after betting closed: the ball was launched",
        ),
        (
            lose_a_prison_stake_on_a_void,
            "roulette cammegh",
            often("unplug", ZERO_SHARE=0.8),
            "money is wrong",
        ),
        (
            accept_nine_passes,
            "roulette sensorhead",
            often(ONE_PASS_SHORT=0.5),
            "a result came from no valid spin",
        ),
        (miss_a_reversal, "roulette sensorhead", REVERSALS, ", and the truth is"),
        (pay_on_the_sensors_alone, "roulette sensorhead", MISALIGNED, "a wrong result was paid"),
        (pay_on_the_word_alone, "roulette cammegh", SLIPS, ", and the truth is"),
        (let_the_croupier_call_off_a_number, "roulette cammegh", often(CALLS_OFF_SHARE=1), "had landed"),
        (confirm_without_looking, "red_dog barcode", SILENT_ERRORS, "a wrong result was paid"),
        (confirm_without_looking, "baccarat angeleye", SILENT_ERRORS, "a wrong result was paid"),
        (believe_a_new_connection, "roulette cammegh", often("long_outage"), "ball_launched came from old"),
        (believe_a_new_connection, "red_dog barcode", often("long_outage"), "came from old or foreign bytes"),
        (keep_the_backups_own_fault, "red_dog hid_pos", often("unplug", backups=1), "after a restore"),
        (draw_on_six_against_a_five, "baccarat barcode", often(), "the drawing rules do not give the banker"),
        (draw_on_six_against_a_five, "baccarat angeleye", often(), "rightly was held: drawing_differs"),
        (waive_the_commission, "baccarat beetek", often(), "money is wrong"),
        (burn_nothing_for_a_face, "baccarat hid_pos", often(), "dealt that should have been burnt"),
        (keep_the_roads_after_a_shuffle, "baccarat barcode", often(), "the bead plate shows"),
        (ignore_the_shoes_verdict, "baccarat angeleye", at_the_shoe("wrong_verdict"), "the shoe disagreed"),
        (ignore_the_sequence, "baccarat angeleye", at_the_shoe("lost_message", "key"), "of it were lost"),
        (forget_that_a_card_was_seen, "baccarat angeleye", at_the_shoe("pushed_back"), "first card was seen"),
    ],
    ids=lambda value: "" if isinstance(value, list) else None,
)
def test_a_planted_bug_is_caught(monkeypatch, plant, setup, odds, caught_as):
    game, device = setup.split()
    for module, name, value in odds:
        monkeypatch.setattr(module, name, value)
    with monkeypatch.context() as bug:
        plant(bug)
        outcomes = (run_seed(seed, ROUNDS, [game]) for seed in seeds_for(game, device, MAX_SEEDS))
        caught = next(outcome for outcome in outcomes if outcome.violation)
    print(f"{plant.__name__}: seed {caught.seed}, round {caught.tally.rounds.total()}: {caught.violation}")
    assert caught_as in caught.violation
    assert run_seed(caught.seed, caught.tally.rounds.total() + 1, [game]).violation is None
