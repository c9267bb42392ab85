import subprocess
import sys

import pytest
import typer

from controller.core.round.table import Table
from simulators.cli.soak import Game, soak
from simulators.soak import angeleye, roulette, scanner, second_source, session
from simulators.soak.house import SETUPS
from simulators.soak.run import run_seed
from simulators.soak.session import AUDIT_EVERY
from tests.soak import measure_cards
from tests.support.soak import seeds_for


def command(*arguments):
    line = [sys.executable, "-m", "simulators.cli.main", "soak", *arguments]
    return subprocess.run(line, capture_output=True, text=True)


@pytest.mark.parametrize("setup", SETUPS, ids=str)
def test_a_seed_with_each_device_has_no_violation(monkeypatch, setup):
    monkeypatch.setattr(session, "FAULT_CHANCE", 0.03)
    seed = next(seed for seed in seeds_for(*setup, 100) if seed % AUDIT_EVERY == 0)
    outcome = run_seed(seed, 25, [setup.game])
    assert outcome.violation is None, outcome.story
    assert outcome.tally.rounds[str(setup)] >= 25
    assert outcome.tally.counts["rounds settled with stakes"] > 7
    assert outcome.tally.counts["journals verified"] == 1
    assert outcome.tally.faults.total() > 0


def test_other_processes_replay_the_same_seeds_and_add_them_up():
    total = run_seed(3, 15).tally
    total.add(run_seed(4, 15).tally)
    run = command("--seed", "3", "--seeds", "2", "--rounds", "15", "--jobs", "2")
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.startswith(total.report())
    assert f"Seeds 3 to 4: {total.rounds.total()} rounds" in run.stdout


def test_a_time_limit_stops_after_a_whole_seed(capsys):
    with pytest.raises(typer.Exit) as exit:
        soak(seed=5, rounds=5, seeds=1000, minutes=0)
    assert exit.value.exit_code == 0
    assert "Seeds 5 to 5:" in capsys.readouterr().out


def failure_of(capsys, **options):
    with pytest.raises(typer.Exit) as exit:
        soak(**options)
    assert exit.value.exit_code == 1
    return capsys.readouterr().out


def test_a_failure_prints_the_seed_that_replays_it(monkeypatch, capsys):
    monkeypatch.setattr(Table, "_open_round", lambda table: None)
    printed = failure_of(capsys, seed=7, rounds=5, seeds=2, game=[Game.baccarat])
    assert "VIOLATION: play did not resume" in printed
    assert "Replay it: tableside-sim soak --seed 8 --rounds 5 --game baccarat\n" in printed
    story = failure_of(capsys, seed=8, rounds=5, game=[Game.baccarat]).split("VIOLATION")[0]
    assert story in printed


@pytest.mark.parametrize(
    ("game", "device"), [("roulette", "sensorhead"), ("red_dog", "barcode"), ("baccarat", "angeleye")]
)
def test_the_soak_fails_once_the_second_source_is_taken_away(monkeypatch, capsys, game, device):
    monkeypatch.setattr(roulette, "MISALIGNING_SHARE", 0.5)
    for reader in (scanner, angeleye):
        monkeypatch.setattr(reader, "SILENT_ERROR_CHANCE", 0.1)
    (seed,) = seeds_for(game, device, 1)
    printed = failure_of(capsys, seed=seed, rounds=12, game=[Game(game)], auto=True)
    assert "VIOLATION: a wrong result was paid" in printed
    assert " --auto\n" in printed and ", 1 wrong results" in printed
    with_both = run_seed(seed, 12, [game])
    assert with_both.violation is None
    assert with_both.tally.total("supervisor") > 0


def test_results_with_both_sources_wrong_alike_are_counted_apart(monkeypatch):
    monkeypatch.setattr(roulette, "MISALIGNING_SHARE", 1)
    monkeypatch.setattr(roulette, "MISALIGNMENTS", [1])
    monkeypatch.setattr(second_source, "FAILINGS", {who: {"wrong": 1} for who in second_source.FAILINGS})
    outcome = run_seed(*seeds_for("roulette", "sensorhead", 1), 15, ["roulette"])
    assert (outcome.violation, outcome.tally.total("wrong")) == (None, 0)
    assert outcome.tally.total("both wrong") > 0


def test_the_card_measure_finds_wrong_results_only_without_a_second_source(monkeypatch, capsys):
    for reader in (scanner, angeleye):
        monkeypatch.setattr(reader, "SILENT_ERROR_CHANCE", 0.3)
    assert measure_cards.main(["--hands", "25", "--jobs", "1"]) == 0
    rows = [line.split("|") for line in capsys.readouterr().out.splitlines() if line.endswith("% |")]
    assert [int(row[5]) > 0 for row in rows] == [False, False, True]


def test_an_error_that_the_controller_would_recover_from_still_fails(monkeypatch):
    monkeypatch.setattr(Table, "settle", lambda table: 1 / 0)
    assert "ZeroDivisionError" in run_seed(1, 5).violation
